// Package syntax colours source text. Importing Chroma's lexers adds 11 ms to a program's start, so only the engine may.
package syntax

import (
	"iter"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// For returns a file's lexer, which cuts source text into pieces and names the style of each, or nil if there is none.
func For(file string) func(source string) (iter.Seq2[string, string], error) {
	name := strings.Replace(path.Base(file), ".plist", ".xml", 1)
	// The library's own search also tries a dozen backup suffixes, and so takes milliseconds for each file.
	var matches chroma.PrioritisedLexers
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		if slices.ContainsFunc(lexer.Config().Filenames, func(pattern string) bool {
			matched, _ := path.Match(pattern, name)
			return matched
		}) {
			matches = append(matches, lexer)
		}
	}
	if len(matches) == 0 {
		return nil
	}
	sort.Stable(matches)
	return func(source string) (iter.Seq2[string, string], error) {
		next, err := matches[0].Tokenise(&chroma.TokeniseOptions{State: "root"}, source)
		return func(yield func(text, class string) bool) {
			for token := next(); token != chroma.EOF; token = next() {
				if !yield(token.Value, classOf(token)) {
					return
				}
			}
		}, err
	}
}

// classOf names the style of a token; most tokens have none.
func classOf(token chroma.Token) string {
	switch kind := token.Type; {
	case strings.TrimSpace(token.Value) == "":
		return ""
	case kind == chroma.KeywordType, kind == chroma.NameClass, kind == chroma.NameBuiltin, kind == chroma.NameException:
		return "t"
	case kind == chroma.KeywordConstant, kind == chroma.NameConstant, kind == chroma.NameAttribute, kind.InSubCategory(chroma.LiteralNumber):
		return "n"
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord, kind == chroma.CommentPreproc:
		return "k"
	case kind.InCategory(chroma.Comment):
		return "c"
	case kind.InSubCategory(chroma.LiteralString):
		return "s"
	case kind == chroma.NameFunction, kind == chroma.NameDecorator, kind == chroma.NameTag, kind == chroma.GenericHeading:
		return "f"
	}
	return ""
}
