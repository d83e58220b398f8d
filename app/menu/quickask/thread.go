package quickask

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"eki/backend/api"
)

// A text view stalls on more than this.
const maxShownBytes = 256 << 10

// thread is the conversation in the panel. The Panel's mutex covers it.
type thread struct {
	ctx    context.Context
	leave  context.CancelFunc // stops following; the runs go on
	last   api.RunID          // the ask that a follow-up continues
	folder string             // set if it began outside the panel; a new thread does not inherit it
	turns  []*turn
}

func newThread(parent context.Context) *thread {
	ctx, cancel := context.WithCancel(parent)
	return &thread{ctx: ctx, leave: cancel}
}

// turn is one question and what has come of it.
type turn struct {
	run      api.RunID
	text     []byte
	start    int    // where the question ends
	settled  int    // how much of text a discard leaves
	activity string // what the run is doing or waiting for
	remarked string // the last remark, which is not made twice
	answer   string
	cut      bool // text has reached its limit
	ended    bool
}

var errTooLong = errors.New("too long to show")

// follow adds a turn and streams its run into it. p.mu is held.
func (p *Panel) follow(to *thread, run api.RunID, question string, notes []string) {
	t := &turn{run: run, activity: "queued"}
	t.text = fmt.Appendf(nil, "› %s\n\n", excerpt(strings.TrimSpace(question), maxShownBytes/4))
	for _, note := range notes {
		t.remark(note)
	}
	t.start, t.settled = len(t.text), len(t.text)
	to.turns = append(to.turns, t)
	go func() {
		ended, err := p.client.Follow(to.ctx, run, func(event api.Event) (err error) {
			p.change(func() { err = t.record(event) })
			return err
		})
		if errors.Is(err, errTooLong) {
			ended, err = p.client.Wait(to.ctx, run, func(api.Event) error { return nil })
		}
		p.change(func() { t.end(ended, err) })
	}()
}

func (t *turn) record(event api.Event) error {
	switch event.Kind {
	case api.TextEvent:
		t.text = append(t.text, event.Text...)
	case api.StdoutEvent, api.StderrEvent:
		t.text = append(t.text, event.Data...)
	case api.DiscardEvent:
		t.text = t.text[:t.settled]
	case api.RouteEvent, api.NoteEvent:
		t.remark(event.Text)
	case api.WaitingEvent:
		t.remark("waiting: " + event.Text)
	case api.ToolEvent:
		t.endParagraph()
		t.activity = event.Text
	case api.StateEvent:
		t.activity = event.Text
	}
	if len(t.text) > maxShownBytes {
		t.text, t.cut = t.text[:maxShownBytes], true
		t.remark(fmt.Sprintf("There is more: `eki follow %s` prints it all.", event.Run))
		return errTooLong
	}
	return nil
}

func (t *turn) end(run api.Run, err error) {
	t.ended, t.activity, t.answer = true, "", run.Answer
	// A reply that was not streamed, or not all of it, comes only with the end.
	if answer := strings.TrimSpace(run.Answer); !t.cut && !strings.Contains(string(t.text[t.start:]), answer) {
		t.endParagraph()
		t.text = append(t.text, excerpt(answer, maxShownBytes)...)
	}
	switch {
	case err != nil:
		t.remark(fmt.Sprintf("Lost sight of run %s, which is still in the menu: %v", t.run, err))
	case run.State != api.Done:
		t.remark(strings.TrimSuffix(fmt.Sprintf("%s: %s", run.State, run.Reason), ": "))
	}
	t.endParagraph()
}

// remark adds eki's own words, set apart from the model's.
func (t *turn) remark(text string) {
	if text == t.remarked {
		return
	}
	t.endParagraph()
	t.text, t.remarked = fmt.Appendf(t.text, "[%s]", text), text
	t.endParagraph()
}

func (t *turn) endParagraph() {
	for !strings.HasSuffix(string(t.text[max(len(t.text)-2, 0):]), "\n\n") {
		t.text = append(t.text, '\n')
	}
	t.settled = len(t.text)
}
