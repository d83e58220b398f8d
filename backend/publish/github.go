package publish

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
	"eki/backend/environ"
)

const (
	ghTimeout   = 2 * time.Minute
	ghAtOnce    = 8
	ghLoggedOut = 4 // gh's exit status
	// GitHub refuses longer ones.
	maxTitle = 256
	maxBody  = 65536
)

var (
	errLoggedOut = errors.New("gh is not logged in (`gh auth login`)")
	errOldGh     = errors.New("gh is too old to list checks; install version 2.50 or later")
)

// github is one repository, reached through gh.
type github struct {
	program, host, repo string
	dir                 string
	env                 []string
	ahead               sync.Map // a branch's pull requests as JSON, until find takes them
}

type pullRequest struct {
	Number   int    `json:"number"`
	URL      string `json:"url"`
	State    string `json:"state"` // OPEN, CLOSED or MERGED
	Base     string `json:"baseRefName"`
	Head     string `json:"headRefOid"`
	Fork     bool   `json:"isCrossRepository"`
	Decision string `json:"reviewDecision"`
	Body     string `json:"body"`
}

// findGitHub returns the remote's forge, or why there is none.
func (s Stack) findGitHub(ctx context.Context, r remote) (*github, string) {
	program, err := environ.LookPath(s.Env, s.Repo, "gh")
	if err != nil {
		return nil, "gh is not installed"
	}
	hub := &github{program: program, dir: s.Repo, env: append(slices.Clone(s.Env),
		"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=false", "GH_FORCE_TTY=", "CLICOLOR_FORCE=", "GH_DEBUG=")}
	for _, address := range r.urls {
		host, repo, overSSH := splitAddress(address)
		if repo == "" {
			continue
		}
		if overSSH && !hub.knows(ctx, host) {
			host = s.realHost(ctx, host)
		}
		if hub.knows(ctx, host) {
			hub.host, hub.repo = strings.TrimPrefix(host, "ssh."), repo
			return hub, ""
		}
	}
	return nil, r.name + " is not on a GitHub that gh knows"
}

// needGitHub is findGitHub for a command that cannot do without.
func (s Stack) needGitHub(ctx context.Context, what string) (*github, error) {
	r, err := s.locateRemote(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", what, err)
	}
	hub, why := s.findGitHub(ctx, r)
	if hub == nil {
		return nil, fmt.Errorf("cannot read %s: %s", what, why)
	}
	return hub, nil
}

// splitAddress reads a remote's address. It gives no repository unless the path is OWNER/NAME.
func splitAddress(address string) (host, repo string, overSSH bool) {
	if before, after, ok := strings.Cut(address, ":"); ok && !strings.HasPrefix(after, "//") && !strings.Contains(before, "/") {
		address = "ssh://" + before + "/" + after
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return "", "", false
	}
	repo = strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")
	if strings.Count(repo, "/") != 1 {
		return "", "", false
	}
	return strings.ToLower(parsed.Hostname()), repo, strings.Contains(parsed.Scheme, "ssh")
}

// realHost looks behind an alias in the user's ssh config. It connects to nothing.
func (s Stack) realHost(ctx context.Context, alias string) string {
	program, err := environ.LookPath(s.Env, s.Repo, "ssh")
	if err != nil {
		return alias
	}
	cmd := exec.CommandContext(ctx, program, "-G", "--", alias)
	cmd.Env = s.Env
	out, _ := cmd.Output()
	for line := range strings.Lines(string(out)) {
		if host, ok := strings.CutPrefix(line, "hostname "); ok {
			return strings.TrimSpace(host)
		}
	}
	return alias
}

// knows is answered offline, so that no token goes to a host that is not a GitHub.
func (g *github) knows(ctx context.Context, host string) bool {
	if host == "github.com" || host == "ssh.github.com" || host == strings.ToLower(environ.Get(g.env, "GH_HOST")) {
		return true
	}
	user, err := g.run(ctx, "", "config", "get", "--host="+host, "user")
	return err == nil && user != ""
}

