// Package plans tests what users do with plans, through the real eki.
package plans

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
)

// inRepo starts a user in a repository with one commit.
func inRepo(t *testing.T) *rig.Rig {
	r := rig.New(t)
	r.InitRepo()
	return r
}

func mustContain(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Fatalf("no %q in:\n%s", want, text)
		}
	}
}

func states(r *rig.Rig) (summary string) {
	for _, task := range rig.JSON[[]api.Task](r, "tasks") {
		summary += fmt.Sprintf("%s:%s ", task.ID, task.State)
	}
	return strings.TrimSpace(summary)
}

func chain(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "## Task %d: Write part %[1]d\nIt works.\ncheck: go test ./...\n\n", i+1)
	}
	return text.String()
}

func TestAnImportThatIsKilledIsFinishedByTheNextEngine(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	for _, text := range []string{chain(2), strings.ReplaceAll(chain(2), "works", "flies")} {
		r.Write("p.md", text)
		r.Arm("import")
		p := r.Start("decompose", "p.md")
		_, release := r.Reached("import")
		r.Kill(r.Engine())
		release()
		if result := p.Finish(); result.Code != 0 || strings.Contains(result.Stdout, "edited") || states(r) != "p-01:draft p-02:draft" {
			t.Fatalf("%+v\n%s", result, states(r))
		}
	}
	mustContain(t, r.Read(r.EkiHome.TaskFile("p-02")), "It flies.")
}

func TestAnImportThatCannotWriteLeavesNothing(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	r.Write("p.md", chain(1))
	r.Must("decompose", "p.md")
	before := r.Read(r.EkiHome.TaskFile("p-01"))
	r.Write("p.md", strings.ReplaceAll(chain(3), "works", "flies"))
	r.Write(r.EkiHome.TaskFile("p-03")+".new/in-the-way", "x")
	if result := r.Eki("decompose", "p.md"); result.Code == 0 || states(r) != "p-01:draft" {
		t.Fatalf("%+v\n%s", result, states(r))
	}
	if _, err := os.Stat(r.EkiHome.Path("tasks", "p-02")); err == nil || r.Read(r.EkiHome.TaskFile("p-01")) != before {
		t.Error("some of the import's files were left")
	}
}

func TestImportsAtTheSameTimeMakeEachTaskOnce(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	r.Write("p.md", chain(2))
	for _, p := range []*rig.Process{r.Start("decompose", "p.md"), r.Start("decompose", "p.md"), r.Start("decompose", "p.md")} {
		if result := p.Finish(); result.Code != 0 {
			t.Error(result)
		}
	}
	if got := states(r); got != "p-01:draft p-02:draft" {
		t.Error(got)
	}
}

func TestATerminalIsAskedWhichSideWins(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	r.Write("p.md", chain(1))
	r.Must("decompose", "p.md")
	file := r.EkiHome.TaskFile("p-01")
	r.Write(file, r.Read(file)+"Mind the gap.\n")
	r.Write("p.md", strings.ReplaceAll(chain(1), "works", "flies \x1b]0;title\a"))
	p := r.Terminal(r.Command("eki", "decompose", "p.md"))
	p.Await("Keep [m]ine")
	fmt.Fprintln(p.Keys, "m")
	if result := p.Finish(); result.Code != 0 || strings.Contains(result.Stdout, "\x1b]") {
		t.Fatalf("%+v", result)
	}
	mustContain(t, p.Output(), "+Mind the gap.", "+It flies")
	mustContain(t, r.Read(file), "Mind the gap.", "It works.")
}
