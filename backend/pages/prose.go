package pages

import (
	"html/template"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
)

// maxProse is the longest text that is read as Markdown, which can take quadratic time.
const maxProse = 32 << 10

// markdown has no parser for HTML, links or images, so an agent's tags and addresses stay visible as text.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewListParser(), 1),
			util.Prioritized(parser.NewListItemParser(), 2),
			util.Prioritized(parser.NewCodeBlockParser(), 3),
			util.Prioritized(parser.NewATXHeadingParser(), 4),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 5),
			util.Prioritized(parser.NewBlockquoteParser(), 6),
			util.Prioritized(parser.NewParagraphParser(), 7),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewEmphasisParser(), 2),
		),
	)
})

var markdownHTML = sync.OnceValue(func() html.Renderer { return html.New(html.WithHardWraps()) })

func prose(text string) (template.HTML, error) {
	if len(text) > maxProse {
		return template.HTML("<pre>" + template.HTMLEscapeString(text) + "</pre>"), nil
	}
	var out strings.Builder
	source := []byte(text)
	err := markdownHTML().Render(&out, source, markdown().Parse(source))
	return template.HTML(out.String()), err
}
