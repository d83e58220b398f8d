package cli

import (
	"context"
	"os"
	"slices"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/publish"
)

// vet has the engine check what a merge would land, and says which tasks that holds back.
func (p *promoter) vet(ctx context.Context, plan *publish.Plan) error {
	known := plan.Held
	err := plan.Vet(ctx, func(ctx context.Context, task string, merge api.Merge) (string, error) {
		id, err := p.client.TryMerge(ctx, task, api.Trial{Merge: merge, Env: os.Environ()})
		if err != nil {
			return "", err
		}
		p.note("checking the merged result (run %s)", id)
		run, err := p.awaitCheck(ctx, id)
		if run.State == api.Done {
			return "", err
		}
		return run.Reason + " in run " + id.String(), err
	})
	for _, held := range plan.Held {
		if err == nil && !slices.Contains(known, held) {
			p.refused = true
			p.printHeld(held)
		}
	}
	return err
}

func (p *promoter) printHeld(held publish.Note) {
	if !p.json {
		p.out.Printf("%s %s: %s\n", term.Yellow.Of("held back"), held.Task, held.Text)
	}
}
