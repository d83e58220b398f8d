// Package doctor checks what runs depend on. It works inside the engine, because a
// service sees another machine than a terminal does: other permissions, another keychain.
package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/store"
)

// Subject is one caller's view of one engine.
type Subject struct {
	Home       config.Home
	Store      *store.Store
	Config     config.Config
	ConfigErr  error
	UpgradeErr error
	Gate       api.Gate
	Paused     bool
	Dir        string   // the caller's folder
	Env        []string // what an agent of the caller's would get
	CallerEnv  []string
}

// Examine runs every check, side by side, and returns the findings in a fixed order.
func (s Subject) Examine(ctx context.Context) []api.Finding {
	checks := []func(context.Context) []api.Finding{s.engine, s.database, s.settings, s.git, s.folders}
	if s.ConfigErr == nil {
		checks = append(checks, s.providers, s.room)
	}
	findings := make([][]api.Finding, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { findings[i] = check(ctx) })
	}
	running.Wait()
	return slices.Concat(findings...)
}

func healthy(check, detail string) []api.Finding {
	return []api.Finding{{Check: check, Health: api.Healthy, Detail: detail}}
}

func warning(check, detail, fix string) []api.Finding {
	return []api.Finding{{Check: check, Health: api.Warning, Detail: detail, Fix: fix}}
}

func fault(check, detail, fix string) []api.Finding {
	return []api.Finding{{Check: check, Health: api.Fault, Detail: detail, Fix: fix}}
}

func (s Subject) engine(context.Context) []api.Finding {
	switch {
	case s.UpgradeErr != nil:
		return api.Diagnose("engine", s.UpgradeErr.Error(), "run `eki engine stop`, and the next command starts the new one")
	case s.Paused:
		return warning("engine", "the queue is paused", "run `eki resume`")
	}
	return healthy("engine", fmt.Sprintf("eki %s, process %d", api.Version, os.Getpid()))
}

func (s Subject) database(ctx context.Context) []api.Finding {
	path := s.Home.Database()
	switch err := s.Store.Examine(ctx); {
	case store.Passing(err):
		return fault("database", fmt.Sprintf("cannot write %s (%v)", path, err), "free some disk space, and close any other program that has it open")
	case err != nil:
		return fault("database", strings.TrimSuffix(err.Error(), "; "+store.Recovery), store.Recovery)
	}
	return healthy("database", path+" is sound")
}

func (s Subject) room(context.Context) []api.Finding {
	if !s.Gate.Open {
		return warning("room", "background work waits: "+s.Gate.Holding, "wait, `eki hurry` a run, or change [gate] in config.toml")
	}
	return healthy("room", s.Gate.Power+", "+s.Gate.Memory)
}
