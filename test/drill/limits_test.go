package drill

import (
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
)

func TestAHandOffHappensOnceWhateverIsKilled(t *testing.T) {
	forEach(t, map[string][]string{
		"turn-ended": {"worker", "all"}, "result": {"worker"}, "handed-off": {"engine"},
	}, func(d drill, point, victim string) {
		d.UseClaude(rig.Unconfined)
		d.UseServer("spare")
		d.Config("[route]\nchat = ['claude', 'spare']\n[[route.rule]]\nmatch = '.'\nkind = 'chat'")
		client, release := d.stopAt(point, "ask", "model: limit model: say Took over.")
		follower := d.Start("follow", "1", "--json")
		d.Kill(d.victims(victim, client)...)
		release()

		d.Must("wait", "1")
		runs := rig.JSON[[]api.Run](d.Rig, "runs")
		if len(runs) != 2 || runs[1].State != api.HandedOff || d.Show("2").Answer != "Took over." {
			d.T.Errorf("the runs are\n%s", d.Must("runs"))
		}
		if turns := d.Model.Turns(); len(turns) != 2 || turns[1].API != scripted.Chat {
			d.T.Errorf("%d calls were made, where each provider should get one", len(turns))
		}
		if result := client.Finish(); victim != "all" && result.Stdout != "Took over.\n" {
			d.T.Errorf("the client got %+v", result)
		}
		d.checkFollower("1", follower)
		d.checkAftermath()
	})
}

func TestASignalIsNoAnswerEvenFromADeadWorker(t *testing.T) {
	d := newDrill(t)
	d.UseClaude(rig.Unconfined)
	d.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
		if len(turn.Tools) == 0 {
			return scripted.Say("[NEEDS", "_FILES]")
		}
		return scripted.Say("Looked.")
	})
	client, release := d.stopAt("turn-ended", "ask", "hello")
	d.Kill(d.Worker("1"))
	release()
	if result := client.Finish(); result.Stdout != "Looked.\n" || strings.Contains(d.Must("follow", "1", "--json"), "NEEDS") {
		t.Errorf("the client got %+v", result)
	}
	d.checkAftermath()
}

func TestAWaitForALimitOutlivesTheEngine(t *testing.T) {
	d := newDrill(t)
	d.UseClaude(rig.Unconfined)
	id := d.Must("ask", "-d", "fix main.go model: run echo >>../starts model: limit model: say Resumed.")
	waiting := func(run api.RunDetail) bool { return strings.Contains(run.Waiting, "five_hour 100% until") }
	before := d.AwaitRun(id, waiting)
	d.Kill(d.daemons()...)
	if after := d.AwaitRun(id, waiting); after.Attempt != before.Attempt {
		t.Errorf("a new engine tried the limited provider again")
	}

	d.Must("wait", d.Must("retry", id))
	run := d.Show(id)
	if run.Answer != "Resumed." || run.Session != before.Session || run.Interruptions != 0 || d.lines("../starts") != 1 {
		t.Errorf("after %d starts of its tool the run is %+v", d.lines("../starts"), run)
	}
	d.checkAftermath()
}
