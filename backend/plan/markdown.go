package plan

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var colourCode = pattern("\x1b\\[[0-9;]*m")

// decode gives a file's text with plain line ends and no byte order mark.
func decode(name string, data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", Place{File: name}.errorf("%v; save it as UTF-8", err)
	}
	decoded := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	if !utf8.ValidString(decoded) || strings.Contains(decoded, "\x00") {
		bad := strings.IndexAny(decoded, "\x00\uFFFD")
		return "", Place{name, strings.Count(decoded[:bad], "\n") + 1}.errorf("this is not UTF-8 text; save the file as UTF-8")
	}
	if strings.Contains(decoded, "\x1b[") { // pasted from a terminal
		decoded = colourCode().ReplaceAllString(decoded, "")
	}
	return decoded, nil
}

// markdown is a block tree together with the text that it points into.
type markdown struct {
	root   ast.Node
	source string
	starts []int // the offset of each line
}

func (m markdown) lineAt(offset int) int { return sort.SearchInts(m.starts, offset+1) - 1 }

// firstLine is the line on which a block opens.
func (m markdown) firstLine(block ast.Node) int {
	if paragraph, ok := block.(*ast.Paragraph); ok { // goldmark gives one of a single line no position
		return m.lineAt(paragraph.Source()[0].Start)
	}
	return m.lineAt(block.Pos())
}

// segments is where each line of a block's own text lies, less the line that closes a fence or a longer comment.
func (m markdown) segments(block ast.Node) []text.Segment {
	switch block := block.(type) {
	case *ast.CodeBlock:
		return block.Value.Segments()
	case *ast.HTMLBlock:
		lines := block.Value.Segments()
		if last := len(lines) - 1; last > 0 && strings.Contains(m.source[lines[last].Start:lines[last].Stop], "-->") {
			return lines[:last]
		}
		return lines
	case ast.BlockNode:
		return block.Source()
	}
	return nil
}

func isFence(block *ast.CodeBlock) bool { return block.CodeBlockKind == ast.CodeBlockKindFenced }

// parseMarkdown builds the block tree. Inline markup is left as text: nothing here needs it,
// and it is where Markdown parsers go quadratic.
func parseMarkdown(name string, lines []string) (markdown, error) {
	m := markdown{starts: make([]int, len(lines))}
	var source bytes.Buffer
	matter := frontMatterEnd(lines)
	for i, line := range lines {
		m.starts[i] = source.Len()
		// Each blank line costs the parser a step for every open block, and only the first of a run means anything.
		if i > 0 && isBlank(line) && isBlank(lines[i-1]) {
			continue
		}
		isRule := i == 0 || i == matter
		if matter == 0 || i > matter || !isRule && !strings.HasPrefix(line, "#") {
			source.WriteString(asMeant(line))
		}
		source.WriteByte('\n')
	}
	tooDeep := -1
	m.root = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized[parser.BlockParser](shallow{parser.NewListParser(), &tooDeep}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized[parser.BlockParser](shallow{parser.NewBlockquoteParser(), &tooDeep}, 800),
		util.Prioritized[parser.BlockParser](commentsOnly{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	)).Parse(source.Bytes())
	if tooDeep >= 0 {
		return m, Place{name, tooDeep + 1}.errorf("lists or quotes are nested more than %d deep; flatten them", maxDepth)
	}
	m.source = source.String()
	return m, nil
}

func isBlank(line string) bool { return strings.Trim(line, " \t\u00a0") == "" }

var (
	matterKey  = pattern(`^[\w-]+:([ \t\x{a0}]|$)`)
	matterLine = pattern(`^(?:[\w-]+:([ \t\x{a0}]|$)|[\s\x{a0}-]|$)`)
)

// frontMatterEnd is the line that closes YAML front matter, or 0. A long one must look like YAML, or a rule would swallow the plan.
func frontMatterEnd(lines []string) int {
	if len(lines) < 3 || strings.TrimSpace(lines[0]) != "---" || !slices.ContainsFunc(lines[1:3], matterKey().MatchString) {
		return 0
	}
	for i := 2; i < len(lines) && (i < 100 || matterLine().MatchString(lines[i])); i++ {
		if strings.TrimSpace(lines[i]) == "---" {
			return i
		}
	}
	return 0
}

// asMeant repairs what people type for a heading, bullet or box but Markdown does not take for one.
// Only the tree sees the result: agents are given the lines as written.
func asMeant(line string) string {
	line = strings.ReplaceAll(line, "\u00a0", " ")
	rest := strings.TrimLeft(line, " \t")
	indent := line[:len(line)-len(rest)]
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.ContainsRune("•◦▪‣·●–—", first) && strings.IndexAny(rest[size:], " \t") == 0:
		return indent + "- " + strings.TrimSpace(rest[size:])
	case first == '☐':
		return indent + "- [ ] " + rest[size:]
	case first == '☑' || first == '☒':
		return indent + "- [x] " + rest[size:]
	case strings.ContainsRune("-*+", first) && hasBox(rest[1:]):
		return indent + rest[:1] + " " + rest[1:]
	case first == '[' && hasBox(rest):
		return indent + "- " + rest
	case strings.HasPrefix(rest, "##"):
		if title := strings.TrimLeft(rest, "#"); strings.IndexAny(title, " \t") != 0 {
			return line[:len(line)-len(title)] + " " + title
		}
	}
	return line
}

// shallow stops nesting at maxDepth, as every line costs the parser a step for each open block.
type shallow struct {
	parser.BlockParser
	tooDeep *int
}

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if *s.tooDeep >= 0 {
		return nil, parser.NoChildren
	}
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindListItem || n.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	line, _ := reader.Position()
	opened, state := s.BlockParser.Open(parent, reader, pc)
	if opened != nil && depth >= maxDepth {
		*s.tooDeep = line
	}
	return opened, state
}

// commentsOnly keeps tags such as <details> from swallowing the list that follows them.
type commentsOnly struct{ parser.BlockParser }

func (c commentsOnly) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, reader, pc)
}
