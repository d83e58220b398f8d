// Package mention tells the paths and links in a text from its other words, by their shape alone.
package mention

import (
	"net/url"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Among reports whether a word is in a list that has a space on both sides of each entry.
func Among(word, list string) bool { return strings.Contains(list, " "+word+" ") }

// Words splits at spaces, quotes and brackets, and where a script without spaces begins.
func Words(text string) []string {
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

// LinkHost returns the host of a word that is a link.
func LinkHost(word string) (string, bool) {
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
		return Among(ending, domains)
	}
	return Among(ending, " .com .gov .edu ") && ending != host && !strings.Contains(host, "@")
}

// IsOwnHost reports whether only a command on this machine can reach the host.
func IsOwnHost(host string) bool {
	return Among(host, " localhost 127.0.0.1 0.0.0.0 ") || strings.HasSuffix(host, ".localhost")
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

// IsPath is strict, because a slash is far more often "and/or", "TCP/IP" or "3/4".
func IsPath(word string) bool {
	word, _, _ = strings.Cut(strings.TrimPrefix(word, "@"), ":") // a line number may follow
	if strings.ContainsAny(word, "=@\\^+") {
		return false
	}
	first, rest, hasSlash := strings.Cut(word, "/")
	switch {
	case !hasSlash:
		return isFileName(word)
	case Among(first, " . .. ~ $HOME "):
		return true
	case first == "":
		top, _, _ := strings.Cut(rest, "/")
		return Among(top, rootDirs) || isFileName(path.Base(word))
	case rest == "":
		return len(first) > 2 && unicode.IsLetter(rune(first[1])) // but not "w/"
	}
	return Among(first, sourceDirs) || isFileName(path.Base(word))
}

func isFileName(name string) bool {
	lower := strings.ToLower(name)
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	switch {
	case stem == "":
		return Among(lower, dotfiles)
	case extension == "" || Among(lower, libraries) || Among(lower, members):
		return false
	case extension == ".c" || extension == ".h":
		return len(stem) > 2
	}
	return Among(extension[1:], extensions)
}
