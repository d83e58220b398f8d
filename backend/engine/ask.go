package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/environ"
	"eki/backend/git"
	"eki/backend/route"
	"eki/backend/store"
)

// Route says where Submit would send a request.
func (e *Engine) Route(ctx context.Context, sub api.Submission) (api.Route, error) {
	p, err := e.settings()
	if err != nil {
		return api.Route{}, err
	}
	d, err := e.readAsk(ctx, p, sub)
	if err != nil {
		return api.Route{}, err
	}
	return e.routeDraft(ctx, p, &d)
}

func (e *Engine) draftAsk(ctx context.Context, p *pass, sub api.Submission) (draft, error) {
	d, err := e.readAsk(ctx, p, sub)
	if err == nil {
		err = e.admit(ctx, p, &d)
	}
	if err == nil && d.run.Dir == "" {
		err = e.giveScratchFolder(&d.run)
	}
	return d, err
}

// admit refuses a draft that nothing could ever take, and gives any other its likely route.
func (e *Engine) admit(ctx context.Context, p *pass, d *draft) error {
	choice, err := e.routeDraft(ctx, p, d)
	if err == nil && choice.Refusal != "" {
		return api.Refuse("%s", choice.Refusal)
	}
	return err
}

func (e *Engine) routeDraft(ctx context.Context, p *pass, d *draft) (api.Route, error) {
	choice, target, err := e.choose(ctx, p.config, d.run, e.findProviders(p, d.request.Env))
	d.run.Provider, d.run.Why, d.run.Writes = choice.Provider, choice.Why, needsCheckout(d.run, target)
	return choice, err
}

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

// readAsk works out what a request needs, and where it would work.
func (e *Engine) readAsk(ctx context.Context, p *pass, sub api.Submission) (draft, error) {
	if err := checkAsk(sub); err != nil {
		return draft{}, err
	}
	reading := route.Request{Text: sub.Text, Pictures: len(sub.Pictures) > 0, Rules: p.config.Route.Rule}
	reading.Exists = func(word string) bool {
		_, err := os.Lstat(filepath.Join(sub.Dir, word))
		return err == nil && sub.Dir != ""
	}
	for _, file := range sub.Files {
		reading.Attached = append(reading.Attached, file.Name)
	}
	d := draft{
		run:     newRun(api.AskRun, sub, cmp.Or(sub.Text, strings.Join(reading.Attached, ", "), "a picture")),
		request: store.Request{Text: sub.Text, Files: sub.Files, Pictures: sub.Pictures, Schema: sub.Schema, Umask: sub.Umask},
	}
	if err := d.takeEnv(sub.Env); err != nil {
		return d, err
	}
	reading.Consult = func(req agentkit.Request) (string, string) { return e.consult(ctx, p, d.request.Env, req) }
	demand := store.Demand{Bytes: sub.TextBytes(), To: sub.To, Local: sub.Local}
	last, err := e.lastInThread(ctx, sub)
	if err != nil {
		return d, err
	}
	if last != nil {
		d.run.Thread, reading.Earlier = last.Thread, threadIntent(last)
		d.run.Dir = cmp.Or(sub.Dir, last.Dir)
		demand.Bytes += last.Demand.V.Bytes + len(last.Answer)
		demand.Local = sub.Local || last.Demand.V.Local && !e.liftsLocal(p, d.request.Env, sub.To)
	}
	if sub.Schema != nil { // with no checkout, it may only read
		demand.Intent = route.Known("reads the repository", api.NeedsTools)
		d.run.Demand.V = demand
		return d, nil
	}
	demand.Intent = route.Classify(reading)
	d.run.Demand.V = demand
	d.run.Checkout, d.run.Branch = e.workplace(ctx, d.run.Dir, sub.Env)
	return d, nil
}

// lastInThread returns the run that a request follows, or nil if it starts a thread.
func (e *Engine) lastInThread(ctx context.Context, sub api.Submission) (*store.Run, error) {
	var thread api.RunID
	switch {
	case sub.Thread != 0:
		member, err := e.Store.Run(ctx, sub.Thread)
		if err != nil {
			return nil, err
		}
		thread = member.Thread
	case sub.Continue:
		var err error
		if thread, err = e.Store.LastThread(ctx, sub.Dir); err != nil {
			return nil, err
		}
		if thread == 0 {
			return nil, api.Refuse("nothing has been asked in %s yet; leave out -c, or name a run with --thread", sub.Dir)
		}
	default:
		return nil, nil
	}
	runs, err := e.Store.Thread(ctx, thread)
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
func (e *Engine) workplace(ctx context.Context, dir string, env []string) (root, branch string) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return "", ""
	}
	home, _ := filepath.EvalSymlinks(environ.Get(env, "HOME"))
	ours := within(dir, string(e.Home)) && !within(filepath.Dir(dir), e.Home.Path("worktrees")) && !within(filepath.Dir(dir), e.Home.Path("scratch"))
	if dir == "/" || within(home, dir) || ours {
		return "", ""
	}
	if checkout, ok := git.Locate(dir); ok {
		return checkout.Root, checkout.Branch(ctx)
	}
	return dir, ""
}

func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, folder+"/")
}

func (e *Engine) giveScratchFolder(run *store.Run) (err error) {
	if err := os.MkdirAll(e.Home.Path("scratch"), 0o700); err != nil {
		return err
	}
	run.Dir, err = os.MkdirTemp(e.Home.Path("scratch"), "")
	run.Checkout = run.Dir
	return err
}
