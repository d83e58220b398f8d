package provider

import (
	"context"
	"slices"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/route"
	"eki/backend/store"
)

// Choice is a run's route, and the provider that it names, if any.
type Choice struct {
	api.Route
	Found Found
}

// Assign records the choice on a run.
func (c Choice) Assign(run *store.Run) {
	run.Provider, run.Why, run.Writes = c.Provider, c.Why, c.Writes(*run)
}

// Writes reports whether the run would write in its caller's checkout.
func (c Choice) Writes(run store.Run) bool {
	return run.Checkout != "" && c.Found.Can().Tools && run.Demand.V.Intent.Kind == api.CodeKind
}

// Choose routes a run among the providers that its caller has. The tick, a new request and `eki route` all come through here.
func (r *Roster) Choose(ctx context.Context, settings config.Config, run store.Run, found []Found) (choice Choice, err error) {
	demand := run.Demand.V
	facts := route.Facts{
		Intent: demand.Intent, Task: run.Type == api.TaskRun, Bytes: demand.Bytes, To: demand.To, Local: demand.Local,
		Background: run.Background, Hurried: run.Hurried(), TooSmall: demand.TooSmall, Failed: demand.Failed, Avoid: demand.Avoid,
		Remembered: demand.Remembered, Config: settings, Now: time.Now(),
	}
	if run.Target.V.Type != "" {
		facts.Working = run.Provider
	}
	if run.Thread != run.ID {
		if facts.Thread, err = r.store.Answerer(ctx, run.Thread); err != nil {
			return choice, err
		}
	} else if facts.Task {
		facts.Thread = run.Provider // set if it goes on in an earlier run's session
	}
	if settings.Discover {
		found = withMissing(found, run.Provider)
	}
	if facts.Providers, err = r.WithUsage(ctx, settings, found); err != nil {
		return choice, err
	}
	choice.Route = route.Choose(facts)
	if at := slices.IndexFunc(found, func(f Found) bool { return f.Name == choice.Provider }); at >= 0 {
		choice.Found = found[at]
		choice.Found.Target.Cost = facts.Cost(facts.Providers[at])
	}
	return choice, nil
}

// WithUsage adds what the store knows of each provider: windows, spending and cool-downs.
func (r *Roster) WithUsage(ctx context.Context, settings config.Config, found []Found) ([]api.Provider, error) {
	facts := route.Facts{Config: settings, Now: time.Now()}
	all := make([]api.Provider, len(found))
	for i := range found {
		all[i] = found[i].Provider
		if err := r.store.AddUsage(ctx, &all[i], facts.Now); err != nil {
			return nil, err
		}
		if facts.Cost(all[i]) == api.MeteredCost {
			all[i].DailyCap = settings.Budget.Daily
		}
	}
	return all, nil
}
