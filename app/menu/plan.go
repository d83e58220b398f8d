package menu

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/ncruces/zenity"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
)

// A message longer than this may not fit the screen, and becomes a list that scrolls.
const maxMessageLines, messageWidth = 24, 90

// tacklePlan stores nothing until the user has seen what will run, and agreed.
func (a *App) tacklePlan(ctx context.Context) error {
	request, err := choosePlan(ctx)
	if err != nil {
		return unlessClosed(err)
	}
	// The files may change while the dialog is open, and what is queued must be what was shown.
	for agreed := ""; ; {
		proposal, err := a.propose(ctx, request)
		if err != nil {
			return err
		}
		if proposal == agreed {
			return a.queuePlan(ctx, request)
		}
		if err := confirm(ctx, proposal); err != nil {
			return unlessClosed(err)
		}
		agreed = proposal
	}
}

func choosePlan(ctx context.Context) (request api.PlanImport, err error) {
	if request.Path, err = zenity.SelectFile(zenity.Context(ctx), zenity.Title("Choose a plan")); err != nil {
		return request, err
	}
	request.Dir = filepath.Dir(request.Path)
	if _, inRepo := git.Locate(request.Dir); !inRepo {
		request.Dir, err = zenity.SelectFile(zenity.Context(ctx), zenity.Title("Choose the plan's repository"), zenity.Directory())
	}
	if _, inRepo := git.Locate(request.Dir); !inRepo && err == nil {
		err = fmt.Errorf("%s is not in a git repository, and tasks need one; choose another folder", request.Dir)
	}
	return request, err
}

func (a *App) propose(ctx context.Context, request api.PlanImport) (string, error) {
	request.DryRun = true
	plan, err := a.engine.starting.ImportPlan(ctx, request)
	if err != nil {
		return "", err
	}
	if plan.Consent != "" || slices.ContainsFunc(plan.Tasks, func(t api.PlannedTask) bool { return t.Change == api.ContestedTask }) {
		return "", changedPlan(request)
	}
	if !slices.ContainsFunc(plan.Tasks, isToDo) {
		return "", fmt.Errorf("every task of %s has been tackled; Open board shows where they stand", request.Path)
	}
	settings, settingsErr := config.Load(a.home)
	commands, commandsErr := config.LoadRepository(plan.Repo)
	return describePlan(plan, commands, settings.Budget), cmp.Or(settingsErr, commandsErr)
}

func changedPlan(request api.PlanImport) error {
	return fmt.Errorf("%s has changed in a way that would redo work or replace your edits; `eki tackle` on it in a terminal shows how, and asks", request.Path)
}

func isToDo(task api.PlannedTask) bool {
	return slices.Contains([]api.TaskState{"", api.TaskDraft, api.TaskBlocked, api.TaskQueued}, task.State)
}

// describePlan shortens titles, but never a command.
func describePlan(plan api.ImportedPlan, commands config.Repository, budget config.Budget) string {
	tasks := slices.DeleteFunc(slices.Clone(plan.Tasks), func(t api.PlannedTask) bool { return !isToDo(t) })
	lines := []string{
		"Repository: " + plan.Repo,
		fmt.Sprintf("Budget: $%g a task, $%g in all", budget.Task, budget.Batch),
		"Setup: " + cmp.Or(commands.Setup, "none"),
		fmt.Sprintf("Tasks (%d), each on a branch of its own, run in the background:", len(tasks)),
	}
	for _, task := range tasks {
		lines = append(lines, "  "+line(task.ID+" "+task.Title), "      check: "+cmp.Or(task.Check, commands.Check, "none"))
	}
	for _, skipped := range plan.Skipped {
		lines = append(lines, line(fmt.Sprintf("Skipped (%s): %s", skipped.Why, skipped.What)))
	}
	return ansi.Hardwrap(term.Clean(strings.Join(slices.Concat(lines, plan.Notes, plan.Doubts), "\n")), messageWidth, true)
}

func confirm(ctx context.Context, proposal string) error {
	options := dialog(ctx, zenity.Title("Tackle this plan?"), zenity.OKLabel("Tackle"), zenity.CancelLabel("Cancel"))
	lines := strings.Split(proposal, "\n")
	if len(lines) <= maxMessageLines {
		return zenity.Question(proposal, append(options, zenity.NoWrap())...)
	}
	for i := range lines {
		lines[i] = " " + lines[i] // or a line that starts with a dash would be an option of zenity's
	}
	_, err := zenity.List("Nothing is pushed.", lines, append(options, zenity.Width(800), zenity.Height(600))...)
	return err
}

func (a *App) queuePlan(ctx context.Context, request api.PlanImport) error {
	plan, err := a.engine.starting.ImportPlan(ctx, request)
	if err != nil {
		return err
	}
	if !plan.Stored {
		return changedPlan(request)
	}
	_, err = a.engine.starting.Tackle(ctx, api.Tackle{Dir: plan.Repo, Env: a.caller.Env, Plan: plan.Plan})
	return err
}
