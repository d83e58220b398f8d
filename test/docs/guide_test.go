package docs

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"eki/test/rig"
	"eki/test/scripted"
)

// step is a whole sh block of the guide, or one command of a console block with the output shown for it.
type step struct {
	script string
	shown  *string
}

func steps(guide string) (all []step) {
	for _, block := range fenced.FindAllStringSubmatch(guide, -1) {
		if block[1] != "console" {
			all = append(all, step{script: block[2]})
			continue
		}
		for _, part := range strings.Split("\n"+block[2], "\n$ ")[1:] {
			command, output, _ := strings.Cut(part, "\n")
			all = append(all, step{command, &output})
		}
	}
	return all
}

// typed is what the guide's text tells the reader to type, a reply for each time that the prompt appears.
var typed = map[string]struct {
	prompt  string
	replies []string
}{
	"eki review":          {"quit", []string{"a", "a"}},
	"eki promote --merge": {"[y/N]", []string{"y\n"}},
}

// parts is the model's side of the guide, by a phrase of each request.
var parts = map[string]string{
	"fix the typo": `model: run echo 'echo "Hello!"' > greet.sh
model: say Changed "Helo" to "Hello".`,

	"Take a name as": `model: run echo 'echo "Hello${1:+, $1}!"' > greet.sh
model: result {"summary": "greet.sh greets the name that it is given.", "spec": "It takes a name.", "question": "",` +
		`"decisions": [{"option": "The name is optional", "why": "existing callers pass none"}],` +
		`"rejected": [{"option": "Require a name", "why": "it would break those callers"}], "commit_message": "Greet by name"}`,

	"With --shout before": `model: run printf '%s\n' 'if [ "$1" = --shout ]; then' '  sh "$0" "$2" | tr a-z A-Z' '  exit' 'fi' ` +
		`"$(cat greet.sh)" > greet.sh
model: result {"summary": "--shout prints the greeting in capitals.", "spec": "It takes --shout.", "question": "",` +
		`"decisions": [{"option": "Use tr", "why": "it works in every sh"}], "rejected": [], "commit_message": "Add --shout"}`,
}

func newReader(t *testing.T) *rig.Rig {
	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	r.Link("eki", "/nonexistent") // the guide installs it
	r.Dir, r.Env = rig.Checkout(), append(r.Env, "GIT_PAGER=cat")
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		value, err := exec.Command("go", "env", name).Output()
		r.Check(err)
		r.Env = append(r.Env, name+"="+strings.TrimSpace(string(value)))
	}
	r.Model.SetScript(func(turn scripted.Turn) scripted.Reply {
		for phrase, script := range parts {
			if strings.Contains(turn.Prompts()[0], phrase) {
				turn.History[0].Text = script
				break
			}
		}
		return r.Model.Directives(turn)
	})
	return r
}

// follow runs a step on a terminal, in the folder and with the variables that the last step left.
func follow(r *rig.Rig, s step) string {
	r.T.Helper()
	state := filepath.Join(r.Root, "shell")
	script := fmt.Sprintf("touch %s; . %[1]s; cd \"$PWD\"\n%s\nexport -p >%[1]s", state, s.script)
	p := r.Terminal(r.Command("bash", "-ec", script))
	keys := typed[s.script]
	for asked, reply := range keys.replies {
		r.Await(keys.prompt+" from "+s.script, func() bool { return strings.Count(p.Output(), keys.prompt) > asked })
		_, err := p.Keys.WriteString(reply)
		r.Check(err)
	}
	result := p.Finish()
	if result.Code != 0 {
		r.T.Fatalf("%s\nexited %d:\n%s", s.script, result.Code, result.Stdout)
	}
	return strings.ReplaceAll(result.Stdout, r.Home, "/Users/ada")
}

var (
	wiped = regexp.MustCompile(`(?m)^.*\r`)
	// Commits, times, prices, and whether a task that has just been tackled has started yet.
	varying = regexp.MustCompile(`\b([0-9a-f]{8,10}|\d[\d.m]*s|queued|running)\b|\$\d+\.\d+`)
)

// onScreen is what stays on a terminal after it has shown the output.
func onScreen(output string) string {
	return wiped.ReplaceAllString(strings.ReplaceAll(ansi.Strip(output), "\r\n", "\n"), "")
}

func gist(text string) string {
	return strings.Join(strings.Fields(varying.ReplaceAllString(text, "#")), " ")
}

func TestTheGuideWorksAndShowsRealOutput(t *testing.T) {
	rig.Patience *= 3 // the first step builds eki
	r := newReader(t)
	for _, s := range steps(read(t, filepath.Join(rig.Checkout(), "docs", "guide.md"))) {
		if got := onScreen(follow(r, s)); s.shown != nil && gist(got) != gist(*s.shown) {
			t.Errorf("docs/guide.md shows other output than this:\n$ %s\n%s", s.script, got)
		}
	}
	r.Dir = r.Home + "/greeter"
	r.Link("eki", r.Home+"/.local/bin/eki")
	r.ExpectTasks("merged merged")
}
