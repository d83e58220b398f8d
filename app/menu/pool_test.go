package menu

import (
	"flag"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func keyed(ids ...int) []Item {
	return rows(ids, func(id int) Item { return Item{key: strconv.Itoa(id), Label: strconv.Itoa(id)} })
}

func keys(items []Item) (shown []string) {
	for _, item := range items {
		if item.key != "" {
			shown = append(shown, item.key)
		}
	}
	return shown
}

func TestARowStaysPutWhenTheOneAboveItGoes(t *testing.T) {
	p, now := newPool(4), time.Now()
	before, _ := p.place(keyed(1, 2, 3), now)
	after, _ := p.place(keyed(2, 3, 4), now.Add(time.Hour))
	if after[0].key != "" || after[1].key != before[1].key || after[2].key != before[2].key || after[3].key != "4" {
		t.Errorf("before %v, after %v", before, after)
	}
}

// onlooker remembers which row each item last showed, and until when.
type onlooker struct {
	*rapid.T
	pool     *pool
	owner    map[int]string
	lastSeen map[int]time.Time
	items    []Item
}

func (o *onlooker) draw(list []Item, now time.Time) (placed int) {
	for i, item := range o.items {
		if item.key != "" {
			o.owner[i], o.lastSeen[i] = item.key, now
		}
	}
	o.items, placed = o.pool.place(list, now)
	if !slices.Equal(keys(o.items), keys(list[:placed])) {
		o.Fatalf("shows %v for %v", keys(o.items), keys(list))
	}
	for i, item := range o.items {
		if item.key != "" && item.key != o.owner[i] && now.Sub(o.lastSeen[i]) < rest {
			o.Fatalf("item %d went from %s to %s after %s", i, o.owner[i], item.key, now.Sub(o.lastSeen[i]))
		}
	}
	return placed
}

func TestAnItemRestsBetweenOwnersAndEveryRowShowsInTheEnd(t *testing.T) {
	const size = 4
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		o, now := &onlooker{T: t, pool: newPool(size), owner: map[int]string{}, lastSeen: map[int]time.Time{}}, noon
		var list []Item
		for range rapid.IntRange(1, 60).Draw(t, "steps") {
			list = keyed(rapid.SliceOfNDistinct(rapid.IntRange(1, 12), 0, size, rapid.ID).Draw(t, "list")...)
			now = now.Add(time.Duration(rapid.IntRange(0, 900).Draw(t, "ms")) * time.Millisecond)
			o.draw(list, now)
		}
		if placed := o.draw(list, now.Add(rest)); placed != len(list) {
			t.Fatalf("after a rest it shows %d of %d", placed, len(list))
		}
	})
}
