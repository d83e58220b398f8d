package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Why a unit is not run.
const (
	isDone      = "already done"
	isOptional  = "optional"
	isCancelled = "cancelled"
	isBlocked   = "marked as blocked"
	isManual    = "for a person to do"
	isInReview  = "already in review"
	isDeferred  = "put off"
)

func isFinished(why string) bool { return why == isDone || why == isInReview }

var (
	statusMark = pattern(`(?i)[(\[（【][✅✔ ]*([\pL ]{1,16})(?:[ ,:–—-]+\d{4}[\d./ -]*)?[)\]）】]|^({optional}|{manual}) ?[:：]|[-–—] ({done})$`)
	lastTick   = pattern(`(?i)(\pL*|\p{So}\x{FE0F}?)[\s*(（—–-]*[✅✔☑✓]\x{FE0F}?[\s*(（]*({done})?(?:[ (–—-]*\d{4}[\d./ -]*)?[*)）]*$`)
)

func reasonOf(m meaning) string {
	return map[meaning]string{
		doneMark: isDone, doneStatus: isDone, cancelledMark: isCancelled, cancelledStatus: isCancelled,
		optionalMark: isOptional, manualMark: isManual, manualHeading: isManual, reviewStatus: isInReview, deferredStatus: isDeferred,
	}[m]
}

// reasonFor is the reason that a status, such as "Done" or a tick alone, gives for not running a task.
func reasonFor(status string) string {
	if b, _ := cutBox(status); b.state == ' ' {
		return ""
	} else if b.state == 'x' || strings.IndexAny(status, "✅✔☑✓") == 0 && !strings.ContainsFunc(status, unicode.IsLetter) {
		return isDone
	}
	return reasonOf(opensWith(status, doneMark, doneStatus, cancelledMark, cancelledStatus, optionalMark, manualMark, reviewStatus, deferredStatus))
}

// statusOf is what n's own status label says. One under a numbered heading below n is that heading's,
// unless it is the only one and closes n, or n is a whole file.
func statusOf(labels []label, n *node) string {
	labels = slices.DeleteFunc(slices.Clone(labels), func(l label) bool { return l.kind != statusLabel || l.isOnBox() != isBox(n) })
	for _, l := range labels {
		if part := l.partOf(n); part == nil || len(labels) == 1 && (n.parent == nil || part.end == n.end) {
			return l.value
		}
	}
	return ""
}

// marked is the reason that a node's own first line gives for not running it.
func (n *node) marked(format Format) string {
	switch {
	case isRow(n):
		return n.row.status
	case n.box.state == 'x':
		return isDone
	case n.box.optional:
		return isOptional
	case n.box.state == '!':
		return isBlocked
	case n.box.state == '-' && format != Kiro, // Kiro's mark for work in progress
		strings.HasPrefix(n.text, "~~") && strings.HasSuffix(n.text, "~~"):
		return isCancelled
	case n.isHeading() && (isTicked(n) || strings.HasSuffix(n.text, " [x]") && n.name().word != ""):
		return isDone
	}
	title := n.name().title
	if !strings.ContainsAny(title, "([:-–—（【：") {
		return ""
	}
	for _, m := range statusMark().FindAllStringSubmatch(title, 4) {
		if why := reasonOf(senseOf(m[1]+m[2]+m[3], doneMark, cancelledMark, optionalMark, manualMark).meaning); why != "" {
			return why
		}
	}
	return ""
}

// isTicked tells "Add the table ✅", which is done, from a title such as "Show a ✅" or "Ship it 🎉 ✅".
// Nor does a tick at the end outweigh boxes of which none is ticked.
func isTicked(n *node) bool {
	const ticks = "✅✔☑✓"
	if !strings.ContainsAny(n.text, ticks) {
		return false
	}
	m := lastTick().FindStringSubmatch(clip(n.text, 400))
	if strings.IndexAny(n.text, ticks) == 0 || strings.IndexAny(n.name().title, ticks) == 0 || m != nil && m[2] != "" {
		return true
	}
	boxes := n.outermost(isBox)
	if m == nil || len(boxes) > 0 && !slices.ContainsFunc(boxes, func(b *node) bool { return b.box.state == 'x' }) {
		return false
	}
	takesObject := strings.Fields("a an the with to into as of for or and by green show shows add use display print draw render replace remove drop")
	return m[1] == "A" || !strings.ContainsFunc(m[1], unicode.IsSymbol) && !slices.Contains(takesObject, strings.ToLower(m[1]))
}

// inherited is the reason that a heading or item gives for not running anything under it.
func (n *node) inherited(format Format) string {
	title, _, _ := strings.Cut(narrow(n.name().title), "(")
	if why := reasonOf(senseOf(title, doneMark, optionalMark, manualMark, manualHeading).meaning); why != "" && n.isHeading() {
		return why
	}
	return n.marked(format)
}

// finished says whether n has boxes to tick below it, and all of those that are required are ticked.
func (n *node) finished(format Format) bool {
	ticked := false
	for _, b := range n.outermost(func(n *node) bool { return isBox(n) || isRow(n) && n.row.isSure && n.row.hasStatus }) {
		switch why := b.marked(format); {
		case why == isDone || why == "" && b.finished(format):
			ticked = true
		case why != isOptional && why != isCancelled:
			return false
		}
	}
	return ticked
}

// whySkipped says why a node is not to be run, or nothing if it is.
func (d *document) whySkipped(n *node, format Format) string {
	if why := n.marked(format); why != "" {
		return why
	}
	for above := range n.parent.lineage() {
		// Higher up is the document's own title, which may be anything.
		if isTasksHeading(above) && format == Eki || above.level == 1 && len(above.parent.children) == 1 {
			break
		}
		if why := above.inherited(format); why != "" {
			return why
		}
	}
	own := func(n *node) string { return cmp.Or(n.marked(format), reasonFor(statusOf(d.labelsIn(n.span), n))) }
	if why := own(n); why != "" || isRow(n) {
		return why
	}
	// Where the parts of a phase say themselves that they are done, all of them have to.
	parts, finished := n.outermost(isPart), n.finished(format)
	if slices.ContainsFunc(parts, func(part *node) bool { return own(part) == isDone }) {
		finished = !slices.ContainsFunc(parts, func(part *node) bool { return own(part) == "" && !part.finished(format) })
	}
	if finished {
		return isDone
	}
	return ""
}

// isPart spots a numbered heading other than the document's title.
func isPart(n *node) bool { return isNumbered(n) && n.level > 1 }
