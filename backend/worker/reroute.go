package worker

import (
	"context"
	"slices"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/route"
	"eki/backend/store"
)

// Ways for a turn to end that are the worker's finding and not the agent's. Each has the run routed again.
const (
	needsMore      agentkit.End = "lacking"  // the model asked for the need that Reason names
	stoppedAtLimit agentkit.End = "gave_way" // to a cap or the reserve; Reason follows the provider's name
	capReserved    agentkit.End = "unfunded" // running turns may still spend all that is left for today
	serverFailed   agentkit.End = "stumbled" // a model server failed, which leaves nothing to undo
)

const (
	// A smaller share of a day's cap would be spent on being cut off.
	leastDailyShare = 0.25
	// How long a provider is left alone when it does not say: at first, at most, and at a limit.
	firstCoolDown, longestCoolDown, limitCoolDown = 5 * time.Second, time.Minute, 5 * time.Minute
)

// maySignal reports whether the model cannot use files, and can ask for what it lacks.
func (a *runner) maySignal() bool {
	demand, tools := a.run.Demand.V, a.run.Target.V.Can().Tools
	switch {
	case a.run.Type != api.AskRun:
		return false
	case tools && demand.Intent.Has(api.NeedsTools):
		return false
	case a.hasWeb() && (a.run.Thread != a.run.Place || a.run.Session != "" || len(a.request.Earlier) > 0):
		return false // it may have read a page, which must not be able to ask for files
	case !tools && demand.To != "":
		return false // the user wants this model's answer, for what it is worth
	}
	return !route.QuotesSignal(prompt(a.request))
}

func (a *runner) hasWeb() bool {
	return a.run.Target.V.Can().Web && a.run.Demand.V.Intent.Has(api.NeedsWeb)
}

// instruct tells a model without tools what to do in place of inventing an answer.
func (w *turnWatch) instruct(req *agentkit.Request) {
	switch {
	case req.Schema != nil:
	case w.signal != nil && w.attempt.hasWeb():
		req.System = route.OfferFiles + "\n\n" + req.System
	case w.signal != nil:
		req.System = route.OfferSignal + "\n\n" + req.System
	case !w.attempt.run.Target.V.Can().Tools:
		req.System = route.AdmitNoTools + "\n\n" + req.System
	}
}

// fund sets aside a share of a metered provider's daily cap, so that turns running together cannot pass it.
func (w *turnWatch) fund(ctx context.Context, req *agentkit.Request) (funded bool, err error) {
	w.budget = req.BudgetUSD
	target := w.attempt.run.Target.V
	if target.Cost != api.MeteredCost {
		return true, nil
	}
	var share float64
	input := route.InputPrice(w.config.Provider[w.attempt.run.Provider], w.attempt.run.Demand.V.Bytes)
	err = w.attempt.update(ctx, func(ctx context.Context, tx *store.Tx, run *store.Run) error {
		taken, err := tx.Committed(ctx, run.Provider, time.Now())
		free := w.config.Budget.Daily - taken
		if free <= input {
			return err
		}
		if share = input + min(free-input, max((free-input)/3, leastDailyShare)); w.budget > 0 {
			share = min(share, w.budget)
		}
		run.Target.V.Ceiling = run.USD + share
		return err
	})
	w.sharesDay, w.budget, req.BudgetUSD = share != w.budget, share, share
	return share > 0, err
}

// reroute queues a run again, having stored what its turn showed of the provider or the request.
func (a *runner) reroute(ctx context.Context, tx *store.Tx, run *store.Run, result agentkit.Result) error {
	demand := &run.Demand.V
	demand.Avoid = nil
	run.Requeue()
	switch result.End {
	case needsMore:
		run.Answer = result.Answer // kept in case nobody has what it lacks
		a.grant(run, api.Need(result.Reason))
	case stoppedAtLimit:
		run.Log(api.NoteEvent, run.Provider+" "+result.Reason)
	case capReserved:
		run.Park(api.Wait{Kind: api.DailyCapWait, Detail: run.Provider}, time.Now().Add(5*time.Second))
	case agentkit.TooLong:
		run.Log(api.NoteEvent, result.Reason)
		demand.TooSmall = append(demand.TooSmall, run.Provider)
	case serverFailed:
		run.Answer = result.Answer // kept in case nobody else can take it
		if demand.Failed == nil {
			demand.Failed = map[string]string{}
		}
		demand.Failed[run.Provider] = result.Reason
	default:
		return a.coolDown(ctx, tx, run, result)
	}
	return nil
}

func (a *runner) grant(run *store.Run, need api.Need) {
	run.Log(api.DiscardEvent, "")
	run.Demand.V.Intent = route.Granted(run.Demand.V.Intent, run.Provider, need)
	run.Session, run.Counted.V = "", agentkit.Usage{}
	if len(a.request.Files) > 0 || run.Background {
		// Only typed text starts a writing agent, and an attachment may have prompted the signal.
		// Nor does background work edit a checkout unasked.
		run.Checkout = ""
	}
}

// coolDown keeps work from a provider that is at a limit, offline or logged out.
func (a *runner) coolDown(ctx context.Context, tx *store.Tx, run *store.Run, result agentkit.Result) error {
	said, err := tx.HasNote(ctx, run.ID, result.Reason)
	if err != nil {
		return err
	}
	if !said {
		run.Log(api.NoteEvent, result.Reason)
	}
	until := time.Now().Add(min(firstCoolDown<<min(run.Attempt, 8), longestCoolDown))
	switch {
	case result.ResetsAt.After(time.Now()):
		until = result.ResetsAt
	case result.End == agentkit.Limited && result.ResetsAt.IsZero():
		until = time.Now().Add(limitCoolDown)
	}
	if result.End != agentkit.Limited && run.Attempt < 1<<min(len(a.request.Earlier), 16) {
		// With the network down each provider fails in turn, so a run stays longer with each before going back.
		if run.Demand.V.Avoid, err = a.earlierProviders(ctx, tx); err != nil {
			return err
		}
	}
	return tx.CoolDown(ctx, run.Provider, result.Reason, until)
}

func (a *runner) earlierProviders(ctx context.Context, tx *store.Tx) (names []string, err error) {
	for _, id := range a.request.Earlier {
		earlier, err := tx.Run(ctx, id)
		if err != nil {
			return nil, err
		}
		if earlier.Provider != a.run.Provider && !slices.Contains(names, earlier.Provider) {
			names = append(names, earlier.Provider)
		}
	}
	return names, nil
}
