package menu

import (
	"slices"
	"time"
)

// A slot stays hidden at least this long between two owners, which outlasts any click on its way.
const rest = 2 * time.Second

// pool lays a changing list over a fixed row of menu items so that a click cannot land on the wrong run:
// an item never passes straight from one run to another, as it would if the list simply moved up.
type pool struct {
	slots []slot
	fresh int // slots from here on are the longest unused
}

type slot struct {
	key      string
	shown    bool
	hiddenAt time.Time
}

// Spare slots let a list turn over several times within one rest.
func newPool(rows int) *pool { return &pool{slots: make([]slot, 4*rows)} }

// place returns an Item for each slot, with rows in their order. If too few slots have rested it leaves rows out,
// and is worth calling again after a rest.
func (p *pool) place(rows []Item, now time.Time) (items []Item, placed int) {
	places := p.fit(rows, p.fresh, true, now)
	if len(places) < len(rows) {
		if again := p.fit(rows, 0, false, now); len(again) > len(places) {
			places, p.fresh = again, 0
		}
	}
	items = make([]Item, len(p.slots))
	for row, i := range places {
		items[i], p.slots[i].key = rows[row], rows[row].key
		p.fresh = max(p.fresh, i+1)
	}
	for i := range p.slots {
		s := &p.slots[i]
		if s.shown {
			s.hiddenAt = now
		}
		s.shown = items[i].key != ""
	}
	return items, len(places)
}

// fit finds ascending slots for as many rows as it can, taking new ones no earlier than from.
// With stay, a row keeps the slot that it has wherever the order allows.
func (p *pool) fit(rows []Item, from int, stay bool, now time.Time) (places []int) {
	next := 0
	for _, row := range rows {
		i := -1
		if stay {
			i = p.find(next, func(s slot) bool { return s.shown && s.key == row.key })
		}
		if i < 0 {
			i = p.find(max(next, from), func(s slot) bool { return s.key == row.key || !s.shown && now.Sub(s.hiddenAt) >= rest })
		}
		if i < 0 {
			break
		}
		places, next = append(places, i), i+1
	}
	return places
}

func (p *pool) find(from int, suits func(slot) bool) int {
	if i := slices.IndexFunc(p.slots[from:], suits); i >= 0 {
		return from + i
	}
	return -1
}

// placeFromTop is place for a list that grows at its top.
func (p *pool) placeFromTop(rows []Item, now time.Time) (items []Item, placed int) {
	rows = slices.Clone(rows)
	slices.Reverse(rows)
	items, placed = p.place(rows, now)
	slices.Reverse(items)
	return items, placed
}
