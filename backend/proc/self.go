package proc

import (
	"os"
	"os/exec"
	"path/filepath"
)

// OwnPath is this program's path as it was called, with no link resolved:
// a package manager upgrades by moving a link, and then deletes what it led to.
func OwnPath() (string, error) {
	resolved, err := os.Executable()
	if err != nil {
		return "", err
	}
	called, _ := exec.LookPath(os.Args[0])
	calledInfo, calledErr := os.Stat(called)
	ownInfo, ownErr := os.Stat(resolved)
	if calledErr == nil && ownErr == nil && os.SameFile(calledInfo, ownInfo) {
		return filepath.Abs(called)
	}
	return resolved, nil
}
