package pages

import (
	"io"
	"slices"
	"time"

	"eki/backend/api"
)

// Board is the whole queue at one moment.
type Board struct {
	Status api.Status
	Tasks  []api.Task
	Runs   []api.Run
	Now    time.Time `json:"-"`
}

// column is the tasks that wait on one party.
type column struct {
	ID, Heading, Empty string
	Tasks              []*api.Task
}

// meter is one usage window.
type meter struct {
	api.Window
	Level string // the class that colours it
	Reset bool   // the reading is from before the window's reset
}

type providerCard struct {
	api.Provider
	Meters []meter
}

// Write writes the page.
func (b Board) Write(w io.Writer, edition Edition) error {
	columns := b.columns()
	title := "eki"
	if waiting := len(columns[0].Tasks); waiting > 0 {
		title = "eki · " + count(waiting, "task") + " for you"
	}
	return render(w, "board.html", struct {
		frame
		Board
		Columns   []column
		Graphs    []graph
		Providers []providerCard
	}{newFrame(title, edition, []string{"board.css"}, nil), b, columns, graphsOf(b.Tasks), b.providers()})
}

func (b Board) columns() []column {
	columns := []column{
		{ID: string(api.OnMe), Heading: "Waiting on you", Empty: "Nothing needs you."},
		{ID: string(api.OnAI), Heading: "Waiting on AI", Empty: "No task is under way."},
		{ID: string(api.OnNobody), Heading: "Waiting on nobody", Empty: "Nothing is finished yet."},
	}
	for i := range columns {
		var blocked []*api.Task
		for j := range b.Tasks {
			switch task := &b.Tasks[j]; {
			case string(task.WaitingOn) != columns[i].ID:
			case task.State == api.TaskBlocked || task.State == api.TaskDraft:
				blocked = append(blocked, task)
			default:
				columns[i].Tasks = append(columns[i].Tasks, task)
			}
		}
		columns[i].Tasks = slices.Concat(columns[i].Tasks, blocked)
	}
	return columns
}

func (b Board) providers() (cards []providerCard) {
	for _, provider := range b.Status.Providers {
		card := providerCard{Provider: provider}
		for _, window := range provider.Windows {
			m := meter{Window: window, Level: "running"}
			switch {
			case !window.ResetsAt.IsZero() && window.ResetsAt.Before(b.Now):
				m.Used, m.Reset = 0, true
			case window.Used >= 0.95:
				m.Level = "failed"
			case window.Used >= 0.75:
				m.Level = "question"
			}
			card.Meters = append(card.Meters, m)
		}
		cards = append(cards, card)
	}
	return cards
}
