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
	api.RecentTasks
	Runs []api.Run
	Now  time.Time `json:"-"`
}

// ListedFinished is how many of the latest finished tasks the board shows. The others keep their pages.
const ListedFinished = 24

// group is the tasks that wait on one party.
type group struct {
	ID             api.WaitingOn
	Heading, Empty string
	Count          int
	Tasks          []*api.Task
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
	groups := b.groups()
	title := "eki"
	if waiting := groups[0].Count; waiting > 0 {
		title = "eki · " + count(waiting, "task") + " for you"
	}
	manyRepos := slices.ContainsFunc(b.Tasks, func(t api.Task) bool { return t.Repo != b.Tasks[0].Repo })
	return render(w, "board.html", struct {
		frame
		Board
		Groups    []group
		ManyRepos bool
		Graphs    []graph
		Providers []providerCard
	}{newFrame(title, edition, []string{"board.css"}, nil), b, groups, manyRepos, graphsOf(b.Tasks), b.providers()})
}

func (b Board) groups() []group {
	groups := []group{
		{ID: api.OnMe, Heading: "Waiting on you", Empty: "Nothing needs you."},
		{ID: api.OnAI, Heading: "Waiting on AI", Empty: "No task is under way."},
		{ID: api.OnNobody, Heading: "Waiting on nobody", Empty: "Nothing is finished yet."},
	}
	for i := range groups {
		g := &groups[i]
		for j := range b.Tasks {
			if b.Tasks[j].WaitingOn == g.ID {
				g.Tasks = append(g.Tasks, &b.Tasks[j])
			}
		}
		if g.Count = len(g.Tasks); g.ID == api.OnNobody {
			slices.SortStableFunc(g.Tasks, func(a, b *api.Task) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
		}
		slices.SortStableFunc(g.Tasks, func(a, b *api.Task) int { return urgency(a.State) - urgency(b.State) })
		if g.ID == api.OnNobody {
			g.Tasks, g.Count = g.Tasks[:min(g.Count, ListedFinished)], g.Count+b.Older
		}
	}
	return groups
}

// urgency is lowest for what can be acted on now.
func urgency(state api.TaskState) int {
	switch state {
	case api.TaskAccepted, api.TaskQueued:
		return 1
	case api.TaskBlocked, api.TaskDraft, api.TaskMerged, api.TaskDiscarded:
		return 2
	}
	return 0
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
