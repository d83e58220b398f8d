// Package routing tests routing and limits through the eki binary, with the real Claude Code.
package routing

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
	"eki/test/tools"
)

// world is a rig in which each provider has a scripted model of its own.
type world struct{ *rig.Rig }

func newWorld(t *testing.T) world {
	t.Parallel()
	return world{rig.New(t)}
}

func (w world) model(script scripted.Script) *scripted.Server {
	model := scripted.Start(script)
	w.T.Cleanup(model.Close)
	return model
}

// agent adds a Claude Code with a login of its own.
func (w world) agent(name string, login scripted.Login, script scripted.Script) *scripted.Server {
	model := w.model(script)
	var table strings.Builder
	fmt.Fprintf(&table, "[provider.%s]\ntype = 'claude'\ncommand = %q\n%s\nenv.CLAUDE_CONFIG_DIR = %q\nenv.CLAUDE_CODE_MAX_RETRIES = '0'\n",
		name, rig.Value(w.T)(tools.Path("claude")), rig.Unconfined, w.Home+"/."+name)
	for _, entry := range model.ClaudeEnv(login) {
		variable, value, _ := strings.Cut(entry, "=")
		fmt.Fprintf(&table, "env.%s = %q\n", variable, value)
	}
	w.Config(table.String())
	return model
}

// server adds a model server, which is local unless keys say otherwise.
func (w world) server(name string, script scripted.Script, keys ...string) *scripted.Server {
	model := w.model(script)
	w.Config(fmt.Sprintf("[provider.%s]\ntype = 'openai'\nurl = '%s/v1'\n%s", name, model.URL, strings.Join(keys, "\n")))
	return model
}

func says(pieces ...string) scripted.Script {
	return func(scripted.Turn) scripted.Reply { return scripted.Say(pieces...) }
}

func (w world) route(args ...string) api.Route {
	return rig.JSON[api.Route](w.Rig, append([]string{"route"}, args...)...)
}

func (w world) provider(name string) api.Provider {
	all := w.Status().Providers
	return all[slices.IndexFunc(all, func(p api.Provider) bool { return p.Name == name })]
}

func (w world) awaitWaiting(id, reason string) api.RunDetail {
	w.T.Helper()
	return w.AwaitRun(id, func(run api.RunDetail) bool { return strings.Contains(run.Waiting, reason) })
}

func (w world) equal(got, want any) {
	w.T.Helper()
	if got != want {
		w.T.Fatalf("got %v, want %v", got, want)
	}
}

func (w world) contains(text string, parts ...string) {
	w.T.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.T.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

// refused checks that a command fails, and says why.
func (w world) refused(result rig.Result, parts ...string) {
	w.T.Helper()
	if result.Code == 0 || result.Stdout != "" {
		w.T.Fatalf("it was not refused: %+v", result)
	}
	w.contains(result.Stderr, parts...)
}