func (g *github) run(ctx context.Context, stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, ghTimeout)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, g.program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = g.dir, g.env, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	switch {
	case cmd.ProcessState.ExitCode() == ghLoggedOut, err != nil && strings.Contains(stderr.String(), "HTTP 401"):
		return "", errLoggedOut
	case err != nil:
		return "", fmt.Errorf("gh %s %s: %s (%w)", args[0], args[1], strings.TrimSpace(stderr.String()), err)
	}
	return strings.TrimSpace(string(out)), nil
}

func (g *github) repoFlag() string { return "--repo=" + g.host + "/" + g.repo }

func (g *github) list(ctx context.Context, branch string) (string, error) {
	if out, known := g.ahead.LoadAndDelete(branch); known {
		return out.(string), nil
	}
	return g.run(ctx, "", "pr", "list", g.repoFlag(), "--head="+branch, "--state=all", "--limit=100",
		"--json=number,url,state,baseRefName,headRefOid,isCrossRepository,reviewDecision,body")
}

// lookAhead asks about several branches at once. What fails is asked again, and reported, when it is needed.
func (g *github) lookAhead(ctx context.Context, branches []string) {
	if g == nil {
		return
	}
	asking, ctx := errgroup.WithContext(ctx)
	asking.SetLimit(ghAtOnce)
	for _, branch := range branches {
		asking.Go(func() error {
			out, err := g.list(ctx, branch)
			if err == nil {
				g.ahead.Store(branch, out)
			}
			return err
		})
	}
	_ = asking.Wait()
}

// find returns the task's pull request, or one with no address. An old one of the same name is somebody else's.
func (g *github) find(ctx context.Context, known string, pushed api.Publication) (pullRequest, error) {
	out, err := g.list(ctx, pushed.Name)
	var all []pullRequest
	if err == nil {
		err = json.Unmarshal([]byte(out), &all)
	}
	for _, matches := range []func(pullRequest) bool{
		func(pr pullRequest) bool { return pr.State == "OPEN" },
		func(pr pullRequest) bool { return pr.URL == known },
		func(pr pullRequest) bool { return pr.Head == pushed.Pushed || pr.Head == pushed.Pushing },
	} {
		if i := slices.IndexFunc(all, func(pr pullRequest) bool { return !pr.Fork && matches(pr) }); i >= 0 {
			return all[i], nil
		}
	}
	return pullRequest{}, err
}

// create opens a pull request and returns its address.
func (g *github) create(ctx context.Context, step Step, draft bool) (string, error) {
	out, err := g.run(ctx, step.body(""), "pr", "create", g.repoFlag(), "--head="+step.Branch, "--base="+step.Base,
		"--title="+clip(step.Title, maxTitle), "--body-file=-", "--draft="+strconv.FormatBool(draft))
	if err == nil {
		return out[strings.LastIndexByte(out, '\n')+1:], nil
	}
	// The request may have arrived although its answer did not.
	if made, _ := g.find(ctx, "", step.publication); made.State == "OPEN" {
		return made.URL, nil
	}
	return "", err
}

// update retargets a pull request, and brings its body up to date.
func (g *github) update(ctx context.Context, step Step) error {
	change := map[string]string{}
	if step.Retarget {
		change["base"] = step.Base
	}
	if step.reword { // it is read again, since the question may have waited long for its answer
		now, err := g.find(ctx, step.PullRequest, step.publication)
		if err != nil {
			return err
		}
		change["body"] = step.body(now.Body)
	}
	input, err := json.Marshal(change)
	if err == nil {
		_, err = g.run(ctx, string(input), "api", fmt.Sprintf("repos/%s/pulls/%d", g.repo, step.number), "--hostname="+g.host, "--method=PATCH", "--input=-")
	}
	return err
}

func clip(text string, limit int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), limit)])
}
