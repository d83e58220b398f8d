package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"eki/backend/environ"
	"eki/backend/proc"
	"eki/launchd"
)

func (a *app) serviceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "service",
		Short: "Have the system start the engine at login and after a crash",
		Long: `Installs a LaunchAgent on macOS, or a systemd user unit on Linux.
Without one the engine still starts on first use, but queued work waits for that after a reboot.`,
		Example: "  eki service install\n  eki service status",
		Args:    cobra.NoArgs,
		RunE:    a.action(a.showService),
	}
	cmd.AddCommand(
		&cobra.Command{Use: "install", Short: "Install or update the service, recording your PATH", Args: cobra.NoArgs, RunE: a.action(a.installService)},
		&cobra.Command{Use: "uninstall", Short: "Remove the service, keeping all data", Args: cobra.NoArgs, RunE: a.action(a.uninstallService)},
		a.withJSON(&cobra.Command{Use: "status", Short: "Say whether the service is installed and running", Args: cobra.NoArgs, RunE: a.action(a.showService)}),
	)
	return a.withJSON(cmd)
}

func (a *app) service() launchd.Service { return launchd.Engine(string(a.home)) }

func (a *app) installService(ctx context.Context, _ []string) error {
	program, err := proc.OwnPath()
	if err != nil {
		return err
	}
	// A shell's temporary folder may not outlast it.
	env := slices.DeleteFunc(environ.ForAgent(os.Environ()).Plain, func(entry string) bool { return strings.HasPrefix(entry, "TMPDIR=") })
	service := a.service()
	setup := launchd.Setup{Program: program, Log: a.home.EngineLog(), Env: append(env, environ.DaemonMarker+"="+string(a.home))}
	if err := service.Install(ctx, setup); err != nil {
		return fmt.Errorf("cannot install the service: %w\neki works without it: the engine starts on first use", err)
	}
	// The service's engine gives way to one that a client started, so that one has to go.
	if holder := proc.Holder(a.home.EngineLock()); holder != proc.Identify(service.Status(ctx).PID) {
		stopProcess(holder)
	}
	if err := a.reachEngine(ctx); err != nil {
		return err
	}
	return a.showService(ctx, nil)
}

func (a *app) uninstallService(ctx context.Context, _ []string) error {
	if !a.service().Installed() {
		a.note("no service is installed")
		return nil
	}
	if err := a.service().Uninstall(ctx); err != nil {
		return fmt.Errorf("the service will not start again, but may still be running (%w); `eki engine stop` ends it", err)
	}
	a.note("the service is removed and %s is kept; running work goes on, and queued work starts with the next eki command", string(a.home))
	return nil
}

func (a *app) showService(ctx context.Context, _ []string) error {
	status := a.service().Status(ctx)
	switch {
	case a.json:
		return a.printJSON(status)
	case !status.Installed:
		a.field("service", "not installed; `eki service install` starts the engine at login and after a crash")
		return nil
	case status.PID == 0:
		a.field("service", "installed, not running; `eki service install` starts it")
	default:
		a.field("service", fmt.Sprint("installed, running as process ", status.PID))
	}
	a.field("file", status.File)
	a.field("note", status.Warning)
	return nil
}
