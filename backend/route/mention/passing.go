package mention

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// InPassing gives a test of whether a text may only speak of a path or a link, with no wish to have it opened: it is
// a name that every system has, or part of quoted material, or the subject of a general question.
func InPassing(text string) func(word string) bool {
	const openingBytes = 160
	text = strings.TrimSpace(text)
	opens := func(pattern func() *regexp.Regexp) func() bool {
		return sync.OnceValue(func() bool { return pattern().MatchString(text[:min(len(text), openingBytes)]) })
	}
	isGeneral, isHowTo := opens(inGeneral), opens(howTo)
	return func(word string) bool {
		before, after, _ := strings.Cut(text, word)
		lead := strings.ToLower(" " + strings.TrimRight(before[max(0, len(before)-openingBytes):], " `\"'(,"))
		follows := func(phrases string) bool {
			return slices.ContainsFunc(strings.Split(phrases, ","), func(phrase string) bool { return strings.HasSuffix(lead, " "+phrase) })
		}
		_, isLink := LinkHost(word)
		isStandard := IsSystems(word) || !isLink && Among(strings.ToLower(path.Base(word)), wellKnown+dotfiles)
		return !follows(pointing) && (isStandard || follows(illustrating) ||
			isQuoted(before, after) || isGeneral() || !isLink && !strings.Contains(word, "/") && isHowTo())
	}
}

const (
	pointing     = "my,our,this,what's in,whats in,what is in,based on,according to,used by"
	illustrating = "example,sample,template for,starter,minimal,typical,such as,like,e.g."
)

// Pattern compiles a regular expression when it is first used, so that no program pays for it at its start.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	howTo = Pattern(`(?i)\b(how (do|would|should) (i|you)|how to|how can i (read|open|load|parse|import|convert|serve|unzip)|` +
		`(in|on) (an? )?(python|django|flask|rails|rust|go|java|node|next\.js|react|linux|macos|unix|chrome))\b`)
	inGeneral = Pattern(`(?i)\b(suppose|imagine|if i have|in general|generally|usual(ly)?|typically|convention(al|ally)?|on (linux|macos|unix)|` +
		`(an?|what|which|what's the|this|explain the) (\w+ ){0,2}(regex|regular expression|command|one-liner|glob)|` +
		`(write|give me|show me|need|generate) (me )?(an? |some )?(\w+ ){0,2}(script|function|program|snippet|code|loop|query|call|cron line)|` +
		`(an?|the|valid) (url|domain)|urls|query string|markdown link|url-(en|de)code|curl|citation|name (for|than)|good (file )?name|` +
		`(haiku|limerick|joke|slogan|commit message) (about|for)|email (telling|signature)|` +
		`what (does|would) (git|chmod|rm|cat|ls|cp|mv|tar|sudo|source|python|npm|docker)|` +
		`(error|warning|message|traceback|trace|panic) mean)\b`)
)

// isQuoted is true of a word among others in what a request brings along, after a colon or a line break, or in quotes.
func isQuoted(before, after string) bool {
	const fewest, near = 3, 80 // other words, within so many bytes on each side
	amongOthers := func(left, right string) bool {
		return len(strings.Fields(left[max(0, len(left)-near):]+right[:min(len(right), near)])) >= fewest
	}
	if strings.Count(before, `"`)%2 == 1 {
		rest, _, _ := strings.Cut(after, `"`)
		if amongOthers(before[strings.LastIndexByte(before, '"')+1:], rest) {
			return true
		}
	}
	_, material, found := strings.Cut(before, "\n")
	if !found {
		_, material, found = strings.Cut(before, ": ")
	}
	return found && amongOthers(material, after)
}

const (
	systemDirs = " /etc /dev /proc /bin /usr/bin /usr/local /usr/share /var/lib /var/run "
	wellKnown  = " package.json package-lock.json yarn.lock pnpm-lock.yaml tsconfig.json node_modules go.mod go.sum cargo.toml cargo.lock" +
		" requirements.txt pyproject.toml setup.py __init__.py conftest.py pom.xml build.gradle docker-compose.yml nginx.conf" +
		" robots.txt sitemap.xml info.plist stdio.h stdlib.h .gitconfig .bash_profile .profile "
)

// IsSystems reports whether a path belongs to the operating system.
func IsSystems(word string) bool {
	if !strings.HasPrefix(word, "/") {
		return false
	}
	inside := func(dir string) bool { return strings.HasPrefix(word+"/", dir+"/") }
	return Among(strings.TrimSuffix(word, "/"), " /tmp /var /usr /opt ") || slices.ContainsFunc(strings.Fields(systemDirs), inside)
}
