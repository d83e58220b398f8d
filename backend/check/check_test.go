package check

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/worktree"
	"eki/test/gitrepo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// project is a user's repository. Commands count things in $NOTES.
type project struct {
	*testing.T
	repo, notes *gitrepo.Repo
	home        config.Home
	setup       string
}

func newProject(t *testing.T, files string) *project {
	t.Parallel()
	p := &project{T: t, repo: gitrepo.New(t), home: config.Home(must(filepath.EvalSymlinks(t.TempDir())))}
	p.notes = p.repo.In(t.TempDir())
	p.repo.Env = append(p.repo.Env, "NOTES="+p.notes.Dir)
	p.sh(p.repo.Dir, "printf '*.local\\nnode_modules\\ntarget\\ngen\\n' >.gitignore\n"+files+"\ngit add -A; git commit -qm Files")
	return p
}

func (p *project) sh(dir, script string) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, p.repo.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// task has an agent's work committed, and returns its check and its head.
func (p *project) task(id, work, command string) (Check, string) {
	base := p.repo.Git("rev-parse", "HEAD")
	tree := must(worktree.TreeOf(p.home, api.Task{ID: id, Repo: p.repo.Dir, Branch: "eki/" + id}, p.repo.Env))
	must(tree.Start(p.Context(), base, nil))
	p.sh(tree.Dir, "touch "+id+"\n"+work+"\ngit add -A; git commit -qm Work")
	return Check{
		Home: p.home, Task: tree, Setup: p.setup, Command: command, Origin: base, Base: base, Env: p.repo.Env, Sweep: func() error { return nil },
		Shell: func(ctx context.Context, tree *worktree.Tree, env []string) (*worktree.Shell, error) {
			shell, err := tree.Shell(ctx, env)
			shell.Limit, shell.Logs = time.Minute, p.TempDir()
			return shell, err
		},
	}, p.repo.Git("rev-parse", "eki/"+id)
}

func (p *project) expect(passes bool, id, work, command string) Result {
	p.Helper()
	check, head := p.task(id, work, command)
	result := must(check.Run(p.Context(), head))
	if result.Passed() != passes {
		p.Errorf("%s should pass: %t; got %+v", id, passes, result)
	}
	return result
}

func (p *project) count(name string) int { return strings.Count(p.notes.Read(name), "\n") }

func TestACheckSeesTheCommitAndTheUsersIncludedFiles(t *testing.T) {
	p := newProject(t, "echo env.local >.worktreeinclude; echo users >env.local")
	p.expect(false, "a", "touch made.local", "test -f made.local")
	p.expect(true, "b", "echo agents >env.local", "grep users env.local && test -f b && git diff --quiet HEAD && echo checks >env.local")
	p.repo.Write("env.local", "newer")
	p.expect(true, "c", "", "grep newer env.local && test ! -f b")
	if list := p.repo.Git("worktree", "list"); strings.Contains(list, "checks") {
		t.Errorf("git lists the check's checkout:\n%s", list)
	}
}

func TestIncludedFilesKeepTheirDatesAndReplaceWhatSetupMade(t *testing.T) {
	p := newProject(t, "echo old >source; mkdir gen; cp source gen/out; touch -t 200001010000 gen/out")
	p.setup = "[ -f env.local ] || echo example >env.local"
	p.expect(true, "a", "", "grep example env.local")
	p.sh(p.repo.Dir, "printf 'gen/\nenv.local\n' >.worktreeinclude; echo users >env.local")
	p.expect(true, "b", "echo new >source", "grep users env.local && test source -nt gen/out")
	p.expect(true, "c", "echo committed >env.local; git add -f env.local", "grep committed env.local")
}

func TestAWarmCheckoutHasTheLineEndingsOfAClone(t *testing.T) {
	p := newProject(t, "echo true >run.sh")
	p.expect(true, "a", "", "touch -t 200001010000 run.sh; git update-index --refresh; sh run.sh")
	p.expect(false, "b", "echo '*.sh eol=crlf' >.gitattributes", "sh run.sh")
	p.expect(true, "c", "", "sh run.sh")
}

