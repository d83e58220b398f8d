// Package room_test checks through eki itself that background work waits for room, on a scripted machine.
package room_test

import (
	"encoding/json"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/backend/gate"
	"eki/backend/machine"
	"eki/test/rig"
)

var (
	roomy     = machine.Reading{Power: machine.Power{Source: machine.Mains}, Pressure: machine.Normal, FreeMemory: new(gate.Bytes(8.5)), Cores: 8}
	unplugged = machine.Reading{Power: machine.Power{Source: machine.Battery, Percent: new(54)}}
)

func gated(t *testing.T, now machine.Reading) *rig.Rig {
	t.Parallel()
	r := rig.New(t)
	r.Config("[gate]")
	sense(r, now)
	return r
}

func sense(r *rig.Rig, now machine.Reading) {
	text, err := json.Marshal(now)
	r.Check(err)
	r.Write(r.EkiHome.Path("drill", "machine.json"), string(text))
}

func awaitWaiting(r *rig.Rig, id, reason string) {
	r.T.Helper()
	r.AwaitRun(id, func(run api.RunDetail) bool { return run.State == api.Queued && strings.Contains(run.Waiting, reason) })
}

// blocked is a command that goes on until the file "go" exists.
var blocked = []string{"--", "sh", "-c", "until [ -e go ]; do sleep 0.05; done"}

func TestTheGateHoldsOnlyBackgroundStarts(t *testing.T) {
	r := gated(t, unplugged)
	r.UseServer("small")
	first, second := r.Must("run", "-b", "-d", "--", "true"), r.Must("run", "-b", "-d", "--", "true")
	awaitWaiting(r, first, "on battery 54%; `eki hurry "+first+"`")
	for _, command := range []string{"runs", "status"} {
		if text := r.Must(command); !strings.Contains(text, "on battery 54%") {
			t.Errorf("eki %s does not say why:\n%s", command, text)
		}
	}

	r.Must("run", "--", "true")
	if answer := r.Must("ask", "--to", "small", "model: say hello"); answer != "hello" {
		t.Errorf("an ask gave %q", answer)
	}
	r.Must("hurry", second)
	r.Must("wait", second)
	if run := r.Show(first); run.Attempt != 0 {
		t.Errorf("the other background run started: %+v", run)
	}

	sense(r, roomy) // nothing tells the engine
	r.Must("wait", first)
}

func TestEachSensorHoldsUntilItsThresholdMoves(t *testing.T) {
	r := gated(t, machine.Reading{Pressure: machine.High, FreeMemory: new(gate.Bytes(0.2)), Load: new(20.0), Cores: 8, FreeDisk: new(gate.Bytes(2))})
	id := r.Must("run", "-b", "-d", "--", "true")
	awaitWaiting(r, id, "memory pressure high, 0.2 GB of memory free (under 0.5 GB), load 20.0 on 8 cores, 2.0 GB of disk free (under 5.0 GB)")
	r.Write(r.EkiHome.ConfigFile(), "[gate]\nmemory_pressure = 'critical'\nfree_memory_gb = 0\nload_per_core = 0\nfree_disk_gb = 1")
	if status := r.Status(); !status.Gate.Open {
		t.Errorf("the gate is %+v", status.Gate)
	}
	r.Must("wait", id)
}

func TestUnknownSensorsHoldNothing(t *testing.T) {
	r := gated(t, machine.Reading{})
	r.Must("run", "-b", "--", "true")
	if got := r.Status().Gate; got != (api.Gate{Open: true, Power: "power unknown", Memory: "memory unknown"}) {
		t.Errorf("the gate is %+v", got)
	}
}

func TestRunningWorkIsNeitherStoppedNorHeldAgainstTheQueue(t *testing.T) {
	r := gated(t, roomy)
	long := r.Must(append([]string{"run", "-b", "-d"}, blocked...)...)
	r.Worker(long)
	busy := roomy
	busy.Load = new(19.0) // over the threshold of 12 by no more than that run may cause
	sense(r, busy)
	r.Must("engine", "stop") // the next one reads the sensors at once
	r.Must("run", "-b", "--", "true")

	sense(r, unplugged)
	r.Must("engine", "stop")
	if status := r.Status(); status.Gate.Open || status.Running != 1 {
		t.Errorf("unplugged, the status is %+v", status)
	}
	r.Write("go", "")
	r.Must("wait", long)
}

func TestNowGoesFirstAndAnAskNeedsNoSlot(t *testing.T) {
	r := gated(t, roomy)
	r.Config("parallel = 1")
	r.UseServer("small")
	r.Worker(r.Must(append([]string{"run", "-b", "-d"}, blocked...)...))
	r.Must("run", "-b", "-d", "--", "sh", "-c", "echo background >>order")
	r.Must("run", "-d", "--", "sh", "-c", "echo now >>order")
	r.Must("ask", "--to", "small", "model: say hello")
	r.Write("go", "")
	r.Must("wait")
	if order := r.Read("order"); order != "now\nbackground\n" {
		t.Errorf("they ran in the order %q", order)
	}
}
