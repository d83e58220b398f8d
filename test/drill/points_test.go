package drill

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/rig"
	"eki/test/scripted"
)

var (
	beforeWorker = []string{"engine", "client", "all"}
	withoutAgent = []string{"engine", "worker", "all"}
	everyVictim  = []string{"engine", "worker", "agent", "client", "all"}
)

// stopAt starts a client and returns once run 1 has come to a point; release lets it go on.
func (d drill) stopAt(point string, args ...string) (client *rig.Process, release func()) {
	d.Must("engine", "start")
	d.Arm(point)
	if !strings.HasSuffix(point, "-session") {
		d.Model.Gate("start").Open()
	}
	if point != "mid-stream" {
		d.Model.Gate("stream").Open()
	}
	if point != "mid-tool" {
		d.Write("../go", "")
	}
	client = d.Start(args...)
	switch point {
	case "mid-stream":
		d.AwaitGate("stream")
		return client, d.Model.Gate("stream").Open
	case "mid-tool":
		d.AwaitFile("../starts")
		return client, func() { d.Write("../go", "") }
	}
	_, release = d.Reached(point)
	if strings.HasSuffix(point, "-session") {
		d.AwaitGate("start") // the agent goes on while its worker is stopped, so the model holds it
	}
	return client, release
}

// victims of run 1. All is every process at once, as a power cut would.
func (d drill) victims(name string, client *rig.Process) []proc.Identity {
	switch name {
	case "engine":
		return []proc.Identity{d.Engine()}
	case "worker":
		return []proc.Identity{d.Worker("1")}
	case "agent":
		return d.started("1")[:1]
	case "client":
		return []proc.Identity{proc.Identify(client.Process.Pid)}
	}
	return slices.Concat([]proc.Identity{proc.Identify(client.Process.Pid)}, d.daemons(), d.started("1"))
}

func forEach(t *testing.T, points map[string][]string, run func(d drill, point, victim string)) {
	t.Parallel()
	for point, victims := range points {
		for _, victim := range victims {
			t.Run(point+"/"+victim, func(t *testing.T) { run(newDrill(t), point, victim) })
		}
	}
}

const waitForGo = "echo >>../starts; until [ -e ../go ]; do sleep 0.02; done"

func TestAgentSurvivesAKillAtEachPoint(t *testing.T) {
	forEach(t, map[string][]string{
		"inserted": beforeWorker, "claimed": beforeWorker,
		"before-session": {"engine", "worker", "agent", "all"}, "after-session": {"engine", "worker", "agent", "all"},
		"mid-stream": everyVictim, "mid-tool": everyVictim,
		"turn-ended": withoutAgent, "result": withoutAgent,
	}, drillAgent)
}

func drillAgent(d drill, point, victim string) {
	d.UseClaude(rig.Unconfined)
	d.Sh("git init -q; git commit -q --allow-empty -m start")
	var superseded atomic.Pointer[[]proc.Identity]
	d.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
		if old := superseded.Load(); old != nil && len(alive(*old)) > 0 {
			d.T.Errorf("a new attempt called the model while %v of the old one lived", alive(*old))
		}
		return d.Model.Directives(turn)
	})
	client, release := d.stopAt(point, "ask", "fix main.go model: hold start model: run "+waitForGo+
		" model: say Half, model: hold stream model: say whole.")
	follower := d.Start("follow", "1", "--json")

	turns, oldAttempt := d.Model.Turns(), d.started("1")
	early := strings.HasSuffix(point, "-session")
	working := early || strings.HasPrefix(point, "mid-")
	cutOff := victim != "engine" && victim != "client"
	victims := d.victims(victim, client)
	if working && cutOff {
		superseded.Store(&oldAttempt)
	}
	if d.Kill(victims...); early {
		release()
	}
	if working && cutOff {
		d.AwaitRun("1", func(run api.RunDetail) bool { return run.Attempt > 1 })
	}
	release()
	d.Model.Gate("start").Open()

	d.Must("wait", "1")
	run := d.Show("1")
	if !strings.HasSuffix(run.Answer, "whole.") || len(rig.JSON[[]api.Run](d.Rig, "runs")) != 1 {
		d.T.Errorf("the answer is %q, and the runs are\n%s", run.Answer, d.Must("runs"))
	}
	if result := client.Finish(); victim != "client" && victim != "all" && (result.Code != 0 || result.Stdout != run.Answer+"\n") {
		d.T.Errorf("the client got %+v", result)
	}
	// Killed so early, Claude Code may not have saved its session yet.
	unsaved := early && strings.Contains(d.Eki("follow", "1").Stderr, "cannot be resumed")
	if len(turns) > 0 && turns[0].Session != run.Session && !unsaved {
		d.T.Errorf("the session changed from %s to %s", turns[0].Session, run.Session)
	}
	if finished := point == "turn-ended" || point == "result"; finished && len(d.Model.Turns()) != len(turns) {
		d.T.Errorf("a finished turn was paid for again")
	}
	if d.lines("../starts") != 1 {
		d.T.Errorf("the tool ran %d times", d.lines("../starts"))
	}
	if working && (run.Interruptions > 0) != cutOff {
		d.T.Errorf("%d interruptions", run.Interruptions)
	}
	d.checkFollower("1", follower)
	d.checkAftermath()
	if junk := d.Sh("git status --porcelain --ignored; find .git -name '*.lock'"); junk != "" {
		d.T.Errorf("left in the checkout: %s", junk)
	}
}

