package snapshot

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/git"
	"eki/backend/machine"
)

func (s Scope) namedLikeBuild(path string) bool {
	_, sure := machine.BuiltIn(s.abs(path))
	return sure && !strings.Contains("/"+path, "/.git/") // a branch can have such a name too
}

// markRebuilt marks those of the folders that a build makes again, and returns the others.
func (f *folder) markRebuilt(ctx context.Context, dirs []*entry) []*entry {
	for _, dir := range f.ignored(ctx, dirs) {
		dir.Unsaved = rebuilt
	}
	return slices.DeleteFunc(dirs, (*entry).lost)
}

// ignored returns the folders that their repository ignores and tracks nothing in. If git cannot tell, there are none.
// check-ignore starts no program that a repository's settings name, apart from the monitor that git.Repo turns off.
func (f *folder) ignored(ctx context.Context, dirs []*entry) (ignored []*entry) {
	asked := map[string]map[string]*entry{}
	for _, dir := range dirs {
		path := f.scope.abs(dir.Path)
		checkout, ok := git.Locate(filepath.Dir(path))
		if !ok || machine.Within(path, checkout.CommonDir) {
			continue
		}
		if asked[checkout.Root] == nil {
			asked[checkout.Root] = map[string]*entry{}
		}
		asked[checkout.Root]["."+strings.TrimPrefix(path, checkout.Root)] = dir
	}
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	for root, byName := range asked {
		var names strings.Builder
		for name := range byName {
			if !strings.ContainsAny(name, `*?[\`) { // git would take it for a pattern, and miss what is tracked there
				names.WriteString(name + "\x00")
			}
		}
		repo := git.Repo{Dir: root, Env: f.Env}.With("GIT_ALLOW_PROTOCOL=none") // a partial clone would fetch
		answer, _ := repo.Feed(ctx, names.String(), "check-ignore", "-z", "--stdin")
		for name := range strings.SplitSeq(answer, "\x00") {
			if dir := byName[name]; dir != nil {
				ignored = append(ignored, dir)
			}
		}
	}
	return ignored
}
