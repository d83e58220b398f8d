//go:build darwin && cgo

package mac

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/progrium/darwinkit/macos/appkit"
	"github.com/progrium/darwinkit/objc"

	"eki/app/menu/quickask"
)

// view is the quick-ask panel as an NSPanel.
type view struct {
	model   *quickask.Panel
	pending atomic.Bool // a redraw is queued, and will take in any later change
	window  *window     // nil until first shown; only the main thread touches it
}

// NewView implements menu.Desktop.
func (d *Desktop) NewView(_ context.Context, model *quickask.Panel) quickask.View {
	d.view = &view{model: model}
	return d.view
}

func (v *view) Show() {
	soonOnMain(func() {
		if v.window == nil {
			v.window = newWindow(v.model)
		}
		v.window.draw(v.model.Screen())
		v.window.panel.MakeKeyAndOrderFront(nil)
		yes(v.window.panel, objc.Sel("makeFirstResponder:"), v.window.field)
	})
}

func (v *view) Hide() {
	soonOnMain(func() {
		if v.window != nil {
			v.window.panel.OrderOut(nil)
		}
	})
}

func (v *view) Refresh() {
	if v.pending.Swap(true) {
		return
	}
	soonOnMain(func() {
		v.pending.Store(false)
		if v.window != nil {
			v.window.draw(v.model.Screen())
		}
	})
}

// draw leaves unchanged text alone, which keeps the user's selection in it.
func (w *window) draw(s quickask.Screen) {
	if s.Edition != w.shown.Edition {
		w.field.SetStringValue(s.Draft)
	}
	if s.Placeholder != w.shown.Placeholder {
		w.field.SetPlaceholderString(s.Placeholder)
	}
	w.status.SetStringValue(cmp.Or(s.Problem, s.Status))
	w.status.SetToolTip(cmp.Or(s.Problem, s.Status))
	if s.Problem != "" {
		w.status.SetTextColor(appkit.Color_SystemRedColor())
	} else {
		w.status.SetTextColor(appkit.Color_SecondaryLabelColor())
	}
	if s.Body() != w.shown.Body() {
		w.body.SetString(s.Body())
		if s.Clipboard == "" {
			objc.Call[objc.Void](w.body, objc.Sel("scrollToEndOfDocument:"), nil)
		}
	}
	w.drawChoices(s)
	w.submit.SetEnabled(!s.Sending)
	w.stop.SetEnabled(s.Working)
	w.copy.SetEnabled(s.Answer != "")
	w.shown = s
}

func (w *window) drawChoices(s quickask.Screen) {
	if !slices.Equal(s.Folders, w.shown.Folders) {
		w.folder.RemoveAllItems()
		for _, folder := range s.Folders {
			// Through the menu, since the button's own method drops a title that it already has.
			w.folder.Menu().AddItem(appkit.NewMenuItemWithSelector(folder.Label, "", objc.Selector{}))
		}
	}
	w.folder.SelectItemAtIndex(s.Folder)
	if s.Background {
		w.background.SetState(appkit.ControlStateValueOn)
	} else {
		w.background.SetState(appkit.ControlStateValueOff)
	}
}
