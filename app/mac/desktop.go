//go:build darwin && cgo

// Package mac is AppKit glue, with no logic of its own. It avoids darwinkit's methods that return a bool,
// a narrow integer, a slice or a map, which corrupt memory; test/darwin enforces that.
package mac

import (
	"context"
	"errors"
	"os/exec"
	"runtime/debug"

	"fyne.io/systray"
	"github.com/progrium/darwinkit/dispatch"
	"github.com/progrium/darwinkit/macos/appkit"
	"github.com/progrium/darwinkit/macos/foundation"
	"github.com/progrium/darwinkit/objc"
	"golang.design/x/hotkey"

	"eki/app/menu"
)

// Desktop is macOS.
type Desktop struct {
	view   *view
	hotkey *hotkey.Hotkey
}

var _ menu.Desktop = (*Desktop)(nil)

// New refuses a build in which darwinkit would crash.
func New() (*Desktop, error) {
	build, _ := debug.ReadBuildInfo()
	return &Desktop{}, menu.CheckMacBuild(build)
}

// Run implements menu.Desktop. The delegate is ours, not systray's, since only a delegate is handed files.
func (*Desktop) Run(ready func(), open func(path string)) {
	start, end := systray.RunWithExternalLoop(ready, nil)
	objc.WithAutoreleasePool(func() {
		app, delegate := appkit.Application_SharedApplication(), &appkit.ApplicationDelegate{}
		delegate.SetApplicationOpenURLs(func(_ appkit.Application, urls []foundation.URL) {
			for _, url := range urls {
				open(url.Path())
			}
		})
		delegate.SetApplicationDidFinishLaunching(func(foundation.Notification) { start() })
		// darwinkit has C store the only pointer to each method's argument types, which a collection under way would miss.
		collector := debug.SetGCPercent(-1)
		app.SetDelegate(delegate)
		debug.SetGCPercent(collector)
		yes(app, objc.Sel("setActivationPolicy:"), appkit.ApplicationActivationPolicyAccessory)
		app.SetMainMenu(mainMenu())
	})
	appkit.Application_SharedApplication().Run()
	end()
}

// Quit implements menu.Desktop.
func (*Desktop) Quit() { systray.Quit() }

// mainMenu is never seen, but without it Cmd-V and its kin do nothing.
func mainMenu() appkit.Menu {
	edit := appkit.NewMenuWithTitle("Edit")
	edit.AddItem(appkit.NewMenuItemWithSelector("Undo", "z", objc.Sel("undo:")))
	edit.AddItem(appkit.NewMenuItemWithSelector("Redo", "Z", objc.Sel("redo:")))
	edit.AddItem(appkit.NewMenuItemWithSelector("Cut", "x", objc.Sel("cut:")))
	edit.AddItem(appkit.NewMenuItemWithSelector("Copy", "c", objc.Sel("copy:")))
	edit.AddItem(appkit.NewMenuItemWithSelector("Paste", "v", objc.Sel("paste:")))
	edit.AddItem(appkit.NewMenuItemWithSelector("Select All", "a", objc.Sel("selectAll:")))
	// AppKit takes the first menu to be the application's.
	first := appkit.NewMenuWithTitle("Eki")
	first.AddItem(appkit.NewMenuItemWithSelector("Close", "w", objc.Sel("performClose:")))
	bar := appkit.NewMenuWithTitle("")
	bar.AddItem(appkit.NewSubMenuItem(first))
	bar.AddItem(appkit.NewSubMenuItem(edit))
	return bar
}

// Clipboard implements menu.Desktop.
func (*Desktop) Clipboard() (text string, _ error) {
	onMain(func() { text = appkit.Pasteboard_GeneralPasteboard().StringForType(appkit.PasteboardTypeString) })
	return text, nil
}

// Copy implements menu.Desktop.
func (*Desktop) Copy(text string) (err error) {
	onMain(func() { err = copyText(text) })
	return err
}

func copyText(text string) error {
	board := appkit.Pasteboard_GeneralPasteboard()
	board.ClearContents()
	// As bytes, because darwinkit's strings end at a NUL and are nil if they are not UTF-8.
	if !yes(board, objc.Sel("setData:forType:"), []byte(text), appkit.PasteboardTypeString) {
		return errors.New("another program took the clipboard; copy again")
	}
	return nil
}

// Reveal implements menu.Desktop.
func (*Desktop) Reveal(ctx context.Context, path string) error {
	return exec.CommandContext(ctx, "/usr/bin/open", "-R", path).Run()
}

// yes sends a message that returns BOOL, giving libffi the whole word that it writes.
func yes(receiver objc.Handle, selector objc.Selector, args ...any) bool {
	return objc.Call[uintptr](receiver, selector, args...)&0xff != 0
}

// onMain runs task on the main thread and waits for it, so the main thread must not call it.
func onMain(task func()) {
	dispatch.MainQueue().DispatchSync(func() { objc.WithAutoreleasePool(task) })
}

func soonOnMain(task func()) {
	dispatch.MainQueue().DispatchAsync(func() { objc.WithAutoreleasePool(task) })
}
