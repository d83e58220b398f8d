package git_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"eki/backend/git"
	"eki/test/gitrepo"
)

const poem = "one\ntwo\nthree\nfour\nfive\nsix\n"

// amended makes a parent, a child of two commits, and the parent again with one word changed.
func amended(t *testing.T, word, fix string) (*gitrepo.Repo, git.Repo, git.Span, string) {
	t.Helper()
	r := gitrepo.New(t)
	parent := r.Commit("poem", poem)
	r.Commit("poem", strings.Replace(poem, "four", "FOUR", 1))
	child := r.Commit("new file", "x\n")
	r.Git("checkout", "-q", "--detach", parent)
	r.Write("poem", strings.Replace(poem, word, fix, 1))
	r.Git("commit", "-qa", "--amend", "--no-edit")
	return r, git.Repo{Dir: r.Dir, Env: r.Env}, git.Span{Base: parent, Head: child}, r.Git("rev-parse", "HEAD")
}

func TestReplayMovesOnlyTheSpanAndKeepsItsPatch(t *testing.T) {
	r, repo, work, onto := amended(t, "two", "zero\nTWO")
	head, err := repo.Replay(t.Context(), work, onto)
	if err != nil {
		t.Fatal(err)
	}
	if log := r.Git("log", "--format=%an %s", onto+".."+head); log != "Ada Write new file\nAda Write poem" {
		t.Errorf("log:\n%s", log)
	}
	if same, err := repo.SamePatch(t.Context(), work, git.Span{Base: onto, Head: head}); !same || err != nil {
		t.Errorf("a change of context alone made another patch (%v)", err)
	}
	r.Git("checkout", "-q", head)
	if same, _ := repo.SamePatch(t.Context(), work, git.Span{Base: onto, Head: r.Commit("new file", "x \n")}); same {
		t.Error("a change of white space left the patch the same")
	}
}

func TestReplayReportsAConflict(t *testing.T) {
	_, repo, work, onto := amended(t, "four", "4")
	_, err := repo.Replay(t.Context(), work, onto)
	if conflict, ok := errors.AsType[*git.ConflictError](err); !ok || !reflect.DeepEqual(conflict.Files, []string{"poem"}) {
		t.Fatalf("got %v", err)
	}
}

func TestReplaySquashesAConflictThatALaterCommitUndoes(t *testing.T) {
	r, repo, work, onto := amended(t, "four", "4")
	r.Git("checkout", "-q", work.Head)
	work.Head = r.Commit("poem", poem)
	head, err := repo.Replay(t.Context(), work, onto)
	if err != nil || r.Git("diff", "--name-only", onto, head) != "new file" {
		t.Fatalf("got %s, %v", head, err)
	}
}

func TestHoldsSeesThroughASquash(t *testing.T) {
	r, repo, work, onto := amended(t, "one", "1")
	if held, err := repo.Holds(t.Context(), onto, work); held || err != nil {
		t.Fatalf("before the squash: %v, %v", held, err)
	}
	r.Git("cherry-pick", "-n", work.Base+".."+work.Head)
	r.Git("commit", "-qm", "Squash")
	if held, err := repo.Holds(t.Context(), r.Commit("later", "y\n"), work); !held || err != nil {
		t.Fatalf("after the squash: %v, %v", held, err)
	}
}

func TestPatchIgnoresSettingsAndStopsAtItsLimit(t *testing.T) {
	r, repo, work, onto := amended(t, "one", "1")
	r.Git("config", "diff.noprefix", "true")
	r.Git("config", "color.ui", "always")
	whole, cut, err := repo.Patch(t.Context(), work, 1<<20)
	if cut || err != nil || !strings.Contains(whole, "+++ b/poem\n") {
		t.Fatalf("got %q, %v, %v", whole, cut, err)
	}
	part, cut, err := repo.Patch(t.Context(), work, 100)
	if !cut || err != nil || !strings.HasPrefix(whole, part) || !strings.HasSuffix(part, "\n") {
		t.Errorf("got %q, %v, %v", part, cut, err)
	}
	touched, err := repo.Touched(t.Context(), []git.Span{work, {Base: work.Base, Head: onto}})
	if want := map[string][]string{work.Head: {"new file", "poem"}, onto: {"poem"}}; !reflect.DeepEqual(touched, want) {
		t.Errorf("touched %v, %v", touched, err)
	}
}
