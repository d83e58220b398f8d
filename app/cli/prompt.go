package cli

import (
	"bufio"
	"os"
	"strings"
	"sync"

	"eki/app/term"
)

// typed is shared by all prompts, so that lines typed ahead are not lost between them.
var typed = sync.OnceValue(func() *bufio.Reader { return bufio.NewReader(os.Stdin) })

// canAsk reports whether a person is there to answer.
func (a *app) canAsk() bool { return !a.json && term.IsTerminal(os.Stdin) && a.err.IsTerminal }

// readLine asks for a line. It is not ok if the input ends first.
func (a *app) readLine(prompt string) (line string, ok bool) {
	a.err.Printf("%s ", term.Bold.Of(prompt))
	line, err := typed().ReadString('\n')
	if err != nil || !term.IsTerminal(os.Stdin) {
		a.err.Printf("\n")
	}
	return strings.TrimSpace(line), err == nil || line != ""
}
