//go:build darwin && cgo

package mac

import (
	"golang.design/x/hotkey"

	"eki/app/menu"
)

// SetHotkey implements menu.Desktop. It goes through Carbon, which needs no Accessibility grant.
func (d *Desktop) SetHotkey(key menu.Hotkey, pressed func()) (err error) {
	if d.hotkey != nil {
		// Register goes to the main thread by itself; Unregister does not.
		onMain(func() { err = d.hotkey.Unregister() })
		d.hotkey = nil
	}
	if err != nil || key == (menu.Hotkey{}) {
		return err
	}
	next := hotkey.New([]hotkey.Modifier{hotkey.Modifier(key.Modifiers)}, hotkey.Key(key.Code))
	if err := next.Register(); err != nil {
		return err
	}
	d.hotkey = next
	go relay(next.Keydown(), pressed)
	go relay(next.Keyup(), func() {}) // unread, they would pile up
	return nil
}

func relay(events <-chan hotkey.Event, handle func()) {
	for range events {
		handle()
	}
}
