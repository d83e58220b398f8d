package route

import (
	"path"
	"slices"
	"strings"

	"eki/backend/api"
	"eki/backend/route/mention"
	"eki/backend/route/model"
)

// Only this much of each end of a text is read: that is where a request around a long paste is.
const endBytes = 2048

func ends(text string) string {
	if len(text) <= 2*endBytes {
		return text
	}
	// The middle's fences still count, so that the tail is read as prose only if it is.
	gap := "\n"
	if strings.Count(text[endBytes:len(text)-endBytes], fence)%2 == 1 {
		gap += fence
	}
	return strings.ToValidUTF8(text[:endBytes]+gap+text[len(text)-endBytes:], "")
}

const fence = "```"

// prose leaves out fenced code, whose paths and links are quoted and not meant.
func prose(text string) string {
	var kept strings.Builder
	for i, part := range strings.Split(text, fence) {
		if i%2 == 0 {
			kept.WriteString(part + "\n")
		}
	}
	return kept.String()
}

// withoutAttached breaks the names of attached files into plain words, because those need no tools to read.
func withoutAttached(text string, attached []string) string {
	if len(attached) == 0 {
		return text
	}
	for _, word := range mention.Words(text) {
		if slices.ContainsFunc(attached, func(name string) bool { return path.Base(name) == path.Base(word) }) {
			text = strings.Replace(text, word, strings.NewReplacer(".", " ", "/", " ").Replace(word), 1)
		}
	}
	return text
}

// mentions is what a text points at.
type mentions struct {
	path, link, localLink, change bool
	passing                       bool     // one of them is only spoken of
	others                        []string // words that may be names from the repository
}

func byBuiltInRule(text string, odds model.Odds, req Request) (api.Intent, bool) {
	text = prose(text)
	found := findMentions(text, odds, req)
	var reasons []string
	var needs []api.Need
	fire := func(fired bool, reason string, need api.Need) {
		if fired {
			reasons, needs = append(reasons, reason), append(needs, need)
		}
	}
	fire(found.path, "names a path", api.NeedsTools)
	fire(found.localLink, "names a local address", api.NeedsTools)
	asksForWork := len(req.Attached) == 0 && odds[model.Code] >= sureOfWork
	pointsElsewhere := len(needs) == 0 && (found.link || req.Pictures)
	fire(pointsElsewhere && (found.change && found.link || asksForWork), "asks for a change", api.NeedsTools)
	if len(needs) == 0 && !asksForWork {
		name := nameInRepository(text, found.others, odds, req)
		fire(name != "", "names "+name+", which is in the repository", api.NeedsTools)
		fire(name != "" && !found.link && odds[model.Web] >= sureOfWork, "asks about the web", api.NeedsWeb)
	}
	fire(found.link, "has a link", api.NeedsWeb)
	fire(req.Pictures, "has a picture", api.NeedsVision)
	fire(found.passing && len(needs) == 0, "only speaks of a path or a link", api.NeedsText)
	return Known(strings.Join(reasons, ", "), needs...), len(needs) > 0
}

func findMentions(text string, odds model.Odds, req Request) (found mentions) {
	// "What is /etc/hosts for?" needs no file. The model alone is too easily sure of that, so the wording must agree.
	inPassing := mention.InPassing(text)
	meant := func(word string) bool {
		passing := odds[model.Chat] >= likely && inPassing(word)
		found.passing = found.passing || passing
		return !passing
	}
	var before string
	for _, word := range mention.Words(text) {
		// "A package.json" is any such file.
		general := mention.Among(strings.ToLower(before), " a an ") && !strings.Contains(word, "/")
		switch host, isLink := mention.LinkHost(word); {
		case isLink && mention.IsOwnHost(host):
			found.localLink = found.localLink || meant(word)
		case isLink:
			found.link = found.link || meant(word)
		case general:
		case mention.IsPath(word):
			found.path = found.path || meant(word) || req.has(word)
		case strings.Contains(strings.Trim(word, "/"), "/"):
			found.path = found.path || req.Folder != nil && req.Folder.Exists(word)
		default:
			found.others = append(found.others, word)
			found.change = found.change || mention.Among(strings.ToLower(before), leadIns) && mention.Among(strings.ToLower(word), changeVerbs)
		}
		if !strings.EqualFold(word, "to") { // "I want to fix" asks for a change, and "how to fix" does not
			before = word
		}
	}
	return found
}

const (
	leadIns     = "  please and then you want need like try "
	changeVerbs = " fix implement apply port patch refactor reproduce resolve migrate upgrade install clone cherry-pick "
)
