package diffview

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const (
	// lookahead bounds the search for a deleted line's successor, which keeps pairing linear.
	lookahead = 8
	// maxWords is how many of a line's words are compared one by one. The rest counts as one word.
	maxWords = 5000
)

// row is one line of the split view; either side can be missing.
type row struct{ left, right *line }

// pair puts each deleted line beside the added line that it became, and marks the words that differ.
// Lines with no likeness share rows in their order.
func pair(deleted, added []line) []row {
	var rows []row
	var left, right int // the first lines not yet in a row
	fill := func(leftEnd, rightEnd int) {
		for left < leftEnd || right < rightEnd {
			var r row
			if left < leftEnd {
				r.left, left = &deleted[left], left+1
			}
			if right < rightEnd {
				r.right, right = &added[right], right+1
			}
			rows = append(rows, r)
		}
	}
	if len(deleted) > 0 && len(added) > 0 {
		before, after := wordsOf(deleted), wordsOf(added)
		for i := range deleted {
			j, found := successor(before[i], after, right, right+i-left)
			if found {
				fill(i, j)
				fill(i+1, j+1)
				deleted[i].changes, added[j].changes = changedWords(before[i], after[j])
			}
		}
	}
	fill(len(deleted), len(added))
	return rows
}

// successor finds the line most like words, among those that follow first and those around level.
func successor(words wording, candidates []wording, first, level int) (index int, found bool) {
	best := 0.45
	for j := first; j < min(len(candidates), level+lookahead); j++ {
		if j == first+lookahead {
			j = max(j, min(level, len(candidates))-lookahead)
		}
		if score := words.likeness(candidates[j]); score > best {
			best, index, found = score, j, true
		}
	}
	return index, found
}

// wording is a line cut into words, runs of space and single marks.
type wording struct {
	words  []string
	weight int
	hashed [64]int32 // the weight of the words that fall in each bucket
}

func wordsOf(lines []line) []wording {
	all := make([]wording, len(lines))
	for i := range lines {
		w := &all[i]
		w.words = splitWords(lines[i].text)
		for _, word := range w.words {
			if word[0] != ' ' && word[0] != '\t' {
				w.hashed[(int(word[0])*31+int(word[len(word)-1])*7+len(word)*13)%len(w.hashed)] += int32(len(word))
				w.weight += len(word)
			}
		}
	}
	return all
}

// likeness estimates the share of text that two lines have in common, from 0 to 1.
func (w wording) likeness(other wording) float64 {
	var common int32
	for i, weight := range w.hashed {
		common += min(weight, other.hashed[i])
	}
	return 2 * float64(common) / float64(max(w.weight+other.weight, 1))
}

func splitWords(text string) []string {
	const mark, letter, space = 0, 1, 2
	words := make([]string, 0, min(len(text)/3+1, maxWords))
	start, previous := 0, mark
	for i, r := range text {
		if len(words) == maxWords {
			break
		}
		kind := mark
		switch {
		case unicode.IsSpace(r):
			kind = space
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			// These scripts put no space between words.
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			kind = letter
		}
		if i > 0 && (kind == mark || kind != previous) {
			words, start = append(words, text[start:i]), i
		}
		previous = kind
	}
	if start < len(text) {
		words = append(words, text[start:])
	}
	return words
}

func changedWords(before, after wording) (deleted, added []span) {
	for _, edit := range lcs.DiffLines(before.words, after.words) {
		deleted = addChange(deleted, before.words, edit.Start, edit.End)
		added = addChange(added, after.words, edit.ReplStart, edit.ReplEnd)
	}
	return deleted, added
}

// addChange appends the bytes of words[from:to], joining changes that only a space divides.
func addChange(changes []span, words []string, from, to int) []span {
	if from == to {
		return changes
	}
	start := length(words[:from])
	end := start + length(words[from:to])
	if last := len(changes) - 1; last >= 0 && changes[last].end == start-len(words[from-1]) && strings.TrimSpace(words[from-1]) == "" {
		changes[last].end = end
		return changes
	}
	return append(changes, span{start: start, end: end})
}

func length(words []string) (bytes int) {
	for _, word := range words {
		bytes += len(word)
	}
	return bytes
}
