package menu

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"eki/backend/environ"
)

const (
	// PrintEnvFlag makes eki-menu call PrintEnv and exit.
	PrintEnvFlag = "--print-env"
	// envMarker tells PrintEnv's output from whatever a shell's start-up files print.
	envMarker    = "\neki-menu environment "
	shellTimeout = 10 * time.Second
)

// PrintEnv writes this process's environment for the eki-menu whose shell started it.
func PrintEnv(w io.Writer) error {
	_, _ = io.WriteString(w, envMarker) // the next write reports a failure
	return json.NewEncoder(w).Encode(os.Environ())
}

// adoptShellEnv gives an app that was opened from the desktop the environment of the user's terminal,
// where their agents and toolchain are on PATH. If it fails it says so, and adds the usual folders instead.
func adoptShellEnv(ctx context.Context) (fault string) {
	self, err := os.Executable()
	env := os.Environ()
	if err == nil {
		env, err = terminalEnv(ctx, env, self)
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value) // it refuses only what no environment can hold
	}
	if err != nil {
		return fmt.Sprintf("Your shell gave no PATH, so agents may not be found: %v. Start eki-menu from a terminal, or set command in the provider's table.", err)
	}
	return ""
}

func terminalEnv(ctx context.Context, env []string, self string) ([]string, error) {
	shell, term := environ.Get(env, "SHELL"), environ.Get(env, "TERM")
	// A terminal has already run the shell, and a PATH without /usr/bin is somebody's choice.
	path := filepath.SplitList(environ.Get(env, "PATH"))
	if shell == "" || !slices.Contains([]string{"", "dumb", "linux"}, term) || !slices.Contains(path, "/usr/bin") {
		return env, nil
	}
	found, err := askShell(ctx, shell, env, self)
	if err != nil {
		home := environ.Get(env, "HOME")
		usual := []string{environ.Get(env, "PATH"), filepath.Join(home, ".local/bin"), "/opt/homebrew/bin", "/usr/local/bin"}
		return append(env, "PATH="+strings.Join(usual, ":")), fmt.Errorf("%s: %w", shell, err)
	}
	// Debian's /etc/profile replaces PATH, which would lose what the desktop session added.
	fromShell := filepath.SplitList(environ.Get(found, "PATH"))
	added := slices.DeleteFunc(path[:slices.Index(path, "/usr/bin")], func(dir string) bool { return slices.Contains(fromShell, dir) })
	found = slices.DeleteFunc(found, func(entry string) bool { return strings.HasPrefix(entry, "EKI_MENU=") })
	return append(found, "PATH="+strings.Join(append(added, fromShell...), ":")), nil
}

func askShell(ctx context.Context, shell string, env []string, self string) (found []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, shellTimeout)
	defer cancel()
	// Login and interactive, since PATH is set in the files of either. A variable needs no quoting rules.
	args := []string{"-l", "-i", "-c", `"$EKI_MENU" ` + PrintEnvFlag}
	switch filepath.Base(shell) {
	case "csh", "tcsh": // they take -l only alone
		args = args[1:]
	case "nu":
		args[3] = "^$env.EKI_MENU " + PrintEnvFlag
	}
	cmd := exec.CommandContext(ctx, shell, args...)
	cmd.Env = append(slices.Clone(env), "EKI_MENU="+self)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 100 * time.Millisecond // a daemon started by a profile may keep the pipe
	output, err := cmd.Output()
	if _, printed, ok := bytes.Cut(output, []byte(envMarker)); ok {
		err = json.NewDecoder(bytes.NewReader(printed)).Decode(&found)
		return found, err
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("no answer in %s", shellTimeout)
	}
	return nil, cmp.Or(err, errors.New("a start-up file ended it early"))
}
