package model

import (
	_ "embed"
	"strings"
	"sync"
)

// Lists of words of like meaning let a word that no example uses count as its neighbours do.
//
//go:embed lexicon.txt
var lexiconText string

var lexicon = sync.OnceValue(func() map[string][]string {
	classes := make(map[string][]string, 2048)
	var class string
	for word := range strings.FieldsSeq(lexiconText) {
		if word[0] == '#' {
			class = word
		} else {
			classes[word] = append(classes[word], class)
		}
	}
	return classes
})

// IsCommon reports whether a word is one that many texts use, such as "test" or "JavaScript".
func IsCommon(word string) bool {
	word = strings.ToLower(word)
	return lexicon()[word] != nil || lexicon()[strings.TrimSuffix(word, "s")] != nil
}

// wordClasses returns the lists that hold a word, its English singular, or a stem of it marked with a star.
func wordClasses(word string) []string {
	lists := lexicon()
	if classes, ok := lists[word]; ok {
		return classes
	}
	if classes, ok := lists[strings.TrimSuffix(word, "s")]; ok && len(word) > 3 {
		return classes
	}
	const longestStem = 24 // bytes
	for end := min(len(word), longestStem); end > 2; end-- {
		if classes, ok := lists[word[:end]+"*"]; ok {
			return classes
		}
	}
	return nil
}
