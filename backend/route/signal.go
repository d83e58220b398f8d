package route

import (
	"strings"

	"eki/backend/api"
)

const filesSignal, webSignal = "[NEEDS_FILES]", "[NEEDS_WEB]"

// Instructions for a model without files. They are short, because a local context may be.
const (
	OfferSignal = "You have no files, shell or web. If the request cannot be met without them, do not guess: reply only " +
		filesSignal + " or " + webSignal + "."
	OfferFiles = "You have the web, but none of the user's files and no shell. If the request cannot be met without those, " +
		"do not guess or search: reply only " + filesSignal + "."
	AdmitNoTools = "You have no files, shell or web. If the request cannot be met without them, say so; do not guess."
)

// Granted is the intent of a request whose provider has signalled a need.
func Granted(intent api.Intent, provider string, need api.Need) api.Intent {
	what := "files"
	if need == api.NeedsWeb {
		what = "the web"
	}
	return Widen(api.Intent{Needs: intent.Needs, DecidedBy: api.ByModel, Reason: provider + " asked for " + what}, need)
}

// SignalFilter holds streamed text back from where a signal may begin, however the text is cut into pieces.
type SignalFilter struct{ held string }

// Pass returns what can be shown now that a piece has come.
func (f *SignalFilter) Pass(piece string) string {
	const stem = "NEEDS"
	text := f.held + piece
	at := strings.Index(text, stem)
	for n := len(stem) - 1; at < 0; n-- {
		if strings.HasSuffix(text, stem[:n]) {
			at = len(text) - n
		}
	}
	// Past this length it has turned out to be part of an answer, which should go on streaming.
	const longest = 200
	if len(text)-at > longest {
		at = len(text)
	}
	shown := strings.TrimSuffix(text[:at], "[")
	f.held = text[len(shown):]
	return shown
}

// Flush returns what was held back.
func (f *SignalFilter) Flush() string { return f.held }
