package term

import (
	"io"
	"os"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// ReadKey waits for one key on the terminal and returns what it sent. It calls ready once no key can be missed.
// With fresh, keys pressed earlier are dropped. Text that was pasted comes back whole, and so is no key.
func ReadKey(fresh bool, ready func()) (string, error) {
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, before) //nolint:errcheck // the terminal is gone
	buffer := make([]byte, 4096)
	for fresh && pending(fd) {
		if _, err := os.Stdin.Read(buffer); err != nil {
			return "", err
		}
	}
	ready()
	n, err := os.Stdin.Read(buffer)
	return string(buffer[:n]), err
}

func pending(fd int) bool {
	var set unix.FdSet
	set.Set(fd)
	n, _ := unix.Select(fd+1, &set, nil, nil, &unix.Timeval{})
	return n > 0
}

// ReadLine asks for a line on the terminal, with the usual editing keys and no limit of a terminal's own on its length.
// Ctrl-C and Ctrl-D give io.EOF.
func (s *Stream) ReadLine(prompt string) (string, error) {
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, before) //nolint:errcheck // the terminal is gone
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, s.Raw}, Clean(prompt))
	if s.Width > 0 {
		_ = editor.SetSize(s.Width, max(s.Height(), 1)) // fails only if the terminal does, which the read reports
	}
	editor.SetBracketedPasteMode(true)
	defer editor.SetBracketedPasteMode(false)
	var lines []string
	for {
		line, err := editor.ReadLine()
		if lines = append(lines, line); err != term.ErrPasteIndicator { //nolint:errorlint // never wrapped
			return strings.TrimSpace(strings.Join(lines, "\n")), err
		}
	}
}

// Height is the terminal's, in rows; 0 if it is unknown or there is none.
func (s *Stream) Height() int {
	file, ok := s.Raw.(*os.File)
	if !ok {
		return 0
	}
	_, rows, _ := term.GetSize(int(file.Fd()))
	return max(rows, 0)
}
