package pages

import (
	"fmt"
	"html/template"
	"path/filepath"
	"strings"
)

// markup writes what a board has a thousand of, for which a template is too slow.
type markup struct{ strings.Builder }

// add is Printf with every argument escaped, but for numbers and what is HTML already.
func (m *markup) add(format string, args ...any) {
	for i, arg := range args {
		switch arg.(type) {
		case int, float64, template.HTML:
		default:
			args[i] = template.HTMLEscapeString(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(m, format, args...)
}

// Cards has a card for each task.
func (g group) Cards(nameRepos bool) template.HTML {
	var m markup
	for _, t := range g.Tasks {
		name := t.ID
		if nameRepos {
			name = filepath.Base(t.Repo) + " / " + name
		}
		m.add("\n"+`<a class="card task" href="task/%s"><span class="id">%s</span><span class="pill %s">%[3]s</span><b>%s</b>`, t.ID, name, t.State, t.Title)
		if t.Stale != "" {
			m.add(`<p class="holds">Stale: %s</p>`, phrase(t.Stale))
		}
		if t.Reason != "" {
			m.add(`<p>%s</p>`, phrase(t.Reason))
		} else if t.Result != nil {
			m.add(`<p>%s</p>`, phrase(t.Result.Summary))
		}
		if t.Attempts > 0 {
			m.add(`<small>`)
			switch verdict := t.Verdict(); {
			case verdict == "" || !t.State.Finished() && verdict != "failed" || t.State.Live():
			case verdict == "unchecked":
				m.add(`<span>no check</span>`)
			default:
				m.add(`<span class="%s">check %[1]s</span>`, verdict)
			}
			if m.add(`<span>%s</span>`, t.Provider); t.USD > 0 {
				m.add(`<span>$%.2f</span>`, t.USD)
			}
			m.add(`</small>`)
		}
		m.add(`</a>`)
	}
	return template.HTML(m.String())
}

// Boxes draws the nodes.
func (g graph) Boxes() template.HTML {
	var m markup
	for _, n := range g.Nodes {
		m.add("\n"+`<a href="task/%s" class="%s" transform="translate(%d %d)"><title>%s</title><rect width="%d" height="%d" rx="8"/>`+
			`<text x="11" y="18">%[1]s · %[2]s</text><text x="11" y="35">%[8]s</text></a>`,
			n.ID, n.State, n.X, n.Y, n.Title, nodeWidth, nodeHeight, n.Label)
	}
	return template.HTML(m.String())
}
