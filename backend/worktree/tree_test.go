package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/git"
	"eki/backend/machine"
	"eki/test/gitrepo"
)

func newHome(t *testing.T) config.Home { return config.Home(must(filepath.EvalSymlinks(t.TempDir()))) }

func treeIn(home config.Home, r *gitrepo.Repo, id string) *Tree {
	return must(TreeOf(home, api.Task{ID: id, Repo: r.Dir, Branch: "eki/" + id}, r.Env))
}

// started gives a task a worktree at the repository's HEAD.
func started(t *testing.T, r *gitrepo.Repo) (*Tree, *gitrepo.Repo, *Shell) {
	t.Helper()
	tree := treeIn(newHome(t), r, "a-01")
	must(tree.Start(t.Context(), r.Git("rev-parse", "HEAD"), nil))
	sh := must(tree.Shell(t.Context(), r.Env))
	sh.Limit, sh.Logs = time.Minute, t.TempDir()
	return tree, r.In(tree.Dir), sh
}

func TestWorktreesCanBeMadeAtOnce(t *testing.T) {
	r, home := gitrepo.New(t), newHome(t)
	head, settings := r.Git("rev-parse", "HEAD"), r.Read(".git/config")
	var all errgroup.Group
	for i := range 16 {
		all.Go(func() error {
			_, err := treeIn(home, r, fmt.Sprint("a-", i)).Start(t.Context(), head, nil)
			return err
		})
	}
	if err := all.Wait(); err != nil || r.Read(".git/config") != settings {
		t.Fatalf("%v; config is now %s", err, r.Read(".git/config"))
	}
}

func TestATakenBranchNameIsLeftAlone(t *testing.T) {
	for taken, want := range map[string]string{"other": "eki/a-01", "eki/a-01": "eki/a-01-2", "eki/a-01/x": "eki/a-01-2", "eki": "eki-a-01"} {
		r := gitrepo.New(t)
		r.Git("branch", taken)
		if got := must(treeIn(newHome(t), r, "a-01").FreeBranch(t.Context())); got != want {
			t.Errorf("beside %s the branch is %s, want %s", taken, got, want)
		}
	}
}

func TestStartingAgainKeepsEverything(t *testing.T) {
	r := gitrepo.New(t)
	r.Write(".git/info/exclude", "*.local\nnode_modules\n")
	tree, work, _ := started(t, r)
	work.Write("notes.local", "mine")
	work.Write("node_modules/x", "")
	work.Commit("committed", "1")
	work.Write("loose", "2")
	mustShell(t, work, "git init -q nested; echo 3 >nested/file")
	kept := must(tree.Start(t.Context(), r.Git("rev-parse", "HEAD"), nil))
	if files := r.Git("ls-tree", "--name-only", kept.Ref); files != "README.md\ncommitted\nloose" || work.Has("committed") {
		t.Errorf("%s holds %q", kept, files)
	}
	if fmt.Sprint(kept.Files) != "[notes.local]" || r.In(kept.Folder).Read("notes.local") != "mine" {
		t.Errorf("of the ignored files it kept %+v", kept)
	}
	if text := r.In(filepath.Dir(tree.brief)).Read("kept/nested/file"); text != "3\n" {
		t.Errorf("the nested repository's file is %q", text)
	}
}

func TestAStrangersFolderIsMovedAsideAndAMissingOneComesBack(t *testing.T) {
	r := gitrepo.New(t)
	tree := treeIn(newHome(t), r, "a-01")
	r.In(tree.Dir).Write("precious", "mine")
	must(tree.Start(t.Context(), r.Git("rev-parse", "HEAD"), nil))
	if r.In(tree.Dir+".old").Read("precious") != "mine" {
		t.Error("the folder was not kept")
	}
	r.In(tree.Dir).Commit("work", "done")
	if err := os.RemoveAll(tree.Dir); err != nil {
		t.Fatal(err)
	}
	if !must(tree.Open(t.Context())) || r.In(tree.Dir).Read("work") != "done" {
		t.Error("the worktree did not come back")
	}
}