func TestASubmoduleThatTheCheckLacksIsNamed(t *testing.T) {
	p := newProject(t, "")
	result := p.expect(true, "a", "git clone -q . $NOTES/library; git -c protocol.file.allow=always submodule -q add $NOTES/library lib", "true")
	if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "submodule lib is empty") {
		t.Errorf("the warnings are %q", result.Warnings)
	}
}

func TestDependenciesStayWarmButNothingThatACheckLeftDoes(t *testing.T) {
	p := newProject(t, "echo 1 >package.json; mkdir src; touch src/a")
	p.setup = `[ -d node_modules ] || { echo >>$NOTES/fetched; mkdir -p node_modules/x; cp package.json node_modules/x/v; touch node_modules/y; }`
	const pristine = `test "$(cat node_modules/x/v)" = 1 && test -f node_modules/y && test -z "$(find . -name 'left*')"`
	for id, mess := range map[string]string{
		"files":  "touch left left.local src/left node_modules/left; mkdir -p target/left left-empty; git init -q left-repo",
		"edit":   "cp -p node_modules/x/v $NOTES/v; echo 2 >node_modules/x/v; touch -r $NOTES/v node_modules/x/v",
		"delete": "rm -r node_modules/y; chmod 500 node_modules/x",
		"link":   "rm -r node_modules/x; ln -s $NOTES node_modules/x",
		"git":    "rm .git",
		"unseen": "mkfifo left-pipe src/left-pipe; git init -q src; touch src/.git/left",
	} {
		p.expect(true, id, "", pristine+" && { "+mess+"; }")
	}
	if p.expect(true, "last", "", pristine); p.count("fetched") != 1 {
		t.Errorf("dependencies were fetched %d times", p.count("fetched"))
	}
	p.expect(true, "upgrade", "echo 2 >package.json", "grep 2 node_modules/x/v")
	p.expect(true, "after", "", pristine)
}

func TestWhatSetupMadeDoesNotOutliveItsSource(t *testing.T) {
	p := newProject(t, "touch a.src b.src; echo 'mkdir -p gen; cp *.src gen' >generate")
	p.setup = "sh generate"
	p.expect(true, "a", "", "test -f gen/b.src")
	p.expect(false, "b", "rm b.src", "test -f gen/b.src")
	p.expect(false, "c", "echo true >generate", "test -f gen/b.src")
	if !p.expect(false, "d", "echo false >generate", "true").InSetup {
		t.Error("the failure was not put down to setup")
	}
}

func TestABuildCacheComesFromTheUsersCommitAlone(t *testing.T) {
	p := newProject(t, "")
	const build = `[ -d target ] || echo >>$NOTES/cold; mkdir -p target; touch target/CACHEDIR.TAG; ! ls target/t? && { cp t? target; true; }`
	for _, id := range []string{"t1", "t2", "t3", "t4"} {
		p.expect(true, id, "", build)
	}
	if p.expect(false, "other", "", "test -d target"); p.count("cold") != 2 {
		t.Errorf("%d builds began with nothing", p.count("cold"))
	}
}

func TestWhatACheckRepairsIsCommittedAndChurnIsNot(t *testing.T) {
	const format = "for f in *.txt; do tr a-z A-Z <$f >x.local; cp x.local $f; done"
	p := newProject(t, "echo OK >ok.txt; echo old >old.txt; touch stamp lock")
	p.setup = "echo $$ >lock"
	for id, c := range map[string]struct{ work, check, repaired string }{
		"repair":        {"echo new >new.txt", format, "new.txt"},
		"fails-first":   {"echo bad >ok.txt", "grep OK ok.txt || { echo OK >ok.txt; false; }", "ok.txt"},
		"deletes":       {"touch junk", "rm -f junk", "junk"},
		"old-and-new":   {"echo more >>old.txt", format, "old.txt"},
		"base-churn":    {"", format + "; echo $$ >>stamp; echo $$ >>lock", ""},
		"agents-stamp":  {"echo ran >>stamp", "echo ran >>stamp", ""},
		"new-stamp":     {"touch made", "echo ran >>made", ""},
		"changes-later": {"touch log", "[ ! -f log ] || echo ran >>log", "log"},
	} {
		result := p.expect(true, id, c.work, c.check)
		if got := p.repo.Git("diff", "--name-only", "eki/"+id, result.Commit); got != c.repaired || (len(result.Warnings) > 0) != (id == "changes-later") {
			t.Errorf("%s: repaired %q, with the warnings %q", id, got, result.Warnings)
		}
	}
}

