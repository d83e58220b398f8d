package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"eki/backend/route/mention"
)

// token is a word in lower case or a mark, with its shape and the word lists that hold it.
type token struct {
	text    string
	classes []string
}

// sense is the token's first class, or else itself.
func (t token) sense() string {
	if len(t.classes) > 0 {
		return t.classes[0]
	}
	return t.text
}

func tokenize(text string) (tokens []token) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if len(tokens) > 0 {
			tokens = append(tokens, token{"\n", []string{"#newline"}})
		}
		for field := range strings.FieldsSeq(line) {
			if len(field) > 2 && strings.HasPrefix(field, "--") {
				tokens = append(tokens, token{"#flag", []string{"#identifier"}})
				continue
			}
			if strings.ContainsAny(field, "./") {
				tokens, field = appendMentions(tokens, field)
			}
			tokens = appendWords(tokens, field)
		}
	}
	return tokens
}

// appendMentions makes one token of each path or link, and returns what follows the last.
func appendMentions(tokens []token, field string) ([]token, string) {
	for _, word := range mention.Words(field) {
		class := "#path"
		if _, isLink := mention.LinkHost(word); isLink {
			class = "#link"
		} else if !mention.IsPath(word) {
			continue
		}
		before, after, _ := strings.Cut(field, word)
		tokens, field = append(appendWords(tokens, before), token{class, []string{class}}), after
	}
	return tokens, field
}

func appendWords(tokens []token, field string) []token {
	for field != "" {
		end := strings.IndexFunc(field, func(r rune) bool { return !inWord(r) })
		if end < 0 {
			end = len(field)
		} else if end == 0 {
			_, end = utf8.DecodeRuneInString(field)
		}
		word := field[:end]
		field = field[end:]
		// People leave these out or type them in many ways, and mean the same.
		if strings.ContainsAny(word, "'’.,!¿¡。、\ufeff") {
			continue
		}
		lower := strings.ToLower(word)
		classes := wordClasses(lower)
		if classes == nil && len(tokens) > 0 && word[0] >= utf8.RuneSelf {
			// Most Chinese and Japanese words are two characters.
			classes = lexicon()[tokens[len(tokens)-1].text+lower]
		}
		if shape := shapeOf(word, len(tokens) == 0); shape != "" {
			classes = append(slices.Clip(classes), shape)
		}
		tokens = append(tokens, token{lower, classes})
	}
	return tokens
}

// inWord is false for Chinese and Japanese, which have no spaces: each character is a token.
func inWord(r rune) bool {
	if r >= 0x3000 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return false
	}
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// The examples take this year and later as news, and earlier ones as history.
const firstRecentYear = "2025"

func shapeOf(word string, first bool) string {
	initial, size := utf8.DecodeRuneInString(word)
	hasUpper, hasLower := strings.ContainsFunc(word[size:], unicode.IsUpper), strings.ContainsFunc(word, unicode.IsLower)
	switch {
	case strings.Trim(word, "0123456789") == "":
		return numberShape(word)
	case word == "`" || strings.Contains(word, "_") || hasUpper && hasLower:
		return "#identifier"
	case hasUpper:
		return "#acronym"
	case unicode.IsUpper(initial) && hasLower && !first:
		return "#name"
	}
	return ""
}

func numberShape(digits string) string {
	switch {
	case len(digits) != 4 || digits < "1100" || digits > "2040":
		return "#number"
	case digits < firstRecentYear:
		return "#past"
	}
	return "#recent"
}
