package route

import (
	"fmt"
	"testing"

	"eki/backend/api"
)

func TestACloseRequestIsRecalled(t *testing.T) {
	var routes []api.Remembered
	for i, text := range []string{"Explain monads with an example", "what is a functor?", "写一首关于秋天的诗", "explain monads with a short example"} {
		routes = append(routes, api.Remembered{Gist: Gist(text), Run: api.RunID(i + 1)})
	}
	memory := NewMemory(routes)
	for text, want := range map[string]api.RunID{
		"Explain monads with an example":                   1,
		"please explain MONADS, with examples!":            1,
		"explain monads with a very short example":         4,
		"what's a functor":                                 2,
		"写一首关于秋天的短诗":                                       3,
		"what is a cat?":                                   0,
		"explain tides with an example":                    0,
		"write a functor for a binary tree in Haskell too": 0,
		"?": 0,
	} {
		var got api.RunID
		if found := memory.Recall(text); len(found) > 0 {
			got = found[0].Run
		}
		if got != want {
			t.Errorf("%q recalls run %d, not %d", text, got, want)
		}
	}
}

func BenchmarkRecall(b *testing.B) {
	for _, size := range []int{10, 10_000} {
		routes := make([]api.Remembered, size)
		for i := range routes {
			routes[i].Gist = Gist(fmt.Sprintf("explain why upload %d fails on host%d in region%d", i, i%97, i%13))
		}
		memory := NewMemory(routes)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				memory.Recall("explain why upload 7 fails on host7 in region7")
			}
		})
	}
}
