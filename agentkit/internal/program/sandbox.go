package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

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

// WiderWorkspace has the request's workspace, if that is more than its working folder.
func WiderWorkspace(req agentkit.Request) []string {
	if req.Sandbox.Workspace == "" || req.Sandbox.Workspace == req.Dir {
		return nil
	}
	return []string{req.Sandbox.Workspace}
}
