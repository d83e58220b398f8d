// Package tools finds the real programs that tests run.
package tools

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

// Path returns the pinned program's absolute path, installing it first if need be.
func Path(name string) (string, error) {
	_, file, _, _ := runtime.Caller(0)
	installer, err := os.Open(filepath.Join(filepath.Dir(file), "install"))
	if err != nil {
		return "", err
	}
	defer installer.Close()
	// Packages are tested in parallel, and each may ask for the same program.
	if err := syscall.Flock(int(installer.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	if out, err := exec.Command(installer.Name(), name).CombinedOutput(); err != nil {
		return "", fmt.Errorf("install %s: %w\n%s", name, err, out)
	}
	return filepath.Join(filepath.Dir(file), "..", "..", ".tools", name, "bin", name), nil
}
