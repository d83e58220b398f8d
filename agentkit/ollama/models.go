package ollama

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"eki/agentkit"
	"eki/agentkit/internal/chat"
)

// largestUnasked bounds the context that a long request may claim when none is configured: context takes memory.
const largestUnasked = 32768

type model struct {
	agentkit.Profile
	loadedContext int // 0 unless loaded
}

// widen gives the next context size to try after window, where 0 is the server's default.
func (m model) widen(window int) int {
	return min(2*cmp.Or(window, smallestDefault), m.Context)
}

type listing struct {
	Models []entry `json:"models"`
}

type entry struct {
	Name       string `json:"name"`
	Digest     string `json:"digest"`
	Size       int64  `json:"size"`
	RemoteHost string `json:"remote_host"`
	Context    int    `json:"context_length"`
}

type details struct {
	Capabilities []string       `json:"capabilities"`
	Info         map[string]any `json:"model_info"`
	RemoteHost   string         `json:"remote_host"`
}

// choose finds the configured model or else the best local one that can chat.
func (s server) choose(ctx context.Context) (model, error) {
	var installed, loaded listing
	if _, err := s.client.Query(ctx, "/api/tags", nil, &installed); err != nil {
		return model{}, err
	}
	if _, err := s.client.Query(ctx, "/api/ps", nil, &loaded); err != nil {
		return model{}, err
	}
	for _, candidate := range s.candidates(installed, loaded) {
		shown, err := s.show(ctx, candidate)
		if err != nil {
			if chat.Ended(err).End == agentkit.Failed {
				continue // one damaged model does not hide the others
			}
			return model{}, err
		}
		m := s.describe(candidate, shown, loaded)
		if slices.Contains(shown.Capabilities, "completion") && (!m.Remote || s.settings.Model != "") {
			return m, nil
		}
	}
	if name := s.settings.Model; name != "" {
		return model{}, chat.Fail(agentkit.Failed, "Ollama at %s has no chat model %q; run `ollama pull %s`", s.client.URL, name, name)
	}
	return model{}, chat.Fail(agentkit.Failed, "Ollama at %s has no local chat model; install one with `ollama pull MODEL`", s.client.URL)
}

// shownByDigest spares Ollama reading a model's file again for each probe.
var shownByDigest sync.Map

func (s server) show(ctx context.Context, e entry) (shown details, err error) {
	if kept, ok := shownByDigest.Load(e.Digest); ok {
		return kept.(details), nil
	}
	if _, err = s.client.Query(ctx, "/api/show", map[string]string{"model": e.Name}, &shown); err == nil && e.Digest != "" {
		shownByDigest.Store(e.Digest, shown)
	}
	return shown, err
}

// recall is choose, but after a probe it asks only what context the model is loaded with.
func (s server) recall(ctx context.Context) (model, error) {
	if s.settings.Probed.Context == 0 {
		return s.choose(ctx)
	}
	var loaded listing
	_, err := s.client.Query(ctx, "/api/ps", nil, &loaded)
	running, _ := loaded.find(s.settings.Probed.Model)
	return model{s.settings.Probed, running.Context}, err
}

// candidates lists loaded models first, and otherwise keeps Ollama's order, the newest first.
func (s server) candidates(installed, loaded listing) []entry {
	if name := s.settings.Model; name != "" {
		found, ok := installed.find(name)
		if !ok {
			found.Name = name // a cloud model needs no pull
		}
		return []entry{found}
	}
	var first, rest []entry
	for _, e := range installed.Models {
		if _, ok := loaded.find(e.Name); ok {
			first = append(first, e)
		} else if !e.remote() {
			rest = append(rest, e)
		}
	}
	return append(first, rest...)
}

func (s server) describe(e entry, shown details, loaded listing) model {
	running, isLoaded := loaded.find(e.Name)
	m := model{loadedContext: running.Context,
		Model:  e.Name,
		Vision: slices.Contains(shown.Capabilities, "vision"),
		Loaded: isLoaded,
		Remote: e.remote() || shown.RemoteHost != "",
		Bytes:  e.Size}
	trained, _ := shown.Info[fmt.Sprint(shown.Info["general.architecture"], ".context_length")].(float64)
	m.Context = cmp.Or(s.settings.Context, max(largestUnasked, running.Context))
	if trained > 0 {
		m.Context = min(m.Context, int(trained))
	}
	return m
}

func (l listing) find(name string) (entry, bool) {
	for _, e := range l.Models {
		if strings.EqualFold(e.Name, name) || strings.EqualFold(e.Name, name+":latest") {
			return e, true
		}
	}
	return entry{}, false
}

func (e entry) remote() bool {
	name := strings.ToLower(e.Name)
	return e.RemoteHost != "" || strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}
