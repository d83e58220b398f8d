package dialogs

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"sync"

	"github.com/ncruces/zenity"
)

// showAnswer streams the conversation into a window, which the zenity library has no call for.
// It returns nil if the user wants to follow up.
func (v *view) showAnswer(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "zenity", "--text-info", "--auto-scroll", "--title=eki's answer",
		"--width=720", "--height=480", "--ok-label=Follow up", "--cancel-label=Close")
	window, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	open, closed := context.WithCancel(ctx)
	var feeding sync.WaitGroup
	feeding.Go(func() { v.feed(open, window) })
	err = cmd.Run()
	closed()
	feeding.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return zenity.ErrCanceled
	}
	return err
}

func (v *view) feed(ctx context.Context, window io.Writer) {
	var shown string
	for {
		transcript := v.panel.Screen().Transcript
		if _, err := io.WriteString(window, continuation(shown, transcript)); err != nil {
			return
		}
		shown = transcript
		select {
		case <-ctx.Done():
			return
		case <-v.changed:
		}
	}
}

// continuation is what to add to a window that cannot take text back: a paragraph that has changed is written again.
func continuation(shown, transcript string) string {
	if added, found := strings.CutPrefix(transcript, shown); found {
		return added
	}
	for !strings.HasPrefix(transcript, shown) {
		shown = shown[:strings.LastIndex(shown[:len(shown)-1], "\n")+1]
	}
	return "\n\n[Starting that again.]\n\n" + transcript[len(shown):]
}
