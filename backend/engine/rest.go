package engine

import (
	"context"
	"runtime/debug"
	"time"
)

// After this long with no request and no change, the engine gives back the memory that its work needed.
const restAfter = 3 * time.Second

// Stir puts off the engine's rest.
func (e *Engine) Stir() { e.resting.Reset(restAfter) }

func (e *Engine) rest() {
	e.Store.Shrink(context.Background())
	debug.FreeOSMemory()
}
