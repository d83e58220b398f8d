package plan

import (
	"slices"
	"strings"
	"unicode"
)

// idList is ids and nothing else: "2", "tasks 1-3 and #5", "T012, i18n-02".
const (
	anID   = `(?:(?:` + stepWord + `)` + plural + ` *)?#?(?:[a-z][\w-]*?)??` + number + `[a-z]?`
	idList = anID + `(?:(?:[-–,;&+、 ]|{and}|to)+` + anID + `)*`
)

var (
	onlyIDs = pattern(`(?i)^` + idList + `[ .]*$`)
	// "after 2" as a sentence, an aside or a row of a table.
	withoutColon    = pattern("(?i)(^|[.;(] *)[|*_` ]*(after|depends on|blocked by)[|*_` =–—-]+(" + idList + ")[|*_`.) ]*$")
	soundsLikeProse = pattern(`(?i)^(?:the|that|all|any|whether|is|are|does|no|every|each|it|you|we|ensure|confirm|make sure) \pL`)
)

const emphasis = "*_`"

// kindOfLabel reads a label's name, which may be emphasised or follow an emoji.
func kindOfLabel(name string) sense {
	if strings.ContainsFunc(name, func(r rune) bool {
		return unicode.IsPunct(r) && !strings.ContainsRune("-'*_", r) || strings.ContainsRune("|>=+$<~", r)
	}) {
		return sense{}
	}
	return senseOf(name, afterLabel, dependsLabel, blocksLabel, checkLabel, mustNotLabel, statusLabel, idLabel, titleLabel, beforeLabel)
}

// opening is a label's name within a line, with the emphasis before it and the colon after it.
type opening struct {
	sense
	start, colon, end int
}

// cutLabels splits a line into the prose that it starts with and its labels.
func cutLabels(line string) (prose string, labels []label) {
	prose = line
	for _, o := range slices.Backward(findOpenings(line)) {
		end := len(line)
		if len(labels) > 0 {
			end = o.end + len(trimSeparator(prose[o.end:]))
		}
		if l, ok := o.read(line[:end]); ok {
			labels, prose = append(labels, l), line[:o.start]
		}
	}
	slices.Reverse(labels)
	if len(labels) == 0 {
		prose, labels = cutWithoutColon(line)
	}
	for i := range labels {
		labels[i].inLine = i > 0 || prose != ""
		labels[i].loose = labels[i].loose || labels[i].inLine
	}
	if len(labels) > 0 {
		prose = trimSeparator(prose)
	}
	return prose, labels
}

// parseLabel reads the label that a line starts with.
func parseLabel(line string) (label, bool) {
	if _, labels := cutLabels(line); len(labels) > 0 && !labels[0].inLine {
		return labels[0], true
	}
	return label{}, false
}

const separators = ",;|·•—–("

func trimSeparator(text string) string {
	return strings.TrimSuffix(strings.TrimRight(text, " \t"+separators), " -")
}

func findOpenings(line string) (found []opening) {
	const most = 12
	var last opening
	quote, opened := rune(0), 0 // the inline code, or the string in a command, that is open
	for i, r := range line {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '`' || last.meaning == checkLabel && (r == '"' || r == '\'')):
			quote, opened = r, i
		case (r == ':' || r == '：') && len(found) < most:
			if o := openingAt(line, i, last.meaning); o.meaning != "" && o.start >= last.end && (quote == 0 || quote == '`' && opened >= o.start) {
				o.end = i + len(string(r))
				found, last = append(found, o), o
			}
		}
	}
	return found
}

// openingAt looks for a label's name before a colon. previous is the line's last label so far, if it has one.
func openingAt(line string, colon int, previous meaning) opening {
	const longestName = 40
	if colon < longestName && previous == "" {
		if kind := kindOfLabel(line[:colon]); kind.meaning != "" {
			return opening{sense: kind, colon: colon}
		}
	}
	head := strings.TrimRight(line[:colon], " "+emphasis)
	// In another language, a name has to stand alone between separators.
	translated := strings.TrimLeft(head[len(strings.TrimRightFunc(head, func(r rune) bool { return unicode.IsLetter(r) || r == ' ' })):], " ")
	if s := kindOfLabel(translated); s.isEnglish || s.meaning != dependsLabel && s.meaning != statusLabel {
		translated = "after"
	}
	for _, name := range []string{translated, "after", "depends on", "dependencies", "blocked by", "blocks", "before", "check", "must not", "status"} {
		if at := len(head) - len(name); at > 0 && strings.EqualFold(head[at:], name) {
			o := opening{sense: kindOfLabel(name), start: len(strings.TrimRight(head[:at], emphasis)), colon: colon}
			if o.standsApart(line, o.start < at, previous) {
				return o
			}
		}
	}
	return opening{}
}

