package menu

import (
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

func TestAnItemRestsBetweenOwnersAndEveryRowShowsInTheEnd(t *testing.T) {
	const size = 4
	rapid.Check(t, func(t *rapid.T) {
		p, now := newPool(size), time.Unix(1e9, 0)
		owner, lastSeen := map[int]string{}, map[int]time.Time{}
		var previous []Item
		draw := func(list []Item) int {
			for i, item := range previous {
				if item.key != "" {
					lastSeen[i] = now
				}
			}
			items, placed := p.place(list, now)
			if !slices.Equal(keys(items), keys(list[:placed])) {
				t.Fatalf("shows %v for %v", keys(items), keys(list))
			}
			for i, item := range items {
				if item.key == "" {
					continue
				}
				if owner[i] != "" && owner[i] != item.key && now.Sub(lastSeen[i]) < rest {
					t.Fatalf("item %d went from %s to %s after %s", i, owner[i], item.key, now.Sub(lastSeen[i]))
				}
				owner[i] = item.key
			}
			previous = items
			return placed
		}
		var list []Item
		for range rapid.IntRange(1, 60).Draw(t, "steps") {
			list = keyed(rapid.SliceOfNDistinct(rapid.IntRange(1, 12), 0, size, rapid.ID).Draw(t, "list")...)
			now = now.Add(time.Duration(rapid.IntRange(0, 900).Draw(t, "ms")) * time.Millisecond)
			draw(list)
		}
		now = now.Add(rest)
		if placed := draw(list); placed != len(list) {
			t.Fatalf("after a rest it shows %d of %d", placed, len(list))
		}
	})
}
