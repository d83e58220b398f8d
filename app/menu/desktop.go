package menu

import (
	"context"

	"eki/app/menu/quickask"
)

// Desktop is what differs between macOS and Linux. Only Run may be called from the main thread.
type Desktop interface {
	// Run turns the event loop until Quit. It calls ready once the tray exists, and open with each file
	// that the desktop hands over; neither may wait.
	Run(ready func(), open func(path string))
	Quit()

	NewView(ctx context.Context, panel *quickask.Panel) quickask.View
	// SetHotkey replaces the global hotkey; the zero Hotkey is none.
	SetHotkey(key Hotkey, pressed func()) error
	Clipboard() (string, error)
	Copy(text string) error
	// Reveal shows a file in its folder.
	Reveal(ctx context.Context, path string) error
	// HandOver gives the app a file as the desktop would, for the self-test.
	HandOver(path string)
	// Checks are this desktop's part of the self-test.
	Checks() []Check
}

// Tray is the menu on the screen.
type Tray interface {
	// Start is called once, before the first Draw.
	Start(clicked func(Action), opened func())
	// Draw is called from one goroutine. An item's place identifies it from one call to the next.
	Draw(Menu)
}
