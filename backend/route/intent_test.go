package route

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"eki/agentkit"
	"eki/backend/api"
	"eki/backend/config"
)

func needsOf(intent api.Intent) string {
	var names []string
	for _, need := range intent.Needs[1:] {
		names = append(names, string(need))
	}
	return strings.Join(names, " ")
}

func TestBuiltInRules(t *testing.T) {
	for text, want := range map[string]string{
		"what is wrong in main.go?":                      "tools",
		"look at `src/app`":                              "tools",
		"see app/models/user.rb:42":                      "tools",
		"tidy ~/Downloads":                               "tools",
		"what is in /etc/hosts":                          "tools",
		"describe (./run)":                               "tools",
		"empty build/":                                   "tools",
		"main.goのバグを直して":                                 "tools",
		"what’s in “README.md”":                          "tools",
		"why is http://localhost:3000/login blank":       "tools",
		"summarise https://example.com/a/b.html.":        "web",
		"what does www.example.org sell":                 "web",
		"[this](https://example.com/100%) in short":      "web",
		"what is on example.com?":                        "web",
		"is https://example.com/a.sh safe to install":    "web",
		"how do I install https://example.com/tool":      "web",
		"explain monads with an example from ./a.hs":     "tools",
		"I want to fix https://example.com/bug/1":        "tools web",
		"fix https://github.com/acme/app/issues/1":       "tools web",
		"compare notes.md with https://example.com/spec": "tools web",
	} {
		if got := Classify(Request{Text: text}); got.DecidedBy != api.ByRule || needsOf(got) != want {
			t.Errorf("%q: got %+v, want a rule and %q", text, got, want)
		}
	}
}

func TestWhatIsNoPath(t *testing.T) {
	for _, text := range []string{
		"and/or", "TCP/IP", "3/4", "on 12/05/2024", "he/she/they", "km/h", "coffee w/ milk", "24/7", "r/golang", "/help", "a / b",
		"Node.js or Vue.js", "React/Next.js", "what is a package.json", "console.log", "e.g. this", "3.14", "me@example.sh", "me@example.com", "the .com boom", "300 b.c",
		"why?\n```\nimport x from './x.js' // https://example.com\n```",
		"why?\n```\n" + strings.Repeat("open('./a.txt')\n", 1000) + "```",
	} {
		if got := Classify(Request{Text: text}); got.DecidedBy == api.ByRule {
			t.Errorf("%.40q: %+v", text, got)
		}
	}
}

func TestAPathOrALinkThatIsOnlySpokenOfNeedsNothing(t *testing.T) {
	for _, text := range []string{
		"what is the difference between /etc/profile and ~/.bashrc?",
		"how do I read settings.ini in Python?",
		"write a regex that matches links such as https://example.org/a",
		"translate into Italian: the slides are in talk.pdf, enjoy",
	} {
		if got := Classify(Request{Text: text}); got.Kind != api.ChatKind {
			t.Errorf("%q: %+v", text, got)
		}
	}
	if got := Classify(Request{Text: "how do I read settings.ini in Python?", Folder: declaring{"settings.ini"}}); got.Kind != api.CodeKind {
		t.Errorf("the repository's own file: %+v", got)
	}
}

// declaring is a repository with these names.
type declaring []string

func (d declaring) Exists(string) bool        { return false }
func (d declaring) Declares(name string) bool { return slices.Contains(d, name) }

