package snapshot

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"eki/backend/api"
)

func TestFilesComeBackExactly(t *testing.T) {
	for name, c := range map[string]struct{ setUp, ask, changes string }{
		"nothing":              {"echo a >a", "touch a; cp a b; mv b a", ""},
		"outside a repository": {"echo a >a; echo b >b", "echo x >a; rm b; mkdir -p d/e; echo c >d/e/c", "M a; D b; A d/e/c"},
		"ignored files": {repository + "printf '.env\n*.db\n' >.gitignore; echo secret >.env; echo rows >dev.db",
			"echo x >.env; rm dev.db", "M .env; D dev.db"},
		"a file of 25 MB":      {repository + "head -c 25000000 /dev/urandom >big", "rm big", "D big"},
		"overwritten in place": {"head -c 2000000 /dev/urandom >big; ln big twin", "printf abcdefgh | dd of=big conv=notrunc status=none", "M big; M twin"},
		"skip-worktree":        {repository + "git update-index --skip-worktree a; echo mine >a", "echo x >a", "M a"},
		"line endings": {repository + `git config core.autocrlf true; echo '* text=auto' >.gitattributes; printf 'a\r\nb\n' >a`,
			`printf 'a\nb\n' >a`, "M a"},
		"same size and time": {"echo a >a; touch -t 200001010000 a", "echo b >a; touch -t 200001010000 a", "M a"},
		"modes":              {"echo a >a; chmod 600 a; mkdir -m 750 d; touch d/f", "chmod 2755 a; chmod 777 d", "M a; M d/"},
		"read-only folders":  {"mkdir d; echo a >d/a; chmod 555 d", "chmod 755 d; rm d/a; mkdir e; touch e/f; chmod 555 d e", "D d/a; A e/f"},
		"links":              {"echo a >a; ln -s a l; ln -s nowhere m", "ln -sf m l; rm m a; ln -s l a", "M a; M l; D m"},
		"empty things":       {"mkdir d; touch f", "rmdir d; rm f; mkdir e; touch g", "D d/; A e/; D f; A g"},
		"file and folder swap": {"echo a >a; mkdir d; echo f >d/f", "rm -r a d; mkdir a; echo x >a/x; echo d >d",
			"M a/; A a/x; M d; D d/f"},
		"a folder becomes a link out": {"mkdir d ../out; echo mine >d/f; echo other >../out/f", "rm -r d; ln -s ../out d", "M d; D d/f"},
		"odd names":                   {`echo a >"$(printf 'l\nf')"; echo a >' *"ü'`, "rm ./*", `D  *"ü; D "l\nf"`},
		"the whole folder":            {"mkdir d; echo a >d/a", "find . -mindepth 1 -delete", "D d/a"},
		"a sandbox's placeholders":    {repository, "mkdir .git/worktrees; touch .git/config.worktree", ""},
		"a build folder that git tracks": {repository + "mkdir target; echo a >target/a; git add .; echo target >.gitignore",
			"rm -r target", "D target/a"},
		"a build folder outside a repository": {"mkdir target; echo a >target/a", "rm -r target", "D target/a"},
		"hand-made files where a build writes too": {repository + "printf 'build\ndist\n' >.gitignore; mkdir build dist; echo mine | tee build/notes >dist/CNAME",
			"rm -r build; echo x >dist/CNAME", "D build/notes; M dist/CNAME"},
		"a folder that the agent has git ignore": {repository + "mkdir venv; echo a >venv/a",
			"echo venv >.gitignore; echo x >venv/a", "A .gitignore; M venv/a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newWorld(t, c.setUp).roundTrip(c.ask, c.changes)
		})
	}
}

func TestANameThatIsNotUTF8(t *testing.T) {
	w := newWorld(t, "")
	if os.WriteFile(w.dir+"/caf\xe9", []byte("a"), 0o644) != nil {
		w.roundTrip("", "") // APFS refuses such a name
		return
	}
	w.roundTrip("rm caf*", `D "caf\xe9"`)
}

func TestLaterEditsAreMergedOrLeft(t *testing.T) {
	w := newWorld(t, `for f in merged clash gone mode; do seq 9 >$f; done; printf 'a\0' >binary; printf '1\r\n2\r\n3\r\n4' >crlf; mkdir d ../out; echo a >d/a`)
	w.ask(`for f in merged clash gone mode; do seq 0 9 >$f; done; printf 'b\0' >binary; printf 'x\r\n2\r\n3\r\n4' >crlf
		rm d/a; mkdir new; touch new/a new/b edited`)
	w.sh(`echo mine >>merged; seq 5 9 >clash; rm gone; chmod 700 mode; printf 'c\0' >binary; printf 5 >>crlf
		rmdir d; ln -s ../out d; touch new/mine; echo mine >edited`)
	edited := w.state()
	got := w.undo()
	w.expect("steps", got.Steps, "M crlf; M merged; M mode; D new/a; D new/b")
	w.expect("merged", got.Merged, "crlf; merged; mode")
	w.expect("left", got.Left, "binary: it has been edited since; clash: it has been edited since; d/a: d is no longer a folder; "+
		"edited: it has been edited since; gone: it has been deleted since; new/: it holds files that stay")
	w.expect("files", strings.Fields(w.sh("ls new ../out; cat merged; test -x mode; head -1 mode; tr '\r' R <crlf")), "../out:; new:; mine; 1; 2; 3; 4; 5; 6; 7; 8; 9; mine; 1; 1R; 2R; 3R; 45")
	w.expect("steps of a second undo", w.undo().Steps, "")
	w.take(true)
	w.expectState("redone", edited)
}