func TestOnlyTheAgentsWorkIsCommitted(t *testing.T) {
	r := gitrepo.New(t)
	r.Commit(".gitignore", ".env\n*.key\n")
	r.Write(".worktreeinclude", "\ufeff.env\r\nnotes\r\n")
	mustShell(t, r, "echo secret >.env; touch other.key notes")
	tree, work, sh := started(t, r)
	if work.Read(".env") != "secret\n" || work.Has("other.key") || work.Has("notes") {
		t.Fatal("the wrong files were copied")
	}
	must(sh.Run(t.Context(), "setup", "touch generated edited"))
	must(tree.Disown(t.Context(), git.Uncommitted{}, true))
	mustShell(t, work, "rm .gitignore README.md; mkdir README.md; echo x >README.md/new; echo y >edited; git add .env")
	head := must(sh.Commit(t.Context(), "Do it"))
	if files := r.Git("ls-tree", "-r", "--name-only", "eki/a-01"); files != "README.md/new\nedited" {
		t.Errorf("committed %q", files)
	}
	if again := must(sh.Commit(t.Context(), "Do it")); again != head || r.Git("log", "-1", "--format=%an %s", head) != "Ada Do it" {
		t.Errorf("a second commit gave %s after %s", again, head)
	}
}

func TestHooksCanFormatStashAndReject(t *testing.T) {
	r := gitrepo.New(t)
	r.Commit(".gitignore", ".husky\n")
	r.Git("config", "core.hooksPath", ".husky") // ignored, so a worktree has none
	r.Write(".husky/pre-commit", "#!/bin/sh\nset -e\n"+
		"git stash store $(git stash create)\necho formatted >new\ngit add new\ntouch cache\n[ ! -f bad ]\n")
	r.Write(".husky/commit-msg", "#!/bin/sh\necho \"On $(git branch --show-current)\" >>\"$1\"\n")
	_, work, sh := started(t, r)
	work.Write("bad", "")
	_, err := sh.Commit(t.Context(), "Do it\n\n")
	if rejected, ok := errors.AsType[*HookError](err); !ok || rejected.Hook != "pre-commit" {
		t.Fatalf("got %v", err)
	}
	mustShell(t, work, "rm bad; echo raw >new")
	head := must(sh.Commit(t.Context(), "Do it\n\n"))
	if got := r.Git("show", head+":new") + r.Git("log", "-1", "--format=%b", head) + r.Git("stash", "list") + r.Git("ls-tree", head, "cache"); got != "formattedOn eki/a-01" {
		t.Errorf("got %q", got)
	}
}

func TestAWorktreeWhoseLargeFilesWouldNotFitIsRefusedUnlessItGetsPointers(t *testing.T) {
	r := gitrepo.New(t)
	r.Commit(".gitattributes", "*.bin filter=lfs\n")
	head := r.Commit("model.bin", "pointer")
	tree := treeIn(newHome(t), r, "a-01")
	mustShell(t, r, "mkdir .git/lfs; git config filter.lfs.smudge 'git-lfs smudge -- %f'")
	if err := os.Truncate(filepath.Join(r.Dir, "model.bin"), *machine.FreeDisk(tree.state(""))); err != nil { // a hole, which takes no space
		t.Fatal(err)
	}
	if _, err := tree.Start(t.Context(), head, nil); err == nil || !strings.Contains(err.Error(), "--skip-smudge") || exists(tree.Dir) {
		t.Fatalf("got %v", err)
	}
	r.Git("config", "filter.lfs.smudge", "git-lfs smudge --skip -- %f")
	if must(tree.Start(t.Context(), head, nil)); r.In(tree.Dir).Read("model.bin") != "pointer" {
		t.Error("the worktree has no pointer")
	}
}

func TestSubmodulesAreFilledFromTheUsersOwn(t *testing.T) {
	r, library := gitrepo.New(t), gitrepo.New(t)
	r.Git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.Dir, "lib/Dep")
	r.Git("commit", "-qm", "Add a submodule")
	settings := r.Read(".git/config")
	if err := os.RemoveAll(library.Dir); err != nil {
		t.Fatal(err)
	}
	tree, work, _ := started(t, r)
	if problems := tree.FillSubmodules(t.Context()); len(problems) > 0 || !work.Has("lib/Dep/README.md") || r.Read(".git/config") != settings {
		t.Fatalf("problems %q; config %s", problems, r.Read(".git/config"))
	}
	must(tree.Start(t.Context(), r.Git("rev-parse", "HEAD"), nil))
	if !r.In(filepath.Dir(tree.brief)).Has("kept/lib/Dep/README.md") {
		t.Error("the submodule was not set aside")
	}
}