func TestCommandIsNeverRepeatedUnasked(t *testing.T) {
	forEach(t, map[string][]string{
		"inserted": {"engine", "client"}, "spawned": {"engine", "all"}, "claimed": beforeWorker, "begun": withoutAgent,
		"mid-tool": {"engine", "worker", "client", "all"}, "result": withoutAgent,
	}, func(d drill, point, victim string) {
		d.Env = append(d.Env, "MY_TOKEN=hush")
		client, release := d.stopAt(point, "run", "--env", "MY_TOKEN", "sh", "-c", "echo one; "+waitForGo+"; echo two")
		follower := d.Start("follow", "1", "--json")
		d.Kill(d.victims(victim, client)...)
		want, starts := api.Done, 1
		if (victim == "worker" || victim == "all") && (point == "begun" || point == "mid-tool") {
			want, starts = api.Interrupted, d.lines("../starts")
			d.Eki("wait", "1")
		}
		release()

		waited := d.Eki("wait", "1")
		if run := d.Show("1"); run.State != want || (waited.Code == 0) != (want == api.Done) || d.lines("../starts") != starts {
			d.T.Errorf("wanted %s, got %s after %d starts, and wait exited %d", want, run.State, d.lines("../starts"), waited.Code)
		}
		if result := client.Finish(); victim != "client" && victim != "all" && (want == api.Done) != (result == rig.Result{Stdout: "one\ntwo\n"}) {
			d.T.Errorf("the client got %+v", result)
		}
		d.checkFollower("1", follower)
		if want == api.Interrupted {
			d.Must("wait", d.Must("retry", "1"))
		}
		d.checkAftermath()
	})
}

func TestThirdInterruptionInARowFails(t *testing.T) {
	d := newDrill(t)
	d.UseClaude(rig.Unconfined)
	id := d.Must("ask", "-d", "fix main.go model: hold never")
	for attempt := 1; attempt <= 3; attempt++ {
		d.Await("the agent to call the model", func() bool { return len(d.Model.Turns()) >= attempt })
		d.Kill(d.Worker(id))
	}
	waited := d.Eki("wait", id)
	if run := d.Show(id); run.State != api.Failed || run.Interruptions != 3 || waited.Code != 1 || !strings.Contains(waited.Stderr, "eki retry") {
		t.Errorf("got %s after %d interruptions, and from wait %+v", run.State, run.Interruptions, waited)
	}
	d.checkAftermath()

	session := d.Show(id).Session
	d.Model.Gate("never").Open()
	d.Must("wait", d.Must("retry", id))
	if now := d.Show(id).Session; now != session {
		t.Errorf("the retry left session %s for %s", session, now)
	}
}

func TestRerunEndsTheOldAttemptFirst(t *testing.T) {
	d := newDrill(t)
	// Without the environment's marker, and deaf to SIGTERM: as hard to find and end as a command gets.
	id := d.Must("run", "-d", "--rerun", "env", "-i", "/bin/sh", "-c", `trap "" TERM; echo $$ >>pids; until [ -e go ]; do sleep 0.02; done`)
	d.AwaitFile("pids")
	worker := d.Worker(id)
	old := slices.DeleteFunc(d.members(proc.Family{Leader: worker}), func(p proc.Identity) bool { return p == worker })
	d.Kill(worker)
	d.Await("a second attempt", func() bool { return d.lines("pids") == 2 })
	if len(old) == 0 || len(alive(old)) > 0 {
		t.Errorf("of the first attempt's %v, %v still live", old, alive(old))
	}
	d.Write("go", "")
	d.Must("wait", id)
	d.checkAftermath()
}
