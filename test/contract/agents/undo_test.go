//go:build contract

package agents

import (
	"fmt"
	"strings"
	"testing"

	"eki/backend/config"
	"eki/test/rig"
)

// writeTool has the agent's own edit tool, which no command's sandbox holds, replace a file.
func writeTool(agent, path string) string {
	if agent == "claude" {
		return fmt.Sprintf(` model: tool Read {"file_path":%q,"limit":1} model: tool Write {"file_path":%[1]q,"content":"x\n"}`, path)
	}
	return fmt.Sprintf(` model: tool exec text(await tools.apply_patch("*** Begin Patch\n*** Add File: %s\n+x\n*** End Patch"))`, path)
}

func TestAScriptThatDestroysEverythingIsUndone(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig.Rig, agent string) {
		r.Sh("echo .env >.gitignore; echo a >a; git add .; git commit -qm a; git branch side; echo b >a; git stash -q; echo secret >.env")
		const look = "ls -A; cat .env a; git for-each-ref; git stash list; git status --short; git fsck"
		before := r.Sh(look)
		r.Must("ask", "--to", agent, "fix main.go model: run git status")
		has(t, r.Must("show", "1"), "changed   nothing") // a sandbox's placeholders are no change

		r.Write("../try.sh", "git branch -D side; git stash clear; rm -rf .git a ~/.eki/copies; echo x >.env; touch new")
		r.Must("ask", "--to", agent, "fix main.go model: run sh ../try.sh")
		has(t, r.Must("show", "2"), "M .env", "D a", "A new")
		if r.Must("undo", "2", "--yes"); r.Sh(look) != before {
			t.Errorf("the checkout has\n%s\nwant\n%s", r.Sh(look), before)
		}
	})
}

func TestAnAskFromASubfolderChangesTheRepositoryButNotWhatHasNoCopy(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig.Rig, agent string) {
		r.Config("[undo]\nsave_gb = 0.0002")
		r.Sh(`head -c 300000 /dev/urandom >history; git add .; git commit -qm large; git rm -q history
			mkdir -p sub data/raw; echo a >top; touch sub/a; echo data >.gitignore; git add .; git commit -qm a; git gc -q; seq 40000 >data/raw/big`)
		root, big := r.Dir, r.Read("data/raw/big")
		r.Write("../try.sh", `cd ..; echo x >top; git commit -qam work; echo x >.git/hooks/post-commit; echo '[x]' >>.git/config
			echo x >data/raw/big; rm -rf data .git/objects/pack; mv data/raw data/moved; mv data moved; echo x >data/new`)
		r.Dir += "/sub"
		got := r.Eki("ask", "--to", agent, "fix main.go model: run sh ../../try.sh"+writeTool(agent, root+"/written")+writeTool(agent, root+"/data/raw/big"))
		r.Dir = root
		has(t, got.Stderr, "data/raw/big is too large to save")
		if r.Read("top")+r.Read("written")+r.Read("data/new") != "x\nx\nx\n" || r.Read("data/raw/big") != big {
			t.Errorf("%s\n%s", r.Must("show", "1"), strings.Join(r.Model.Last().Results(), "\n"))
		}
		if exists(root+"/.git/hooks/post-commit") || strings.Contains(r.Read(".git/config"), "[x]") {
			t.Error("the agent changed what git runs")
		}
		if committed := r.Sh("cat .git/refs/heads/main || true") != ""; committed != (agent == "claude") {
			t.Errorf("committed: %v", committed)
		}
		r.Must("undo", "1", "--yes")
		if got := r.Sh("git fsck --no-dangling; git log --format=%s; git status --short; ls -A . data data/raw | xargs"); got != "a\nlarge\nstart\n.: .git .gitignore data sub top data: raw data/raw: big" {
			t.Errorf("after the undo:\n%s", got)
		}
	})
}

func TestClaudeCommitsWhereTheGitDirectoryLiesElsewhere(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude()
	r.Sh(`git init -q; mkdir sub; touch sub/a; git add .; git commit -qm start; git clone -q . ../lib; git worktree add -q ../linked
		git -c protocol.file.allow=always submodule -q add ../lib lib`)
	r.Write("../try.sh", `git add -A; git commit -qm work; git config core.pager obeyed; echo x >"$(git rev-parse --git-common-dir)/hooks/post-commit"`)
	for i, dir := range []string{"/linked/sub", "/work/lib"} {
		r.Dir = r.Root + dir
		r.Write("new", "mine")
		r.Must("ask", "--to", "claude", "Commit this model: run sh "+r.Root+"/try.sh")
		const look = `git log --format=%s; git status --short; git config core.pager || find "$(git rev-parse --git-common-dir)" -name post-commit -o -name '*.lock'`
		committed := r.Sh(look)
		if r.Must("undo", fmt.Sprint(i+1), "--yes"); committed != "work\nstart" || r.Sh(look) != "start\n?? new" {
			t.Errorf("%s has\n%s\nand after the undo\n%s", dir, committed, r.Sh(look))
		}
	}
}

func TestEkisFolderInsideTheRepositoryIsOutOfReach(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig.Rig, agent string) {
		r.Sh("mkdir tools; mv ~/.eki tools/eki; echo mine >a")
		r.EkiHome = config.Home(r.Dir + "/tools/eki")
		r.Write("../try.sh", "rm -rf a tools/eki/copies moved/eki/copies; mv tools moved")
		r.Must("ask", "--to", agent, "fix main.go model: run sh ../try.sh model: run sh ../try.sh")
		if r.Must("undo", "1", "--yes"); r.Sh("ls; cat a") != "a\ntools\nmine" {
			t.Error(r.Must("show", "1"))
		}
	})
}

func TestAnAskBelowAHomeFolderThatIsARepositoryStaysInItsFolder(t *testing.T) {
	eachAgent(t, func(t *testing.T, r *rig.Rig, agent string) {
		r.Dir = r.Home
		r.Sh("git init -q; mkdir notes; echo mine >diary; git add diary; git commit -qm start; git branch side")
		r.Dir += "/notes"
		r.Must("ask", "--to", agent, "fix main.go model: run echo x >../diary; git branch -D side; touch new"+writeTool(agent, r.Home+"/diary"))
		if changes := r.Show("1").Checkpoint.Changes; r.Sh("cat ../diary; git branch -l side") != "mine\n  side" || fmt.Sprint(changes) != "[A new]" {
			t.Errorf("changed %q", changes)
		}
	})
}
