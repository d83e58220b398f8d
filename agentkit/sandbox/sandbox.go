// Package sandbox tells whether agents' commands can be confined on this machine.
package sandbox

import (
	"context"
	"errors"
	"runtime"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

// Check starts the system's sandbox with this environment. Its error says what to do.
func Check(ctx context.Context, env []string) error {
	found, err := program.CheckSandbox(ctx, env)
	if !found {
		return errors.New(program.SandboxFailure("it is not installed"))
	}
	if err != nil || runtime.GOOS != "linux" {
		return err
	}
	relay, done := program.Query(ctx, agentkit.Settings{Command: "/usr/bin/env", Env: env}, "socat", "-V")
	defer done()
	if relay.Run() != nil {
		return errors.New(program.SandboxFailure("socat is not installed"))
	}
	return nil
}
