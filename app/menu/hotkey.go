package menu

import (
	"fmt"
	"strings"
)

// Hotkey is a key combination in Carbon's numbers. The zero value is none.
type Hotkey struct {
	Modifiers uint32
	Code      uint8
	Label     string // as macOS writes it, such as ⌃⌘E
}

const (
	commandKey = 0x100
	shiftKey   = 0x200
	optionKey  = 0x800
	controlKey = 0x1000

	// A character's index is its virtual key code on an ANSI keyboard; ? marks the codes of other keys.
	keysByCode = "asdfhgzxcv?bqweryt123465=97-80]ou[ip?lj'k;\\,/nm.??`"
	spaceCode  = 49
	returnCode = 36
)

// parseHotkey reads a setting such as "ctrl+cmd+e" or "⌃⌘E". An empty one switches the hotkey off.
func parseHotkey(setting string) (Hotkey, error) {
	spelled := strings.NewReplacer("⌃", " ctrl ", "⌥", " option ", "⇧", " shift ", "⌘", " cmd ", "+", " ").Replace(setting)
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(spelled)) {
		// "ctrl-e" is two words, but a minus at the end is a key.
		words = append(words, strings.Fields(strings.ReplaceAll(word[:len(word)-1], "-", " ")+word[len(word)-1:])...)
	}
	if len(words) == 0 {
		return Hotkey{}, nil
	}
	var key Hotkey
	for _, word := range words[:len(words)-1] {
		if modifier(word) == 0 {
			return Hotkey{}, fmt.Errorf("%q is not ctrl, option, shift or cmd", word)
		}
		key.Modifiers |= modifier(word)
	}
	name := words[len(words)-1]
	code := keyCode(name)
	switch {
	case code < 0:
		return Hotkey{}, fmt.Errorf("%q is not a letter, a digit, a punctuation key, space or return", name)
	case key.Modifiers&(controlKey|commandKey) == 0:
		return Hotkey{}, fmt.Errorf("%q needs ctrl or cmd, or macOS may refuse it", setting)
	}
	key.Code = uint8(code)
	for _, symbol := range [][2]string{{"ctrl", "⌃"}, {"option", "⌥"}, {"shift", "⇧"}, {"cmd", "⌘"}} {
		if key.Modifiers&modifier(symbol[0]) != 0 {
			key.Label += symbol[1]
		}
	}
	key.Label += strings.ToUpper(name[:1]) + name[1:]
	return key, nil
}

func modifier(word string) uint32 {
	switch word {
	case "ctrl", "control":
		return controlKey
	case "option", "opt", "alt":
		return optionKey
	case "shift":
		return shiftKey
	case "cmd", "command":
		return commandKey
	}
	return 0
}

func keyCode(name string) int {
	switch {
	case name == "space":
		return spaceCode
	case name == "return" || name == "enter":
		return returnCode
	case len(name) == 1 && name != "?":
		return strings.Index(keysByCode, name)
	}
	return -1
}
