package worker

import (
	"encoding/json"
	"io"
	"os"

	"eki/backend/store"
)

// Order lets a worker begin. The engine sends it once the claim is on disk, which it writes while the worker starts up.
type Order struct {
	// All that a plain command needs, so that it starts without the database. Other workers read their run there.
	Command *commandOrder
}

type commandOrder struct {
	Engine       int // its process id
	Dir, Secrets string
	Strikes      int
	Env          []string
	Request      store.Request
}

// CommandOrder is the order for a plain command.
func CommandOrder(run store.Run, request store.Request) Order {
	return Order{&commandOrder{os.Getpid(), run.Dir, run.Secrets, run.Strikes, request.Env, request}}
}

// Send hands the order over. If that fails the worker never begins, which its journal shows.
func (o Order) Send(to io.WriteCloser) {
	_ = json.NewEncoder(to).Encode(o)
	to.Close()
}

func receiveOrder(from io.ReadCloser) (order Order, ok bool) {
	defer from.Close()
	err := json.NewDecoder(from).Decode(&order)
	return order, err == nil
}
