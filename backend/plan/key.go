package plan

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	stepWord  = `{task}|{phase}`
	plural    = `(?:s|n|e)?`
	number    = `\d{1,6}(?:\.\d{1,4}){0,4}`
	separator = `\s*[:：.)．、]\s*|\s+[-–—]+\s+|\s*[–—]\s*`
	numeral   = `[一二三四五六七八九十]{1,3}`
)

var (
	wordKey   = pattern(`(?i)^(` + stepWord + `)\s*#?((?:[a-z]{1,3}-?)?` + number + `[a-z]?)(?:` + separator + `|\s+|$)`)
	letterKey = pattern(`^((?i:` + stepWord + `)) +([A-Z]|[IVX]{2,5})(?:` + separator + `|$)`)
	anyKey    = pattern(`^(?:(\p{Han}|[\pL\pM]{2,16}(?: [\pL\pM]{2,16})??)\s*#?(` + number + `[a-z]?|\b[IVX]{1,5})|([A-Za-z]` + number + `[a-z]?|[A-Za-z]{1,8}\d{0,4}(?:[-.][A-Z]{1,4})*(?:[-.][A-Za-z]{0,2}\d{1,6})+[a-z]?))(?:` + separator + `|\s+|$)`)
	listKey   = pattern(`^[(\[]?([A-Za-z]\d{0,3}|[IVX]{2,5}|[ivx]{2,5}|\d{1,4})(?:[.):\]]| [-–—]) +`)
	codeKey   = pattern(`(?i)^\[?(t\d{1,6}[a-z]?|[a-z]{1,8}-\d{1,6}[a-z]?)(\]:?\s*|` + separator + `|\s+|$)`)
	numberKey = pattern(`(?i)^#?(` + number + `[a-z]?)(` + separator + `|\s+|$)`)
	edgeAside = pattern(`(?i)\s*[(\[]({after}|depends on|blocked by|depende de|dépend de|abhängig von|依赖|依存)( ?:)?\s*([^()\[\]]*)[)\]]`)
	edgeTail  = pattern(`(?i)\s(?:[-–—] (after|depends on|blocked by) (` + idList + `)|(?-i:(after|depends on|blocked by)): (.+))$`)
	adviceTag = pattern(`^(?:\[(?:P|p|[Uu][Ss]\d+)\]\s*)+`)
	timestamp = pattern(`(?i)^[(\[](?:\d{4}-\d\d-\d\d[^)\]]{0,24}|yyyy[^)\]]{0,24}|pending|tbd|in progress)[)\]][\s:–—-]*`)
	// 第一阶段, 1단계, 2. Schritt and 阶段一, in which the number comes first or is not in digits.
	numberFirst = pattern(`^(?:第 ?(\d+|` + numeral + `) ?(` + stepWord + `|\p{Han}|\p{Katakana}+)|(\d+)(\p{Hangul}{2,3})|(\d+)[.ªº] ?((?i:{phase}))(?::| [-–—])|(\p{Han}{2,3}|)??(` + numeral + `)(?:[:、. ]|$))[:、.]? *`)
	doing       = pattern(`^(?:implement|implemented|finish|{done}) `) // as in "Implement milestone 2"
	digits      = pattern(`\d{1,9}`)
)

// name is what the first line of a heading or item says.
type name struct {
	word  string // "task" or "phase", in lower case, if the id came with one
	key   string
	title string
}

func (n name) isTask() bool { return n.word != "" && means(n.word, taskWord) }

func (n name) String() string { return clip(oneLine(n.key+" "+n.title), 80) }

// id is the form in which "Milestone 1" and M1 are equal, and "Phase 1" is not task 1.
func (n name) id() string { return strings.Replace(fold(n.word), "milestone", "m", 1) + sameKey(n.key) }

func isDotted(key string) bool { return prefix(key) == "" && strings.Contains(key, ".") }

func isWholeNumber(key string) bool { return prefix(key) == "" && !isDotted(key) }

