package program

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"eki/agentkit"
)

// SandboxFailure says why commands cannot be confined, and what to do about it.
func SandboxFailure(cause string) string {
	fix := "install bubblewrap and socat, and allow unprivileged user namespaces"
	if runtime.GOOS == "darwin" {
		fix = "start eki outside any other sandbox"
	}
	return fmt.Sprintf("the agent's sandbox cannot start (%s); %s, or, to let it run commands unconfined, "+
		"set sandbox = false for this provider in config.toml", strings.TrimSpace(cause), fix)
}

const commandNotFound = 127

// CheckSandbox tries the system's sandbox. Where it is installed but forbidden, the tools
// would fail each command and still report success. found is false if it is not installed.
func CheckSandbox(ctx context.Context, env []string) (found bool, err error) {
	args := []string{"bwrap", "--unshare-user", "--unshare-net", "--unshare-pid", "--ro-bind", "/", "/", "/bin/sh", "-c", ":"}
	if runtime.GOOS == "darwin" {
		args = []string{"/usr/bin/sandbox-exec", "-p", "(version 1)(allow default)", "/usr/bin/true"}
	}
	cmd, done := Query(ctx, agentkit.Settings{Command: "/usr/bin/env", Env: env}, args...)
	defer done()
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == commandNotFound {
		return false, nil
	}
	if err != nil {
		return true, errors.New(SandboxFailure(Paragraphs(string(out), err.Error())))
	}
	return true, nil
}

// WritableFolders resolves the folders that commands may write to. A sandbox can open only a folder
// that exists, and on a new machine a build cache does not, so missing ones are made.
func WritableFolders(sandbox *agentkit.Sandbox) []string {
	folders := []string{}
	for _, folder := range sandbox.Writable {
		_ = os.MkdirAll(folder, 0o755)
		if resolved, err := filepath.EvalSymlinks(folder); err == nil && !slices.Contains(folders, resolved) {
			folders = append(folders, resolved)
		}
	}
	return folders
}

const placeholdersFile = "placeholders.json"

// Placeholders are the empty files and folders that a sandbox makes in order to mount over them.
type Placeholders struct {
	Paths  []string `json:"paths"`  // a folder comes after what is in it
	Shared []string `json:"shared"` // other turns make these too
}

// Expect records, for tidying, those of the paths that do not exist yet, and returns them.
func (f Folder) Expect(p Placeholders) ([]string, error) {
	p.Paths = slices.DeleteFunc(p.Paths, func(path string) bool {
		_, err := os.Lstat(path)
		return !errors.Is(err, fs.ErrNotExist)
	})
	return p.Paths, f.Save(placeholdersFile, p)
}

// tidy leaves shared paths alone after an orderly end: the tool has removed its own, so these are in use.
func (f Folder) tidy(orderly bool) error {
	var p Placeholders
	f.Load(placeholdersFile, &p)
	if !orderly {
		p.Paths = append(p.Paths, p.Shared...)
	}
	var problems []error
	for _, path := range p.Paths {
		problems = append(problems, removePlaceholder(path))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	// Only once: later, a file of the same name is somebody else's.
	return errors.Join(os.RemoveAll(f.Path(placeholdersFile)), os.RemoveAll(f.Private()))
}

// removePlaceholder spares whatever has content. A placeholder file is also read-only, which git's own lock is not.
func removePlaceholder(path string) error {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
	case info.IsDir():
		_ = syscall.Rmdir(path)
	case info.Mode().IsRegular() && info.Size() == 0 && info.Mode()&0o222 == 0:
		return os.Remove(path)
	}
	return nil //nolint:nilerr // what cannot be seen is not there to remove
}
