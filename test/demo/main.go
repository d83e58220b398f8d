// Command demo shows eki at work on a scratch repository, with the real Claude Code and a scripted model.
// Its argument is the eki to show.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	if len(args) != 1 {
		return errors.New("run it with `make demo`")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	s, err := newStage(ctx, args[0], os.Stdout)
	if err != nil {
		return err
	}
	return errors.Join(s.play(), s.strike())
}