// numbersIn gives what an id counts: 2 and 10 for "2.10", 4 for "IV".
func numbersIn(key string) (numbers []int) {
	for _, found := range digits().FindAllString(key, 8) {
		n, _ := strconv.Atoi(found)
		numbers = append(numbers, n)
	}
	if n := slices.Index(strings.Fields("I II III IV V VI VII VIII IX X XI XII"), key); n >= 0 {
		return []int{n + 1}
	}
	return numbers
}

// prefix is the letters that an id such as US-001 starts with.
func prefix(key string) string {
	if end := strings.IndexFunc(key, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		key = key[:end]
	}
	return strings.ToLower(key)
}

// name splits the author's id from the title.
func (n *node) name() name {
	if n.named == nil {
		n.named = new(cutName(n.text, n.isHeading()))
	}
	return *n.named
}

func (n *node) counted() name {
	if n.numbered == nil {
		n.numbered = new(countedName(n.text))
	}
	return *n.numbered
}

// line is the first line without its decoration.
func (n *node) line() string { return undecorated(n.text) }

func undecorated(text string) string {
	const longest = 400
	return strings.TrimLeftFunc(norm.NFC.String(plain(clip(text, longest))), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.So, r) || unicode.IsMark(r)
	})
}

func cutName(text string, isHeading bool) name {
	return cutWith(text, func(text string) name { return cutKey(text, isHeading) })
}

// countedName reads any word before a number as that of a step. It is one only if other headings count with it.
func countedName(text string) name {
	return cutWith(text, func(text string) name {
		if m := anyKey().FindStringSubmatch(text); m != nil {
			return name{doing().ReplaceAllString(strings.ToLower(m[1]), ""), m[2] + m[3], text[len(m[0]):]}
		}
		return name{title: text}
	})
}

// cutWith lets cut see a line in a plain form, and gives the title as it was written.
func cutWith(text string, cut func(string) name) name {
	if text = undecorated(text); strings.IndexAny(text, "([") == 0 {
		text = timestamp().ReplaceAllString(text, "")
	}
	n, runes := cut(wordFirst(narrow(text))), []rune(text)
	if n.key == "" {
		return name{title: text}
	}
	n.title = string(runes[max(0, len(runes)-utf8.RuneCountInString(n.title)):])
	return n
}

// wordFirst rewrites the start of a line such as "第二阶段" as "阶段 2: ".
func wordFirst(text string) string {
	if text == "" || text[0] < utf8.RuneSelf && !unicode.IsDigit(rune(text[0])) {
		return text
	}
	m := numberFirst().FindStringSubmatch(text)
	if m == nil {
		return text
	}
	count := m[1] + m[3] + m[5] + m[8]
	if !unicode.IsDigit(rune(count[0])) {
		n := 0
		for _, r := range count {
			if digit := slices.Index([]rune("一二三四五六七八九"), r) + 1; digit > 0 {
				n += digit
			} else {
				n = 10 * max(n, 1)
			}
		}
		count = strconv.Itoa(n)
	}
	return strings.TrimSpace(m[2]+m[4]+m[6]+m[7]+" "+count) + ": " + text[len(m[0]):]
}

// narrow turns full-width letters, digits and punctuation into ASCII, one for one.
func narrow(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '！' && r <= '～' {
			return r - '！' + '!'
		}
		if r == '\u3000' {
			return ' '
		}
		return r
	}, text)
}

// takeLetters makes ids of marks such as "A." and "(1)" if every node has its own. On one alone, as in "S3: Upload", it is part of the title.
func takeLetters(nodes []*node) {
	names, seen := make([]name, len(nodes)), map[string]bool{}
	for i, n := range nodes {
		m := listKey().FindStringSubmatch(n.name().title)
		if m == nil || n.name().key != "" || seen[m[1]] || len(nodes) == 1 {
			return
		}
		names[i], seen[m[1]] = name{key: m[1], title: n.name().title[len(m[0]):]}, true
	}
	for i, n := range nodes {
		n.named = &names[i]
	}
}

