package menu

import (
	"errors"
	"strings"
	"testing"

	"eki/backend/config"
)

func TestHotkeysAsPeopleWriteThem(t *testing.T) {
	e := Hotkey{controlKey | commandKey, 14, "⌃⌘E"}
	for setting, want := range map[string]Hotkey{
		config.Default().Hotkey: e, "Command + Control + E": e, "ctrl-cmd-e": e, "⌃⌘E": e,
		"":                 {},
		"ctrl+alt+Space":   {controlKey | optionKey, 49, "⌃⌥Space"},
		"cmd+shift+enter":  {commandKey | shiftKey, 36, "⇧⌘Enter"},
		"cmd+a":            {commandKey, 0, "⌘A"},
		"cmd--":            {commandKey, 27, "⌘-"},
		"ctrl+5":           {controlKey, 23, "⌃5"},
		"ctrl+option+m":    {controlKey | optionKey, 46, "⌃⌥M"},
		"control+option+`": {controlKey | optionKey, 50, "⌃⌥`"},
	} {
		if got, err := parseHotkey(setting); got != want || err != nil {
			t.Errorf("%q: got %v, %v; want %v", setting, got, err, want)
		}
	}
}

// refusing is a desktop on which every hotkey is taken.
type refusing struct{ Desktop }

func (refusing) SetHotkey(key Hotkey, _ func()) error {
	if key == (Hotkey{}) {
		return nil
	}
	return errors.New("failed to register the hotkey")
}

func TestAHotkeyThatCannotWorkIsShownInTheMenu(t *testing.T) {
	for setting, want := range map[string]string{
		"cmd+k": "⌘K is taken", "option+space": "needs ctrl or cmd", "hyper+k": `"hyper" is not`, "cmd+é": `"é" is not`, "cmd": `"cmd" is not`,
	} {
		home := config.Home(t.TempDir())
		write(t, home.ConfigFile(), `hotkey = "`+setting+`"`)
		app := &App{home: home, desktop: refusing{}, settings: config.Source{Home: home}}
		app.applySettings()
		menu, _ := newLayout().build(app.state, noon)
		if text := outline(menu.Items, ""); !strings.HasPrefix(text, "Ask…\nNo hotkey: ") || !strings.Contains(text, want) {
			t.Errorf("%q: want %q in\n%s", setting, want, text)
		}
	}
}
