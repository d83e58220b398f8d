package menu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/config"
)

// Check is one step of the self-test. Run says what it found, or what is wrong.
type Check struct {
	Name string
	Run  func(ctx context.Context) (string, error)
}

const checkTimeout = 30 * time.Second

// SelfTest tries each part of the app on this desktop, with nobody at the keyboard, and queues nothing.
func (a *App) SelfTest(ctx context.Context, out io.Writer) error {
	handed, failures := make(chan string, 1), make(chan int, 1)
	checks := append([]Check{
		{"shell", a.checkShell},
		{"engine", a.checkEngine},
		{"sensors", a.checkSensors},
		{"menu", a.checkMenu},
		{"hotkey", a.checkHotkey},
		{"clipboard", a.checkClipboard},
		{"open file", func(ctx context.Context) (string, error) { return a.checkOpenFile(ctx, handed) }},
	}, a.desktop.Checks()...)
	a.desktop.Run(func() {
		go func() {
			failures <- runChecks(ctx, checks, out)
			a.desktop.Quit()
		}()
	}, func(path string) {
		select {
		case handed <- path:
		default:
		}
	})
	if failed := <-failures; failed > 0 {
		return fmt.Errorf("%d of %d checks failed", failed, len(checks))
	}
	return nil
}

func runChecks(ctx context.Context, checks []Check, out io.Writer) (failed int) {
	for _, check := range checks {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		found, err := check.Run(ctx)
		cancel()
		verdict := "ok"
		if err != nil {
			verdict, found = "FAIL", err.Error()
			failed++
		}
		fmt.Fprintf(out, "%-4s  %-9s  %s\n", verdict, check.Name, found)
	}
	return failed
}

// checkShell asks the shell although this is a terminal, since an app opened from the desktop will have to.
func (a *App) checkShell(ctx context.Context) (string, error) {
	self, err := os.Executable()
	if shell := os.Getenv("SHELL"); shell != "" && err == nil {
		_, err = askShell(ctx, shell, a.caller.Env, self)
		return shell + " gives its environment", err
	}
	return "SHELL is not set, so the environment is used as it is", err
}

func (a *App) checkEngine(ctx context.Context) (string, error) {
	status, err := a.engine.starting.Status(ctx, a.caller)
	names := make([]string, len(status.Providers))
	for i, provider := range status.Providers {
		names[i] = provider.Name
	}
	return fmt.Sprintf("version %s, providers: %s", status.Version, cmp.Or(strings.Join(names, ", "), "none")), err
}

func (a *App) checkSensors(ctx context.Context) (string, error) {
	overview, err := a.engine.overview(ctx, api.Glance{Env: a.caller.Env})
	found := overview.Gate.Power + "; " + overview.Gate.Memory
	if err == nil && strings.Contains(found, "unknown") {
		err = errors.New(found + "; `eki doctor` says more")
	}
	return found, err
}

func (a *App) checkMenu(ctx context.Context) (_ string, err error) {
	a.tray.Start(func(Action) {}, func() {})
	if a.state.Overview, err = a.engine.overview(ctx, api.Glance{Env: a.caller.Env}); err != nil {
		return "", err
	}
	a.draw()
	_, summary := a.state.counts()
	return "drawn: " + summary, nil
}

func (a *App) checkHotkey(context.Context) (string, error) {
	settings, err := config.Load(a.home)
	if err != nil {
		return "", err
	}
	label, err := a.setHotkey(settings.Hotkey)
	if label == "" {
		return "none", err
	}
	return label + " is registered", err
}

func (a *App) checkClipboard(context.Context) (string, error) {
	text, err := a.desktop.Clipboard()
	return fmt.Sprintf("holds %d bytes of text", len(text)), err
}

func (a *App) checkOpenFile(ctx context.Context, handed <-chan string) (string, error) {
	dir, err := os.MkdirTemp("", "eki-self-test")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "a change.diff")
	if err := os.WriteFile(path, []byte("--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\n+new\n"), 0o600); err != nil {
		return "", err
	}
	a.desktop.HandOver(path)
	select {
	case <-ctx.Done():
		return "", errors.New("the file did not reach the app")
	case path = <-handed:
	}
	_, err = writePage(ctx, a.engine.starting, dir, path)
	return "a diff becomes a page", err
}
