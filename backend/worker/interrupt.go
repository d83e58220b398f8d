package worker

import (
	"fmt"

	"eki/backend/api"
	"eki/backend/store"
)

// MaxStrikes is how many interruptions in a row fail a run.
const MaxStrikes = 3

// interrupt records that the attempt was cut off, and decides what follows.
func interrupt(run *store.Run, cause string) {
	if run.Cancelling {
		run.End(api.Cancelled, "")
		return
	}
	run.Interruptions++
	run.Strikes++
	limit := MaxStrikes
	if run.Turn.V != nil {
		limit *= 2 // the work is paid for, and only has to be taken
	}
	switch {
	case run.Type == api.CommandRun && !run.Rerun:
		run.End(api.Interrupted, fmt.Sprintf("%s, and the command may not be safe to repeat; `eki retry %s` runs it again", cause, run.ID))
	case run.Strikes >= limit:
		run.End(api.Failed, advise(run, fmt.Sprintf("interrupted %d times in a row (%s)", run.Strikes, cause), "`eki retry %s` goes on from there"))
	default:
		run.Log(api.StateEvent, string(api.Interrupted))
		run.Log(api.NoteEvent, "interrupted: "+cause)
		run.Requeue()
	}
}

// advise adds to a cause what to do about the run, whose id fills the %s. A task has ways out of its own.
func advise(run *store.Run, cause, advice string) string {
	if run.Type == api.TaskRun {
		return cause
	}
	return cause + "; " + fmt.Sprintf(advice, run.ID)
}
