//go:build linux || cgo

// Package tray draws a menu.Menu with systray.
package tray

import (
	"runtime"
	"strings"
	"sync/atomic"

	"fyne.io/systray"

	"eki/app/menu"
	"eki/assets/icons"
)

const mac = runtime.GOOS == "darwin"

// Tray changes only what differs from the last menu, since each change is a trip to the desktop.
type Tray struct {
	clicked func(menu.Action)
	last    menu.Menu
	entries []*entry
}

var _ menu.Tray = (*Tray)(nil)

// entry is one item on the screen. It is hidden and shown, never removed: systray may panic on a click
// that meets a removal.
type entry struct {
	item     *systray.MenuItem // nil for a separator
	label    string
	hidden   bool
	action   atomic.Pointer[menu.Action]
	children []*entry
}

// Start implements menu.Tray.
func (t *Tray) Start(clicked func(menu.Action), opened func()) {
	t.clicked = clicked
	go func() {
		for range systray.TrayOpenedCh {
			opened()
		}
	}()
}

// Draw implements menu.Tray.
func (t *Tray) Draw(m menu.Menu) {
	t.entries = t.drawAll(nil, t.entries, m.Items)
	if m.Icon != t.last.Icon {
		systray.SetTemplateIcon(icons.Template(m.Icon), icons.Coloured(m.Icon))
	}
	if m.Summary != t.last.Summary {
		systray.SetTooltip("eki: " + m.Summary)
		// A Mac's menu bar is short of room; elsewhere the title shows on hover.
		if mac {
			systray.SetTitle(m.Counts)
		} else {
			systray.SetTitle(m.Summary)
		}
	}
	t.last = m
}

func (t *Tray) drawAll(parent *systray.MenuItem, entries []*entry, items []menu.Item) []*entry {
	for i, item := range items {
		if i == len(entries) {
			entries = append(entries, t.add(parent, item))
		}
		if !item.Separator {
			t.draw(entries[i], item)
		}
	}
	return entries
}

func (t *Tray) add(parent *systray.MenuItem, item menu.Item) *entry {
	e := &entry{}
	switch {
	case item.Separator:
		systray.AddSeparator()
		return e
	case parent != nil:
		e.item = parent.AddSubMenuItem("", "")
	case item.Checkbox:
		e.item = systray.AddMenuItemCheckbox("", "", item.Checked)
	default:
		e.item = systray.AddMenuItem("", "")
	}
	e.action.Store(&menu.Action{})
	// systray drops a click that nobody is waiting for.
	listening := make(chan struct{})
	go func() {
		close(listening)
		for range e.item.ClickedCh {
			t.clicked(*e.action.Load())
		}
	}()
	<-listening
	return e
}

// draw leaves a hidden entry its action, so that a click that was on its way still does what was shown.
func (t *Tray) draw(e *entry, item menu.Item) {
	if item.Label == "" {
		if !e.hidden {
			e.item.Hide()
		}
		e.hidden = true
		return
	}
	e.action.Store(&item.Action)
	e.children = t.drawAll(e.item, e.children, item.Children)
	if item.Label != e.label {
		e.item.SetTitle(literal(item.Label))
	}
	toggle(!e.item.Disabled(), item.Action != menu.Action{} || item.Children != nil, e.item.Enable, e.item.Disable)
	toggle(e.item.Checked(), item.Checked, e.item.Check, e.item.Uncheck)
	toggle(!e.hidden, true, e.item.Show, e.item.Hide)
	e.label, e.hidden = item.Label, false
}

func toggle(is, should bool, on, off func()) {
	switch {
	case should && !is:
		on()
	case is && !should:
		off()
	}
}

// literal keeps D-Bus menus from taking an underscore for a shortcut.
func literal(label string) string {
	if mac {
		return label
	}
	return strings.ReplaceAll(label, "_", "__")
}
