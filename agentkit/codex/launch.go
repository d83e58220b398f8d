package codex

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
	"uuid"

	"github.com/pelletier/go-toml/v2"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

const (
	maxPrompt   = 1 << 20  // characters; Codex's own limit
	maxArgument = 60 << 10 // bytes, with room for escapes below Linux's limit
)

type dialect struct{ settings agentkit.Settings }

// launch gathers a command line. A thread remembers neither its sandbox nor its model, so a resume passes it all again.
type launch struct {
	req      agentkit.Request
	folder   program.Folder
	checkout program.Checkout
	settings agentkit.Settings
	user     config

	args     []string
	readable []string // below a hidden folder
	guidance string
	skills   string
	before   []func() error
}

func (d dialect) Prepare(ctx context.Context, req agentkit.Request, folder program.Folder) (program.Launch, error) {
	l := launch{req: req, folder: folder, settings: d.settings, user: readConfig(home(d.settings.Env))}
	l.checkout = program.CheckoutOf(req)
	// A saved rule would run its command outside the sandbox, and a login shell would reset PATH.
	l.args = []string{d.settings.Command, "exec", "--json", "--skip-git-repo-check", "--ignore-rules", "-C", req.Dir}
	l.set("approval_policy", "never")
	l.set("allow_login_shell", false)
	l.set("notify", []string{})
	l.set("shell_environment_policy", object{
		"inherit": "all", "ignore_default_excludes": true, "exclude": l.user.secrets(),
	})
	l.disable("unbounded_connection_retries", "plugins", "apps", "shell_snapshot")
	if d.settings.Model != "" {
		l.add("--model=" + d.settings.Model)
	}
	l.grantAccess()
	l.loadProject()
	if err := errors.Join(l.loadSkills(), l.loadMCP(), l.confine(ctx), l.attach()); err != nil {
		return program.Launch{}, err
	}
	return l.finish()
}

func (l *launch) add(args ...string) { l.args = append(l.args, args...) }

// set overrides a key of config.toml. A table is merged with the user's.
func (l *launch) set(key string, value any) {
	var text bytes.Buffer
	_ = toml.NewEncoder(&text).SetTablesInline(true).Encode(object{"v": value}) // only plain values come here
	l.add("-c", key+"="+strings.TrimSpace(strings.TrimPrefix(text.String(), "v = ")))
}

func (l *launch) disable(features ...string) {
	for _, feature := range features {
		l.add("--disable", feature)
	}
}

func (l *launch) grantAccess() {
	search := "disabled"
	if l.req.Web {
		search = "live"
	}
	l.set("web_search", search)
	l.disable("goals", "image_generation", "browser_use", "computer_use")
	if l.req.Access == agentkit.NoAccess {
		l.disable("shell_tool", "view_image", "sleep_tool")
		l.set("agents.enabled", false)
		l.set("skills.include_instructions", false)
	}
}

// loadProject overrules the trust that Codex keeps itself. Codex skips AGENTS.md in a project that is not trusted.
func (l *launch) loadProject() {
	level := "untrusted"
	if l.req.Trust {
		level = "trusted"
	}
	projects := object{}
	for _, folder := range append(l.checkout.Folders(), l.checkout.MainRoot()) {
		projects[folder] = object{"trust_level": level}
	}
	l.set("projects", projects)
	l.guidance = l.checkout.Guidance(func(path string) bool { return l.req.Trust && filepath.Base(path) == "AGENTS.md" })
}

func (l *launch) attach() error {
	var problems []error
	for i, picture := range l.req.Pictures {
		path := l.folder.Private(fmt.Sprintf("picture-%d.%s", i+1, filepath.Base(picture.MediaType)))
		problems = append(problems, os.WriteFile(path, picture.Data, 0o600))
		// Codex splits this flag at commas, which a folder's name may have.
		if strings.Contains(path, ",") {
			problems = append(problems, errors.New(name+" cannot be given pictures from "+path+": move EKI_HOME to a path without a comma"))
		}
		l.add("--image=" + path)
	}
	if l.req.Schema != nil {
		path := l.folder.Private("schema.json")
		problems = append(problems, os.WriteFile(path, l.req.Schema, 0o600))
		l.add("--output-schema", path)
	}
	return errors.Join(problems...)
}

// instruct returns the prompt. Codex sends a thread its instructions only once, so a resume brings this
// turn's in the prompt. So does a first turn, if they are too long for an argument.
func (l *launch) instruct() string {
	current := program.Paragraphs(l.req.System, l.skills)
	all := program.Paragraphs(l.user.Instructions, l.guidance, untilReplaced, current)
	if len(all) <= maxArgument {
		l.set("developer_instructions", strings.ToValidUTF8(all, "\uFFFD"))
		all = ""
	}
	if l.req.Session.ID != "" {
		all = cmp.Or(current, "None: those for earlier requests no longer apply.")
	}
	if all == "" {
		return l.req.Prompt
	}
	return "<instructions>\n" + all + "\n</instructions>\n\n" + l.req.Prompt
}

const untilReplaced = "A later request that begins with <instructions> replaces whatever follows here."

func (l *launch) finish() (program.Launch, error) {
	prompt := l.instruct()
	if size := utf8.RuneCountInString(prompt); size > maxPrompt {
		reason := fmt.Sprintf("the request has %d characters and %s takes %d: shorten it, or name another provider with --to", size, name, maxPrompt)
		return program.Launch{}, program.Refusal{End: agentkit.TooLong, Reason: reason}
	}
	start := start{Dir: l.req.Dir, Home: home(l.settings.Env), Session: l.req.Session, Schema: l.req.Schema != nil}
	if id := l.req.Session.ID; id != "" {
		if _, err := uuid.Parse(id); err != nil { // Codex would start an empty thread in silence; this id it refuses
			id = uuid.Nil().String()
		}
		l.add("resume", id)
		start.Offset = rolloutSize(start.Home, id)
	}
	l.add("-")
	stdin := []byte(strings.ToValidUTF8(prompt, "\uFFFD"))
	return program.Launch{Args: l.args, Env: l.settings.Env, Stdin: stdin, Before: l.before}, l.folder.Save(startFile, start)
}
