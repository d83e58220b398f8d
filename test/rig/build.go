package rig

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	_ "eki/app/cli" // so that go test does not reuse a result from before a change to eki
	"eki/backend/proc"
	_ "eki/backend/server" // or to its engine and worker
)

// Checkout is the root of eki's source.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

func buildDir(names ...string) string {
	return filepath.Join(Checkout(), "bin", "test", filepath.Join(names...))
}

// Binary is eki built with its kill points.
var Binary = sync.OnceValues(func() (string, error) { return Build("-tags=drill") })

// Programs are the files of an install.
var Programs = []string{"eki-worker", "eki-engine", "eki"}

// Build compiles the three programs into one folder, and returns eki's path. Each distinct build gets a folder
// of its own and is never touched again, because an engine takes any change to its files for an upgrade.
func Build(flags ...string) (string, error) {
	if err := os.MkdirAll(buildDir(), 0o755); err != nil {
		return "", err
	}
	lock, err := proc.Lock(buildDir("lock"))
	if err != nil {
		return "", err
	}
	defer lock.Close()
	latest := buildDir(fmt.Sprintf("newest-%.4x", sha256.Sum256(fmt.Append(nil, flags))))
	build := exec.Command("go", slices.Concat([]string{"build", "-ldflags=-s -w", "-o", latest + "/"}, flags)...)
	for _, name := range Programs {
		build.Args = append(build.Args, "./app/cmd/"+name)
	}
	build.Dir, build.Env = Checkout(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build eki: %w\n%s", err, output)
	}
	hash := sha256.New()
	for _, name := range Programs {
		content, err := os.ReadFile(filepath.Join(latest, name))
		if err != nil {
			return "", err
		}
		hash.Write(content)
	}
	path := buildDir(fmt.Sprintf("build-%.6x", hash.Sum(nil)), "eki")
	if _, err := os.Stat(path); err == nil {
		return path, os.Chtimes(filepath.Dir(path), time.Now(), time.Now())
	}
	removeOldBuilds()
	// By another process: one forked here while the file was open for writing would make it "busy".
	return path, exec.Command("cp", "-R", latest, filepath.Dir(path)).Run()
}

// Install copies programs from beside a built eki into Bin, one after another, each by a rename. With no names it copies all.
func (r *Rig) Install(eki string, names ...string) {
	if len(names) == 0 {
		names = Programs
	}
	for _, name := range names {
		r.Sh(fmt.Sprintf("cd '%s'; cp '%s/%s' new; mv new %[3]s", r.Bin, filepath.Dir(eki), name))
	}
}

func removeOldBuilds() {
	builds, _ := filepath.Glob(buildDir("build-*"))
	for _, dir := range builds {
		if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > time.Hour {
			os.RemoveAll(dir)
		}
	}
}

// Toolbox is a folder of links to the system's ordinary programs. It stands in for the
// system's PATH, on which eki would find the machine's own agents and service manager.
var Toolbox = sync.OnceValues(func() (string, error) {
	dir := buildDir("toolbox")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	var programs []string
	for _, name := range []string{"go", "git", "node", "npm", "bwrap", "socat"} {
		if path, err := exec.LookPath(name); err == nil {
			programs = append(programs, path)
		}
	}
	for _, pattern := range []string{"/usr/bin/*", "/bin/*"} {
		found, _ := filepath.Glob(pattern)
		programs = append(programs, found...)
	}
	notOurs := []string{"claude", "codex", "ollama", "gh", "eki", "launchctl", "systemctl", "systemd-inhibit", "loginctl", "open", "xdg-open"}
	for _, path := range programs {
		if name := filepath.Base(path); !slices.Contains(notOurs, name) {
			_ = os.Symlink(path, filepath.Join(dir, name)) // the first of a name stays
		}
	}
	return dir, nil
})
