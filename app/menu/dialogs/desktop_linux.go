// Package dialogs is the menu's desktop on Linux: a tray item on D-Bus, and zenity in place of a panel.
package dialogs

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"fyne.io/systray"
	"github.com/atotto/clipboard"
	"github.com/godbus/dbus/v5"

	"eki/app/menu"
	"eki/app/web"
)

// Desktop is Linux.
type Desktop struct {
	bus  *dbus.Conn
	open func(path string)
	view *view
}

var _ menu.Desktop = (*Desktop)(nil)

// New refuses to go on without a session bus, which systray would only log, and then panic on the way out.
func New() (*Desktop, error) {
	bus, err := dbus.SessionBus()
	if err != nil {
		return nil, fmt.Errorf("no D-Bus session (%w); start eki-menu from your desktop, or use `eki status` and `eki web`", err)
	}
	context.AfterFunc(bus.Context(), systray.Quit)
	return &Desktop{bus: bus}, nil
}

// Run implements menu.Desktop.
func (d *Desktop) Run(ready func(), open func(path string)) {
	d.open = open
	systray.Run(ready, nil)
	// A dialog left behind would take a question and send it nowhere.
	d.view.Hide()
	d.view.showing.Lock()
}

// Quit implements menu.Desktop.
func (*Desktop) Quit() { systray.Quit() }

// SetHotkey implements menu.Desktop. Global keys are the window manager's.
func (*Desktop) SetHotkey(menu.Hotkey, func()) error { return errors.ErrUnsupported }

// Clipboard implements menu.Desktop.
func (*Desktop) Clipboard() (string, error) {
	text, err := clipboard.ReadAll()
	if _, empty := errors.AsType[*exec.ExitError](err); empty {
		return "", nil
	}
	return text, err
}

// Copy implements menu.Desktop.
func (*Desktop) Copy(text string) error { return clipboard.WriteAll(text) }

// Reveal implements menu.Desktop.
func (*Desktop) Reveal(ctx context.Context, path string) error {
	return web.OpenFile(ctx, filepath.Dir(path))
}

// HandOver implements menu.Desktop.
func (d *Desktop) HandOver(path string) { d.open(path) }

// Checks implements menu.Desktop.
func (d *Desktop) Checks() []menu.Check {
	return []menu.Check{
		{Name: "tray", Run: d.checkTray},
		{Name: "dialogs", Run: func(context.Context) (string, error) { return findZenity() }},
	}
}

func (d *Desktop) checkTray(ctx context.Context) (string, error) {
	var present bool
	err := d.bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&present)
	if err == nil && !present {
		err = errors.New("this desktop shows no tray icons; on GNOME, add the AppIndicator extension")
	}
	return "the desktop has one", err
}

func findZenity() (string, error) {
	path, err := exec.LookPath("zenity")
	if err != nil {
		return "", errors.New("zenity is not on PATH; install it, or use `eki ask` in a terminal")
	}
	return path, nil
}
