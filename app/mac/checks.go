//go:build darwin && cgo

package mac

import (
	"context"
	"errors"
	"time"

	"github.com/progrium/darwinkit/macos/appkit"
	"github.com/progrium/darwinkit/macos/foundation"
	"github.com/progrium/darwinkit/objc"

	"eki/app/menu"
)

// Checks implements menu.Desktop.
func (d *Desktop) Checks() []menu.Check {
	return []menu.Check{
		{Name: "panel", Run: d.checkPanel},
		{Name: "typing", Run: d.checkTyping},
		{Name: "Edit menu", Run: d.checkEditMenu},
		{Name: "Esc", Run: d.checkEscape},
	}
}

// HandOver implements menu.Desktop, by the message that AppKit sends for a file opened in Finder.
func (*Desktop) HandOver(path string) {
	onMain(func() {
		app := appkit.Application_SharedApplication()
		objc.Call[objc.Void](app.Delegate(), objc.Sel("application:openURLs:"), app, []foundation.URL{foundation.URL_FileURLWithPath(path)})
	})
}

func (d *Desktop) checkPanel(ctx context.Context) (string, error) {
	d.view.model.Open()
	return "opens and takes the keyboard", await(ctx, "the panel did not take the keyboard", func() bool {
		return d.view.window != nil && yes(d.view.window.panel, objc.Sel("isKeyWindow"))
	})
}

func (d *Desktop) checkTyping(ctx context.Context) (string, error) {
	d.press("x", 7, 0)
	return "reaches the panel", await(ctx, "a key press did not reach the panel", func() bool {
		return d.view.model.Screen().Draft != ""
	})
}

func (d *Desktop) checkEditMenu(ctx context.Context) (string, error) {
	d.press("a", 0, appkit.EventModifierFlagCommand)
	d.press("y", 16, 0)
	return "Cmd-A selects all", await(ctx, "Cmd-A did not select the question", func() bool {
		return d.view.model.Screen().Draft == "y"
	})
}

func (d *Desktop) checkEscape(ctx context.Context) (string, error) {
	d.press("\x1b", 53, 0)
	return "closes the panel", await(ctx, "the panel stayed open", func() bool {
		return d.view.window != nil && !yes(d.view.window.panel, objc.Sel("isVisible"))
	})
}

// press posts a key to this app alone, which needs no permission.
func (d *Desktop) press(key string, code int, modifiers appkit.EventModifierFlags) {
	onMain(func() {
		if d.view.window == nil {
			return
		}
		event := objc.Call[appkit.Event](appkit.EventClass,
			objc.Sel("keyEventWithType:location:modifierFlags:timestamp:windowNumber:context:characters:charactersIgnoringModifiers:isARepeat:keyCode:"),
			appkit.EventTypeKeyDown, foundation.Point{}, modifiers, 0.0, d.view.window.panel.WindowNumber(), nil, key, key, false, uint16(code))
		appkit.Application_SharedApplication().PostEventAtStart(event, false)
	})
}

// await tries a condition on the main thread until it holds.
func await(ctx context.Context, failure string, condition func() bool) error {
	for {
		var holds bool
		onMain(func() { holds = condition() })
		if holds {
			return nil
		}
		select {
		case <-ctx.Done():
			return errors.New(failure)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
