package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"uuid"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

type dialect struct{ settings agentkit.Settings }

// launch gathers a command line. Nothing but the model is remembered by a session, so a resume passes it all again.
type launch struct {
	req      agentkit.Request
	folder   program.Folder
	checkout program.Checkout

	args, env   []string
	tools       []string
	allow, deny []string // permission rules
	readable    []string // below a hidden folder
	also        []string // working folders besides Dir
	settings    object
	system      []string
	before      []func() error
}

func (d dialect) Prepare(ctx context.Context, req agentkit.Request, folder program.Folder) (program.Launch, error) {
	l := launch{req: req, folder: folder, checkout: program.CheckoutOf(req), system: []string{req.System}}
	l.args = []string{
		d.settings.Command, "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--include-partial-messages", "--permission-prompts", "none", "--strict-mcp-config", "--system-prompt-snapshot", "off",
	}
	l.env = append(slices.Clone(d.settings.Env), "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", "CLAUDE_CODE_STARTUP_FAILURE_RESULTS=1")
	l.allow, l.deny, l.settings = []string{}, []string{}, object{}
	if d.settings.Model != "" {
		l.add("--model", d.settings.Model)
	}
	if req.BudgetUSD > 0 {
		l.add("--max-budget-usd", strconv.FormatFloat(req.BudgetUSD, 'f', -1, 64))
	}
	if req.Schema != nil {
		l.add("--json-schema", string(req.Schema))
	}
	l.grantAccess()
	l.loadProject()
	if err := errors.Join(l.openSession(), l.loadSkills(), l.loadMCP(), l.confine(ctx)); err != nil {
		return program.Launch{}, err
	}
	return l.finish()
}

func (l *launch) add(args ...string) { l.args = append(l.args, args...) }

func (l *launch) openSession() error {
	start := start{Dir: l.req.Dir, Schema: l.req.Schema != nil, Sandboxed: l.sandboxed()}
	if session := l.req.Session; session.ID != "" {
		l.add("--resume=" + session.ID)
		start.Counted = savedTotal(l.env, session)
	} else {
		l.add("--session-id", uuid.New().String()) // never one that was tried before: a kill can leave it both taken and empty
	}
	return l.folder.Save(startFile, start)
}

func (l *launch) grantAccess() {
	mode := "dontAsk"
	if l.req.Access >= agentkit.ReadAccess {
		l.tools = append(l.tools, "Read", "Glob", "Grep", "Skill")
		l.allow = append(l.allow, "Skill", rule("Read", l.checkout.Root))
	}
	if l.req.Access >= agentkit.WriteAccess {
		mode = "acceptEdits"
		l.tools = append(l.tools, "Bash", "Edit", "Write", "NotebookEdit", "Task")
		l.allow = append(l.allow, "Bash")
	}
	if l.req.Web {
		l.tools = append(l.tools, "WebFetch", "WebSearch")
		l.allow = append(l.allow, "WebFetch", "WebSearch")
	}
	l.add("--permission-mode", mode, "--tools", strings.Join(l.tools, ","))
}

// loadProject keeps the user's own settings, which hold their login and model.
func (l *launch) loadProject() {
	sources := "user,project,local"
	if !l.req.Trust {
		sources = "user"
		l.add("--add-dir", l.req.Dir) // brings back CLAUDE.md, with its imports, and nothing else
		l.env = append(l.env, "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1")
	}
	l.add("--setting-sources", sources)
	l.system = append(l.system, l.checkout.Guidance(func(path string) bool {
		own := path == filepath.Join(l.req.Dir, "CLAUDE.md") || path == filepath.Join(l.req.Dir, ".claude", "CLAUDE.md")
		return own || l.req.Trust && filepath.Base(path) == "CLAUDE.md"
	}))
}

// pluginName is also that of eki's installable plugin, which a plugin given for one session replaces.
// Its skills queue work, and a run must not.
const pluginName = "eki"

func (l *launch) loadSkills() error {
	plugin := l.folder.Private("plugin")
	l.add("--plugin-dir", plugin)
	err := program.WriteJSON(filepath.Join(plugin, ".claude-plugin", "plugin.json"), object{"name": pluginName})
	if err != nil || l.req.Access == agentkit.NoAccess {
		return err
	}
	problems := []error{os.Mkdir(filepath.Join(plugin, "skills"), 0o700)}
	for _, skill := range l.req.Skills {
		problems = append(problems, os.Symlink(skill.Dir, filepath.Join(plugin, "skills", skill.Name)))
		l.readable = append(l.readable, skill.Dir)
		l.allow = append(l.allow, rule("Read", skill.Dir))
	}
	l.system = append(l.system, program.SkillList(l.req.Skills, "call the Skill tool with "+pluginName+":NAME"))
	return errors.Join(problems...)
}

func (l *launch) loadMCP() error {
	if l.req.Access == agentkit.NoAccess {
		return nil
	}
	var config struct {
		Servers object `json:"mcpServers"`
	}
	if l.req.Trust && !l.req.OnlyMCP {
		path := filepath.Join(l.checkout.Root, ".mcp.json")
		if data, _ := os.ReadFile(path); len(data) > 0 && json.Unmarshal(data, &config) != nil {
			return errors.New(path + " is not a valid MCP configuration: fix it, or take the repository out of trust")
		}
	}
	if config.Servers == nil {
		config.Servers = object{}
	}
	for name, server := range l.req.MCP {
		env := map[string]string{}
		maps.Copy(env, server.Env)
		config.Servers[name] = object{"command": server.Command, "args": append([]string{}, server.Args...), "env": env}
	}
	for name := range config.Servers {
		l.allow = append(l.allow, "mcp__"+program.Identifier(name))
	}
	path := l.folder.Private("mcp.json")
	l.add("--mcp-config", path)
	return program.WriteJSON(path, config)
}

func (l *launch) finish() (program.Launch, error) {
	settings, system := l.folder.Path("settings.json"), l.folder.Private("system.md")
	l.settings["permissions"] = object{"allow": l.allow, "deny": l.deny, "additionalDirectories": list(l.also), "blockWritesOutsideWorkingDirectories": l.req.Sandbox != nil}
	l.add("--settings", settings, "--append-system-prompt-file", system)
	content := []object{}
	for _, picture := range l.req.Pictures {
		content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": picture.MediaType, "data": picture.Data}})
	}
	content = append(content, object{"type": "text", "text": l.req.Prompt})
	// client_composed keeps the prompt text: no /command runs, and no @path is read.
	stdin, err := json.Marshal(object{"type": "user", "client_composed": true, "message": object{"role": "user", "content": content}})
	err = errors.Join(err, program.WriteJSON(settings, l.settings), os.WriteFile(system, []byte(program.Paragraphs(l.system...)), 0o600))
	return program.Launch{Args: l.args, Env: l.env, Stdin: append(stdin, '\n'), Before: l.before}, err
}

func configDir(env []string) string {
	return cmp.Or(program.Getenv(env, "CLAUDE_CONFIG_DIR"), filepath.Join(program.Getenv(env, "HOME"), ".claude"))
}
