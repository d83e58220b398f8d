package review

import (
	"context"
	"hash/maphash"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/stack"
	"eki/backend/task"
)

const (
	// maxRivals bounds the trial merges of one review, which take about 5 ms each.
	maxRivals = 100
	maxTrials = 20_000
)

// trials remembers the files in which two spans conflict. Each pair comes up in both its tasks' reviews and pages.
var trials struct {
	sync.Mutex
	seed  maphash.Seed
	files map[uint64][]string
}

// clashes tries a merge with each open task beside this one that touches one of its files.
func (r Reviews) clashes(ctx context.Context, b *stack.Branch) ([]api.Clash, error) {
	rivals, shared, err := r.rivals(ctx, b)
	if err != nil {
		return nil, err
	}
	clashes := make([]api.Clash, len(rivals))
	var merges errgroup.Group
	merges.SetLimit(runtime.GOMAXPROCS(0))
	for i, rival := range rivals {
		merges.Go(func() error {
			clashes[i].Task = rival.ID
			for _, file := range tryWith(ctx, b, rival) {
				if slices.Contains(shared[rival.ID], file) {
					clashes[i].Files = append(clashes[i].Files, file)
				}
			}
			return ctx.Err()
		})
	}
	err = merges.Wait()
	return slices.DeleteFunc(clashes, func(clash api.Clash) bool { return clash.Files == nil }), err
}

// rivals also gives, for each, the files that both it and this task change.
func (r Reviews) rivals(ctx context.Context, b *stack.Branch) (rivals []task.Task, shared map[string][]string, err error) {
	g, err := stack.LoadGraph(ctx, r.Store, b.ID)
	if err != nil {
		return nil, nil, err
	}
	above, below := g.Above(b.ID), g.Below(b.ID)
	spans := []git.Span{b.Span()}
	for _, t := range g.Order {
		if !above[t.ID] && !below[t.ID] && t.Repo == b.Repo && t.Onto == b.Onto && t.HandedIn() {
			rivals, spans = append(rivals, t), append(spans, git.Span{Base: t.Base, Head: t.Head})
		}
	}
	if len(rivals) == 0 {
		return nil, nil, nil
	}
	touched, err := b.Git.Touched(ctx, spans)
	mine, shared := map[string]bool{}, map[string][]string{}
	for _, file := range touched[b.Head] {
		mine[file] = true
	}
	rivals = slices.DeleteFunc(rivals, func(t task.Task) bool {
		shared[t.ID] = slices.DeleteFunc(slices.Clone(touched[t.Head]), func(file string) bool { return !mine[file] })
		return len(shared[t.ID]) == 0
	})
	return rivals[:min(len(rivals), maxRivals)], shared, err
}

// tryWith returns the files that conflict. Histories that cannot be compared have none.
func tryWith(ctx context.Context, b *stack.Branch, rival task.Task) []string {
	one, other := b.Span(), git.Span{Base: rival.Base, Head: rival.Head}
	if one.Head > other.Head {
		one, other = other, one
	}
	trials.Lock()
	if trials.files == nil || len(trials.files) > maxTrials {
		trials.seed, trials.files = maphash.MakeSeed(), map[uint64][]string{}
	}
	known, key := trials.files, maphash.Comparable(trials.seed, [2]git.Span{one, other})
	files, tried := known[key]
	trials.Unlock()
	if tried {
		return files
	}
	var err error
	// Against one's own parents only the patches count: the two may stand on different versions of them.
	if slices.Equal(rival.After, b.After) && one.Base != other.Base {
		_, err = b.Git.Transplant(ctx, git.Span{Base: rival.Base, Head: rival.Head}, b.Head)
	} else {
		_, err = b.Git.MergeTree(ctx, one.Head, other.Head)
	}
	files, conflict := stack.ConflictIn(err)
	if conflict || err == nil {
		trials.Lock()
		known[key] = files
		trials.Unlock()
	}
	return files
}
