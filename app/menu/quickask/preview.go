package quickask

import (
	"cmp"
	"context"
	"strings"
	"time"

	"eki/backend/api"
)

// A pause in typing this long is worth asking the engine about.
const typingPause = 120 * time.Millisecond

// preview finds the route that the draft would take, dropping any search under way. p.mu is held.
func (p *Panel) preview() {
	p.endPreview()
	if strings.TrimSpace(p.draft) == "" {
		p.route = ""
		return
	}
	ctx, cancel := context.WithCancel(p.ctx)
	p.endPreview = cancel
	sub := p.submission()
	time.AfterFunc(typingPause, func() {
		if ctx.Err() != nil {
			return
		}
		// Routing needs only the clipboard's size. Its text goes nowhere before Return.
		for i, file := range sub.Files {
			sub.Files[i].Text = strings.Repeat("x", len(file.Text))
		}
		route, err := p.client.Route(ctx, sub)
		p.change(func() {
			if ctx.Err() == nil {
				p.route = describeRoute(route, err)
			}
		})
	})
}

func describeRoute(route api.Route, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case route.Provider != "":
		return cmp.Or(route.Why, route.Provider)
	}
	return cmp.Or(route.Refusal, route.Waiting)
}
