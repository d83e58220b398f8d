package menu

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"eki/assets/icons"
	"eki/backend/api"
)

// state is everything that the menu depends on.
type state struct {
	api.Overview
	unreachable string // why there is no Overview
	hotkey      string // its label, if it works
	hotkeyFault string
	shellFault  string
	atLogin     bool
}

// layout turns states into menus, remembering which item has stood for which run.
type layout struct {
	running, queued, tasks, answers *pool
}

func newLayout() *layout {
	return &layout{newPool(api.OverviewRuns), newPool(api.OverviewRuns), newPool(api.OverviewTasks), newPool(api.OverviewAnswers)}
}

// build reports complete as false if it had to leave a row out, which it will show after a rest.
func (l *layout) build(s state, now time.Time) (menu Menu, complete bool) {
	running, shownRunning := l.running.place(rows(s.Active, runRow), now)
	queued, shownQueued := l.queued.place(rows(s.Next, runRow), now)
	tasks, shownTasks := l.tasks.placeFromTop(rows(s.Tasks, taskRow), now)
	answers, shownAnswers := l.answers.placeFromTop(rows(s.Answered, answerRow), now)
	separator := []Item{{Separator: true}}

	menu = Menu{Icon: s.icon()}
	menu.Counts, menu.Summary = s.counts()
	menu.Items = slices.Concat(
		s.requests(), separator,
		s.machine(), providerLines(s.Providers, now), separator,
		[]Item{notice(menu.Summary)},
		running, more(s.Running-shownRunning, "running"),
		queued, more(s.Queued-shownQueued, "queued"),
		tasks, more(s.ForUser-shownTasks, "for you"),
		[]Item{revealItem(s.Tasks)}, separator,
		[]Item{when(shownAnswers > 0, Item{Label: "Recent answers", Children: answers}), button("Open board", openBoard)}, separator,
		[]Item{s.loginItem(), button("Quit", quit)},
	)
	return menu, shownRunning+shownQueued+shownTasks+shownAnswers == len(s.Active)+len(s.Next)+len(s.Tasks)+len(s.Answered)
}

// revealItem shows the folder of review pages, with the latest selected.
func revealItem(tasks []api.Task) Item {
	i := slices.IndexFunc(tasks, func(task api.Task) bool { return task.State == api.TaskReady })
	if i < 0 {
		return Item{}
	}
	item := Item{Label: "Show in folder", Action: Action{verb: revealReview, text: tasks[i].ID}}
	if runtime.GOOS == "darwin" {
		item.Label = "Show in Finder"
	}
	return item
}

func (s state) icon() icons.State {
	switch {
	case s.unreachable != "":
		return icons.Unreachable
	case s.Paused:
		return icons.Paused
	case s.Running > 0:
		return icons.Working
	case s.Queued > 0 && (!s.Gate.Open || s.Problem != ""):
		return icons.Held
	}
	return icons.Idle
}

func (s state) counts() (short, long string) {
	var symbols, words []string
	for _, count := range []struct {
		n            int
		symbol, word string
	}{{s.Running, "▸", "running"}, {s.Queued, "⋯", "queued"}, {s.ForUser, "⚑", "for you"}} {
		if count.n > 0 {
			symbols = append(symbols, fmt.Sprint(count.symbol, count.n))
			words = append(words, fmt.Sprint(count.n, " ", count.word))
		}
	}
	long = cmp.Or(strings.Join(words, ", "), "Nothing to do")
	switch {
	case s.unreachable != "":
		long = "Engine unreachable"
	case s.Paused:
		long += " (paused)"
	}
	return strings.Join(symbols, " "), long
}

func (s state) requests() []Item {
	return []Item{
		button(strings.TrimSpace("Ask…   "+s.hotkey), ask),
		notice(s.hotkeyFault),
		button("Ask about the clipboard", askAboutClipboard),
		button("Tackle a plan…", tacklePlan),
		notice(s.shellFault),
	}
}

// Pause and Resume are two items, so that a click on one can never mean the other.
func (s state) machine() []Item {
	reachable := s.unreachable == ""
	return []Item{
		when(reachable && !s.Paused, button("Pause", pause)),
		when(s.Paused, button("Resume", resume)),
		when(!reachable, button("Start the engine", startEngine)),
		notice(cmp.Or(s.unreachable, s.Problem)),
		notice(sentence(cmp.Or(s.Gate.Power, "power unknown"))),
		notice(sentence(cmp.Or(s.Gate.Memory, "memory unknown"))),
		when(s.Gate.Holding != "", notice("Holding background work: "+s.Gate.Holding)),
		when(reachable && s.Problem == "" && len(s.Providers) == 0, notice("No agent or model found yet; `eki doctor` says more")),
	}
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func (s state) loginItem() Item {
	item := Item{Label: "Start at login", Action: Action{verb: enableLogin}, Checkbox: true, Checked: s.atLogin}
	if s.atLogin {
		item.Action.verb = disableLogin
	}
	return item
}

func more(count int, what string) []Item {
	return []Item{when(count > 0, button(fmt.Sprintf("%d more %s…", count, what), openBoard))}
}
