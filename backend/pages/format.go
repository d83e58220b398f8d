package pages

import (
	"fmt"
	"html/template"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"eki/backend/pages/diffview"
	"eki/backend/route"
)

func formatters() template.FuncMap {
	return template.FuncMap{
		"prose":   prose,
		"phrase":  phrase,
		"hunks":   func(file *diffview.File) template.HTML { return template.HTML(file.HTML()) },
		"count":   count,
		"plain":   ansi.Strip,
		"comma":   humanize.Comma,
		"base":    filepath.Base,
		"short":   func(commit string) string { return commit[:min(len(commit), 10)] },
		"dollars": func(usd float64) string { return fmt.Sprintf("$%.2f", usd) },
		"percent": func(share float64) string { return fmt.Sprint(route.Percent(share), "%") },
		"spaced":  func(name string) string { return strings.ReplaceAll(name, "_", " ") },
		// A page can be read long after it is written, so it never says "5 minutes ago".
		"clock": func(t time.Time) string { return t.Local().Format("Mon 2 Jan 15:04") },
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// phrase shows one of eki's own messages, in which commands stand between backquotes.
func phrase(text string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(text), "`")
	if len(parts)%2 == 0 {
		return template.HTML(strings.Join(parts, "`"))
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}
