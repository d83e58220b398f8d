// Package launchd has the system start eki at login: a LaunchAgent on macOS, and its systemd twin on Linux.
package launchd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// manager is launchd or systemd.
type manager interface {
	// load makes the system start the engine now and at each login. If changed, it has to read the file again.
	load(ctx context.Context, changed bool) error
	// unload stops the engine, and succeeds if the system does not know the service.
	unload(ctx context.Context) error
	start(ctx context.Context) error
	status(ctx context.Context) (pid int, warning string, err error)
}

// Service is the engine of one eki folder, as the system's service manager knows it.
type Service struct {
	account
	manager
	file            definition
	label, template string
}

// Engine returns the service for an eki folder, installed or not.
func Engine(home string) Service {
	return engineOf(currentAccount(home))
}

func engineOf(a account) Service {
	if a.mac {
		label := "dev.eki.engine" + a.suffix()
		file := a.agentFile(label)
		return Service{a, launchAgent{label, file}, file, label, "engine.plist"}
	}
	unit := "eki" + a.suffix() + ".service"
	return Service{a, userUnit(unit), a.configFile("systemd/user", unit), unit, "engine.service"}
}

// Installed looks only at the file, so it is cheap.
func (s Service) Installed() bool { return s.file.exists() }

// Setup is what a service runs.
type Setup struct {
	Program, Log string
	Env          []string // NAME=value; a service reads no shell profile
}

// Install writes the service and starts it. If that fails, the earlier file is back in its place, or none.
func (s Service) Install(ctx context.Context, setup Setup) error {
	env := map[string]string{}
	for _, entry := range setup.Env {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	env["EKI_HOME"] = s.home
	content, err := job{Label: s.label, Program: setup.Program, Home: s.home, Log: setup.Log, Env: env}.fill(s.template)
	if err != nil {
		return err
	}
	earlier, missing := os.ReadFile(string(s.file))
	changed := !s.file.holds(content)
	if err := s.file.write(content); err != nil {
		return err
	}
	if err = s.load(ctx, changed); err == nil {
		return nil
	}
	if missing != nil {
		return errors.Join(err, s.file.remove())
	}
	return errors.Join(err, s.file.write(earlier))
}

// Uninstall stops the engine, but no worker, and removes the service.
func (s Service) Uninstall(ctx context.Context) error {
	if !s.Installed() {
		return nil
	}
	// The file goes even if the manager is out of reach: that is what keeps it from starting at the next login.
	return errors.Join(s.unload(ctx), s.file.remove())
}

// Start asks the manager to start the engine, unless it runs already.
func (s Service) Start(ctx context.Context) error { return s.start(ctx) }

// Status is what the manager says of the service.
type Status struct {
	Installed bool   `json:"installed"`
	File      string `json:"file"`
	PID       int    `json:"pid"`     // 0 unless the manager is running it
	Warning   string `json:"warning"` // with the next step
}

// Status asks the manager.
func (s Service) Status(ctx context.Context) Status {
	status := Status{Installed: s.Installed(), File: string(s.file)}
	if !status.Installed {
		return status
	}
	var err error
	if status.PID, status.Warning, err = s.status(ctx); err != nil {
		status.Warning = fmt.Sprintf("%v; `eki service install` loads it again", err)
	}
	return status
}

// run returns a program's output, which is also in the error if it fails.
func run(ctx context.Context, program string, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	text := strings.TrimSpace(string(output))
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, strings.Join(args, " "), withOutput(err, text))
	}
	return text, nil
}

func withOutput(err error, output string) error {
	if output == "" {
		return err
	}
	return fmt.Errorf("%s (%w)", strings.Join(strings.Fields(output), " "), err)
}