func TestANameFromTheRepositoryMeansCode(t *testing.T) {
	folder := declaring(strings.Fields("blendColours fair_share HTTPPool tally Ledger brew.nim " +
		"test main readme README license LICENSE JavaScript WebSocket recursion Paris DNA URLs __init__ TreeMap New Make"))
	for text, want := range map[string]bool{
		"explain blendColours":                     true,
		"what is the idea behind fair_share?":      true,
		"tell me about net.HTTPPool":               true,
		"what is `tally` good for?":                true,
		"why would one use tally()?":               true,
		"what does Ledger keep track of?":          true,
		"what is brew.nim for?":                    true,
		"fair_shareとは何ですか":                         true,
		"explain mixColours":                       false,
		"what is the main idea of the Turing test": false,
		"what makes a good README?":                false,
		"which license is more permissive, MIT?":   false,
		"what is `main` in C?":                     false,
		"explain recursion in JavaScript":          false,
		"is WebSocket faster than polling?":        false,
		"write a poem about Paris":                 false,
		"is it far to New York?":                   false,
		"I have two eggs. Make it lunch.":          false,
		"how is DNA copied?":                       false,
		"why are URLs case sensitive?":             false,
		"what is a TreeMap?":                       false,
		"why?\n```\nblendColours(1)\n```":          false,
	} {
		got, without := Classify(Request{Text: text, Folder: folder}), Classify(Request{Text: text})
		if want && got.Kind != api.CodeKind || !want && got.Reason != without.Reason {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func TestPrecedenceAndThreads(t *testing.T) {
	rules := []config.Rule{{Match: "(?i)^translate", Kind: api.ChatKind}}
	code, chat := Known("", api.NeedsTools), Known("")
	for _, c := range []struct {
		Request
		want string
	}{
		{Request{Text: "Translate main.go", Rules: rules}, ""},
		{Request{Text: "Translate this", Rules: rules, Pictures: true}, "vision"},
		{Request{Text: "what is this?", Pictures: true}, "vision"},
		{Request{Text: "fix the layout of our login page", Pictures: true}, "tools vision"},
		{Request{Text: "explain main.go", Attached: []string{"cmd/main.go"}}, ""},
		{Request{Text: "review this", Attached: []string{"standard input"}}, ""},
		{Request{Text: "any bugs here?", Attached: []string{"standard input"}}, ""},
		{Request{Text: "sort by date", Attached: []string{"standard input"}}, ""},
		{Request{Text: "fix the failing test", Attached: []string{"standard input"}}, "tools"},
		{Request{Text: "remove the last line", Earlier: &chat}, ""},
		{Request{Attached: []string{"standard input"}}, ""},
		{Request{Text: "yes, do it", Earlier: &code}, "tools"},
		{Request{Text: "thanks, and tell me a joke", Earlier: &code}, "tools"},
		{Request{Text: "see https://example.com", Earlier: &code}, "tools web"},
		{Request{Text: "yes, do it", Earlier: &chat}, ""},
		{Request{Text: "now run the tests and commit", Earlier: &chat}, "tools"},
	} {
		if got := Classify(c.Request); needsOf(got) != c.want {
			t.Errorf("%+v: got %+v, want %q", c.Request, got, c.want)
		}
	}
}

func TestASecondOpinionIsChecked(t *testing.T) {
	for answer, want := range map[string]api.Decider{
		`{"kind":"web"}`: api.ByModel, "```json\n{\"kind\": \"web\"}\n```": api.ByModel,
		`{"kind":"poetry"}`: api.ByDefault, `{"kind":`: api.ByDefault, "": api.ByDefault,
	} {
		got := Classify(Request{Text: "zorblat quenfy", Consult: func(agentkit.Request) (string, string) { return "local", answer }})
		if got.DecidedBy != want || got.Kind == api.ChatKind {
			t.Errorf("%q: %+v", answer, got)
		}
	}
}

func TestAnyTextKeepsItsPictureAndItsThreadsNeeds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		earlier := drawIntent(t)
		piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"/", "http://", "www.", fence, ".go", " ", "\xff", "fix "}))
		req := Request{Text: strings.Join(rapid.SliceOf(piece).Draw(t, "text"), ""), Pictures: rapid.Bool().Draw(t, "pictures"), Earlier: &earlier}
		got := Classify(req)
		lost := slices.ContainsFunc(earlier.Needs, func(need api.Need) bool { return !got.Has(need) })
		if lost || req.Pictures && !got.Has(api.NeedsVision) || got.Has(api.NeedsTools) != (got.Kind == api.CodeKind) {
			t.Fatalf("%+v", got)
		}
	})
}

func TestASignalIsHiddenHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{"a", "[", "[NEEDS_", "]", filesSignal, webSignal}))
		whole := strings.Join(parts.Draw(t, "parts"), "")
		var filter SignalFilter
		var shown string
		for rest := whole; rest != ""; {
			cut := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			shown, rest = shown+filter.Pass(rest[:cut]), rest[cut:]
		}
		if len(whole) < 200 && strings.Contains(shown, "NEEDS") || shown+filter.Flush() != whole {
			t.Fatalf("%q was shown as %q", whole, shown)
		}
	})
}

// This is the floor under the committed weights. The rows were written apart from the training examples, and must never be trained on.
func TestAccuracyOnHeldOutRequests(t *testing.T) {
	file, err := os.Open("testdata/heldout.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	scores, err := Score(file, nil)
	if err != nil || scores.Right*100 < scores.Rows*90 || scores.WorkToChat*100 > scores.Work*2 {
		t.Errorf("%+v, %v", scores.Tally, err)
	}
}

func BenchmarkDecision(b *testing.B) {
	const usual = "why does the upload fail when the name has a space in it? "
	for name, text := range map[string]string{
		"usual": usual, "8MB": strings.Repeat(usual, api.MaxTextBytes/len(usual)),
		"mentions": "Explain the difference between these, in general: " + strings.Repeat("see a.txt or https://example.com and someName, ", 80),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Choose(facts(Classify(Request{Text: text, Folder: declaring{}}), local, claude, codex))
			}
		})
	}
}
