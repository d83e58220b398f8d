package quickask

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"eki/app/term"
	"eki/backend/environ"
)

// Screen is everything that a View shows. Its text is valid UTF-8 without control characters,
// which AppKit and D-Bus both insist on.
type Screen struct {
	Draft string
	// Edition grows when the panel itself changes the draft. Only then may a view overwrite its field.
	Edition     int
	Placeholder string
	Status      string // the route that the draft would take, or what the last run is doing
	Problem     string // why nothing was sent
	Clipboard   string // what Return sends with the draft
	Transcript  string
	Answer      string // the last whole answer, exactly as given

	Folders    []Folder // the first is none
	Folder     int
	Background bool

	Reading bool // it was opened to show a run, not to ask
	Sending bool
	Working bool // a run of the thread has not ended
}

// Folder is one choice of where to work.
type Folder struct{ Path, Label string }

// Body is the panel's large text: the clipboard until it is sent, then the conversation.
func (s Screen) Body() string {
	if s.Clipboard != "" {
		return s.Clipboard
	}
	return s.Transcript
}

// Screen returns what to show now.
func (p *Panel) Screen() Screen {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := Screen{
		Draft: p.draft, Edition: p.edition, Placeholder: "Ask anything",
		Problem: term.Clean(p.problem), Clipboard: term.Clean(excerpt(p.clipboard, maxShownBytes)),
		Background: p.background, Reading: p.reading, Sending: p.sending,
	}
	s.Folders, s.Folder = p.folderChoices()
	var activity string
	for _, t := range p.thread.turns {
		s.Transcript += term.Clean(string(t.text))
		s.Answer = cmp.Or(t.answer, s.Answer)
		s.Working = s.Working || !t.ended
		activity = cmp.Or(activity, t.activity)
	}
	var hint string
	switch {
	case p.clipboard != "":
		s.Placeholder, hint = "Ask about the clipboard", "The clipboard is sent only when you press Return."
	case p.thread.last != 0:
		s.Placeholder = "Follow up"
	}
	s.Status = term.Clean(cmp.Or(p.route, activity, hint))
	return s
}

func (p *Panel) folderChoices() (choices []Folder, chosen int) {
	paths := append([]string{""}, p.folders...)
	if !slices.Contains(paths, p.workFolder()) {
		paths = append(paths, p.workFolder())
	}
	home := environ.Get(p.env, "HOME")
	for _, path := range paths {
		label := cmp.Or(path, "No folder")
		if rest, found := strings.CutPrefix(path, home+"/"); found && home != "" {
			label = "~/" + rest
		}
		choices = append(choices, Folder{Path: path, Label: term.Clean(label)})
	}
	return choices, slices.Index(paths, p.workFolder())
}

func excerpt(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return fmt.Sprintf("%s\n[and %d more bytes]", text[:most], len(text)-most)
}