func TestARepairSparesWhatTheUserEditedMeanwhile(t *testing.T) {
	p := newProject(t, "")
	check, head := p.task("a", "touch one two junk", "[ ! -f one ] || { echo fixed | tee one >two; rm -f junk; }")
	repaired, work := must(check.Run(t.Context(), head)).Commit, p.repo.In(check.Task.Dir)
	work.Write("two", "mine")
	for range 2 {
		if err := check.Task.Advance(t.Context(), head, repaired); err != nil {
			t.Fatal(err)
		}
	}
	if got := work.Git("rev-parse", "HEAD") + work.Read("one") + work.Read("two") + work.Git("status", "--porcelain=v2"); !strings.HasPrefix(got, repaired+"fixed\nmine1 .M") || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
}

func TestEveryCommandOfAScriptMustPass(t *testing.T) {
	p := newProject(t, "")
	check, head := p.task("a", "", "")
	for script, passes := range map[string]bool{
		"test -f missing && echo built\ntrue":           false,
		"set -e\n(\nfalse && true # why\ntrue\n)\ntrue": false,
		"! true\ntrue": false,
		"false && for f in a; do test -f $f || exit 1; done\ntrue": false,
		"cd missing && { true || exit 1; }\ntrue":                  false,
		"case x in x) false && true; true;; esac\ntrue":            false,
		"for f in a; do\ngrep -q TODO $f && exit 1\ndone\ntrue":    true,
		"true\r\ntest -f a\r\n":                                    true,
		"false\ntrue":                                              false,
		"for f in missing a; do\ntest -f $f && true\ndone":         false,
		"if true; then false && true; fi\ntrue":                    false,
		"cat <<END && false && true\ntext\nEND\ntrue":              false,
		"true &&\n  true\n! false\nfalse || true":                  true,
		"grep -q TODO a && { echo found; exit 1; }\ntrue":          true,
		"cat >x.local <<END && true\na && b\nEND\ngrep -c . x*":    true,
		"set +e\nfalse && true\ntest $? = 1":                       true,
		"sleep 0 &\nx=$(false && true; echo y)\ntest $x = y":       true,
		"case x in\nx) true && true;;\nesac\nf() { true; }\nf":     true,
	} {
		if check.Command = script; must(check.Run(t.Context(), head)).Passed() != passes {
			t.Errorf("%q should pass: %t", script, passes)
		}
	}
}

func TestChecksRunAtOnceAndCleanFreesTheirCheckouts(t *testing.T) {
	p := newProject(t, "")
	p.sh(p.repo.Dir, `git clone -q . $NOTES/library; git -c protocol.file.allow=always submodule -q add $NOTES/library lib; git commit -qm Library`)
	var all errgroup.Group
	for _, id := range []string{"a", "b"} {
		all.Go(func() error {
			p.expect(true, id, "", "touch $NOTES/"+id+" lib/left; until [ -f $NOTES/a -a -f $NOTES/b ]; do sleep 0.01; done; test -f "+id)
			return nil
		})
	}
	_ = all.Wait()
	p.expect(true, "c", "", "test -f lib/README.md && test ! -f lib/left")
	folder := []string{Folder(p.home, p.repo.Dir)}
	if len(Clean(p.home, folder, folder)) != 0 || !Clean(p.home, nil, folder)[0].Removed || len(Clean(p.home, nil, nil)) != 0 {
		t.Error("the checkouts went while in use, or stayed")
	}
	p.expect(true, "d", "", "test -f d")
}
