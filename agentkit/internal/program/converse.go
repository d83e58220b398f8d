package program

import (
	"errors"
	"io"
	"os/exec"
)

// Converse sends requests to a query and reads its lines until one is the answer.
// Stdin stays open meanwhile, as its end would make the tool quit.
func Converse(cmd *exec.Cmd, requests string, isAnswer func(line []byte) bool) error {
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, _ = io.WriteString(stdin, requests) // an early exit shows as a missing answer
	answered := false
	NewLines(stdout).Drain(func(line []byte) {
		if !answered && isAnswer(line) {
			answered = true
			_ = stdin.Close()
		}
	})
	if err := cmd.Wait(); !answered {
		return errors.Join(errors.New("it gave no answer"), err)
	}
	return nil
}
