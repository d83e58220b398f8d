package tackle

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/plan"
	"eki/backend/route"
	"eki/backend/slug"
	"eki/backend/store"
	"eki/backend/submit"
	"eki/backend/task"
	"eki/backend/taskflow"
)

// WantsBranch keeps background work out of the user's own files, unless they say otherwise.
func WantsBranch(sub api.Submission, d *submit.Draft) bool {
	if sub.Branch != nil {
		return *sub.Branch
	}
	if !sub.Background || d.Run.Checkout == "" || d.Run.Demand.V.Intent.Kind != api.CodeKind {
		return false
	}
	_, inRepo := git.Locate(d.Run.Checkout)
	return inRepo
}

// OneOff queues an ask as a task of its own.
func (k *Tackler) OneOff(ctx context.Context, sub api.Submission, d *submit.Draft) (api.Receipt, error) {
	checkout, ok := git.Locate(d.Run.Dir)
	if !ok || d.Run.Dir == "" {
		return api.Receipt{}, api.Refuse("--branch needs a git repository, and %s is not in one", d.Run.Dir)
	}
	brief, err := k.oneOffBrief(ctx, d, checkout.Root)
	if err != nil {
		return api.Receipt{}, err
	}
	brief.Title = cmp.Or(sub.Issue.Title, brief.Title)
	d.Run.Demand.V.Intent = route.Widen(d.Run.Demand.V.Intent, api.NeedsTools)
	b, err := k.newBatch(ctx, d, checkout.Root, "")
	if err != nil {
		return api.Receipt{}, err
	}
	var id string
	err = k.Write(ctx, func(tx *taskflow.Tx) (err error) {
		if id, err = k.addOneOff(ctx, tx, b, brief); err != nil {
			return err
		}
		if err := tx.Apply(ctx, id, task.ForIssue(sub.Issue.Number)); err != nil {
			return err
		}
		return k.start(ctx, tx, b, id)
	})
	if err != nil {
		return api.Receipt{}, err
	}
	t, err := k.Store.Task(ctx, id)
	said := fmt.Sprintf("this is task %s, on a branch of its own, so your files stay as they are; `eki review %[1]s` shows its work", id)
	if sub.Branch == nil {
		said += " (--branch=false works in place)"
	}
	return api.Receipt{ID: t.Run, Task: id, Notes: append([]string{said}, b.notes...)}, err
}

// addOneOff adds a draft that is a plan of its own, and returns its id.
// The token stands for the plan's path, so a request that is sent twice adds one task.
func (k *Tackler) addOneOff(ctx context.Context, tx *taskflow.Tx, b *batch, brief plan.Brief) (string, error) {
	own, err := tx.PlanAt(ctx, b.repo, store.OneOffPath+b.Token, oneOffName(brief.Title))
	if err != nil {
		return "", err
	}
	id := own.ID + "-01"
	if sent, err := tx.HasBatch(ctx, b.Token); sent || err != nil {
		return id, err
	}
	if err := os.MkdirAll(filepath.Dir(k.Home.TaskFile(id)), 0o700); err != nil {
		return "", err
	}
	if err := renameio.WriteFile(k.Home.TaskFile(id), []byte(brief.Render()), 0o600); err != nil {
		return "", err
	}
	return id, tx.AddAlone(ctx, own, id, task.Described{Title: brief.Title})
}

// oneOffBrief moves what does not belong in a task.md, such as the conversation so far, to the draft's attachments.
func (k *Tackler) oneOffBrief(ctx context.Context, d *submit.Draft, root string) (plan.Brief, error) {
	const longest = 72
	text := strings.TrimSpace(d.Request.Text)
	line, _, _ := strings.Cut(cmp.Or(text, d.Run.Title), "\n")
	brief := plan.Brief{Title: submit.Title(line), Done: text}
	if runes := []rune(brief.Title); len(runes) > longest {
		brief.Title = string(runes[:longest-1]) + "…"
	}
	if len(text) > plan.MaxBytes {
		brief.Done, d.Request.Files = "See the attached request.", append(d.Request.Files, api.File{Name: "request", Text: text})
	}
	if dir, _ := filepath.EvalSymlinks(d.Run.Dir); dir != root {
		brief.Done += "\n\nThis was asked from the folder " + strings.TrimPrefix(dir, root+"/") + "."
	}
	if d.Run.Thread == 0 {
		return brief, nil
	}
	earlier, err := k.Store.Thread(ctx, d.Run.Thread)
	for _, run := range earlier {
		request, err := k.Store.Request(ctx, run.ID)
		if err != nil {
			return brief, err
		}
		d.Request.Files = append(append(d.Request.Files, request.Files...),
			api.File{Name: "earlier in the conversation", Text: "User: " + request.Text + "\n\nAssistant: " + run.Answer})
	}
	return brief, err
}

func oneOffName(title string) string {
	words := strings.Split(slug.Of(title), "-")
	return cmp.Or(strings.Join(words[:min(len(words), 4)], "-"), "ask")
}
