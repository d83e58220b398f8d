package engine

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/store"
)

const maxTitle = 120

// draft is a run that is not yet queued.
type draft struct {
	run     store.Run
	request store.Request
	secrets []string
	notes   []string
}

// Submit queues a run, and returns once that is durable. Sent twice, it queues one.
func (e *Engine) Submit(ctx context.Context, sub api.Submission) (api.Receipt, error) {
	p, err := e.settings()
	if err != nil {
		return api.Receipt{}, err
	}
	var d draft
	if len(sub.Command) > 0 {
		d, err = draftCommand(sub)
	} else {
		if !sub.Background {
			go e.standBy() // it starts up while the request is routed and stored
		}
		d, err = e.draftAsk(ctx, p, sub)
	}
	if err != nil {
		return api.Receipt{}, err
	}
	if wantsBranch(sub, d) {
		return e.submitOneOff(ctx, p, sub, d)
	}
	return e.enqueue(ctx, p, d)
}

// settings refuses a request while the config is broken.
func (e *Engine) settings() (p *pass, err error) {
	p = &pass{}
	if p.config, p.version, err = e.Config.Versioned(); err != nil {
		return p, api.Refuse("%v", err)
	}
	return p, nil
}

func (e *Engine) enqueue(ctx context.Context, p *pass, d draft) (api.Receipt, error) {
	receipt := api.Receipt{Withheld: d.request.Withheld, Notes: d.notes}
	err := e.withSecrets(d.secrets, func(name string) (used bool, err error) {
		d.run.Secrets = name
		receipt.ID, err = e.insert(ctx, p, &d)
		return receipt.ID == d.run.ID, err
	})
	return receipt, err
}

// withSecrets saves secret variables under a name, and removes them again unless a run takes that name.
func (e *Engine) withSecrets(secrets []string, take func(name string) (used bool, err error)) error {
	if len(secrets) == 0 {
		_, err := take("")
		return err
	}
	name := rand.Text()
	if err := environ.SaveSecrets(e.Home.SecretsFile(name), secrets); err != nil {
		return err
	}
	used, err := take(name)
	if !used || err != nil {
		os.Remove(e.Home.SecretsFile(name))
	}
	return err
}

func newRun(kind api.RunType, sub api.Submission, text string) store.Run {
	return store.Run{
		Type: kind, Title: title(text), Dir: sub.Dir, Background: sub.Background,
		Token: sub.Token, Lane: laneFor(kind, sub.Background),
	}
}

func laneFor(kind api.RunType, background bool) store.Lane {
	switch {
	case background:
		return store.BackgroundLane
	case kind == api.AskRun:
		return store.AskLane
	}
	return store.NowLane
}

func title(text string) string {
	start := strings.ToValidUTF8(text[:min(len(text), 8*maxTitle)], "")
	runes := []rune(strings.Join(strings.Fields(start), " "))
	if len(runes) > maxTitle {
		return string(runes[:maxTitle-1]) + "…"
	}
	return string(runes)
}

func draftCommand(sub api.Submission) (draft, error) {
	if !filepath.IsAbs(sub.Dir) {
		return draft{}, api.Refuse("a command needs the absolute path of the folder to run in")
	}
	d := draft{run: newRun(api.CommandRun, sub, environ.ShellWords(sub.Command...))}
	d.run.Rerun, d.run.Why = sub.Rerun, "a plain command"
	d.request = store.Request{Command: sub.Command, PassEnv: sub.PassEnv, Input: sub.Input, Umask: sub.Umask}
	return d, d.takeEnv(sub.Env)
}

// takeEnv sorts the caller's variables into those that are stored, kept secret and withheld.
func (d *draft) takeEnv(env []string) error {
	split := environ.ForAgent(env)
	if d.run.Type == api.CommandRun {
		split = environ.ForCommand(env, d.request.PassEnv)
	}
	d.request.Env, d.request.Withheld, d.secrets = split.Plain, split.Withheld, split.Secret
	unset := slices.IndexFunc(d.request.PassEnv, func(name string) bool {
		_, set := environ.Lookup(env, name)
		return !set
	})
	if unset >= 0 {
		name, _, _ := strings.Cut(d.request.PassEnv[unset], "=")
		return api.Refuse("--env takes the name of a variable that is set: export %s, then pass --env %[1]s", name)
	}
	return nil
}
