package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/pages/diffview"
)

const (
	// maxEdited is the most files that are opened in an editor at once.
	maxEdited = 20
	// headroom is the rows that a task's first page leaves for what eki has just said.
	headroom = 6
)

// choice is one thing to do with a task: a key on a terminal, a command elsewhere.
type choice struct{ key, name, command string }

func choicesFor(review api.Review) (choices []choice) {
	t := review.Task
	add := func(key, name, command string) {
		choices = append(choices, choice{key, name, strings.ReplaceAll(command, "TASK", t.ID)})
	}
	switch {
	case t.State == api.TaskConflict:
		add("h", "resolve by hand", "eki resolve TASK")
		add("g", "let the agent", "eki resolve TASK --agent")
	case t.State == api.TaskDiscarded:
		add("u", "restore", "eki restore TASK")
	case t.Head == "" || t.State.Live() || t.State == api.TaskMerged:
	default:
		if t.State == api.TaskReady {
			add("a", "accept", "eki accept TASK --commit "+git.Short(t.Head))
		} else if t.State == api.TaskFailed && t.Verdict() == "failed" {
			add("A", "accept anyway", "eki accept TASK --anyway --commit "+git.Short(t.Head))
		}
		add("e", "edit", "eki review TASK --edit")
		add("s", "shell", "eki review TASK --shell")
		add("r", "rework", `eki rework TASK "what to change"`)
	}
	if t.State != api.TaskDiscarded && t.State != api.TaskMerged {
		add("d", "discard", "eki discard TASK")
	}
	if review.Since != "" {
		add("w", "whole", "eki review TASK --whole")
	}
	add("n", "skip", "eki review --skip TASK")
	add("q", "quit", "")
	return choices
}

// decide shows a task until the user is done with it, and reports whether they want the next.
func (r *reviewer) decide(ctx context.Context, id string) (more bool, err error) {
	defer func(whole bool) { r.whole = whole }(r.whole)
	for {
		review, err := r.fetch(ctx, id)
		if err == nil {
			err = r.client.Shown(ctx, review.Task)
		}
		if err != nil {
			return false, err
		}
		key, err := r.page(r.reviewLines(review), choicesFor(review))
		if err != nil || key == "q" {
			return false, err
		}
		done, err := r.press(ctx, key, review.Task)
		if err != nil {
			r.err.Printf("%s %s\n", term.Red.Of("eki:"), err)
		} else if done {
			return true, nil
		}
		if _, err := r.refresh(ctx, api.Refresh{Edits: true}, id); err != nil {
			return false, err
		}
	}
}

// press does what a key asks, and reports whether that settles the task.
func (r *reviewer) press(ctx context.Context, key string, t api.Task) (done bool, err error) {
	switch key {
	case "a", "A":
		changed, err := r.accept(ctx, t.ID, api.Acceptance{Commit: t.Head, Anyway: key == "A"})
		if changed {
			r.note("%s has changed since it was shown; here it is again", t.ID)
		}
		return !changed, err
	case "e", "s":
		return false, r.workByHand(ctx, t.ID, key == "e")
	case "r":
		comment, err := r.out.ReadLine("What should change? ")
		if comment == "" || errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		if err := r.sendBack(ctx, t.ID, api.SendBack{Comment: comment}); err != nil {
			return false, err
		}
		return true, nil
	case "h", "g":
		return key == "g", r.resolve(ctx, t.ID, key == "g")
	case "d":
		return true, r.discard(ctx, t.ID)
	case "u":
		return false, r.restore(ctx, t.ID)
	case "w":
		r.whole = true
		return false, nil
	}
	return true, nil
}

// page shows lines a screenful at a time, and returns the first key that is a choice.
func (r *reviewer) page(lines []string, choices []choice) (string, error) {
	r.opened++
	r.out.Printf("\n")
	// A second press of the last task's key must not decide this one.
	for fresh, rows := r.opened > 1, max(r.screenful()-headroom, headroom); ; fresh = false {
		lines = r.printRows(lines, rows)
		prompt := r.prompt(choices, len(lines))
		key, err := term.ReadKey(fresh, func() { fmt.Fprint(r.out.Raw, prompt) })
		fmt.Fprint(r.out.Raw, "\r"+ansi.EraseLineRight)
		if err != nil {
			return "", err
		}
		switch rows = 0; key {
		case " ", "\x1b[6~":
			rows = r.screenful()
		case "\r", "\n", "j", "\x1b[B":
			rows = 1
		case "\x03", "\x04":
			return "q", nil
		}
		for _, choice := range choices {
			if choice.key == strings.TrimRight(key, "\r\n") {
				return choice.key, nil
			}
		}
	}
}

func (r *reviewer) screenful() int {
	if height := r.out.Height(); height > 4 && r.out.Width > 0 {
		return height - 2
	}
	return 1 << 30
}

// printRows prints as many lines as fill the rows, and returns the rest.
func (r *reviewer) printRows(lines []string, rows int) []string {
	n := 0
	for ; n < len(lines) && (rows > 0 || n == len(lines)-1 && lines[n] == ""); n++ {
		if rows--; r.out.Width > 0 {
			rows -= max(ansi.StringWidth(lines[n])-1, 0) / r.out.Width
		}
	}
	r.printLines(lines[:n])
	return lines[n:]
}

// prompt fits one row, so that it can be wiped.
func (r *reviewer) prompt(choices []choice, unseen int) string {
	var keys []string
	if unseen > 0 {
		choices = append([]choice{{key: "space", name: "more"}}, choices...)
	}
	for _, choice := range choices {
		keys = append(keys, r.out.Sprintf("%s %s", inverse.Of(choice.key), choice.name))
	}
	prompt := strings.Join(keys, "  ") + " "
	if ansi.StringWidth(prompt) >= r.out.Width {
		prompt = strings.Join(keys, " ") + " "
	}
	if r.out.Width > 0 {
		prompt = ansi.Truncate(prompt, r.out.Width-1, "")
	}
	return prompt
}

// workByHand opens the task's changed files in an editor, or a shell in its worktree.
func (r *reviewer) workByHand(ctx context.Context, id string, inEditor bool) error {
	opened, err := r.client.Worktree(ctx, id)
	if err != nil {
		return err
	}
	r.report(opened)
	if inEditor {
		return r.editChanged(ctx, opened.Task)
	}
	r.note("a shell in %s; commit, amend or just edit, then `exit`", opened.Task.Worktree)
	return openShell(opened.Task.Worktree)
}

func (r *reviewer) editChanged(ctx context.Context, t api.Task) error {
	review, err := r.client.Review(ctx, t.ID, api.Everything)
	if err != nil {
		return err
	}
	var files []string
	if diff, err := diffview.Parse(review.Patch); err == nil {
		for _, file := range diff.Files {
			if info, err := os.Lstat(filepath.Join(t.Worktree, file.Path)); err == nil && info.Mode().IsRegular() && !file.Binary && !file.Generated {
				files = append(files, "./"+file.Path)
			}
		}
	}
	if len(files) == 0 || len(files) > maxEdited {
		files = []string{"."}
	}
	return editFiles(t.Worktree, files...)
}
