package worker

import (
	"encoding/json"
	"net"
	"os"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/backend/store"
)

// Order tells a waiting worker which attempt is its own. The engine sends it once the claim is committed.
type Order struct {
	Attempt store.Attempt
	Lock    string // the path of the thread's lock, which travels with the order
	// All that a plain command needs, so that it starts without the database. Other workers read their run there.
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
	order := Order{Attempt: store.Attempt{Run: run.ID, Number: run.Attempt}}
	if run.Type == api.CommandRun {
		order.Command = &commandOrder{os.Getpid(), run.Dir, run.Secrets, request.Input, run.Strikes, request.Command, request.Env, request.Umask}
	}
	return order
}

// Send hands over the order and the lock, and closes both. If that fails the worker never begins, which its journal shows.
func (o Order) Send(line *net.UnixConn, lock *os.File) {
	defer line.Close()
	defer lock.Close()
	o.Lock = lock.Name()
	if proc.SendFile(line, int(lock.Fd())) == nil && json.NewEncoder(line).Encode(o) == nil {
		// Until the worker hangs up: macOS can spoil a file that is closed while it is on its way.
		_, _ = line.Read(make([]byte, 1))
	}
}

// awaitOrder gives no lock if the engine hangs up instead.
func awaitOrder(line *net.UnixConn) (order Order, lock *os.File) {
	defer line.Close()
	fd, err := proc.ReceiveFile(line)
	if err != nil || json.NewDecoder(line).Decode(&order) != nil {
		return order, nil
	}
	return order, os.NewFile(uintptr(fd), order.Lock)
}
