package pages

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"eki/test/rig"
)

// benchmarkPage times a page as a browser would get it, through the engine and git.
func benchmarkPage(b *testing.B, r *rig.Rig, page, want string) {
	_, board := r.Web()
	for b.Loop() {
		if status, body := request(r, http.MethodGet, board+page, ""); !strings.Contains(body, want) {
			b.Fatalf("status %d: %.200s", status, body)
		}
	}
}

func BenchmarkBoardOf1000Tasks(b *testing.B) {
	r := rig.New(b)
	r.InitRepo()
	for name := range strings.SplitSeq("abcdefghij", "") {
		r.Must("decompose", r.WritePlan(name, slices.Concat([]string{"First."}, slices.Repeat([]string{"after: 1\n\nNext."}, 99))...))
	}
	benchmarkPage(b, r, "", "task/j-100")
}

func BenchmarkTaskWith10000Lines(b *testing.B) {
	r := rig.New(b)
	r.UseClaude(rig.Unconfined)
	r.InitRepo()
	r.Sh(`cat "$(go env GOROOT)"/src/net/http/*.go | head -10000 >../source`)
	r.Drain(r.WritePlan("p", rig.Does("split -l 500 "+r.Root+"/source; for f in x??; do mv $f $f.go; done")), "--now")
	r.AwaitFile(r.EkiHome.ReviewFile("p-01"))
	benchmarkPage(b, r, "task/p-01", "+10,000")
}
