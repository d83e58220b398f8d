package intake

import (
	"context"
	"fmt"
	"strings"

	"eki/assets"
	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/store"
	"eki/backend/task"
)

// What one task is given to read.
const (
	maxCorrectionBytes = 12 << 10
	maxLessonBytes     = 160 << 10
)

// Learn queues an ordinary task that proposes rules from a repository's hand fixes and rework comments.
func (in Intake) Learn(ctx context.Context, request api.Learn, submit Submit) (api.Learning, error) {
	checkout, ok := git.Locate(request.Dir)
	if !ok {
		return api.Learning{}, api.Refuse("%s is not in a git repository; run `eki learn` in the one whose tasks you corrected", request.Dir)
	}
	all, err := in.Store.UnlearnedIn(ctx, checkout.Root)
	if err != nil || len(all) == 0 {
		return api.Learning{Corrections: all}, err
	}
	repo := git.Repo{Dir: checkout.Root, Env: request.Env}
	learning := api.Learning{File: rulesFile(ctx, repo)}
	var text strings.Builder
	fmt.Fprintf(&text, "Learn from fixes\n\n"+assets.LearnTask, learning.File)
	for _, c := range all {
		if text.Len() > maxLessonBytes {
			break
		}
		t, err := in.Store.Task(ctx, c.Task)
		if err != nil {
			return learning, err
		}
		text.WriteString(describeCorrection(ctx, repo, t, c))
		learning.Corrections = append(learning.Corrections, c)
	}
	learning.Left = len(all) - len(learning.Corrections)
	// The token comes from the corrections, so that a crash before they are marked queues no second task.
	receipt, err := submit(ctx, api.Submission{
		Dir: checkout.Root, Env: request.Env, Token: fmt.Sprintf("learn-%d-%d-", all[0].ID, len(learning.Corrections)),
		Text: text.String(), Branch: new(true), Background: !request.Now, To: request.To,
	})
	if err != nil {
		return learning, err
	}
	learning.Task, learning.Notes = receipt.Task, receipt.Notes
	return learning, in.Store.Write(ctx, func(tx *store.Tx) error { return tx.AddLessons(ctx, learning.Task, learning.Corrections) })
}

// rulesFile is the one that the repository already commits. Both agents read an AGENTS.md.
func rulesFile(ctx context.Context, repo git.Repo) string {
	tracked, _ := repo.Run(ctx, "ls-files", "--", "AGENTS.md", "CLAUDE.md") // a broken repository is reported when the task is queued
	if tracked == "CLAUDE.md" {
		return tracked
	}
	return "AGENTS.md"
}

func describeCorrection(ctx context.Context, repo git.Repo, t task.Task, c api.Correction) string {
	if c.Kind == api.Rework {
		return fmt.Sprintf("\n### The comment on %s, %s\n\n%s", t.ID, t.Title, quoted(c.Comment))
	}
	patch, err := repo.Run(ctx, "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--find-renames", "--stat", "--patch", c.Before, c.After, "--")
	if err != nil {
		patch = "(its commits are no longer in the repository)"
	}
	return fmt.Sprintf("\n### The fix to %s, %s\n\nAll of it is `git diff %.12s %.12s`.\n\n%s", t.ID, t.Title, c.Before, c.After, quoted(c.Comment+"\n\n"+patch))
}

// quoted sets text off line by line, which nothing in it can undo.
func quoted(text string) string {
	if len(text) > maxCorrectionBytes {
		text = text[:maxCorrectionBytes] + "\n(cut short here)"
	}
	text = strings.NewReplacer("\r", "", "\x00", "").Replace(strings.ToValidUTF8(text, "\uFFFD"))
	return ">     " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n>     ") + "\n"
}
