package api

import (
	"cmp"
	"fmt"
	"strings"
)

// WaitKind is what keeps a run from starting. The values are stored.
type WaitKind string

// The comment on each kind names the fields of a Wait that it sets.
const (
	DiskWait     WaitKind = "disk"     // Detail: eki's folder
	ConfigWait   WaitKind = "config"   // Detail: what is wrong
	PauseWait    WaitKind = "pause"    // none
	ThreadWait   WaitKind = "thread"   // Run: the one before it
	CheckoutWait WaitKind = "checkout" // Run: the one that is writing there
	GateWait     WaitKind = "gate"     // Detail: what the machine lacks
	SlotWait     WaitKind = "slot"     // Running
	TerminalWait WaitKind = "terminal" // none: `eki attach` has its session
	ExitWait     WaitKind = "exit"     // none: its thread's last worker is on its way out
	ProviderWait WaitKind = "provider" // Detail: routing's account of each provider
	TurnWait     WaitKind = "turn"     // none: runs like it are being routed first
	WorkerWait   WaitKind = "worker"   // Detail: the log that says why none could start

	DailyCapWait  WaitKind = "daily_cap"  // Detail: the provider
	BudgetWait    WaitKind = "budget"     // none: running tasks may spend what its batch has left
	NextShareWait WaitKind = "next_share" // none: it has spent one share of that
	BaseWait      WaitKind = "base"       // Run: the check of its batch's base

	// A hold lasts until the user acts.
	BranchHold   WaitKind = "branch"   // From, To: empty for a detached HEAD
	BudgetHold   WaitKind = "spent"    // USD: the batch's budget
	FailuresHold WaitKind = "failures" // Tasks: those that failed in the same way
	BaseHold     WaitKind = "bad_base" // Run: the check of the base. Detail: how that ended, and the likely fix

	// WordedWait was stored as a sentence, by format 4 of the database.
	WordedWait WaitKind = "worded" // Detail
)

// Wait is why a run does not start. With no Kind, it waits for nothing.
type Wait struct {
	Kind    WaitKind `json:"kind"`
	Detail  string   `json:"detail,omitempty"`
	Run     RunID    `json:"run,omitzero"`
	Running int      `json:"running,omitempty"`
	From    string   `json:"from,omitempty"`
	To      string   `json:"to,omitempty"`
	USD     float64  `json:"usd,omitempty"`
	Tasks   []string `json:"tasks,omitempty"`
}

// Sentence words the wait of the given run, to follow "waiting: ". It is empty for a wait too short to tell.
func (w Wait) Sentence(id RunID) string {
	const detached = "a detached HEAD"
	switch w.Kind {
	case DiskWait:
		return "free disk space for " + w.Detail + "; it goes on by itself once there is some"
	case ConfigWait:
		return "a working config: " + w.Detail
	case PauseWait:
		return "the queue is paused; `eki resume` lets it go on"
	case ThreadWait:
		return fmt.Sprintf("run %s, which comes before it in its thread", w.Run)
	case CheckoutWait:
		return fmt.Sprintf("run %s, which is working in the same checkout", w.Run)
	case GateWait:
		return fmt.Sprintf("room: %s; `eki hurry %s` runs it anyway", w.Detail, id)
	case SlotWait:
		return fmt.Sprintf("a free slot (%d running)", w.Running)
	case TerminalWait:
		return "its session, which is open in a terminal"
	case TurnWait:
		return "its turn"
	case WorkerWait:
		return "a worker, which could not start; " + w.Detail + " says why"
	case DailyCapWait:
		return "the rest of today's cap for " + w.Detail + ", which running work may still spend"
	case BudgetWait:
		return "the rest of the batch's budget, which running tasks may still spend"
	case NextShareWait:
		return "another share of the batch's budget"
	case BaseWait:
		return fmt.Sprintf("run %s, which checks the base before any agent starts", w.Run)
	case BaseHold:
		return fmt.Sprintf("held, because %s. `eki tackle` checks again, and `eki tackle --yes` goes on regardless; `eki follow %s` has the output", w.Detail, w.Run)
	case BranchHold:
		return fmt.Sprintf("you: the branch changed from %s to %s while it waited; `eki retry %s` runs it on whichever is checked out then",
			cmp.Or(w.From, detached), cmp.Or(w.To, detached), id)
	case BudgetHold:
		return fmt.Sprintf("held, because its batch has spent its $%g; `eki tackle` goes on with a new budget", w.USD)
	case FailuresHold:
		return fmt.Sprintf("held, because %s failed in the same way; `eki show %s` says how, and `eki tackle` goes on",
			strings.Join(w.Tasks, ", "), w.Tasks[len(w.Tasks)-1])
	}
	return w.Detail
}
