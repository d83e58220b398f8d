//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"eki/backend/api"
	"eki/backend/store"
	"eki/test/rig"
)

// BenchmarkRunsAtALimit gives the engine's processor time for runs that wait for a reset:
// to park them, and then for a minute of waiting.
func BenchmarkRunsAtALimit(b *testing.B) {
	for _, runs := range []int{1, 10_000} {
		b.Run(fmt.Sprint(runs), func(b *testing.B) {
			r := rig.New(b)
			r.Link("eki", rig.Value(b)(rig.Build()))
			r.UseServer("busy", "cost = 'subscription'")
			r.Sh("eki pause; eki ask -b -d hello")
			db, err := store.Open(r.EkiHome)
			r.Check(err)
			defer db.Close()
			r.Check(db.Write(b.Context(), func(tx *store.Tx) error { return copyBehindALimit(b, tx, runs-1) }))
			engine := r.Status().EnginePID
			began, _ := scheduled(engine)
			r.Must("resume")
			r.Await("the last to be parked", func() bool {
				last, err := db.Run(b.Context(), api.RunID(runs))
				return err == nil && last.NotBefore != 0
			})
			parked, _ := scheduled(engine)
			time.Sleep(70 * time.Second) // a waiting run is looked at once a minute
			waited, _ := scheduled(engine)
			b.ReportMetric(milliseconds(parked-began), "park-cpu-ms")
			b.ReportMetric(milliseconds(waited-parked), "wait-cpu-ms")
		})
	}
}

func copyBehindALimit(b *testing.B, tx *store.Tx, copies int) error {
	first, err := tx.Run(b.Context(), 1)
	if err != nil {
		return err
	}
	request, err := tx.Request(b.Context(), 1)
	for i := 0; i < copies && err == nil; i++ {
		next := first.Successor()
		next.Thread, next.Provider, next.Demand.V.Bytes = 0, first.Provider, i
		err = tx.Enqueue(b.Context(), &next, request)
	}
	if err != nil {
		return err
	}
	return tx.CoolDown(b.Context(), "busy", "at its limit", time.Now().Add(time.Hour))
}
