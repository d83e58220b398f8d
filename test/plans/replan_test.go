package plans

import (
	"fmt"
	"strings"
	"testing"

	"eki/test/rig"
)

func writing(n int, file, text, after string) string {
	return fmt.Sprintf("### %d. Write %s\nmodel: run echo %s > %[2]s\n%[4]s\nafter: %s\n\n", n, file, text, rig.Finishes, after)
}

func TestAChangedPlanRedoesOnlyWhatItMakesStale(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	r.UseClaude(rig.Unconfined)
	first := "## Tasks\n" + writing(1, "a", "one", "") + writing(2, "b", "two", "1") + writing(3, "c", "three", "2")
	r.Write("spec.md", "Uncommitted wisdom.")
	r.Write("p.md", "See spec.md.\n"+first)
	r.Must("tackle", "p.md")
	r.Must("wait")
	mustContain(t, r.Model.Turns()[0].Prompt(), "Uncommitted wisdom.")
	a, b, c := r.Task("p-01"), r.Task("p-02"), r.Task("p-03")

	// Prose outside the tasks, and ticking one off, cost nothing.
	r.Write("p.md", "New words.\n"+strings.Replace(first, "Write a", "Write a (done)", 1))
	r.Must("tackle", "p.md")

	r.Write("p.md", strings.Replace(first, "two", "deux", 1))
	refused := r.Eki("tackle", "p.md")
	mustContain(t, refused.Stderr, "p-02", "p-03", "built on p-02", "--yes")
	if refused.Code == 0 || strings.Contains(refused.Stderr, "p-01") || strings.Contains(r.Read(r.EkiHome.TaskFile("p-02")), "deux") || states(r) != "p-01:ready p-02:ready p-03:ready" {
		t.Fatalf("%+v\n%s", refused, states(r))
	}

	r.Write(b.Worktree+"/notes", "an edit that was never committed")
	p := r.Terminal(r.Command("eki", "tackle", "p.md"))
	p.Await("Go ahead?")
	fmt.Fprintln(p.Keys, "y")
	p.Finish()
	r.Must("wait")
	if got := r.Sh("git show eki/p-03:a eki/p-03:b eki/p-03:c"); got != "one\ndeux\nthree" || r.Task("p-01").Run != a.Run {
		t.Fatalf("the last branch has %q; %s", got, states(r))
	}
	mustContain(t, r.Sh("git rev-list --all"), b.Head, c.Head)
	mustContain(t, r.Sh("git log --all -p -- notes"), "never committed")

	// Work can be kept, and a task that is dropped can be restored.
	r.Write("p.md", "## Tasks\n"+writing(1, "a", "uno", "")+writing(2, "b", "deux", "1"))
	r.Must("tackle", "p.md", "--keep", "p-01", "--yes")
	if got := states(r); got != "p-01:ready p-02:ready p-03:discarded" {
		t.Fatal(got)
	}
	r.Must("restore", "p-03")
	mustContain(t, states(r), "p-03:ready")
}

func TestAPlanThatChangesUnderARunningTask(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	r.UseClaude(rig.Unconfined)
	r.Write("p.md", "## Tasks\n### 1. Write a\nmodel: hold slow\n\n"+writing(2, "b", "two", "1"))
	r.Must("tackle", "p.md")
	r.AwaitGate("slow")
	r.Write("p.md", "## Tasks\n"+writing(1, "a", "one", "")+writing(2, "b", "two", "1"))
	r.Must("tackle", "p.md", "--yes")
	r.Eki("wait")
	if got := r.Sh("git show eki/p-02:a eki/p-02:b"); got != "one\ntwo" {
		t.Fatalf("%q; %s", got, states(r))
	}
}

func TestQueuedTasksFollowTheEdgesInTheirFiles(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	r.UseClaude(rig.Unconfined)
	r.Must("pause")
	r.Write("p.md", "- [ ] A\n- [ ] B\n- [ ] C\n")
	r.Must("decompose", "p.md")
	r.Write(r.EkiHome.TaskFile("p-03"), "# C\nafter: p-01\n")
	r.Must("tackle")
	if got := states(r); got != "p-01:queued p-02:queued p-03:blocked" {
		t.Fatal(got)
	}
	r.Write("p.md", "- [ ] A\n- [ ] B (after: A)\n- [ ] C\n")
	r.Must("tackle", "p.md")
	r.Sh(`EDITOR="sed -i.bak /^after/d" eki edit p-03`)
	if got := states(r); got != "p-01:queued p-02:blocked p-03:queued" {
		t.Fatal(got)
	}
}

func TestEditsToThePlanAndToTaskMdMergeUnlessTheyOverlap(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	const plan = "## Tasks\n### 1. One\nFirst.\n\nSecond.\n\nThird.\n"
	r.Write("p.md", plan)
	r.Must("decompose", "p.md")
	brief := r.EkiHome.TaskFile("p-01")
	r.Write(brief, strings.NewReplacer("First", "Mine", "\n", "\r\n").Replace(r.Read(brief)))
	r.Write("p.md", strings.Replace(plan, "Third", "The plan's", 1))
	r.Must("decompose", "p.md")
	r.Must("decompose", "p.md")
	mustContain(t, r.Read(brief), "Mine.\n\nSecond.\n\nThe plan's.")

	r.Write("p.md", strings.Replace(plan, "First", "Theirs", 1))
	if r.Eki("decompose", "p.md").Code == 0 || !strings.Contains(r.Read(brief), "Mine.") {
		t.Errorf("edits that overlap were merged:\n%s", r.Read(brief))
	}
}
