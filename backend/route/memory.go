package route

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"eki/backend/api"
	"eki/backend/route/mention"
)

// Two requests are close when this share of their telling words is common to both.
const closeShare = 0.7

const emptyWords = " a an the of to in on at for with about and or is are was be do does did it its this that i me my we our you your" +
	" please can could would will what whats how s t tell give just now thanks "

// Gist is the telling words of a request, sorted. Case, punctuation, order and plurals make no difference to it.
func Gist(text string) string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(ends(text))) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	words := strings.Fields(spaced.String())
	if telling := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return mention.Among(w, emptyWords) }); len(telling) > 0 {
		words = telling
	}
	for i, word := range words {
		if len(word) > 3 {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// Memory finds the remembered routes of close requests, without looking at those that share no word.
type Memory struct {
	routes []api.Remembered
	sizes  []int            // in words
	byWord map[string][]int // the routes that have it
}

// NewMemory takes routes from the oldest to the newest.
func NewMemory(routes []api.Remembered) *Memory {
	m := &Memory{routes: routes, sizes: make([]int, len(routes)), byWord: map[string][]int{}}
	for i, r := range routes {
		for word := range strings.FieldsSeq(r.Gist) {
			m.sizes[i]++
			m.byWord[word] = append(m.byWord[word], i)
		}
	}
	return m
}

// Recall returns the routes of the requests that are close to a text. The closest is first, and of equals the newest.
func (m *Memory) Recall(text string) (found []api.Remembered) {
	if len(m.routes) == 0 {
		return nil
	}
	words, shared := strings.Fields(Gist(text)), make([]uint16, len(m.routes))
	for _, word := range words {
		for _, i := range m.byWord[word] {
			shared[i]++
		}
	}
	var best float64
	for i, n := range shared {
		if share := 2 * float64(n) / float64(len(words)+m.sizes[i]); share >= closeShare {
			if found = append(found, m.routes[i]); share >= best {
				best, found[0], found[len(found)-1] = share, m.routes[i], found[0]
			}
		}
	}
	return found
}