// standsApart tells a label within a line from a word in a sentence, as in "skip the check: it is slow".
func (o opening) standsApart(line string, emphasised bool, previous meaning) bool {
	words := strings.TrimRight(line[:o.start], " \t")
	spaced, name := len(words) < o.start, line[o.start:o.colon]
	punctuated := trimSeparator(words) != words || spaced && strings.HasSuffix(words, ".")
	isOrder := o.meaning == afterLabel || o.meaning == dependsLabel && !strings.EqualFold(name, "dependencies")
	switch {
	case !spaced && !punctuated, previous == checkLabel && !isOrder && o.meaning != mustNotLabel:
		return false
	case emphasised, o.meaning == beforeLabel && previous == "":
		return true
	case previous != "":
		return punctuated || !leadsOn(words) && (isOrder || previous != mustNotLabel)
	case o.meaning == checkLabel:
		return punctuated && (strings.HasPrefix(line[o.colon:], ": `") || name == "check" && !strings.HasSuffix(words, ","))
	}
	return punctuated && (isOrder || o.meaning == mustNotLabel)
}

// leadsOn says whether text ends in a word that no sentence ends in.
func leadsOn(text string) bool {
	return slices.Contains([]string{"the", "an", "this", "and", "to"}, text[strings.LastIndexByte(text, ' ')+1:])
}

// read takes the value from the rest of the line, however the name or the whole label is emphasised.
func (o opening) read(line string) (label, bool) {
	written, value := line[o.start:o.colon], line[o.end:]
	name := strings.TrimLeft(written, emphasis)
	mark := written[:len(written)-len(name)]
	if mark != "" && !strings.HasSuffix(strings.TrimSpace(name), mark) {
		if after, closed := strings.CutPrefix(value, mark); closed {
			value = after
		} else if inside, rest, _ := strings.Cut(value, "`"); mark != "`" {
			value = strings.TrimSuffix(value, mark)
		} else if value = inside; strings.Trim(rest, " .)") != "" {
			return label{}, false // a sentence about the label
		}
	}
	l := label{value: withoutComments(value), loose: mark == "`"}
	if strings.HasSuffix(line[:o.start], "(") {
		l.value, _, _ = strings.Cut(l.value, ")")
	}
	if !l.settle(o.sense) {
		return l, false
	}
	if o.start > 0 && l.kind == afterLabel && !isIDList(l.value) {
		l.kind, l.tentative = dependsLabel, true
	}
	return l, (o.start == 0 || l.value != "") && (l.kind != checkLabel || !soundsLikeProse().MatchString(clip(l.value, 20)))
}

func isIDList(text string) bool { return len(text) < 400 && onlyIDs().MatchString(narrow(text)) }

func cutWithoutColon(line string) (string, []label) {
	const longest = 120
	end := strings.TrimRight(line, "|.) "+emphasis)
	if !strings.ContainsAny(end[max(0, len(end)-2):], "0123456789") {
		return line, nil
	}
	from := max(0, len(line)-longest)
	m := withoutColon().FindStringSubmatchIndex(line[from:])
	if m == nil || from > 0 && m[3] == 0 {
		return line, nil
	}
	l := label{kind: kindOfLabel(line[from+m[4] : from+m[5]]).meaning, value: line[from+m[6] : from+m[7]], loose: true}
	if m[3] > 0 || strings.Trim(l.value, "0123456789#,- ") != "" { // it may be "(after 2024)" or "After ES2020."
		l.kind, l.tentative = dependsLabel, true
	}
	return line[:from+m[3]], []label{l}
}

var labelName = pattern("(?i)((?:{after}|{depends}|{blocks}|{check}|{mustnot}|{status}|{id}|{title}|{before})[ \t\u00a0*_`-]*)([:：])")

// escapeLabels turns the labels of a line into prose, which looks the same when rendered if they have a colon.
func escapeLabels(line string) string {
	line = labelName().ReplaceAllString(line, `$1\$2`)
	if _, labels := cutWithoutColon(line); labels != nil {
		line += " …"
	}
	return line
}
