//go:build darwin && cgo

package mac

import (
	"github.com/progrium/darwinkit/helper/action"
	"github.com/progrium/darwinkit/macos/appkit"
	"github.com/progrium/darwinkit/macos/foundation"
	"github.com/progrium/darwinkit/objc"

	"eki/app/menu/quickask"
)

// Frames are in points from the bottom left.
const (
	width, height, margin = 720, 460, 14
	inner                 = width - 2*margin

	stayTop         = appkit.ViewMinYMargin
	stayBottomRight = appkit.ViewMinXMargin | appkit.ViewMaxYMargin
)

// window is the quick-ask panel's controls. Only the main thread touches it, and it lives as long as the app.
type window struct {
	panel                          appkit.Panel
	field, status                  appkit.TextField
	body                           appkit.TextView
	folder                         appkit.PopUpButton
	background, stop, copy, submit appkit.Button
	shown                          quickask.Screen
}

func newWindow(model *quickask.Panel) *window {
	w := &window{panel: newPanel()}
	w.addField(model)
	w.addBody()
	w.addChoices(model)
	w.addButtons(model)
	w.panel.SetInitialFirstResponder(w.field)
	return w
}

func newPanel() appkit.Panel {
	// Titled, because a borderless panel cannot take the keyboard.
	style := appkit.WindowStyleMaskTitled | appkit.WindowStyleMaskClosable | appkit.WindowStyleMaskResizable |
		appkit.WindowStyleMaskNonactivatingPanel
	panel := appkit.NewPanelWithContentRectStyleMaskBackingDefer(rect(0, 0, width, height), style, appkit.BackingStoreBuffered, false)
	panel.Retain()
	panel.SetReleasedWhenClosed(false)
	panel.SetTitle("Ask eki")
	panel.SetFloatingPanel(true)
	panel.SetHidesOnDeactivate(false)
	panel.SetCollectionBehavior(appkit.WindowCollectionBehaviorMoveToActiveSpace | appkit.WindowCollectionBehaviorFullScreenAuxiliary)
	panel.SetContentMinSize(foundation.Size{Width: width, Height: 260})
	panel.Center()
	return panel
}

func (w *window) addField(model *quickask.Panel) {
	w.field = appkit.NewTextField()
	w.field.SetFont(appkit.Font_SystemFontOfSize(17))
	w.place(w.field, rect(margin, height-margin-50, inner, 50), appkit.ViewWidthSizable|stayTop)
	typed, selector := action.Wrap(func(objc.Object) { model.Type(w.field.StringValue()) })
	foundation.NotificationCenter_DefaultCenter().AddObserverSelectorNameObject(typed, selector, "NSControlTextDidChangeNotification", w.field)

	w.status = appkit.TextField_WrappingLabelWithString("")
	w.status.SetFont(appkit.Font_SystemFontOfSize(11))
	w.place(w.status, rect(margin, height-margin-86, inner, 30), appkit.ViewWidthSizable|stayTop)
}

func (w *window) addBody() {
	scroll := appkit.TextView_ScrollableTextView()
	w.body = appkit.TextViewFrom(scroll.DocumentView().Ptr())
	w.body.SetEditable(false)
	w.body.SetRichText(false)
	w.body.SetFont(appkit.Font_SystemFontOfSize(13))
	w.body.SetTextColor(appkit.Color_TextColor())
	w.body.SetTextContainerInset(foundation.Size{Width: 6, Height: 8})
	w.place(scroll, rect(margin, 52, inner, height-margin-92-52), appkit.ViewWidthSizable|appkit.ViewHeightSizable)
}

func (w *window) addChoices(model *quickask.Panel) {
	w.folder = appkit.NewPopUpButtonWithFramePullsDown(foundation.Rect{}, false)
	action.Set(w.folder, func(objc.Object) {
		if i := w.folder.IndexOfSelectedItem(); i >= 0 {
			model.ChooseFolder(w.shown.Folders[i].Path)
		}
	})
	w.place(w.folder, rect(margin, 12, 210, 26), appkit.ViewMaxYMargin)

	w.background = appkit.NewCheckBox("Background")
	action.Set(w.background, func(objc.Object) { model.SetBackground(w.background.State() == appkit.ControlStateValueOn) })
	w.place(w.background, rect(margin+218, 14, 104, 24), appkit.ViewMaxYMargin)
}

// Return and Esc are the keys of buttons, so an input method sees them first and nothing else can send.
func (w *window) addButtons(model *quickask.Panel) {
	x := float64(width - margin + 6)
	add := func(title, key string, modifiers appkit.EventModifierFlags, press func()) appkit.Button {
		button := appkit.NewButtonWithTitle(title)
		button.SetKeyEquivalent(key)
		button.SetKeyEquivalentModifierMask(modifiers)
		action.Set(button, func(objc.Object) { press() })
		x -= 74
		w.place(button, rect(x, 9, 74, 32), stayBottomRight)
		return button
	}
	w.submit = add("Send", "\r", 0, func() {
		model.Type(w.field.StringValue())
		model.Send()
	})
	add("Close", "\x1b", 0, model.Close)
	add("New", "n", appkit.EventModifierFlagCommand, model.NewThread)
	w.copy = add("Copy", "", 0, func() {
		if err := copyText(w.shown.Answer); err != nil {
			w.status.SetStringValue(err.Error())
		}
	})
	w.stop = add("Stop", "", 0, model.Stop)
}

// place lays out by frame; the panel's content view keeps the control alive.
func (w *window) place(control appkit.IView, frame foundation.Rect, resizing appkit.AutoresizingMaskOptions) {
	control.SetTranslatesAutoresizingMaskIntoConstraints(true)
	control.SetFrame(frame)
	control.SetAutoresizingMask(resizing)
	w.panel.ContentView().AddSubview(control)
}

func rect(x, y, w, h float64) foundation.Rect {
	return foundation.Rect{Origin: foundation.Point{X: x, Y: y}, Size: foundation.Size{Width: w, Height: h}}
}
