// Package quickask is the behaviour of the quick-ask panel, apart from any toolkit.
package quickask

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"eki/backend/api"
)

// View puts a Panel on the screen. Its methods are called from any goroutine; they must neither wait nor,
// before they return, call the Panel.
type View interface {
	// Show brings the panel up and gives it the keyboard.
	Show()
	Hide()
	// Refresh says that the Panel's Screen has changed.
	Refresh()
}

// Panel holds one conversation and the question being typed. No method waits for the engine,
// so a toolkit's main thread may call any of them.
type Panel struct {
	ctx    context.Context
	client *api.Client
	env    []string
	view   View

	mu         sync.Mutex
	draft      string
	edition    int // see Screen.Edition
	clipboard  string
	folders    []string
	folder     string // the user's choice; "" is none
	background bool
	reading    bool
	sending    bool
	problem    string
	route      string
	endPreview context.CancelFunc
	thread     *thread
}

// New returns a hidden panel whose asks carry env, and that ends with ctx.
func New(ctx context.Context, client *api.Client, env []string, newView func(*Panel) View) *Panel {
	p := &Panel{ctx: ctx, client: client, env: env, endPreview: func() {}, thread: newThread(ctx)}
	p.view = newView(p)
	return p
}

func (p *Panel) change(edit func()) {
	p.mu.Lock()
	edit()
	p.mu.Unlock()
	p.view.Refresh()
}

// revise is change for whatever alters the request that Return would send.
func (p *Panel) revise(edit func()) {
	p.change(func() {
		edit()
		p.problem = ""
		p.preview()
	})
}

// Open shows the panel as it was left, but never with a clipboard that was not asked for this time.
func (p *Panel) Open() {
	p.revise(func() { p.clipboard, p.reading = "", false })
	p.view.Show()
}

// OpenWithClipboard starts a conversation about text, which stays here until Send.
func (p *Panel) OpenWithClipboard(text string) {
	p.revise(func() {
		p.leaveThread()
		p.clipboard, p.reading = "", false
	})
	p.change(func() {
		switch {
		case strings.TrimSpace(text) == "":
			p.problem = "The clipboard holds no text. Copy some, or just ask."
		case len(text) > api.MaxTextBytes:
			p.problem = fmt.Sprintf("The clipboard holds more than %d MiB. Copy less.", api.MaxTextBytes>>20)
		default:
			p.clipboard = text
		}
	})
	p.view.Show()
}

// OpenRun shows a run's output from its start. If it is an ask, the next question follows it up.
func (p *Panel) OpenRun(run api.RunDetail) {
	p.revise(func() {
		p.leaveThread()
		p.clipboard, p.reading = "", true
		if run.Type == api.AskRun {
			p.thread.folder, p.thread.last = run.Dir, run.ID
		}
		p.follow(p.thread, run.ID, question(run), nil)
	})
	p.view.Show()
}

func question(run api.RunDetail) string {
	if run.Type == api.AskRun {
		return run.Text
	}
	return run.Title
}

// Close hides the panel. The draft stays, and answers go on arriving.
func (p *Panel) Close() { p.view.Hide() }

// Type records the question as it now stands in the view.
func (p *Panel) Type(text string) { p.revise(func() { p.draft = text }) }

// OfferFolders sets the recent folders, newest first.
func (p *Panel) OfferFolders(folders []string) {
	p.mu.Lock()
	same := slices.Equal(p.folders, folders)
	p.mu.Unlock()
	if !same {
		p.change(func() { p.folders = folders })
	}
}

// ChooseFolder sets where the next ask works. A thread has one folder, so another starts a new thread.
func (p *Panel) ChooseFolder(folder string) {
	p.revise(func() {
		if folder != p.workFolder() {
			p.leaveThread()
			p.folder = folder
		}
	})
}

func (p *Panel) workFolder() string { return cmp.Or(p.thread.folder, p.folder) }

// SetBackground says whether the next ask waits for room.
func (p *Panel) SetBackground(background bool) { p.revise(func() { p.background = background }) }

// NewThread leaves the conversation, whose runs go on.
func (p *Panel) NewThread() { p.revise(p.leaveThread) }

func (p *Panel) leaveThread() {
	p.thread.leave()
	p.thread = newThread(p.ctx)
}

// Send queues the draft. It stays in the panel until the engine has committed the run.
func (p *Panel) Send() {
	p.change(func() {
		switch {
		case p.sending:
		case strings.TrimSpace(p.draft) == "" && p.clipboard == "":
			p.problem = "Type a question first."
		default:
			p.sending, p.problem = true, ""
			go p.submit(p.thread, p.draft, p.submission())
		}
	})
}

func (p *Panel) submission() api.Submission {
	sub := api.Submission{
		Dir: p.workFolder(), Env: p.env,
		Text:       p.draft,
		Background: p.background,
		Thread:     p.thread.last,
	}
	switch {
	case p.clipboard == "":
	case strings.TrimSpace(p.draft) == "":
		// Copied text is somebody else's: it must not be read as the user's instruction.
		sub.Text = "Explain this."
		fallthrough
	default:
		sub.Files = []api.File{{Name: "clipboard", Text: p.clipboard}}
	}
	return sub
}

func (p *Panel) submit(to *thread, draft string, sub api.Submission) {
	receipt, err := p.client.Submit(p.ctx, sub)
	p.change(func() {
		p.sending = false
		if err != nil {
			p.problem = err.Error()
			return
		}
		// What was typed or copied since Return is the next question.
		if rest, found := strings.CutPrefix(p.draft, draft); found {
			p.draft = rest
			p.edition++
		}
		if to == p.thread {
			p.clipboard = ""
		}
		if receipt.Task == "" { // a task is no conversation
			to.last = receipt.ID
		}
		p.follow(to, receipt.ID, sub.Text, receipt.Notes)
		p.preview()
	})
}

// Stop cancels the conversation's unfinished runs.
func (p *Panel) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, t := range p.thread.turns {
		if t.ended {
			continue
		}
		go func() {
			if _, err := p.client.Cancel(p.ctx, t.run); err != nil {
				p.change(func() { p.problem = err.Error() })
			}
		}()
	}
}
