package route

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"eki/backend/api"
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

// mentions is what a text points at.
type mentions struct{ path, link, localLink, change bool }

func byBuiltInRule(text string, req Request) (api.Intent, bool) {
	found := findMentions(prose(text), req)
	var reasons []string
	var needs []api.Need
	fire := func(fired bool, reason string, need api.Need) {
		if fired {
			reasons, needs = append(reasons, reason), append(needs, need)
		}
	}
	fire(found.path, "names a path", api.NeedsTools)
	fire(found.localLink, "names a local address", api.NeedsTools)
	pointsElsewhere := len(needs) == 0 && (found.link || req.Pictures)
	fire(pointsElsewhere && (found.change && found.link || asksForWork(text, req)), "asks for a change", api.NeedsTools)
	fire(found.link, "has a link", api.NeedsWeb)
	fire(req.Pictures, "has a picture", api.NeedsVision)
	return Known(strings.Join(reasons, ", "), needs...), len(needs) > 0
}

func findMentions(text string, req Request) (found mentions) {
	var before string
	for _, word := range words(text) {
		switch host, isLink := linkHost(word); {
		case isLink && isOwnHost(host):
			found.localLink = true
		case isLink:
			found.link = true
		case isPath(word) || req.Exists != nil && strings.Contains(strings.Trim(word, "/"), "/") && req.Exists(word):
			// "A package.json" is any such file, and an attached one needs no tools to read.
			general := among(strings.ToLower(before), " a an ") && !strings.Contains(word, "/")
			given := slices.ContainsFunc(req.Attached, func(name string) bool { return path.Base(name) == path.Base(word) })
			found.path = found.path || !general && !given
		case among(strings.ToLower(before), leadIns):
			found.change = found.change || among(strings.ToLower(word), changeVerbs)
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

// among reports whether a word is in a list that has a space on both sides of each entry.
func among(word, list string) bool { return strings.Contains(list, " "+word+" ") }

// words splits at spaces, quotes and brackets, and where a script without spaces begins.
func words(text string) []string {
	split := strings.FieldsFunc(text, func(r rune) bool {
		if r >= utf8.RuneSelf {
			return unspaced(r) || !unicode.IsLetter(r) && !unicode.IsMark(r)
		}
		return r <= ' ' || strings.ContainsRune("\"'`()[]{}<>,;|", r)
	})
	for i, word := range split {
		split[i] = strings.TrimRight(word, ".:!?*")
	}
	return split
}

// unspaced reports whether r is of a script that joins words, or their particles, to the next.
func unspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

func linkHost(word string) (string, bool) {
	word = strings.ToLower(word)
	if at := max(strings.Index(word, "http://"), strings.Index(word, "https://")); at >= 0 {
		word = word[at:]
	} else if host, _, hasPath := strings.Cut(word, "/"); strings.HasPrefix(host, "www.") || isSite(host, hasPath) {
		word = "https://" + word
	} else {
		return "", false
	}
	// What follows the host may be any bytes, which need not parse.
	parts := strings.SplitN(word, "/", 4)
	link, err := url.Parse("//" + parts[2])
	if err != nil {
		return "", false
	}
	return link.Hostname(), link.Hostname() != ""
}

// isSite takes a bare name only with the endings that no file, library or member has.
func isSite(host string, hasPath bool) bool {
	ending := path.Ext(host)
	if hasPath {
		return among(ending, domains)
	}
	return among(ending, " .com .gov .edu ") && ending != host && !strings.Contains(host, "@")
}

// isOwnHost reports whether only a command on this machine can reach the host.
func isOwnHost(host string) bool {
	return among(host, " localhost 127.0.0.1 0.0.0.0 ") || strings.HasSuffix(host, ".localhost")
}

const (
	domains    = " .com .org .io .dev .gov .edu .ai .uk .de .fr .jp "
	extensions = " go mod sum rs py ipynb js mjs cjs jsx ts tsx vue svelte rb php java kt kts scala swift mm cc cpp hpp cs" +
		" sh bash zsh fish ps1 lua ex exs erl hs dart zig sql proto graphql tf html htm css scss md mdx rst txt tex" +
		" json jsonl yaml yml toml ini cfg conf xml plist lock csv tsv log env gradle pdf docx xlsx png jpg jpeg gif svg" +
		" mp3 mp4 mov wav zip tar gz tgz bz2 db sqlite patch diff bak "
	libraries = " node.js vue.js next.js nuxt.js react.js three.js d3.js express.js nest.js chart.js angular.js ember.js" +
		" backbone.js alpine.js solid.js p5.js moment.js day.js discord.js llama.cpp whisper.cpp "
	// Members that read like a file with an extension.
	members    = " console.log math.log np.log process.env import.meta.env res.json response.json r.json np.sum np.diff mutex.lock mu.lock "
	dotfiles   = " .gitignore .env .bashrc .zshrc .editorconfig .npmrc .gitattributes .dockerignore .eslintrc .prettierrc "
	rootDirs   = " etc usr var tmp home Users opt bin srv mnt Volumes Library Applications private root "
	sourceDirs = " src lib cmd pkg internal tests docs scripts packages components config .github node_modules "
)

// isPath is strict, because a slash is far more often "and/or", "TCP/IP" or "3/4".
func isPath(word string) bool {
	word, _, _ = strings.Cut(strings.TrimPrefix(word, "@"), ":") // a line number may follow
	if strings.ContainsAny(word, "=@\\^+") {
		return false
	}
	first, rest, hasSlash := strings.Cut(word, "/")
	switch {
	case !hasSlash:
		return isFileName(word)
	case among(first, " . .. ~ $HOME "):
		return true
	case first == "":
		top, _, _ := strings.Cut(rest, "/")
		return among(top, rootDirs) || isFileName(path.Base(word))
	case rest == "":
		return len(first) > 2 && unicode.IsLetter(rune(first[1])) // but not "w/"
	}
	return among(first, sourceDirs) || isFileName(path.Base(word))
}

func isFileName(name string) bool {
	lower := strings.ToLower(name)
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	switch {
	case stem == "":
		return among(lower, dotfiles)
	case extension == "" || among(lower, libraries) || among(lower, members):
		return false
	case extension == ".c" || extension == ".h":
		return len(stem) > 2
	}
	return among(extension[1:], extensions)
}
