package model

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Feature is one hashed trait of a text.
type Feature struct {
	Bucket int
	Value  float64
}

// A long text is read at its two ends, where the instruction is.
const (
	headTokens, tailTokens = 48, 24
	endBytes               = 400
	leadTokens             = 4
)

// Features describes a text. Each group of traits has a fixed length, so that a long text does not shout.
func Features(text string) []Feature {
	if len(text) > 2*endBytes {
		text = strings.ToValidUTF8(text[:endBytes]+" "+text[len(text)-endBytes:], "")
	}
	tokens := tokenize(norm.NFKC.String(text))
	size := lengthClass(len(tokens))
	if len(tokens) > headTokens+tailTokens {
		tokens = slices.Delete(tokens, headTokens, len(tokens)-tailTokens)
	}
	var words, pairs, letters, senses []int
	previous, previousSense := "^", "^"
	for _, t := range tokens {
		words = append(words, bucket("w", t.text))
		pairs = append(pairs, bucket("p", previous, t.text), bucket("q", previousSense, t.sense()))
		letters = appendLetterRuns(letters, t.text)
		for _, class := range t.classes {
			senses = append(senses, bucket("c", class), bucket("o", tokens[0].sense(), class))
		}
		previous, previousSense = t.text, t.sense()
	}
	pairs = append(pairs, bucket("p", previous, "$"))
	opening := []int{bucket("bias"), bucket("n", size)}
	if len(tokens) > 0 {
		opening = append(opening, bucket("f", tokens[0].text), bucket("g", tokens[0].sense()), bucket("h", tokens[0].sense(), size))
	}
	var features []Feature
	features = appendGroup(features, words, 1)
	features = appendGroup(features, pairs, 1.6)
	features = appendGroup(features, letters, 0.6)
	features = appendGroup(features, senses, 1.5)
	features = appendGroup(features, company(tokens), 1)
	features = appendGroup(features, lead(tokens), 1)
	return appendGroup(features, opening, 0.7)
}

// company is each two word lists that meet in a text: "find" means one thing near "folder" and another near "hotel".
func company(tokens []token) (buckets []int) {
	var classes []string
	for _, t := range tokens {
		classes = append(classes, t.classes...)
	}
	slices.Sort(classes)
	classes = slices.Compact(classes)
	for i, class := range classes {
		for _, other := range classes[:i] {
			buckets = append(buckets, bucket("x", class, other))
		}
	}
	return buckets
}

// lead is the first few words, which tell "how do I" from "how does our".
func lead(tokens []token) (buckets []int) {
	var senses strings.Builder
	for _, t := range tokens[:min(len(tokens), leadTokens)] {
		senses.WriteString(t.sense())
		buckets = append(buckets, bucket("L", t.text), bucket("M", senses.String()))
	}
	return buckets
}

func appendGroup(features []Feature, buckets []int, length float64) []Feature {
	slices.Sort(buckets)
	buckets = slices.Compact(buckets)
	for _, b := range buckets {
		features = append(features, Feature{b, length / math.Sqrt(float64(len(buckets)))})
	}
	return features
}

func appendLetterRuns(buckets []int, word string) []int {
	const longestWord = 20
	runes := []rune("<" + word + ">")
	runes = runes[:min(len(runes), longestWord)]
	for n := 3; n <= 5; n++ {
		for i := 0; i+n <= len(runes); i++ {
			buckets = append(buckets, bucket("l", string(runes[i:i+n])))
		}
	}
	return buckets
}

func lengthClass(tokens int) string {
	switch {
	case tokens <= 3:
		return "terse"
	case tokens <= 12:
		return "short"
	case tokens <= 28:
		return "medium"
	}
	return "long"
}

// bucket is FNV-1a over the parts.
func bucket(parts ...string) int {
	hash := uint32(2166136261)
	for _, part := range parts {
		for i := range len(part) {
			hash = (hash ^ uint32(part[i])) * 16777619
		}
		hash *= 16777619
	}
	return int((hash ^ hash>>17) % Buckets)
}