func TestWhatAnAgentWritesIsNotRunByEkisGit(t *testing.T) {
	const plant = `git init -q "$OTHER" && git -C "$OTHER" config filter.x.clean "touch $RAN; cat" && echo '* filter=x' >.gitattributes && echo b >README.md && `
	for name, script := range map[string]string{
		".git file":       `echo "gitdir: $OTHER/.git" >.git`,
		"commondir":       `echo "$OTHER/.git" >"$(git rev-parse --git-dir)/commondir"`,
		"worktree config": `git config --worktree include.path "$OTHER/.git/config"`,
		"nested repository": `mv "$OTHER" sub && cp .gitattributes sub && cd sub && git add . && git -c user.name=a -c user.email=a@a commit -qm x &&
			cd .. && git add sub && touch -t 200001010000 sub/.gitattributes && rm "$RAN"`,
	} {
		t.Run(name, func(t *testing.T) {
			r := gitrepo.New(t)
			r.Git("config", "extensions.worktreeConfig", "true")
			tree, work, sh := started(t, r)
			ran := filepath.Join(t.TempDir(), "ran")
			work.Env = append(work.Env, "RAN="+ran, "OTHER="+t.TempDir())
			mustShell(t, work, plant+script)
			must(tree.Open(t.Context()))
			must(sh.Commit(t.Context(), "x"))
			must(tree.Keep(t.Context(), ""))
			if exists(ran) || r.Git("show", "eki/a-01:README.md") != "b" {
				t.Error("the planted filter ran, or the work was not committed")
			}
		})
	}
}

func TestAFilterRunsTheUsersScriptAndNotTheAgents(t *testing.T) {
	r := gitrepo.New(t)
	r.Commit("upper", "#!/bin/sh\ntr a-z A-Z\n")
	r.Commit(".gitattributes", "*.txt filter=upper\n")
	r.Git("config", "filter.upper.clean", "./upper")
	_, work, sh := started(t, r)
	work.Write("upper", "#!/bin/sh\necho planted\n")
	work.Write("new.txt", "text")
	if got := r.Git("show", must(sh.Commit(t.Context(), "x"))+":new.txt"); got != "TEXT" {
		t.Errorf("committed %q", got)
	}
}

func TestACommandIsStoppedAtItsLimit(t *testing.T) {
	_, _, sh := started(t, gitrepo.New(t))
	sh.Limit = 10 * time.Millisecond
	if ran := must(sh.Run(t.Context(), "check", "sleep 600")); !ran.TimedOut || ran.Passed() {
		t.Errorf("got %+v", ran)
	}
	sh.Limit = time.Minute
	if ran := must(sh.Run(t.Context(), "check", "seq 100000; exit 3")); ran.ExitCode != 3 || !strings.HasSuffix(ran.Tail, "\n100000") || len(ran.Tail) > tailBytes {
		t.Errorf("status %d, %d bytes of output", ran.ExitCode, len(ran.Tail))
	}
}

func TestTheAuditsCommandsRestoreWhatChanged(t *testing.T) {
	r := gitrepo.New(t)
	mustShell(t, r, "git switch -qc other; git commit -q --allow-empty -m x; git switch -q main; echo mine >README.md; git stash -q")
	tree, work, _ := started(t, r)
	const shared = "git for-each-ref refs/heads/main refs/heads/other refs/tags refs/stash; cat .git/config; ls .git/hooks"
	before, audit := mustShell(t, r, shared), must(tree.StartAudit(t.Context(), t.TempDir()))
	work.Commit("a", "a")
	mustShell(t, work, `git stash drop; git branch -D other; git tag new; git update-ref refs/heads/main HEAD; git config a.b c
		touch "$(git rev-parse --git-common-dir)/hooks/post-merge"`)
	found := must(tree.EndAudit(t.Context(), audit, func(string, string) bool { return false }))
	mustShell(t, r, "git reflog expire --expire=now --all; git gc -q --prune=now")
	for _, line := range found {
		_, command, _ := strings.Cut(line, " it: ")
		mustShell(t, r, command)
	}
	if after := mustShell(t, r, shared); after != before || len(found) != 6 {
		t.Errorf("after %q:\n%s\nwant\n%s", found, after, before)
	}
}
