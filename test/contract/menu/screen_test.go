//go:build contract && linux

package menu

import (
	"os"
	"strings"
)

func (d *desktop) startScreen() {
	d.Env = append(d.Env, "DISPLAY=:"+d.serve("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1024x768x24"))
}

func (d *desktop) xdotool(args ...string) string {
	return strings.TrimSpace(d.Launch(d.Command("xdotool", args...)).Finish().Stdout)
}

// dialog is a zenity window that has the keyboard.
type dialog struct {
	*desktop
	window string
	text   string // its arguments, a line each
}

func (d *desktop) dialog(title string) dialog {
	d.T.Helper()
	// With no window manager, keys meant for a dialog that has just closed go to whatever is under the pointer.
	d.xdotool("mousemove", "1023", "767")
	found := dialog{desktop: d}
	d.Await("the dialog "+title, func() bool {
		found.window = d.xdotool("search", "--onlyvisible", "--name", "^"+title)
		return found.window != "" && d.xdotool("windowfocus", found.window, "getwindowfocus") == found.window
	})
	arguments, err := os.ReadFile("/proc/" + d.xdotool("getwindowpid", found.window) + "/cmdline")
	d.Check(err)
	found.text = strings.ReplaceAll(string(arguments), "\x00", "\n")
	return found
}

func (g dialog) says(texts ...string) dialog {
	g.T.Helper()
	for _, text := range texts {
		if !strings.Contains(g.text, text) {
			g.T.Fatalf("the dialog lacks %q:\n%s", text, g.text)
		}
	}
	return g
}

// leave presses keys that close the dialog, and waits until it has gone.
func (g dialog) leave(keys ...string) {
	g.T.Helper()
	pid := g.xdotool("getwindowpid", g.window) // the next dialog may get the same window id
	g.xdotool(append([]string{"key"}, keys...)...)
	g.Await("the dialog to close", func() bool { return g.xdotool("getwindowpid", g.window) != pid })
}

func (g dialog) enter(text string) {
	g.T.Helper()
	g.xdotool("type", "--delay", "1", text)
	g.leave("Return")
}

// awaitText reads a text window as a user would copy it.
func (g dialog) awaitText(text string) {
	g.T.Helper()
	g.Await("the window to show "+text, func() bool {
		g.xdotool("mousemove", "--window", g.window, "200", "200", "click", "1", "key", "ctrl+a", "ctrl+c")
		return strings.Contains(g.clipboard(), text)
	})
}

func (d *desktop) clipboard() string {
	return d.Launch(d.Command("xclip", "-o", "-selection", "clipboard")).Finish().Stdout
}

// choose pastes a path into a file chooser, whose completion would race with typing.
func (g dialog) choose(path string) {
	g.T.Helper()
	g.Write(g.Root+"/path", path)
	g.Sh("xclip -selection clipboard " + g.Root + "/path >/dev/null 2>&1")
	g.Await("the copy", func() bool { return g.clipboard() == path })
	pid := g.xdotool("getwindowpid", g.window)
	g.Await("the chooser to take the path", func() bool {
		g.xdotool("key", "--delay", "200", "slash", "ctrl+a", "ctrl+v", "Return")
		return g.xdotool("getwindowpid", g.window) != pid
	})
}
