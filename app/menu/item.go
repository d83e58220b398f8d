// Package menu is the menu-bar app apart from any toolkit: the engine's state becomes a menu,
// and clicks become calls on its socket.
package menu

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"eki/app/term"
	"eki/assets/icons"
	"eki/backend/api"
)

// Menu is everything in the menu bar. Items has the same length and the same separators every time,
// because the tray can neither insert nor safely remove an item.
type Menu struct {
	Icon    icons.State
	Counts  string // as short as can be, such as "▸2 ⋯5 ⚑1"
	Summary string // the same in words
	Items   []Item
}

// Item is one line. The zero Item is a hidden one.
type Item struct {
	Label     string
	Action    Action
	Children  []Item
	Checkbox  bool
	Checked   bool
	Separator bool

	key string // names the run or task that it stands for
}

// Action is what a click does, and to what. The zero Action does nothing.
type Action struct {
	verb verb
	run  api.RunID
	text string // a task's id, or a message
}

type verb int

const (
	_ verb = iota
	ask
	askAboutClipboard
	tacklePlan
	pause
	resume
	startEngine
	showMessage
	openRun
	hurryRun
	cancelRun
	copyAnswer
	openReview
	revealReview
	openBoard
	enableLogin
	disableLogin
	quit
)

const maxLabelWidth = 72

// line makes any text fit for a label.
func line(text string) string {
	return ansi.Truncate(term.OneLine(text), maxLabelWidth, "…")
}

func button(label string, v verb) Item { return Item{Label: label, Action: Action{verb: v}} }

// notice is a line of information. If it is cut short, a click shows the whole.
func notice(text string) Item {
	item := Item{Label: line(text)}
	if strings.HasSuffix(item.Label, "…") {
		item.Action = Action{verb: showMessage, text: text}
	}
	return item
}

func when(shown bool, item Item) Item {
	if shown {
		return item
	}
	return Item{}
}
