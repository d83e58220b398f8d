package route

import (
	"fmt"
	"strings"

	"eki/backend/api"
	"eki/backend/route/model"
)

// The thresholds were chosen by leaving whole sources out of training.
const (
	// Above even odds, because code sent to chat gets a useless answer while the reverse only spends quota.
	sureOfChat = 0.7
	sureOfWork = 0.8
	// It takes more to give tools to a request that brings its own material.
	sureBesideMaterial = 0.95
	// From here on a path or a link may be passed over.
	likely = 0.5
	// From here on a second need, or being a follow-up, is taken seriously.
	plausible = 0.25
	// From here on a plain word such as Paris is not taken for a name from the repository.
	beyondDoubt = 0.97
)

var kinds = [...]api.Kind{model.Chat: api.ChatKind, model.Code: api.CodeKind, model.Web: api.WebKind}

// byModel classifies a request on which no rule fired.
func byModel(text string, odds model.Odds, req Request) api.Intent {
	if strings.TrimSpace(text) == "" {
		return unsure(api.NeedsText)
	}
	if (req.Earlier != nil || len(req.Attached) > 0) && odds[model.FollowUp] >= plausible {
		return unsure(api.NeedsText)
	}
	odds = odds.Alone()
	work, bar := model.Code, sureOfWork
	if odds[model.Web] > odds[model.Code] {
		work = model.Web
	} else if len(req.Attached) > 0 {
		bar = sureBesideMaterial
	}
	switch {
	case odds[model.Chat] >= sureOfChat:
		return sure(odds, model.Chat)
	case odds[work] >= bar:
		return sure(odds, work)
	case bar == sureBesideMaterial:
		return unsure(api.NeedsText)
	}
	if intent, ok := secondOpinion(text, req); ok {
		return intent
	}
	if odds[model.Web] >= plausible {
		return unsure(needOf(kinds[work]), api.NeedsWeb)
	}
	return unsure(needOf(kinds[work]))
}

func sure(odds model.Odds, class model.Class) api.Intent {
	reason := fmt.Sprintf("%d%% sure", min(99, int(100*odds[class])))
	return Widen(api.Intent{DecidedBy: api.ByModel, Reason: reason}, needOf(kinds[class]))
}

func unsure(needs ...api.Need) api.Intent {
	return Widen(api.Intent{DecidedBy: api.ByDefault, Reason: "unsure"}, needs...)
}

func secondOpinion(text string, req Request) (api.Intent, bool) {
	if req.Consult == nil {
		return api.Intent{}, false
	}
	provider, answer := req.Consult(opinionRequest(text))
	kind, ok := readOpinion(answer)
	return Widen(api.Intent{DecidedBy: api.ByModel, Reason: "asked " + provider}, needOf(kind)), ok
}
