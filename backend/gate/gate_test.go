package gate

import (
	"math"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"eki/backend/config"
	"eki/backend/machine"
)

var (
	limits = config.Default().Gate
	noon   = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
)

func step(n int) time.Time { return noon.Add(time.Duration(n) * 10 * time.Second) }

func TestReasonsGiveTheFigures(t *testing.T) {
	for want, now := range map[string]machine.Reading{
		"":                                     {Power: machine.Power{Source: machine.Mains}, Pressure: machine.Normal, Load: new(11.0), Cores: 8},
		"on battery 54%":                       {Power: machine.Power{Source: machine.Battery, Percent: new(54)}},
		"on battery, memory pressure high":     {Power: machine.Power{Source: machine.Battery}, Pressure: machine.High},
		"load 12.5 on 8 cores":                 {Load: new(12.5), Cores: 8},
		"0.0 GB of disk free (under 5.0 GB)":   {FreeDisk: new(int64(0))},
		"0.2 GB of memory free (under 0.5 GB)": {FreeMemory: new(Bytes(0.2))},
	} {
		if v := Judge(Verdict{}, now, limits, 0); v.Holding != want || v.Open != (want == "") {
			t.Errorf("got %+v, want %q", v.Gate, want)
		}
	}
}

func TestAnUnloadedModelNeedsRoom(t *testing.T) {
	v := Judge(Verdict{}, machine.Reading{FreeMemory: new(Bytes(8.5))}, limits, 0)
	if got := v.Holds(Bytes(14)); got != "the model needs 14.0 GB of memory and 8.0 GB is spare" {
		t.Errorf("a large model: %q", got)
	}
	if got := v.Holds(Bytes(7)); got != "" {
		t.Errorf("a model that fits: %q", got)
	}
}

func TestPressureMustStayAway(t *testing.T) {
	v := Judge(Verdict{}, machine.Reading{At: noon, Pressure: machine.High}, limits, 0)
	for i, open := range []bool{false, false, true} {
		if v = Judge(v, machine.Reading{At: step(i + 1), Pressure: machine.Normal}, limits, 0); v.Open != open {
			t.Errorf("%d readings later: %+v", i+1, v.Gate)
		}
	}
}

func TestARunDoesNotExcuseLoadThatCameBeforeIt(t *testing.T) {
	busy := machine.Reading{At: noon, Load: new(14.0), Cores: 8}
	if v := Judge(Judge(Verdict{}, busy, limits, 0), busy, limits, 1); v.Open {
		t.Error("starting a run opened the gate")
	}
}

func anyReading(t *rapid.T, at time.Time) machine.Reading {
	size := rapid.Ptr(rapid.Int64Range(0, Bytes(10)), true)
	return machine.Reading{
		At: at, Cores: 8, Load: rapid.Ptr(rapid.Float64Range(0, 60), true).Draw(t, "load"),
		FreeMemory: size.Draw(t, "memory"), FreeDisk: size.Draw(t, "disk"),
		Pressure: rapid.SampledFrom([]machine.Pressure{"", machine.Normal, machine.High, machine.Critical}).Draw(t, "pressure"),
		Power:    machine.Power{Source: rapid.SampledFrom([]machine.Source{"", machine.Mains, machine.Battery}).Draw(t, "power")},
	}
}

func TestAfterAnyHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var v Verdict
		steps := rapid.IntRange(1, 8).Draw(t, "steps")
		for i := range steps {
			now, running := anyReading(t, step(i)), rapid.IntRange(0, 4).Draw(t, "running")
			v = Judge(v, now, limits, running)
			if v.Open != (v.Holds(0) == "") || v.Power == "" || v.Memory == "" {
				t.Fatalf("incomplete: %+v", v.Gate)
			}
			if again := Judge(v, now, limits, running); again.Open != v.Open || !reflect.DeepEqual(Judge(again, now, limits, running), again) {
				t.Fatalf("the same reading turned %+v into %+v", v, again)
			}
			if off := Judge(v, now, config.Gate{}, running); off.Holds(Bytes(99)) != "" {
				t.Fatalf("a gate that is off holds: %+v", off.Gate)
			}
		}
		if blind := Judge(v, machine.Reading{At: step(steps)}, limits, 0); blind.Holds(Bytes(99)) != "" {
			t.Fatalf("unknown sensors hold: %+v", blind.Gate)
		}
	})
}

func TestNoiseAroundAThresholdDoesNotFlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		noise := rapid.Float64Range(0.85, 1.15)
		sensor := rapid.IntRange(0, 2).Draw(t, "sensor")
		v, held := Verdict{}, false
		for i := range 30 {
			n := noise.Draw(t, "noise")
			now := []machine.Reading{
				{Load: new(8 * limits.LoadPerCore * n), Cores: 8},
				{FreeDisk: new(Bytes(limits.FreeDiskGB * n))},
				{FreeMemory: new(Bytes(limits.FreeMemoryGB * n))},
			}[sensor]
			now.At = step(i)
			if v = Judge(v, now, limits, 0); held && v.Open {
				t.Fatalf("reopened at %.2f of the threshold", n)
			}
			held = !v.Open
		}
	})
}

// The load average is simulated as the kernel computes it, with every run keeping all cores busy.
func TestOwnLoadNeverHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const cores = 8
		others := rapid.Float64Range(0, cores).Draw(t, "others")
		v, load, keep := Verdict{}, others, math.Exp(-10.0/60)
		for i := range 40 {
			running := rapid.IntRange(0, 4).Draw(t, "running")
			load = load*keep + (others+float64(running*cores))*(1-keep)
			if v = Judge(v, machine.Reading{At: step(i), Load: &load, Cores: cores}, limits, running); !v.Open {
				t.Fatalf("held: %s", v.Holding)
			}
		}
	})
}
