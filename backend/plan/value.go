package plan

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// value is a piece of JSON or YAML. Numbers stay as they were written, since 1.10 is not the id 1.1.
type value struct {
	line  int    // from 1
	key   string // if it is a field
	text  string
	parts []value // the entries of a list, or the fields of an object
}

// field finds the first of these fields that is there, however its words are joined.
func (v value) field(names ...string) value {
	for _, name := range names {
		if at := slices.IndexFunc(v.parts, func(part value) bool { return fold(part.key) == name }); at >= 0 {
			return v.parts[at]
		}
	}
	return value{}
}

// texts is a list's entries, or the text itself if it is no list.
func (v value) texts() (texts []string) {
	for _, part := range v.parts {
		texts = append(texts, part.text+part.field("id").text)
	}
	if len(texts) == 0 {
		return []string{v.text}
	}
	return texts
}

var errTooDeep = fmt.Errorf("it is nested more than %d deep", maxDepth)

// jsonReader keeps the order of fields and their lines, which unmarshalling would lose.
type jsonReader struct {
	*jsontext.Decoder
	text          string
	line, counted int
}

func parseJSON(name, text string) (value, error) {
	r := &jsonReader{Decoder: jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), text: text, line: 1}
	v, err := r.read()
	if rest := strings.TrimSpace(text[r.InputOffset():]); err == nil && rest != "" {
		err = &jsontext.SyntacticError{ByteOffset: int64(strings.LastIndex(text, rest)), Err: errors.New("there is text after its end")}
	}
	if syntax, is := errors.AsType[*jsontext.SyntacticError](err); is {
		r.line, err = 1+strings.Count(text[:min(int(syntax.ByteOffset), len(text))], "\n"), syntax.Err
	}
	if err != nil {
		return v, Place{name, r.line}.errorf("this cannot be read as JSON: %v; mend it and try again", err)
	}
	return v, nil
}

func (r *jsonReader) read() (value, error) {
	t, err := r.ReadToken()
	if err != nil {
		return value{}, err
	}
	r.line, r.counted = r.line+strings.Count(r.text[r.counted:r.InputOffset()], "\n"), int(r.InputOffset())
	v, kind := value{line: r.line}, t.Kind()
	switch {
	case kind == 'n':
		return v, nil
	case kind != '{' && kind != '[':
		v.text = t.String()
		return v, nil
	case r.StackDepth() > maxDepth:
		return v, errTooDeep
	}
	for r.PeekKind() != '}' && r.PeekKind() != ']' {
		var key, part value
		if kind == '{' {
			key, err = r.read()
		}
		if err == nil {
			part, err = r.read()
		}
		if err != nil {
			return v, err
		}
		part.key = key.text
		v.parts = append(v.parts, part)
	}
	_, err = r.ReadToken()
	return v, err
}

// unquoted matches a line such as "title: Fix: the menu" or "assignee: @ana", which tools write although YAML forbids it.
var unquoted = pattern("(?m)^([ -]*[\\w-]+: +)([@`].*|\\[@.*|[^\\s\"'\\[{|>&].*: .*)$")

func parseYAML(text string) (value, error) {
	tokens := lexer.Tokenize(text)
	if err := checkSize(tokens); err != nil {
		return value{}, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		file, err = parser.ParseBytes([]byte(unquoted().ReplaceAllStringFunc(text, func(line string) string {
			m := unquoted().FindStringSubmatch(line)
			return m[1] + "'" + strings.ReplaceAll(strings.TrimSpace(m[2]), "'", "''") + "'"
		})), 0, parser.AllowDuplicateMapKey())
	}
	if mistake, is := errors.AsType[yaml.Error](err); is {
		return value{line: mistake.GetToken().Position.Line}, errors.New(mistake.GetMessage())
	}
	if err != nil || len(file.Docs) == 0 {
		return value{}, err
	}
	return fromYAML(file.Docs[0].Body, map[string]value{}), nil
}

// checkSize refuses the shapes on which the parser's time grows with the square of their size.
func checkSize(tokens token.Tokens) error {
	depth, fields := 0, 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth, fields = max(0, depth-1), 0
		case token.MappingValueType:
			fields++
		case token.SequenceEntryType:
			fields = 0
		}
		if depth > maxDepth || t.Type == token.SequenceEntryType && t.Position.Column > 8*maxDepth {
			return errTooDeep
		}
		if fields > MaxTasks {
			return errors.New("it has more than 1,000 fields in a row")
		}
	}
	return nil
}

func fromYAML(n ast.Node, anchors map[string]value) (v value) {
	const longestShared = 100 // each use of an anchor is a copy
	switch n := n.(type) {
	case nil:
		return v
	case *ast.NullNode:
	case *ast.MappingNode:
		for _, field := range n.Values {
			part := fromYAML(field.Value, anchors)
			part.key, part.line = field.Key.GetToken().Value, field.Key.GetToken().Position.Line
			v.parts = append(v.parts, part)
		}
	case *ast.SequenceNode:
		for _, entry := range n.Values {
			v.parts = append(v.parts, fromYAML(entry, anchors))
		}
	case *ast.AnchorNode:
		if v = fromYAML(n.Value, anchors); len(v.parts) <= longestShared && len(v.text) <= longestShared {
			anchors[n.Name.GetToken().Value] = v
		}
	case *ast.AliasNode:
		v = anchors[n.Value.GetToken().Value]
	case *ast.TagNode:
		v = fromYAML(n.Value, anchors)
	case *ast.LiteralNode:
		v.text = strings.TrimSpace(n.Value.Value)
	default:
		v.text = n.GetToken().Value
	}
	v.line = n.GetToken().Position.Line
	return v
}

// readMatter reads the front matter as YAML, and makes labels of its fields.
// If it is not YAML its lines stay prose, which will do for a title or a status but not for a list of tasks.
func (d *document) readMatter(o *outline) error {
	end := frontMatterEnd(d.lines)
	if end == 0 {
		return nil
	}
	text := "\n" + strings.NewReplacer("\t", "  ", "\u00a0", " ").Replace(strings.Join(d.lines[1:end], "\n")) + "\n"
	matter, err := parseYAML(text)
	if at := (Place{d.name, matter.line}); err != nil && strings.Contains(text, "\ntodos:") {
		return at.errorf("the front matter cannot be read as YAML: %v; mend it and try again", err)
	} else if err != nil {
		o.note(at, "the front matter is not YAML (%v), so it was read as text; check the tasks and their order", err)
		for _, l := range d.labelsIn(span{0, end}) {
			d.matter.parts = append(d.matter.parts, value{key: string(l.kind), text: strings.Trim(l.value, `"'`)})
		}
		return nil
	}
	var labels []label
	for i, field := range matter.parts {
		kind, lines := kindOfLabel(field.key), span{field.line - 1, end}
		if i+1 < len(matter.parts) {
			lines.end = max(field.line, matter.parts[i+1].line-1)
		}
		for _, text := range field.texts() {
			if l := (label{span: lines, value: text, within: d.root, atMargin: true, isYAML: true}); l.settle(kind) {
				// Trackers move finished tasks to another folder, and leave their ids here.
				l.tentative = l.tentative || l.kind == dependsLabel
				labels = append(labels, l)
			}
		}
	}
	d.matter, d.labels = matter, slices.Concat(labels, d.labelsIn(span{end, len(d.lines)}))
	return nil
}
