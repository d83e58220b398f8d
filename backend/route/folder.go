package route

import (
	"path"
	"strings"
	"unicode"

	"eki/backend/route/mention"
	"eki/backend/route/model"
)

// Folder says what there is where a request was typed.
type Folder interface {
	// Exists reports whether a word is the path of a file or a folder.
	Exists(word string) bool
	// Declares reports whether the repository has a file or a symbol of this name.
	Declares(name string) bool
}

// has reports whether a path is of one of the user's own files, and not one that every machine has.
func (r Request) has(file string) bool {
	file, _, _ = strings.Cut(strings.TrimPrefix(file, "@"), ":")
	return r.Folder != nil && !mention.IsSystems(file) && (r.Folder.Exists(file) || r.Folder.Declares(path.Base(file)))
}

// nameInRepository returns the first word that names a file or a symbol of the repository. A large repository declares
// half the dictionary, so a word counts only if it is written as code is.
func nameInRepository(text string, words []string, odds model.Odds, req Request) string {
	if req.Folder == nil || len(req.Attached) > 0 { // attached text may well hold what the request names
		return ""
	}
	mayBeCode := max(odds[model.Chat], odds[model.Web]) < beyondDoubt
	if !mayBeCode && strings.Contains(strings.TrimSpace(text), "\n") { // so may a pasted snippet
		return ""
	}
	hasMarks := strings.Contains(text, "`") || strings.Contains(text, "()")
	for i, word := range words {
		if mayBeCode && strings.ContainsAny(word, ".-") && req.Folder.Declares(word) {
			return word
		}
		for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune(".:#*@", r) }) {
			if len(name) < 3 || model.IsCommon(name) {
				continue
			}
			coined := isCompound(name) || hasMarks && (strings.Contains(text, "`"+name+"`") || strings.Contains(text, name+"()"))
			if (coined || mayBeCode && isCapitalised(name) && standsOut(text, words, i)) && req.Folder.Declares(name) {
				return name
			}
		}
	}
	return ""
}

func isCapitalised(name string) bool {
	return unicode.IsUpper(rune(name[0])) && name != strings.ToUpper(name)
}

// standsOut reports whether a word of a short request has lower case on both sides, so that its capital is not
// that of a sentence, a title or New York.
func standsOut(text string, words []string, i int) bool {
	const short = 16 // words
	isLower := func(word string) bool { return word == strings.ToLower(word) }
	return i > 0 && len(words) <= short && (i == 1 || isLower(words[i-1])) && strings.Contains(text, words[i-1]+" "+words[i]) &&
		(i+1 == len(words) || isLower(words[i+1]))
}

// isCompound is true of parse_args, parseArgs and HTTPServer, and not of Parser, HTTP, URLs or __init__.
func isCompound(name string) bool {
	rest := strings.TrimSuffix(name[1:], "s")
	return strings.Contains(strings.Trim(name, "_"), "_") ||
		strings.ContainsFunc(rest, unicode.IsUpper) && strings.ContainsFunc(name[:1]+rest, unicode.IsLower)
}
