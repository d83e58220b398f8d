package worker

import (
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/route"
)

// turnWatch stands between an agent and the recorder. It prices usage, hides the signal that asks for
// tools, and notices when the turn has to give way. It passes on one event for each that it gets,
// so that a replay can count them.
type turnWatch struct {
	attempt *runner
	config  config.Config
	signal  *route.SignalFilter // nil unless the model may ask for tools

	budget, spent float64 // dollars; a budget of 0 is none
	sharesDay     bool    // the budget is a share of the provider's daily cap
	working       bool    // a tool was called last, so the model has more to say
	usedTool      bool
	giveWay       string // why the turn should stop and the run be routed again
	stopped       bool
	stop          func()
}

func (a *runner) watchTurn(settings config.Config, stop func()) *turnWatch {
	w := &turnWatch{attempt: a, config: settings, stop: stop}
	if a.maySignal() {
		w.signal = &route.SignalFilter{}
	}
	return w
}

func (w *turnWatch) see(event agentkit.Event) agentkit.Event {
	switch event.Kind {
	case agentkit.TextEvent:
		w.working = false
		if w.signal != nil {
			event.Text = w.signal.Pass(event.Text)
		}
	case agentkit.DiscardEvent:
		if w.signal != nil {
			w.signal = &route.SignalFilter{}
		}
	case agentkit.ToolEvent:
		w.working, w.usedTool = true, true
	case agentkit.UsageEvent:
		event.Usage = w.price(event.Usage)
	case agentkit.WindowsEvent:
		w.readWindows(event.Windows)
	}
	// A reply that is the answer is paid for already, so only a turn with more to do is stopped.
	if w.working && (w.giveWay != "" || w.overBudget()) {
		w.stopped = true
		w.stop()
	}
	return event
}

func (w *turnWatch) overBudget() bool { return w.budget > 0 && w.spent >= w.budget }

// price gives usage the user's own prices, where the config has any.
func (w *turnWatch) price(usage agentkit.Usage) agentkit.Usage {
	if p := w.config.Provider[w.attempt.run.Provider]; p.PriceIn > 0 || p.PriceOut > 0 {
		usage.USD = (p.PriceIn*float64(usage.InputTokens) + p.PriceOut*float64(usage.OutputTokens)) / 1e6
	}
	w.spent += usage.USD
	return usage
}

func (w *turnWatch) readWindows(windows []agentkit.Window) {
	run := w.attempt.run
	p := api.Provider{Name: run.Provider, Cost: run.Target.V.Cost, Model: run.Target.V.Model}
	for _, window := range windows {
		p.Windows = append(p.Windows, api.Window{Window: window})
	}
	facts := route.Facts{Background: run.Background, Hurried: run.Hurried(), Config: w.config, Now: time.Now()}
	w.giveWay = facts.GiveWay(p)
}

// finish gives the turn's result as the rest of the worker should take it.
func (w *turnWatch) finish(result agentkit.Result) agentkit.Result {
	if w.signal != nil {
		if next, ok := w.handOn(result); ok {
			return next
		}
		w.attempt.addText(w.signal.Flush())
	}
	if result.End == agentkit.Failed && !w.attempt.run.Target.V.Can().Tools {
		result.End = serverFailed
	}
	if w.stopped && result.End == agentkit.Interrupted {
		if w.giveWay != "" {
			return agentkit.Result{End: stoppedAtLimit, Reason: w.giveWay}
		}
		result = agentkit.Result{End: agentkit.OverBudget, Reason: w.attempt.run.Provider + " reached the spending cap"}
	}
	if result.End == agentkit.OverBudget && w.sharesDay {
		return agentkit.Result{End: stoppedAtLimit, Reason: "has spent this run's share of its daily cap"}
	}
	return result
}

// handOn gives the result of a turn whose answer says that the model lacks files or the web.
// An agent with the web may ask only for files, and only before a page can have told it to.
func (w *turnWatch) handOn(result agentkit.Result) (agentkit.Result, bool) {
	lack, lacks := route.Lacks(w.attempt.request.Text, result.Answer)
	if !lacks || result.End != agentkit.Done {
		return result, false
	}
	if w.attempt.hasWeb() && (w.usedTool || lack.Need != api.NeedsTools) {
		// In words, it is only telling of a page that it could not open.
		const reason = "the agent asked for more than the web; if the request needs your files, ask again and name one"
		return agentkit.Result{End: agentkit.Failed, Reason: reason}, !lack.Worded
	}
	next := agentkit.Result{End: needsMore, Reason: string(lack.Need)}
	if lack.Worded {
		next.Answer = result.Answer
	}
	return next, true
}

func (a *runner) addText(text string) {
	if text != "" {
		a.events.Add(api.Event{Kind: api.TextEvent, Text: text})
	}
}
