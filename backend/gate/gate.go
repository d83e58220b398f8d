// Package gate decides whether the machine has room to start background work. It is pure.
package gate

import (
	"fmt"
	"math"
	"strings"
	"time"

	"eki/backend/api"
	"eki/backend/config"
	"eki/backend/machine"
)

const (
	// margin is how far a figure must come back past its threshold to reopen the gate.
	margin = 0.2
	// calm is how long memory pressure, which has no figure, must stay away.
	calm = 30 * time.Second
	// loadMemory is the time constant of the system's one-minute load average.
	loadMemory = time.Minute
)

// Verdict is the gate's state after a reading. The zero value is what comes before the first.
type Verdict struct {
	api.Gate
	Gist Gist

	at        time.Time
	ownLoad   float64          // the most of the load average that eki's own runs may explain
	pressed   machine.Pressure // at the last reading with too much
	pressedAt time.Time
	spare     *int64 // bytes that a model may take; nil if unknown or the gate is off

	loadHeld, memoryHeld, diskHeld bool
}

// Gist is a verdict without the figures that move with every reading, which are not worth waking a menu for.
type Gist struct {
	power    string
	pressure machine.Pressure
	holds    [5]bool
}

// Judge gives the verdict that follows previous, while eki has that many runs going.
// An unknown sensor holds nothing. Judging one reading again changes nothing.
func Judge(previous Verdict, now machine.Reading, limits config.Gate, running int) Verdict {
	v := previous
	v.Gate = api.Gate{Open: true, Power: describePower(now.Power), Memory: describeMemory(now)}
	v.Gist = Gist{power: v.Power, pressure: now.Pressure}
	if !limits.Enabled {
		return Verdict{Gate: v.Gate, Gist: v.Gist}
	}
	var reasons []string
	for i, reason := range [...]string{
		power(now.Power, limits), v.pressure(now, limits), v.memory(now, limits), v.load(now, limits, running), v.disk(now, limits),
	} {
		if v.Gist.holds[i] = reason != ""; reason != "" {
			reasons = append(reasons, reason)
		}
	}
	v.at, v.Open, v.Holding = now.At, len(reasons) == 0, strings.Join(reasons, ", ")
	return v
}

// Holds says why a background run may not start, or "" if it may.
// modelBytes is the memory that it would take to load its model; 0 if there is nothing to load.
func (v Verdict) Holds(modelBytes int64) string {
	if v.Holding != "" || modelBytes <= 0 || v.spare == nil || *v.spare >= modelBytes {
		return v.Holding
	}
	return fmt.Sprintf("the model needs %s of memory and %s is spare", gigabytes(modelBytes), gigabytes(*v.spare))
}

func power(now machine.Power, limits config.Gate) string {
	if now.Source != machine.Battery || limits.OnBattery {
		return ""
	}
	return describePower(now)
}

func (v *Verdict) pressure(now machine.Reading, limits config.Gate) string {
	tooMuch := func(level machine.Pressure) bool {
		return level == machine.Critical || level == machine.Pressure(limits.MemoryPressure)
	}
	if tooMuch(now.Pressure) {
		v.pressed, v.pressedAt = now.Pressure, now.At
		return "memory pressure " + string(now.Pressure)
	}
	if now.Pressure != "" && tooMuch(v.pressed) && now.At.Sub(v.pressedAt).Abs() < calm {
		return fmt.Sprintf("memory pressure was %s a moment ago", v.pressed)
	}
	return ""
}

func (v *Verdict) memory(now machine.Reading, limits config.Gate) string {
	v.spare = nil
	if now.FreeMemory != nil {
		v.spare = new(max(0, *now.FreeMemory-Bytes(limits.FreeMemoryGB)))
	}
	return floor(&v.memoryHeld, "memory", now.FreeMemory, limits.FreeMemoryGB)
}

func (v *Verdict) disk(now machine.Reading, limits config.Gate) string {
	return floor(&v.diskHeld, "disk", now.FreeDisk, limits.FreeDiskGB)
}

func floor(held *bool, what string, free *int64, leastGB float64) string {
	if *held = free != nil && (*free < Bytes(leastGB) || *held && *free < Bytes(leastGB*(1+margin))); !*held {
		return ""
	}
	relation := "under"
	if *free >= Bytes(leastGB) {
		relation = "still close to"
	}
	return fmt.Sprintf("%s of %s free (%s %s)", gigabytes(*free), what, relation, gigabytes(Bytes(leastGB)))
}

// load holds only for load that eki's own runs cannot explain. Each may keep every core busy,
// and its share fades after it ends, as it does in the load average.
func (v *Verdict) load(now machine.Reading, limits config.Gate, running int) string {
	own := float64(running * now.Cores)
	most := limits.LoadPerCore * float64(now.Cores)
	if v.loadHeld {
		own = min(own, v.ownLoad) // a run that starts later did not cause it
		most *= 1 - margin
	}
	kept := math.Exp(-now.At.Sub(v.at).Abs().Seconds() / loadMemory.Seconds())
	v.ownLoad = max(own, v.ownLoad*kept+own*(1-kept))
	if v.loadHeld = now.Load != nil && most > 0 && *now.Load-v.ownLoad > most; !v.loadHeld {
		return ""
	}
	return fmt.Sprintf("load %.1f on %d cores", *now.Load, now.Cores)
}
