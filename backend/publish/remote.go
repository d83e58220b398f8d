package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"eki/backend/git"
)

var errNoRemote = errors.New("this repository has no remote; add one with `git remote add`, or land the work here with `eki promote --merge`")

// remote is a git remote as it is now.
type remote struct {
	name    string
	urls    []string          // as written, and as git rewrites it
	heads   map[string]string // commits, by branch
	tracked string            // the upstream of the local target, if that is here
	trunk   string            // the branch that pull requests end in
}

// locateRemote reads only the config, so the remote has neither heads nor a trunk yet.
func (s Stack) locateRemote(ctx context.Context) (remote, error) {
	repo := s.git()
	settings, err := repo.Config(ctx)
	if err != nil {
		return remote{}, err
	}
	name, err := s.remoteName(ctx, settings)
	if err != nil {
		return remote{}, err
	}
	address, err := repo.Run(ctx, "remote", "get-url", "--push", "--", name)
	r := remote{name: name, heads: map[string]string{}, urls: []string{
		cmp.Or(settings.Last("remote."+name+".pushurl"), settings.Last("remote."+name+".url")), address,
	}}
	if settings.Last("branch."+s.Onto+".remote") == name {
		r.tracked = strings.TrimPrefix(settings.Last("branch."+s.Onto+".merge"), "refs/heads/")
	}
	return r, err
}

func (s Stack) openRemote(ctx context.Context) (remote, error) {
	r, err := s.locateRemote(ctx)
	if err != nil {
		return r, err
	}
	repo := s.git()
	lines, err := repo.Lines(ctx, "ls-remote", "--symref", "--", r.urls[1], "HEAD", "refs/heads/*")
	if err != nil {
		return r, fmt.Errorf("cannot reach %s; try again when it answers (%w)", r.name, err)
	}
	var usual string
	for _, line := range lines {
		id, ref, _ := strings.Cut(line, "\t")
		if target, ok := strings.CutPrefix(id, "ref: refs/heads/"); ok {
			usual = target
		} else if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			r.heads[branch] = id
		}
	}
	choices := []string{s.Onto, r.tracked, usual}
	if i := slices.IndexFunc(choices, func(branch string) bool { return r.heads[branch] != "" }); i >= 0 {
		r.trunk = choices[i]
		return r, r.fetch(ctx, repo, r.trunk)
	}
	r.trunk = cmp.Or(s.Onto, usual, "main")
	return r, nil
}

func (s Stack) remoteName(ctx context.Context, settings git.Config) (string, error) {
	names, err := s.git().Lines(ctx, "remote")
	switch {
	case err != nil:
		return "", err
	case len(names) == 0:
		return "", errNoRemote
	case s.Settings.Remote != "" && !slices.Contains(names, s.Settings.Remote):
		return "", fmt.Errorf("[promote] remote is %q, but this repository has only %s; correct it in config.toml", s.Settings.Remote, strings.Join(names, ", "))
	}
	branch := "branch." + s.Onto
	for _, name := range []string{
		s.Settings.Remote, settings.Last(branch + ".pushremote"), settings.Last("remote.pushdefault"), settings.Last(branch + ".remote"), "origin",
	} {
		if slices.Contains(names, name) {
			return name, nil
		}
	}
	if len(names) > 1 {
		return "", fmt.Errorf("which remote: %s? Name it as `remote` under [promote] in config.toml", strings.Join(names, " or "))
	}
	return names[0], nil
}

// fetch brings in a branch's commit, unless it is here already.
func (r remote) fetch(ctx context.Context, repo git.Repo, branch string) error {
	if id, err := repo.Resolve(ctx, r.heads[branch]); id != "" || err != nil {
		return err
	}
	_, err := repo.Run(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--", r.name, "refs/heads/"+branch)
	return err
}

// blocks reports whether a branch stands in the way of a new one: git cannot have both a and a/b.
func (r remote) blocks(name string) bool {
	for branch := range r.heads {
		if branch == name || strings.HasPrefix(branch, name+"/") || strings.HasPrefix(name, branch+"/") {
			return true
		}
	}
	return false
}
