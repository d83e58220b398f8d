package engine

import (
	"time"

	"eki/backend/environ"
	"eki/backend/machine"
	"eki/backend/store"
)

// A job that is over sooner is not worth a process.
const awakeAfter = time.Second

// stayAwake covers what workers cannot: the gap between two runs, and the wait for a limit to reset.
func (e *Engine) stayAwake(p *pass, queue store.Queue) {
	working := len(p.running) > 0 || !queue.Paused && queue != (store.Queue{})
	switch {
	case working && e.allowSleep == nil:
		e.allowSleep = machine.StayAwake(awakeAfter, environ.DaemonMarker+"="+string(e.Home))
	case !working && e.allowSleep != nil:
		e.allowSleep()
		e.allowSleep = nil
	}
}
