package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"eki/backend/git"
)

// handOver gives the terminal to a shell script until it ends.
func handOver(dir, script string, args ...string) error {
	keys := make(chan os.Signal, 1)
	signal.Notify(keys, os.Interrupt, syscall.SIGQUIT) // they are for the script
	defer signal.Stop(keys)
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, "sh"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, os.Stdin, os.Stdout, os.Stderr
	cmd.Env = git.CleanEnv(cmd.Environ())
	return cmd.Run()
}

// editFiles opens the user's editor, whose name may carry arguments.
func editFiles(dir string, files ...string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	if err := handOver(dir, editor+` "$@"`, files...); err != nil {
		return fmt.Errorf("the editor %s failed (%w); set EDITOR to the one you use", editor, err)
	}
	return nil
}

func openShell(dir string) error {
	err := handOver(dir, `exec "${SHELL:-/bin/sh}"`)
	if _, exited := errors.AsType[*exec.ExitError](err); exited { // with the status of the user's last command
		return nil
	}
	return err
}
