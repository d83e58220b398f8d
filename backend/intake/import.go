// Package intake turns what the user writes into tasks: plans, edits to task.md, documents to stage and fixes to learn from.
package intake

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/plan"
	"eki/backend/proc"
	"eki/backend/store"
	"eki/backend/taskflow"
)

// Intake works on one eki folder.
type Intake struct{ *taskflow.Flow }

// refusal words an error in the user's own files as a refused request.
func refusal(err error) error { return api.Refuse("%w", err) }

// Import stores a plan's tasks, or brings them up to date. It stores all of it or nothing:
// nothing if it is a dry run, or if the user has yet to agree to something.
func (in Intake) Import(ctx context.Context, request api.PlanImport) (api.ImportedPlan, error) {
	source, err := plan.Load(request.Path)
	if err != nil {
		return api.ImportedPlan{}, refusal(err)
	}
	repo, notes := repoFor(request.Dir, source.Path)
	path := source.Path
	if relative, inside := strings.CutPrefix(path, repo+string(filepath.Separator)); inside {
		path = relative
	}
	known, err := in.Store.PlanAt(ctx, repo, path, source.Name())
	if err != nil {
		return api.ImportedPlan{}, err
	}
	level := cmp.Or(request.Level, known.Level, string(plan.Auto))
	var titles []string
	if request.Level == "" { // naming a level cuts the plan afresh
		if titles, err = in.Store.PlannedTitles(ctx, known.ID); err != nil {
			return api.ImportedPlan{}, err
		}
	}
	parsed, err := plan.Parse(source, plan.Level(level), titles...)
	if err != nil {
		return api.ImportedPlan{}, refusal(err)
	}
	neighbours, neighbourNotes := source.Neighbours()
	r := &revision{home: in.Home, request: request, parsed: parsed, notes: slices.Concat(notes, parsed.Notes, neighbourNotes)}
	prepare := func(db store.Reader) (err error) {
		if r.plan, err = db.PlanAt(ctx, repo, path, source.Name()); err != nil {
			return err
		}
		r.plan.Level, r.plan.Context = level, neighbours
		return r.compare(ctx, db)
	}
	if request.DryRun {
		err := prepare(in.Store.Reader)
		return r.outcome(), err
	}
	return in.commit(ctx, r, prepare)
}

// commit writes the files before the rows. After a crash between the two, a file that already
// says what the plan says is no edit of the user's, so importing again finishes the job.
func (in Intake) commit(ctx context.Context, r *revision, prepare func(store.Reader) error) (outcome api.ImportedPlan, err error) {
	lock, err := proc.Lock(in.Home.Path("plans.lock"))
	if err != nil {
		return outcome, err
	}
	defer lock.Close()
	var files taskFiles
	err = in.Write(ctx, func(tx *taskflow.Tx) error {
		if err := prepare(tx.Reader); err != nil {
			return err
		}
		outcome = r.outcome()
		contested := slices.ContainsFunc(outcome.Tasks, func(t api.PlannedTask) bool { return t.Change == api.ContestedTask })
		if contested || outcome.Consent != "" && outcome.Consent != r.request.Confirm {
			return nil
		}
		if err := r.writeFiles(&files); err != nil {
			return err
		}
		proc.KillPoint("import")
		outcome = r.outcome()
		outcome.Stored = true
		return r.save(ctx, tx)
	})
	if err != nil {
		err = errors.Join(err, files.undo())
	}
	return outcome, err
}

// repoFor picks the repository that a plan is for: the one the user is in, unless the plan lies in one below it.
func repoFor(dir, path string) (repo string, notes []string) {
	here, inRepo := git.Locate(dir)
	there, planInRepo := git.Locate(path)
	switch {
	case planInRepo && (!inRepo || strings.HasPrefix(there.Root, here.Root+string(filepath.Separator))):
		return there.Root, nil
	case planInRepo && here.Root != there.Root:
		return here.Root, []string{"the plan lies in " + there.Root + ", but its tasks are for the repository you are in, " + here.Root}
	case inRepo:
		return here.Root, nil
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return dir, []string{dir + " is not in a git repository, which `eki tackle` needs"}
}
