package plan

import (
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
)

var (
	statusMark = pattern(`(?i)[(\[](optional|manual|done|completed?|cancell?ed)[)\]]|^(optional|manual):|[-–—] (done|completed?)$`)
	lastTick   = pattern(`(?i)(\pL*|\p{So}\x{FE0F}?)[\s*(—–-]*[✅✔☑]\x{FE0F}?[\s*]*(done|completed?)?[*)]*$`)
	checkpoint = pattern(`(?i)^(?:final )?checkpoint(?:$|:|\s+[-–—(\d])`)
)

func reasonFor(word string) string {
	switch strings.ToLower(word) {
	case "done", "complete", "completed", "closed", "merged", "finished", "shipped", "resolved", "implemented":
		return isDone
	case "cancelled", "canceled", "wontfix", "dropped", "abandoned", "superseded":
		return isCancelled
	case "optional":
		return isOptional
	case "manual":
		return isManual
	}
	return ""
}

// marked is the reason that a node's own first line gives for not running it.
func (n *node) marked(format Format) string {
	switch {
	case n.box.state == 'x':
		return isDone
	case n.box.optional:
		return isOptional
	case n.box.state == '!':
		return isBlocked
	case n.box.state == '-' && format != Kiro, // Kiro's mark for work in progress
		strings.HasPrefix(n.text, "~~") && strings.HasSuffix(n.text, "~~"):
		return isCancelled
	case n.isHeading() && isTicked(n):
		return isDone
	}
	title := n.name().title
	if !strings.ContainsAny(title, "([:-–—") {
		return ""
	}
	if m := statusMark().FindStringSubmatch(title); m != nil {
		return reasonFor(m[1] + m[2] + m[3])
	}
	return ""
}

// isTicked tells "Add the table ✅", which is done, from a title such as "Show a ✅" or "Ship it 🎉 ✅".
// Nor does a tick at the end outweigh boxes of which none is ticked.
func isTicked(n *node) bool {
	const ticks = "✅✔☑"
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
	switch {
	case n.isTitled("done", "completed", "finished"):
		return isDone
	case n.isTitled("manual", "manual steps", "manual tasks", "manual testing", "manual verification", "post completion"):
		return isManual
	case n.isTitled("optional", "optional tasks"):
		return isOptional
	}
	return n.marked(format)
}

// finished says whether n has boxes to tick below it, and all of those that are required are ticked.
func (n *node) finished(format Format) bool {
	ticked := false
	for _, b := range n.outermost(isBox) {
		switch why := b.marked(format); {
		case why == isDone || why == "" && b.finished(format):
			ticked = true
		case why != isOptional && why != isCancelled:
			return false
		}
	}
	return ticked
}

// whySkipped says why a unit is not to be run, or nothing if it is.
func (u *unit) whySkipped(format Format) string {
	if why := u.node.marked(format); why != "" {
		return why
	}
	for above := range u.node.parent.lineage() {
		// Higher up is the document's own title, which may be anything.
		if isTasksHeading(above) && format == Eki || above.level == 1 && len(u.doc.root.children) == 1 {
			break
		}
		if why := above.inherited(format); why != "" {
			return why
		}
	}
	if at := slices.IndexFunc(u.labels, func(l label) bool { return l.kind == statusLabel && !isOnBox(l) == !isBox(u.node) }); at >= 0 {
		word, _, _ := strings.Cut(sameTitle(clip(u.labels[at].value, 40)), " ")
		if why := reasonFor(word); why != "" {
			return why
		}
	}
	if u.node.finished(format) {
		return isDone
	}
	return ""
}
