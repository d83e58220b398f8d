package diffview

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"eki/assets"
)

// lexers reads only each definition's names; its rules are compiled when a file first needs them.
var lexers = sync.OnceValue(func() *chroma.LexerRegistry {
	registry := chroma.NewLexerRegistry()
	files, _ := fs.Glob(assets.Lexers, "lexers/*.xml")
	for _, file := range files {
		registry.Register(chroma.MustNewXMLLexer(assets.Lexers, file))
	}
	return registry
})

// lexerFor returns nil for a language that has no colours. The registry's own search takes a millisecond a file.
func lexerFor(file string) chroma.Lexer {
	name := path.Base(file)
	switch path.Ext(name) {
	case ".vue", ".svelte":
		return lexers().Get("html")
	case ".plist":
		return lexers().Get("xml")
	}
	for _, lexer := range lexers().Lexers {
		for _, pattern := range lexer.Config().Filenames {
			if matched, _ := path.Match(pattern, name); matched {
				return lexer
			}
		}
	}
	return nil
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
