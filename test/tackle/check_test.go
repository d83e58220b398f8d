package tackle_test

import (
	"strings"
	"testing"

	"eki/test/rig"
)

func TestCheckPassedIsTrueOfAClone(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	r.Write(".gitignore", "*.local\n")
	r.InitRepo()
	const nested = "git init -q %; touch %/file; git -C % add file; git -C % commit -qm x"
	r.Drain(r.WritePlan("p",
		"check: test -f needed.local\n\n"+rig.Does("touch file needed.local"),
		"Check: run `test -f a/file -a -f a/b/file -a -f c/file`\n\n"+rig.Does(strings.ReplaceAll(nested, "%", "a")+"; "+
			strings.ReplaceAll(nested, "%", "a/b")+"; "+strings.ReplaceAll(nested, "%", "c")+"; git add c; git commit -qm Link"),
		"check: test -f file && echo tidy >file\n\n"+rig.Does("echo messy >file"),
		"check:\n```sh\ntest -f missing && echo built\ntrue\n```\n\n"+rig.Does("touch file"),
	))
	tasks := r.ExpectTasks("failed ready ready failed")
	if !strings.Contains(tasks[0].Reason, "without the worktree's needed.local") {
		t.Errorf("the reason is %q", tasks[0].Reason)
	}
	if files := r.Sh("git ls-tree -r --name-only eki/p-02 | xargs"); files != ".gitignore README.md a/b/file a/file c/file" {
		t.Errorf("the nested repositories became %q", files)
	}
	got := r.Sh("git show eki/p-03^:file eki/p-03:file; git rev-parse eki/p-03; git -C $EKI_HOME/worktrees/p-03 status --short")
	if got != "messy\ntidy\n"+tasks[2].Head || r.Task("p-03").Verdict() != "passed" {
		t.Errorf("the repair gave %q", got)
	}

	r.Write(r.EkiHome.Worktree("p-04")+"/notes.local", "by hand")
	r.Must("retry", "p-04")
	r.Eki("wait")
	if kept := r.Sh("cat $EKI_HOME/tasks/p-04/kept*/notes.local"); kept != "by hand" {
		t.Errorf("a retry kept %q", kept)
	}
}
