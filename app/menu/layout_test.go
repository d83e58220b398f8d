package menu

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"eki/assets/icons"
	"eki/backend/api"
)

var noon = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)

func outline(items []Item, indent string) (text string) {
	for _, item := range items {
		switch {
		case item.Separator:
			text += "--\n"
		case item.Label != "":
			text += indent + item.Label + "\n" + outline(item.Children, indent+"    ")
		}
	}
	return strings.Replace(text, "Finder", "folder", 1)
}

func window(name string, used float64, resets time.Duration) api.Window {
	return api.Window{Name: name, Used: used, ResetsAt: noon.Add(resets)}
}

func busy() state {
	return state{hotkey: "⌃⌘E",
		Running: 1, Queued: 1000,
		Gate: api.Gate{Holding: "on battery 54%", Power: "on battery 54%", Memory: "memory pressure normal"},
		Providers: []api.Provider{
			{Name: "claude", Windows: []api.Window{window("five_hour", 0.82, 150*time.Minute), window("seven_day", 0.1, 48*time.Hour)}},
			{Name: "codex", Windows: []api.Window{window("five_hour", 1, -time.Minute)}},
			{Name: "hosted", Cost: api.MeteredCost, SpentToday: 1.5, Problem: "offline"},
			{Name: "local", Cost: api.LocalCost},
		},
		Active:   []api.Run{{ID: 7, State: api.Running, Title: "fix the test", Why: "code → claude"}},
		Next:     []api.Run{{ID: 8, State: api.Queued, Title: "make all", Waiting: "a free slot"}},
		Answered: []api.Run{{ID: 6, State: api.Done, Title: "why?"}, {ID: 5, State: api.Failed, Title: "how?", Reason: "refused"}},
		ForUser:  2,
		Tasks:    []api.Task{{ID: "i18n-02", Title: "Menus", State: api.TaskQuestion}, {ID: "i18n-01", Title: "Table", State: api.TaskReady}}}
}

func TestABusyMenu(t *testing.T) {
	menu, whole := newLayout().build(busy(), noon)
	want := `Ask…   ⌃⌘E
Ask about the clipboard
Tackle a plan…
--
Pause
On battery 54%
Memory pressure normal
Holding background work: on battery 54%
claude: 5 h 82%, resets 14:30 · week 10%, resets Wed 12:00
codex: no usage reported
hosted: offline · $1.50 today
local: local, no limit
--
1 running, 1000 queued, 2 for you
▸ #7 fix the test
    code → claude
    Open
    Cancel
⋯ #8 make all
    Waiting: a free slot
    Open
    Run now
    Cancel
999 more queued…
⚑ Question from i18n-02 Menus
⚑ Review i18n-01 Table
Show in folder
--
Recent answers
    #6 why?
        Copy
        Open
    #5 how?
        Failed: refused
        Open
Open board
--
Start at login
Quit
`
	if got := outline(menu.Items, ""); got != want || !whole || menu.Counts != "▸1 ⋯1000 ⚑2" {
		t.Errorf("title %q, whole %t, menu:\n%s", menu.Counts, whole, got)
	}
}

func TestEveryMenuHasTheSameShape(t *testing.T) {
	crowded := busy()
	crowded.Providers = make([]api.Provider, 40)
	shape := func(s state) string {
		menu, _ := newLayout().build(s, noon)
		return fmt.Sprint(rows(menu.Items, func(item Item) Item { return Item{Separator: item.Separator, Checkbox: item.Checkbox} }))
	}
	if shape(state{unreachable: "gone"}) != shape(crowded) {
		t.Error("the tray would have to insert items")
	}
}

func TestTheIconAndPowerAndMemoryLines(t *testing.T) {
	with := func(status api.Status) state { return state{Status: status} }
	drawn := map[string]bool{}
	for want, s := range map[icons.State]state{
		icons.Idle:        with(api.Status{}),
		icons.Working:     with(api.Status{Running: 1, Queued: 1}),
		icons.Paused:      with(api.Status{Running: 1, Paused: true}),
		icons.Held:        with(api.Status{Queued: 1}),
		icons.Unreachable: {unreachable: "gone"},
	} {
		menu, _ := newLayout().build(s, noon)
		if text := outline(menu.Items, ""); menu.Icon != want || !strings.Contains(text, "Power unknown\nMemory unknown\n") {
			t.Errorf("want %s, got %s:\n%s", want, menu.Icon, text)
		}
		drawn[string(icons.Template(want))] = true
	}
	if len(drawn) != 5 {
		t.Errorf("five states have %d pictures", len(drawn))
	}
}

func TestAnyTitleMakesOneShortLabel(t *testing.T) {
	label := runRow(api.Run{ID: 1, Title: "a\nb\x00\x1b[31m\u202e\xff" + strings.Repeat("長", 500)}).Label
	if !utf8.ValidString(label) || strings.ContainsAny(label, "\n\x00\x1b\u202e") || utf8.RuneCountInString(label) > maxLabelWidth {
		t.Errorf("label %q", label)
	}
}

func TestALineThatIsCutShortOpensInFull(t *testing.T) {
	problem := strings.Repeat("config.toml is wrong. ", 9) + "Correct line 3."
	if item := notice(problem); item.Action != (Action{verb: showMessage, text: problem}) {
		t.Errorf("got %+v", item)
	}
}

func TestOnlyWhatIsNewIsNews(t *testing.T) {
	answer := func(title string, minute int) api.Run {
		return api.Run{Title: title, State: api.Done, EndedAt: new(noon.Add(time.Duration(minute) * time.Minute))}
	}
	task := func(id string, minute int) api.Task {
		return api.Task{ID: id, State: api.TaskReady, UpdatedAt: noon.Add(time.Duration(minute) * time.Minute)}
	}
	var n news
	for i, step := range []struct {
		answers []api.Run
		tasks   []api.Task
		want    string
	}{
		{[]api.Run{answer("old", 1)}, []api.Task{task("b", 2)}, ""},
		{[]api.Run{answer("old", 1)}, []api.Task{task("a", 1)}, ""},
		{[]api.Run{answer("new", 3), answer("old", 1)}, []api.Task{task("a", 4)}, "Answered: new"},
		{[]api.Run{answer("newer", 5), answer("new", 3)}, []api.Task{task("c", 5), task("a", 4)}, "Review c, and 1 more"},
	} {
		if got := n.since(api.Overview{Answered: step.answers, Tasks: step.tasks}); got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}
