package rig

import (
	"log"
	"os"
	"os/exec"
	"syscall"
)

// OwnMounts starts the test again where it may mount a disk that nobody else sees. It is for TestMain, on Linux.
func OwnMounts() {
	const marker = "RIG_OWN_MOUNTS"
	if os.Getenv(marker) != "" {
		return
	}
	unshare, err := exec.LookPath("unshare")
	if err == nil {
		err = syscall.Exec(unshare, append([]string{"unshare", "--map-root-user", "--mount"}, os.Args...), append(os.Environ(), marker+"=1"))
	}
	log.Fatal(err)
}

// SmallDisk puts eki's folder on a disk of its own, and returns the way to fill it. Call it first, and after OwnMounts.
func (r *Rig) SmallDisk(size string) (fill func() (free func())) {
	r.Sh(`mount -t tmpfs -o mode=700,size=` + size + ` small "$EKI_HOME"`)
	r.unmount = r.Command("umount", "--lazy", string(r.EkiHome))
	r.Config("")
	return func() func() {
		ballast, err := os.Create(r.EkiHome.Path("ballast"))
		r.Check(err)
		for zeros := make([]byte, 1<<20); err == nil; {
			_, err = ballast.Write(zeros)
		}
		ballast.Close()
		return func() { r.Check(os.Remove(ballast.Name())) }
	}
}