func TestOnlyNamedPathsAreUndone(t *testing.T) {
	w := newWorld(t, "mkdir -m 700 d; touch d/a d/b dd")
	w.ask("rm -r d dd; touch new")
	w.expect("steps", w.undo("d/a").Steps, "A d/a")
	w.expect("files", strings.Fields(w.sh("find . -perm 700; ls . d")), "./d; .:; d; new; d:; a")
	w.expect("steps", w.undo("d", "new").Steps, "A d/b; D new")
	if _, err := w.Undo(t.Context(), "1", Request{Paths: []string{w.dir + "/other"}}); err == nil || !strings.Contains(err.Error(), "not among the changes") {
		t.Errorf("a path that did not change gave %v", err)
	}
}

func TestEditsBetweenAttemptsAreNotTheAgents(t *testing.T) {
	w := newWorld(t, "seq 9 >a; echo b >b")
	w.save("1")
	w.sh("seq 0 9 >a; touch temp") // and its worker dies
	must(w.Finish(t.Context(), "1"))
	w.sh("echo mine >>a; echo mine >b; touch mine")
	w.expect("changes", w.ask("sed /5/d a >temp; mv temp a; rm b").Changes, "M a; D b")
	w.expect("left", w.undo().Left, "")
	w.expect("files", strings.Fields(w.sh("ls; cat a b")), "a; b; mine; 1; 2; 3; 4; 5; 6; 7; 8; 9; mine; mine")
}

func TestAnEarlierAskIsUndoneUnderALaterOne(t *testing.T) {
	w := newWorld(t, "seq 9 >a")
	w.ask("seq 0 9 >a; touch first")
	w.save("2")
	w.sh("echo second >>a; touch second")
	w.expect("changes", must(w.Finish(t.Context(), "2")).Changes, "M a; A second")
	w.undo()
	w.expect("files", strings.Fields(w.sh("ls; head -1 a; tail -1 a")), "a; second; 1; second")
}

func TestAFileThatChangesUnderAnUndoIsLeft(t *testing.T) {
	w := newWorld(t, "echo a >a; echo b >b")
	w.ask("echo x >a; rm b; touch c")
	got := must(w.Undo(t.Context(), "1", Request{Allow: func(Scope, api.Undone) (bool, error) {
		w.sh("echo mine | tee a b c")
		return true, nil
	}}))
	if len(got.Left) != 3 || w.sh("cat a b c; ls -A") != "mine\nmine\nmine\na\nb\nc" {
		t.Errorf("got %+v", got)
	}
}

func TestPatchIsTakenByGit(t *testing.T) {
	w := newWorld(t, repository+`printf 'caf\351\r\nend' >latin; echo x >'sp ace'; cp -R . ../copy`)
	w.ask(`seq 2 9 >a; chmod +x a; rm b; printf 'caf\351\r\nfin' >latin; echo y >'sp ace'; echo new >new; printf '\0' >binary; git branch side`)
	patch, _, err := w.Patch(t.Context(), "1", nil)
	if err != nil || !strings.Contains(string(patch), "# A binary (1 bytes") || !strings.Contains(string(patch), "# A .git/refs/heads/side ("+w.sh("git rev-parse --short=12 HEAD")) {
		t.Fatalf("%v:\n%s", err, patch)
	}
	_ = os.WriteFile(w.top+"/patch", patch, 0o600)
	w.sh("cd ../copy; git apply ../patch 2>&1; test -x a; diff -r -x .git -x binary . ../work")
}

func TestAnyChangesAreUndoneAndRedone(t *testing.T) {
	path := rapid.SampledFrom([]string{"a", "b", "a/a", "a/b", "a/a/a", "b/a"})
	step := rapid.Custom(func(t *rapid.T) string {
		verb := rapid.SampledFrom([]string{"echo 1 >%s", "echo 2 >>%s", "mkdir -p %s", "rm -rf %s", "ln -s b %s", "chmod 700 %s", "mv a %s"})
		return "(" + fmt.Sprintf(verb.Draw(t, "verb"), path.Draw(t, "path")) + ") || true\n"
	})
	w := newWorld(t, "")
	rapid.Check(t, func(t *rapid.T) {
		w.sh("rm -rf ./* ../eki/copies/asks\n" + strings.Join(rapid.SliceOfN(step, 0, 8).Draw(t, "before"), ""))
		before := fmt.Sprint(w.state())
		w.ask(strings.Join(rapid.SliceOfN(step, 1, 8).Draw(t, "ask"), ""))
		after := fmt.Sprint(w.state())
		if got := w.undo(); fmt.Sprint(w.state()) != before || len(got.Left) > 0 {
			t.Fatalf("undone: %+v", got)
		}
		if before == after {
			return
		}
		if got := w.take(true); fmt.Sprint(w.state()) != after {
			t.Fatalf("redone: %+v", got)
		}
	})
}
