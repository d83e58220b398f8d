package worker

import (
	"encoding/json"
	"os"
	"syscall"

	"eki/backend/api"
	"eki/backend/store"
)

// The files that a worker is started with, besides the usual three.
const (
	OrderFile = 3 // a pipe
	LockFile  = 4 // its thread's lock
)

// Order tells a waiting worker which attempt is its own. The engine sends it once the claim is committed.
type Order struct {
	Attempt store.Attempt
	Thread  api.RunID
	// All that a plain command needs, so that it starts without the database, which saves an eighth of a short job.
	// Other workers read their run there.
	Command *commandOrder
}

type commandOrder struct {
	Engine              int // its process id
	Dir, Secrets, Input string
	Strikes             int
	Words, Env          []string
	Umask               *int
}

// NewOrder is the order for a run that has just been claimed. Only a plain command's request is read.
func NewOrder(run store.Run, request store.Request) Order {
	order := Order{Attempt: store.Attempt{Run: run.ID, Number: run.Attempt}, Thread: run.Thread}
	if run.Type == api.CommandRun {
		order.Command = &commandOrder{os.Getpid(), run.Dir, run.Secrets, request.Input, run.Strikes, request.Command, request.Env, request.Umask}
	}
	return order
}

// Send writes the order and closes the pipe.
func (o Order) Send(pipe *os.File) {
	defer pipe.Close()
	_ = json.NewEncoder(pipe).Encode(o) // a worker without its whole order leaves
}

// awaitOrder reports false if the engine closes the pipe instead.
func awaitOrder() (order Order, ok bool) {
	syscall.CloseOnExec(LockFile)
	pipe := os.NewFile(OrderFile, "order")
	defer pipe.Close()
	err := json.NewDecoder(pipe).Decode(&order)
	return order, err == nil
}
