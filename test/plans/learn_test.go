package plans

import (
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
)

func TestLearnProposesRulesAsATask(t *testing.T) {
	t.Parallel()
	r := inRepo(t)
	r.Sh("echo '# Rules' > CLAUDE.md && git add . && git commit -qm Rules")
	r.UseClaude(rig.Unconfined)
	mustContain(t, r.Must("learn"), "Nothing new")
	r.Write("p.md", "## Tasks\n"+writing(1, "a", "colour", ""))
	r.Must("tackle", "p.md")
	r.Must("wait")
	r.Sh("cd " + r.Task("p-01").Worktree + " && printf 'color\\ncheck: false\\n' > a && git commit -qam 'Spell it the American way'")
	r.Must("review", "p-01")
	r.Must("rework", "p-01", "Always add a test. model: run touch a_test "+rig.Finishes)
	r.Must("wait")
	mustContain(t, r.Must("tasks"), "2 fixes to learn from")

	r.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
		if len(turn.Results()) == 0 {
			return scripted.Reply{Run: "echo '- Use American spelling (from the fix to p-01).' >> CLAUDE.md"}
		}
		return scripted.Reply{Result: strings.TrimPrefix(rig.Finishes, "model: result ")}
	})
	learning := rig.JSON[api.Learning](r, "learn")
	r.Must("wait")
	turns := r.Model.Turns()
	mustContain(t, turns[len(turns)-1].Prompt(), "Add rules to CLAUDE.md", "-colour", "+color", "Spell it the American way", "Always add a test.")
	mustContain(t, r.Must("review", learning.Task), "Use American spelling")
	if task := r.Task(learning.Task); task.State != api.TaskReady || task.Check != "" || r.Read("CLAUDE.md") != "# Rules\n" {
		t.Errorf("%+v", task)
	}
	if strings.Contains(r.Must("tasks"), "to learn from") || !strings.Contains(r.Must("learn"), "Nothing new") {
		t.Error("the same fixes are offered again")
	}
}
