package dialogs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/ncruces/zenity"

	"eki/app/menu"
	"eki/app/menu/quickask"
)

// view shows the panel as dialogs in turn: the question, then the answer as it arrives.
type view struct {
	ctx     context.Context
	panel   *quickask.Panel
	changed chan struct{}

	showing sync.Mutex // held by the dialogs on the screen
	mu      sync.Mutex
	dismiss context.CancelFunc
}

// NewView implements menu.Desktop.
func (d *Desktop) NewView(ctx context.Context, panel *quickask.Panel) quickask.View {
	d.view = &view{ctx: ctx, panel: panel, changed: make(chan struct{}, 1), dismiss: func() {}}
	return d.view
}

func (v *view) Show() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.dismiss()
	var ctx context.Context
	ctx, v.dismiss = context.WithCancel(v.ctx)
	go func() {
		v.showing.Lock()
		defer v.showing.Unlock()
		err := v.converse(ctx)
		switch {
		case ctx.Err() != nil:
		case errors.Is(err, zenity.ErrCanceled):
			// The next Ask… is a new question; this thread can be opened again from the menu.
			v.panel.NewThread()
		default:
			menu.Alert(ctx, err)
		}
	}()
}

func (v *view) Hide() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.dismiss()
}

func (v *view) Refresh() {
	select {
	case v.changed <- struct{}{}:
	default:
	}
}

// converse returns when the user closes a dialog.
func (v *view) converse(ctx context.Context) error {
	_, err := findZenity()
	for reading := v.panel.Screen().Reading; err == nil; reading = !reading {
		if reading {
			err = v.showAnswer(ctx)
		} else {
			err = v.askUntilSent(ctx)
		}
	}
	return err
}

func (v *view) askUntilSent(ctx context.Context) error {
	for {
		screen := v.panel.Screen()
		text, err := zenity.Entry(prompt(screen), zenity.Context(ctx), zenity.Title("Ask eki"), zenity.Width(640),
			zenity.EntryText(screen.Draft), zenity.OKLabel("Send"), zenity.CancelLabel("Close"), zenity.ExtraButton("Folder and timing…"))
		if errors.Is(err, zenity.ErrExtraButton) {
			if err = v.chooseOptions(ctx, screen); err == nil || errors.Is(err, zenity.ErrCanceled) {
				continue
			}
		}
		if err != nil {
			return err
		}
		v.panel.Type(text)
		v.panel.Send()
		for screen = v.panel.Screen(); screen.Sending; screen = v.panel.Screen() {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-v.changed:
			}
		}
		if screen.Problem == "" {
			return nil
		}
	}
}

// A dialog's label does not scroll, so it gets the start of the clipboard.
const previewLines, previewWidth = 12, 100

func prompt(s quickask.Screen) string {
	timing := "now"
	if s.Background {
		timing = "in the background"
	}
	text := fmt.Sprintf("%s (%s, %s)", s.Placeholder, s.Folders[s.Folder].Label, timing)
	if s.Clipboard != "" {
		lines := strings.Split(strings.TrimSpace(s.Clipboard), "\n")
		shown := lines[:min(len(lines), previewLines)]
		for i := range shown {
			shown[i] = ansi.Truncate(shown[i], previewWidth, "…")
		}
		if left := len(lines) - len(shown); left > 0 {
			shown = append(shown, fmt.Sprintf("[and %d more lines]", left))
		}
		text = strings.Join(shown, "\n") + "\n\n" + text
	}
	text = strings.TrimSpace(ansi.Wrap(s.Problem, previewWidth, "") + "\n\n" + text)
	// zenity reads backslash escapes in this label.
	return strings.ReplaceAll(text, `\`, `\\`)
}

func (v *view) chooseOptions(ctx context.Context, s quickask.Screen) error {
	timing := "Ask in the background"
	if s.Background {
		timing = "Ask now"
	}
	choices := []string{timing}
	for _, folder := range s.Folders {
		choices = append(choices, folder.Label)
	}
	choice, err := zenity.List("", choices, zenity.Context(ctx), zenity.Title("Folder and timing"), zenity.Width(520), zenity.Height(380))
	switch i := slices.Index(choices, choice); {
	case i == 0:
		v.panel.SetBackground(!s.Background)
	case i > 0:
		v.panel.ChooseFolder(s.Folders[i-1].Path)
	}
	return err
}
