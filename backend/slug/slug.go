// Package slug makes names of titles.
package slug

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Of makes a short name fit for an id, a folder and a branch. It is empty if text has no Latin letters or digits.
func Of(text string) string {
	const longest = 32
	var slug []byte
	for _, r := range norm.NFD.String(strings.ToLower(fmt.Sprintf("%.*s", 4*longest, text))) {
		switch {
		case r >= 'a' && r <= 'z' || r >= '0' && r <= '9':
			slug = append(slug, byte(r))
		case !unicode.IsMark(r) && len(slug) > 0 && slug[len(slug)-1] != '-':
			slug = append(slug, '-')
		}
	}
	if len(slug) > longest {
		slug = slug[:longest+1]
		if cut := strings.LastIndexByte(string(slug), '-'); cut > 0 {
			slug = slug[:cut]
		}
	}
	return strings.Trim(string(slug), "-")
}