func cutKey(text string, isHeading bool) name {
	if isHeading {
		if m := letterKey().FindStringSubmatch(text); m != nil {
			return name{strings.ToLower(m[1]), m[2], text[len(m[0]):]}
		}
	}
	if !strings.ContainsAny(clip(text, 24), "0123456789") {
		return name{title: text}
	}
	if m := wordKey().FindStringSubmatch(text); m != nil {
		return name{strings.ToLower(m[1]), m[2], text[len(m[0]):]}
	}
	// Without punctuation after them, "UTF-8 names" and "404 page" are titles.
	if m := codeKey().FindStringSubmatch(text); m != nil && (strings.TrimSpace(m[2]) != "" || isTaskPrefix(prefix(m[1]))) {
		return name{key: m[1], title: text[len(m[0]):]}
	}
	if m := numberKey().FindStringSubmatch(text); m != nil {
		digitsOnly := strings.Trim(m[1], "0123456789.") == ""
		if strings.TrimSpace(m[2]) != "" || digitsOnly && (strings.Contains(m[1], ".") || isHeading && len(m[1]) < 3) {
			return name{key: m[1], title: text[len(m[0]):]}
		}
	}
	return name{title: text}
}

func isTaskPrefix(letters string) bool {
	return letters == "t" || letters == "us" || letters == "task" || letters == "story"
}

// plain removes bold and struck-out marks, except in inline code.
func plain(text string) string {
	if !strings.ContainsAny(text, `*~\_`) {
		return text
	}
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		for _, mark := range [][2]string{{"**", ""}, {"~~", ""}, {`\.`, "."}} {
			parts[i] = strings.ReplaceAll(parts[i], mark[0], mark[1])
		}
	}
	text = strings.Join(parts, "`")
	for _, mark := range []string{"__", "_", "*"} {
		if len(text) > 2*len(mark) && strings.HasPrefix(text, mark) && strings.HasSuffix(text, mark) && strings.Count(text, mark) == 2 {
			return text[len(mark) : len(text)-len(mark)]
		}
	}
	return text
}

// tidyTitle gives one short line, free of the tags and asides that are not part of the name.
func tidyTitle(title string) string {
	const longest = 160
	if strings.ContainsAny(title, "([") {
		title = adviceTag().ReplaceAllString(title, "")
		title = edgeAside().ReplaceAllStringFunc(title, func(aside string) string {
			if strings.ContainsAny(aside, ":0123456789") {
				return ""
			}
			return aside
		})
	}
	if prose, labels := cutLabels(title); prose != "" && slices.ContainsFunc(labels, label.isSetting) {
		title = prose
	}
	if m := findEdgeTail(title); m != nil {
		title = trimSeparator(strings.TrimSuffix(title, m[0]))
	}
	title = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, title)
	return clip(oneLine(norm.NFC.String(title)), longest)
}

// findEdgeTail matches the end of a title such as "Menu — after 1" or "Menu after: Table".
func findEdgeTail(title string) []string {
	if !strings.ContainsAny(title, ":-–—") {
		return nil
	}
	return edgeTail().FindStringSubmatch(title)
}

// sameKey gives the form in which T012 and t12, or US-001 and US1, are equal.
func sameKey(key string) string {
	same := make([]byte, 0, len(key))
	isDigit := func(c byte) bool { return c >= '0' && c <= '9' }
	key = strings.ToLower(key)
	for i := range len(key) {
		leadingZero := key[i] == '0' && i+1 < len(key) && isDigit(key[i+1]) && (len(same) == 0 || !isDigit(same[len(same)-1]))
		afterLetter := (key[i] == '-' || key[i] == '_') && i > 0 && !isDigit(key[i-1])
		if !leadingZero && !afterLetter {
			same = append(same, key[i])
		}
	}
	return strings.TrimPrefix(string(same), "task")
}

// sameTitle gives the form in which titles that differ in case, spacing and punctuation are equal.
func sameTitle(title string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFKC.String(title)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '+' && r != '#'
	}), " ")
}

// isTitled says whether n is a heading that means one of these things.
func (n *node) isTitled(among ...meaning) bool {
	return n.isHeading() && means(n.name().title, among...)
}
