//go:build linux || cgo

// Command eki-menu is eki in the menu bar.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"eki/app/menu"
	"eki/app/menu/tray"
	"eki/backend/api"
	"eki/backend/config"
)

const usage = `eki in the menu bar.

  eki-menu               show the menu; quitting it leaves the work running
  eki-menu FILE...       show .diff or .patch files as review pages
  eki-menu --self-test   try each part of the app on this desktop
  eki-menu --version
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// macOS may add a process serial number at an app's first launch.
	args := slices.DeleteFunc(slices.Clone(os.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-psn_") })
	err := run(ctx, args)
	switch {
	case err == nil:
	case len(args) == 0 && os.Getppid() == 1: // opened from the desktop, where nobody reads stderr
		menu.Alert(ctx, err)
	default:
		fmt.Fprintln(os.Stderr, "eki-menu:", err)
	}
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return openFiles(ctx, args)
	}
	switch option := strings.Join(args, " "); option {
	case "", "--self-test":
		return showMenu(ctx, option != "")
	case menu.PrintEnvFlag:
		return menu.PrintEnv(os.Stdout)
	case "--version":
		fmt.Println("eki-menu", api.Version)
	case "-h", "--help":
		fmt.Print(usage)
	default:
		return fmt.Errorf("unknown option %q; `eki-menu --help` lists them", option)
	}
	return nil
}

func showMenu(ctx context.Context, selfTest bool) error {
	// The menu does one small thing at a time, and further processors would only wake up to find no work.
	runtime.GOMAXPROCS(1)
	desktop, err := newDesktop()
	if err != nil {
		return err
	}
	app, err := menu.New(ctx, desktop, &tray.Tray{})
	switch {
	case err != nil:
		return err
	case selfTest:
		return app.SelfTest(ctx, os.Stdout)
	}
	return app.Run(ctx)
}

func openFiles(ctx context.Context, paths []string) error {
	home, err := config.FindHome()
	for _, path := range paths {
		if err == nil {
			err = menu.OpenFile(ctx, home, path)
		}
	}
	return err
}
