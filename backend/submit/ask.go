package submit

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/git"
	"eki/backend/machine"
	"eki/backend/provider"
	"eki/backend/route"
	"eki/backend/store"
)

// A busy or slow model must not keep the user from a run's id.
const consultTimeout = 2 * time.Second

func checkAsk(sub api.Submission) error {
	hasText := func(file api.File) bool { return strings.TrimSpace(file.Text) != "" }
	switch {
	case strings.TrimSpace(sub.Text) == "" && !slices.ContainsFunc(sub.Files, hasText) && len(sub.Pictures) == 0:
		return api.Refuse(`the request is empty; say what you want, as in: eki ask "fix the failing test"`)
	case sub.Dir != "" && !filepath.IsAbs(sub.Dir):
		return api.Refuse("the folder %q is not an absolute path", sub.Dir)
	}
	return sub.CheckSize()
}

// draftAsk works out what a request needs, and where it would work.
func (s *Submitter) draftAsk(ctx context.Context, sub api.Submission) (*Draft, error) {
	if err := checkAsk(sub); err != nil {
		return nil, err
	}
	reading := route.Request{Text: sub.Text, Pictures: len(sub.Pictures) > 0}
	for _, file := range sub.Files {
		reading.Attached = append(reading.Attached, file.Name)
	}
	d, err := s.NewDraft(newRun(api.AskRun, sub, cmp.Or(sub.Text, strings.Join(reading.Attached, ", "), "a picture")),
		store.Request{Text: sub.Text, Files: sub.Files, Pictures: sub.Pictures, Schema: sub.Schema, Umask: sub.Umask}, sub.Env)
	if err != nil {
		return nil, err
	}
	demand := &d.Run.Demand.V
	*demand = store.Demand{Bytes: sub.TextBytes(), To: sub.To, Local: sub.Local}
	last, err := s.lastInThread(ctx, sub)
	if err != nil {
		return nil, err
	}
	if last != nil {
		d.Run.Thread, d.Run.Dir, reading.Earlier = last.Thread, cmp.Or(sub.Dir, last.Dir), threadIntent(last)
		demand.Bytes += last.Demand.V.Bytes + len(last.Answer)
		demand.Local = sub.Local || last.Demand.V.Local && !d.liftsLocal(sub.To)
	}
	if sub.Schema != nil { // with no checkout, it may only read
		demand.Intent = route.Known("reads the repository", api.NeedsTools)
		return d, nil
	}
	reading.Rules = d.Config.Route.Rule
	reading.Folder = s.folder(d.Run.Dir, sub.Env)
	reading.Consult = func(req agentkit.Request) (string, string) { return s.consult(ctx, d, req) }
	demand.Intent = route.Classify(reading)
	if last == nil {
		if demand.Remembered, err = s.memory.recall(ctx, s.Store, sub.Text); err != nil {
			return nil, err
		}
	}
	d.Run.Checkout, d.Run.Branch = s.workplace(ctx, d.Run.Dir, sub.Env)
	return d, nil
}

// consult asks a local model that is already in memory. It never loads one.
func (s *Submitter) consult(ctx context.Context, d *Draft, req agentkit.Request) (name, answer string) {
	known, err := s.Providers.WithUsage(ctx, d.Config, d.Providers())
	at := slices.IndexFunc(known, func(p api.Provider) bool { return route.IsLocal(p) && p.Loaded && p.Problem == "" })
	if err != nil || at < 0 {
		return "", ""
	}
	ctx, cancel := context.WithTimeout(ctx, consultTimeout)
	defer cancel()
	name = known[at].Name
	agent, err := provider.Open(ctx, d.Providers()[at].Target, d.Config.Provider[name], d.Request.Env)
	if err != nil {
		return "", ""
	}
	req.Local = true
	return name, agent.Run(ctx, req, func(agentkit.Event) {}).Answer
}

// liftsLocal reports whether --to names a hosted provider, which alone frees a thread from --local.
func (d *Draft) liftsLocal(to string) bool {
	return to != "" && !slices.ContainsFunc(d.Providers(), func(f provider.Found) bool { return f.Name == to && route.IsLocal(f.Provider) })
}

// threadIntent is what a follow-up inherits: not the tools that its thread has done without.
func threadIntent(last *store.Run) *api.Intent {
	if last.State == api.Done && !last.Target.V.Can().Tools {
		return new(route.WithoutTools(last.Demand.V.Intent))
	}
	return &last.Demand.V.Intent
}

// lastInThread returns the run that a request follows, or nil if it starts a thread.
func (s *Submitter) lastInThread(ctx context.Context, sub api.Submission) (*store.Run, error) {
	var thread api.RunID
	switch {
	case sub.Thread != 0:
		member, err := s.Store.Run(ctx, sub.Thread)
		if err != nil {
			return nil, err
		}
		thread = member.Thread
	case sub.Continue:
		var err error
		if thread, err = s.Store.LastThread(ctx, sub.Dir); err != nil {
			return nil, err
		}
		if thread == 0 {
			return nil, api.Refuse("nothing has been asked in %s yet; leave out -c, or name a run with --thread", sub.Dir)
		}
	default:
		return nil, nil
	}
	runs, err := s.Store.Thread(ctx, thread)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, api.Refuse("run %s is not a conversation; `eki runs` lists the asks", sub.Thread)
	}
	return &runs[len(runs)-1], nil
}

// workplace returns the checkout or folder that an agent in dir may write in, and its branch.
// There is none in the home folder, above it, or among eki's own files.
func (s *Submitter) workplace(ctx context.Context, dir string, env []string) (root, branch string) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return "", ""
	}
	home, _ := filepath.EvalSymlinks(environ.Get(env, "HOME"))
	ours := machine.Within(dir, string(s.Home)) && !machine.Within(filepath.Dir(dir), s.Home.Path("worktrees"), s.Home.Path("scratch"))
	if dir == "/" || machine.Within(home, dir) || ours {
		return "", ""
	}
	if checkout, ok := git.Locate(dir); ok {
		return checkout.Root, checkout.Branch(ctx)
	}
	return dir, ""
}

func (s *Submitter) giveScratchFolder(run *store.Run) (err error) {
	if err := os.MkdirAll(s.Home.Path("scratch"), 0o700); err != nil {
		return err
	}
	run.Dir, err = os.MkdirTemp(s.Home.Path("scratch"), "")
	run.Checkout = run.Dir
	return err
}
