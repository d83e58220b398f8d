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

// Signalled returns the need that a model's answer asks for, if it does.
func Signalled(answer string) (api.Need, bool) {
	if strings.Contains(answer, filesSignal) {
		return api.NeedsTools, true
	}
	return api.NeedsWeb, strings.Contains(answer, webSignal)
}

// Granted is the intent of a request whose provider has signalled a need.
func Granted(intent api.Intent, provider string, need api.Need) api.Intent {
	what := "files"
	if need == api.NeedsWeb {
		what = "the web"
	}
	return Widen(api.Intent{Needs: intent.Needs, DecidedBy: api.ByModel, Reason: provider + " asked for " + what}, need)
}

// SignalFilter keeps a signal, and all after it, out of streamed text, however the text is cut into pieces.
type SignalFilter struct {
	held      string // may be the start of a signal
	signalled bool
}

// Pass returns what can be shown now that a piece has come.
func (f *SignalFilter) Pass(piece string) string {
	text := f.held + piece
	f.held = ""
	if _, found := Signalled(text); found || f.signalled {
		f.signalled = true
		return ""
	}
	if at := strings.LastIndexByte(text, '['); at >= 0 {
		if tail := text[at:]; strings.HasPrefix(filesSignal, tail) || strings.HasPrefix(webSignal, tail) {
			text, f.held = text[:at], tail
		}
	}
	return text
}

// Flush returns what was held back and turned out to be no signal.
func (f *SignalFilter) Flush() string { return f.held }
