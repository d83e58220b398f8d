// Package route decides where a request goes, and says why. It is pure: facts in, a decision out.
package route

import (
	"fmt"
	"regexp"
	"slices"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/route/model"
)

// Request is what a request's intent is read from.
type Request struct {
	Text     string      // as typed, without piped or attached text
	Attached []string    // the names of piped or attached texts
	Pictures bool        // whether any is attached
	Earlier  *api.Intent // of the thread's last request; nil in a new thread
	Rules    []config.Rule
	Weights  model.Weights // the embedded ones, unless a trainer is trying others
	Folder   Folder        // the caller's; nil if there is none
	// Consult, if set, puts a question to a loaded local model. The answer is empty if none came in time.
	Consult func(agentkit.Request) (provider, answer string)
}

// Classify reads what a request needs. It is called once, when the request is queued.
func Classify(req Request) api.Intent {
	intent, ok := byUserRule(req)
	if !ok {
		intent = byContent(req)
	}
	if req.Pictures {
		intent = Widen(intent, api.NeedsVision)
	}
	if req.Earlier != nil {
		intent = inThread(intent, *req.Earlier)
	}
	return intent
}

// Known is the intent of work whose needs are beyond doubt, such as a task's.
func Known(reason string, needs ...api.Need) api.Intent {
	return Widen(api.Intent{DecidedBy: api.ByRule, Reason: reason}, needs...)
}

// Widen adds needs to an intent, and gives it the kind that they make.
func Widen(intent api.Intent, needs ...api.Need) api.Intent {
	all := []api.Need{api.NeedsText}
	intent.Kind = api.ChatKind
	for _, kind := range []api.Kind{api.CodeKind, api.WebKind, api.VisionKind} {
		if need := needOf(kind); intent.Has(need) || slices.Contains(needs, need) {
			if all = append(all, need); intent.Kind == api.ChatKind {
				intent.Kind = kind
			}
		}
	}
	intent.Needs = all
	return intent
}

// WithoutTools is what is left of an intent that a model without tools has answered.
func WithoutTools(intent api.Intent) api.Intent {
	intent.Needs = slices.DeleteFunc(slices.Clone(intent.Needs), func(n api.Need) bool { return n == api.NeedsTools || n == api.NeedsWeb })
	return Widen(intent)
}

func needOf(kind api.Kind) api.Need {
	switch kind {
	case api.CodeKind:
		return api.NeedsTools
	case api.WebKind:
		return api.NeedsWeb
	case api.VisionKind:
		return api.NeedsVision
	}
	return api.NeedsText
}

func byUserRule(req Request) (api.Intent, bool) {
	for _, rule := range req.Rules {
		// The config has checked that it compiles.
		if matched, _ := regexp.MatchString(rule.Match, req.Text); matched {
			return Known("matches "+rule.Match, needOf(rule.Kind)), true
		}
	}
	return api.Intent{}, false
}

func byContent(req Request) api.Intent {
	text := withoutAttached(ends(req.Text), req.Attached)
	odds := req.Weights.Predict(text)
	if intent, ok := byBuiltInRule(text, odds, req); ok {
		return intent
	}
	return byModel(text, odds, req)
}

// inThread keeps a thread's needs, and adds only those that are certain.
func inThread(own, earlier api.Intent) api.Intent {
	joined := Widen(own, earlier.Needs...)
	if own.DecidedBy != api.ByDefault && len(joined.Needs) == len(own.Needs) {
		return own
	}
	if own.DecidedBy != api.ByDefault && len(joined.Needs) > len(earlier.Needs) {
		joined.Reason = fmt.Sprintf("%s, in a %s thread", own.Reason, earlier.Kind)
		return joined
	}
	return Known("follows up its thread", earlier.Needs...)
}
