package diffview

import (
	"iter"
	"runtime"
	"strings"
	"time"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"golang.org/x/sync/errgroup"
)

const (
	// alwaysColoured is how many lines are coloured however long that takes.
	alwaysColoured = 2000
	// stuckTime ends the work on text that sends a lexer's patterns into a spin.
	stuckTime = 10 * time.Second
	// passageLines is about how many lines are lexed together, so that a long hunk can use every core.
	passageLines = 250
)

// Lexer cuts source text into pieces, each with the class of its style or none.
type Lexer = func(source string) (iter.Seq2[string, string], error)

// passage is consecutive lines of one side of a hunk.
type passage struct {
	file     *File
	lexer    Lexer
	lines    []*line
	oldSide  bool
	finished bool
}

// Colour adds syntax colours, starting from the top, until the time is up.
func (d *Diff) Colour(lexerFor func(file string) Lexer, within time.Duration) {
	start, queued := time.Now(), 0
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	passages := d.passages(lexerFor)
	for _, p := range passages {
		deadline := start.Add(within)
		if queued < alwaysColoured {
			deadline = start.Add(stuckTime)
		}
		queued += len(p.lines)
		group.Go(func() error {
			p.finished = time.Now().Before(deadline) && p.colour(deadline)
			return nil
		})
	}
	_ = group.Wait()
	for _, p := range passages {
		p.file.Plain = p.file.Plain || !p.finished
	}
}

func (d *Diff) passages(lexerFor func(file string) Lexer) (all []*passage) {
	for _, file := range d.Files {
		lexer := lexerFor(file.Path)
		if lexer == nil || file.Generated {
			continue
		}
		for _, h := range file.hunks {
			for _, op := range []gitdiff.LineOp{gitdiff.OpDelete, gitdiff.OpAdd} {
				for _, lines := range cutSide(h.lines, op) {
					all = append(all, &passage{file: file, lexer: lexer, lines: lines, oldSide: op == gitdiff.OpDelete})
				}
			}
		}
	}
	return all
}

// cutSide cuts one side of a hunk before unindented lines that follow a blank one, where a lexer is likely at rest.
// The old side is needed only as far as its last deletion.
func cutSide(lines []line, op gitdiff.LineOp) (passages [][]*line) {
	for op == gitdiff.OpDelete && len(lines) > 0 && lines[len(lines)-1].op != op {
		lines = lines[:len(lines)-1]
	}
	var current []*line
	for i := range lines {
		l := &lines[i]
		if l.op != op && l.op != gitdiff.OpContext {
			continue
		}
		n := len(current)
		if n >= 4*passageLines || n >= passageLines && current[n-1].text == "" && strings.IndexAny(l.text, " \t") != 0 {
			passages, current = append(passages, current), nil
		}
		current = append(current, l)
	}
	if len(current) > 0 {
		passages = append(passages, current)
	}
	return passages
}

func (p *passage) colour(deadline time.Time) (finished bool) {
	// Chroma panics when a fragment leads a lexer into a state that its author did not expect.
	defer func() { _ = recover() }()
	var source strings.Builder
	for _, l := range p.lines {
		if len(l.text) <= longLine {
			source.WriteString(l.text)
		}
		source.WriteByte('\n')
	}
	tokens, err := p.lexer(source.String())
	if err != nil {
		return false
	}
	rest, offset := p.lines, 0
	for token, class := range tokens {
		if len(rest) == 0 {
			break
		}
		if time.Now().After(deadline) {
			return false
		}
		for piece := range strings.Lines(token) {
			text, endsLine := strings.CutSuffix(piece, "\n")
			p.paint(rest[0], offset, text, class)
			if offset += len(text); endsLine {
				rest, offset = rest[1:], 0
			}
		}
	}
	return true
}

// paint checks the token against the line, because some lexers drop text. Context belongs to the new side.
func (p *passage) paint(l *line, offset int, text, class string) {
	end := offset + len(text)
	if class == "" || text == "" || p.oldSide && l.op == gitdiff.OpContext || end > len(l.text) || l.text[offset:end] != text {
		return
	}
	if last := len(l.colours) - 1; last >= 0 && l.colours[last].class == class && l.colours[last].end == offset {
		l.colours[last].end = end
		return
	}
	l.colours = append(l.colours, span{offset, end, class})
}
