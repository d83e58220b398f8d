package main

import (
	"context"
	"strings"
	"sync"
	"testing"

	"eki/test/rig"
)

// screen is written to by the demo and by the command that it is showing.
type screen struct {
	sync.Mutex
	text strings.Builder
}

func (s *screen) Write(p []byte) (int, error) {
	s.Lock()
	defer s.Unlock()
	return s.text.Write(p)
}

func TestDemo(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*rig.Patience)
	defer cancel()
	var shown screen
	s, err := newStage(ctx, rig.Value(t)(rig.Binary()), &shown)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.strike(); err != nil {
			t.Error(err)
		}
	})
	if err := s.play(); err != nil {
		t.Fatalf("%v\n%s", err, &shown.text)
	}
	if receipt, err := s.command("git checkout -q --detach eki/plan-03 && node receipt.js").CombinedOutput(); string(receipt) != "$9.00\n" {
		t.Errorf("the last branch prints %q, %v\n%s", receipt, err, &shown.text)
	}
}
