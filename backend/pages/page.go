// Package pages writes eki's HTML: the review page and the board. Each page is one file that asks for nothing else.
package pages

import (
	"bufio"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html/template"
	"io"
	"sync"

	"eki/assets"
	"eki/backend/api"
)

// Edition says how a page reaches its reader.
type Edition struct {
	// Root leads from a page that the board serves to the board itself. It is empty for a file.
	Root string
	// Version stands in the page's first lines, so that one that is up to date need not be written again.
	Version string
}

// VersionOf differs whenever the facts, or eki itself, do.
func VersionOf(facts any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode([]any{api.Version, facts}) // they are all wire types
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// frame is what every page has around its content.
type frame struct {
	Edition
	Title  string
	Style  template.CSS
	Script template.JS
	Policy string
}

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(formatters()).ParseFS(assets.Pages, "pages/*.html"))
})

// newFrame inlines the styles and scripts, and forbids the page anything else.
func newFrame(title string, edition Edition, styles, scripts []string) frame {
	connect := "'none'"
	if edition.Root != "" {
		connect, scripts = "'self'", append(scripts, "live.js")
	}
	script := readAssets(append([]string{"theme.js"}, scripts...))
	hash := sha256.Sum256([]byte(script))
	return frame{
		Title: title, Edition: edition,
		Style:  template.CSS(readAssets(append([]string{"base.css"}, styles...))),
		Script: template.JS(script),
		Policy: "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; " +
			"script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'; connect-src " + connect,
	}
}

func readAssets(names []string) (joined string) {
	for _, name := range names {
		content, err := assets.Pages.ReadFile("pages/" + name)
		if err != nil {
			panic(err)
		}
		joined += string(content)
	}
	return joined
}

func render(w io.Writer, name string, data any) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := templates().ExecuteTemplate(buffered, name, data); err != nil {
		return err
	}
	return buffered.Flush()
}
