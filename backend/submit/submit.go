// Package submit makes a run of a request, in one pass: validate, route, store.
package submit

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/backend/provider"
	"eki/backend/store"
	"eki/backend/symbols"
)

const maxTitle = 120

// Submitter takes the requests for one store.
type Submitter struct {
	Home      config.Home
	Store     *store.Store
	Config    *config.Source
	Providers *provider.Roster

	memory  memory
	symbols symbols.Cache
}

// Draft is a run that is not yet stored. Every step reads the one config and the one list of providers that it holds.
type Draft struct {
	Run       store.Run
	Request   store.Request
	Secrets   []string // variables that never enter the database
	Config    config.Config
	Providers func() []provider.Found // the caller's; found at the first call
}

// Settings refuses a request while the config is broken.
func (s *Submitter) Settings() (config.Config, error) {
	settings, err := s.Config.Current()
	if err != nil {
		return settings, api.Refuse("%w", err)
	}
	return settings, nil
}

// NewDraft sorts the caller's variables into those that are stored with the request, kept secret and withheld.
func (s *Submitter) NewDraft(run store.Run, request store.Request, env []string) (*Draft, error) {
	settings, err := s.Settings()
	if err != nil {
		return nil, err
	}
	for _, name := range request.PassEnv {
		if _, set := environ.Lookup(env, name); !set {
			name, _, _ = strings.Cut(name, "=")
			return nil, api.Refuse("--env takes the name of a variable that is set: export %s, then pass --env %[1]s", name)
		}
	}
	var split environ.Split
	if run.Type == api.CommandRun {
		split = environ.ForCommand(env, request.PassEnv)
	} else {
		split = environ.ForAgent(env)
	}
	request.Env, request.Withheld = split.Plain, split.Withheld
	return &Draft{
		Run: run, Request: request, Secrets: split.Secret, Config: settings,
		Providers: sync.OnceValue(func() []provider.Found { return s.Providers.Find(settings, split.Plain) }),
	}, nil
}

// Prepare validates a submission and routes it.
func (s *Submitter) Prepare(ctx context.Context, sub api.Submission) (*Draft, error) {
	if len(sub.Command) > 0 {
		return s.draftCommand(sub)
	}
	d, err := s.draftAsk(ctx, sub)
	if err == nil {
		err = s.Admit(ctx, d)
	}
	if err == nil && d.Run.Dir == "" {
		err = s.giveScratchFolder(&d.Run)
	}
	return d, err
}

// Route says where an ask would go.
func (s *Submitter) Route(ctx context.Context, sub api.Submission) (api.Route, error) {
	d, err := s.draftAsk(ctx, sub)
	if err != nil {
		return api.Route{}, err
	}
	choice, err := s.Providers.Choose(ctx, d.Config, d.Run, d.Providers())
	return choice.Route, err
}

// Admit refuses a draft that nothing could ever take, and gives any other its likely route.
func (s *Submitter) Admit(ctx context.Context, d *Draft) error {
	choice, err := s.Providers.Choose(ctx, d.Config, d.Run, d.Providers())
	if choice.Refusal != "" {
		return api.Refuse("%s", choice.Refusal)
	}
	choice.Assign(&d.Run)
	return err
}

// Enqueue stores a draft, and returns once that is durable. Sent twice, it queues one run.
func (s *Submitter) Enqueue(ctx context.Context, d *Draft) (api.Receipt, error) {
	receipt := api.Receipt{Withheld: d.Request.Withheld}
	err := s.withSecrets(d.Secrets, func(name string) (used bool, err error) {
		d.Run.Secrets = name
		err = s.Store.Write(ctx, func(tx *store.Tx) (err error) {
			if receipt.ID, err = tx.RunWithToken(ctx, d.Run.Token); err == nil && receipt.ID == 0 {
				err = tx.Enqueue(ctx, &d.Run, d.Request)
				receipt.ID = d.Run.ID
			}
			return err
		})
		proc.KillPoint("inserted")
		return receipt.ID == d.Run.ID, err
	})
	return receipt, err
}

// withSecrets saves secret variables under a name, and removes them again unless take stores that name.
func (s *Submitter) withSecrets(secrets []string, take func(name string) (used bool, err error)) error {
	if len(secrets) == 0 {
		_, err := take("")
		return err
	}
	name := rand.Text()
	if err := environ.SaveSecrets(s.Home.SecretsFile(name), secrets); err != nil {
		return err
	}
	used, err := take(name)
	if !used || err != nil {
		os.Remove(s.Home.SecretsFile(name))
	}
	return err
}

// RemoveStraySecrets deletes the files of runs that ended, or were never queued, at the moment of a crash.
// It must come before the first request.
func (s *Submitter) RemoveStraySecrets(ctx context.Context) {
	files, _ := os.ReadDir(s.Home.SecretsFile(""))
	if len(files) == 0 {
		return
	}
	inUse, err := s.Store.SecretsInUse(ctx)
	for _, file := range files {
		if err == nil && !slices.Contains(inUse, file.Name()) {
			os.Remove(s.Home.SecretsFile(file.Name()))
		}
	}
}

func (s *Submitter) draftCommand(sub api.Submission) (*Draft, error) {
	if !filepath.IsAbs(sub.Dir) {
		return nil, api.Refuse("a command needs the absolute path of the folder to run in")
	}
	run := newRun(api.CommandRun, sub, environ.ShellWords(sub.Command...))
	run.Rerun, run.Why = sub.Rerun, "a plain command"
	return s.NewDraft(run, store.Request{Command: sub.Command, PassEnv: sub.PassEnv, Input: sub.Input, Umask: sub.Umask}, sub.Env)
}

func newRun(kind api.RunType, sub api.Submission, text string) store.Run {
	return store.Run{
		Type: kind, Title: Title(text), Dir: sub.Dir, Background: sub.Background,
		Token: sub.Token, Lane: Lane(kind, sub.Background),
	}
}

// Lane is where a run of this type queues.
func Lane(kind api.RunType, background bool) store.Lane {
	switch {
	case background:
		return store.BackgroundLane
	case kind == api.AskRun:
		return store.AskLane
	}
	return store.NowLane
}

// Title is the start of a text, on one line.
func Title(text string) string {
	start := strings.ToValidUTF8(text[:min(len(text), 8*maxTitle)], "")
	runes := []rune(strings.Join(strings.Fields(start), " "))
	if len(runes) > maxTitle {
		return string(runes[:maxTitle-1]) + "…"
	}
	return string(runes)
}
