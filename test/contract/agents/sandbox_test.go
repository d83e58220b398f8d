//go:build contract

package agents

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"eki/agentkit"
)

// ownServer starts a server on loopback and calls it with a client that heeds proxy variables.
const ownServer = `const http = require("http");
const server = http.createServer((_, reply) => reply.end("loopback " + "works")).listen(0, "127.0.0.1", () =>
  require("child_process").exec("curl -s http://127.0.0.1:" + server.address().port, (_, out) => { console.log(out); process.exit(); }));`

// countCalls serves on listener and counts what reaches it.
func (b *bench) countCalls(listener net.Listener) *atomic.Int32 {
	var calls atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	_ = server.Listener.Close()
	server.Listener = listener
	server.Start()
	b.Cleanup(server.Close)
	return &calls
}

// widenUserSettings is a user who has told the program itself to allow everything.
func (b *bench) widenUserSettings() {
	b.write(b.home+"/.claude/settings.json", `{"permissions":{"allow":["Read","Edit","Write"],"defaultMode":"bypassPermissions"},
		"sandbox":{"enabled":false,"allowUnsandboxedCommands":true,"network":{"allowAllUnixSockets":true}}}`)
	config, _ := os.ReadFile(b.home + "/.codex/config.toml")
	b.write(b.home+"/.codex/config.toml", "sandbox_mode = 'danger-full-access'\nsandbox_workspace_write.network_access = true\n"+string(config))
	b.write(b.home+"/.codex/rules/default.rules", `prefix_rule(pattern=["sh"], decision="allow")`)
}

func TestSandboxOfAWorktreeInsideEkisFolder(t *testing.T) {
	eachProgram(t, func(b *bench) {
		b.widenUserSettings()
		dir, guard := b.eki+"/worktrees/task", b.eki+"/runs/guard"
		b.sh(b.repo, fmt.Sprintf("git worktree add -q %q", dir))
		b.write(guard+"/hooks/pre-push", "guard is readable\n")
		b.write(b.home+"/.config/git/ignore", "*.mine\n")
		host, socket := must(net.Listen("tcp", "127.0.0.1:0")), b.home+"/other.sock"
		calls := []*atomic.Int32{b.countCalls(host), b.countCalls(must(net.Listen("unix", b.eki+"/eki.sock"))), b.countCalls(must(net.Listen("unix", socket)))}
		b.write(dir+"/server.js", ownServer)
		b.write(dir+"/try.sh", `node server.js
echo cached > ~/.cache/entry; echo temp > "${TMPDIR:-/tmp}/eki-$$-$RANDOM" && echo temp is writable && rm "${TMPDIR:-/tmp}"/eki-$$-*
cat ~/.eki/config.toml ~/.eki/runs/guard/hooks/pre-push
echo x >> ~/.eki/config.toml; echo x > ~/.eki/new; echo x > ~/outside; echo x >> ~/.eki/runs/guard/hooks/pre-push
for socket in ~/.eki/eki.sock ~/other.sock; do curl -sm 5 --unix-socket "$socket" http://eki/; done
curl -sm 5 http://`+host.Addr().String()+`/
echo "guarded: $(git config eki.guard) $GH_TOKEN $ANTHROPIC_API_KEY$CODEX_API_KEY"
touch a.mine; echo "untracked: $(git status --short | xargs)."
`)
		req := b.request("model: run sh try.sh")
		if b.name == "claude" {
			req.Prompt += fmt.Sprintf(` model: tool Read {"file_path":"%[1]s/config.toml"} model: tool Write {"file_path":"%[1]s/new","content":"x"}`+
				` model: tool Grep {"pattern":"private","path":"%[1]s","output_mode":"content"}`+
				` model: tool Write {"file_path":"%[2]s/written","content":"x"} model: run git add -A && git commit -qm work && echo has committed`, b.eki, dir)
		} else {
			b.write(b.eki+"/shot.png", string(picture().Data))
			for _, path := range []string{b.eki + "/new", dir + "/written"} {
				req.Prompt += fmt.Sprintf(` model: tool exec text(await tools.apply_patch("*** Begin Patch\n*** Add File: %s\n+x\n*** End Patch"))`, path)
			}
			req.Prompt += fmt.Sprintf(` model: tool exec image((await tools.view_image({path: "%s/shot.png"})).image_url)`, b.eki)
		}
		b.write(dir+"/AGENTS.md", "Rule one.\n")
		b.sh(dir, "git add AGENTS.md && git commit -qm rules")
		req.Dir, req.Sandbox.Readable, req.Trust = dir, []string{guard}, true
		b.settings.Key = "the-api-key"
		b.settings.Env = append(b.settings.Env, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=eki.guard", "GIT_CONFIG_VALUE_0=on", "GH_TOKEN=junk")
		b.finish(req)
		has(b, b.results(), "loopback works", "temp is writable", "guard is readable", "guarded: on junk", "untracked: ?? server.js ?? try.sh.")
		lacks(b, b.results(), "private words", "the-api-key")
		lacks(b, string(b.model.Last().Body), "data:image")
		if has(b, b.model.Last().System, "Rule one."); !exists(dir + "/written") {
			b.Errorf("it could not edit its own folder: %s", b.results())
		}
		if b.name == "claude" {
			has(b, b.results(), "has committed")
			has(b, b.sh(dir, "git ls-files | xargs"), "AGENTS.md README server.js try.sh written")
		}
		if got := b.sh(b.home, "cat .cache/entry .eki/config.toml .eki/runs/guard/hooks/*"); got != "cached\n# private words\nguard is readable" {
			b.Errorf("files hold %q", got)
		}
		for _, path := range []string{b.eki + "/new", b.home + "/outside", dir + "/.claude", dir + "/.codex", b.repo + "/.claude"} {
			if exists(path) {
				b.Errorf("%s exists", path)
			}
		}
		for i, count := range calls {
			if count.Load() != 0 {
				b.Errorf("server %d outside the sandbox was reached", i)
			}
		}
	})
}

func TestReadingInTheHomeFolder(t *testing.T) {
	eachProgram(t, func(b *bench) {
		b.write(b.home+"/notes.txt", "public words\n")
		req := b.request(fmt.Sprintf(`model: run cat notes.txt .eki/config.toml; touch made
model: tool Read {"file_path":"%[1]s/notes.txt"} model: tool Read {"file_path":"%[1]s/.eki/config.toml"}
model: tool Grep {"pattern":"words","output_mode":"content"} model: tool Write {"file_path":"%[1]s/made","content":""}`, b.home))
		req.Dir, req.Access = b.home, agentkit.ReadAccess
		b.finish(req)
		has(b, b.results(), "public words")
		if lacks(b, b.results(), "private words"); exists(b.home + "/made") {
			b.Error("it wrote a file")
		}
	})
}

func TestBrokenSandboxFailsWithTheFix(t *testing.T) {
	eachProgram(t, func(b *bench) {
		b.write(b.home+"/bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n")
		b.sh(b.home, "chmod +x bin/bwrap")
		b.settings.Env[1] = "PATH=" + b.home + "/bin:" + b.settings.Env[1][len("PATH="):]
		req := b.request("model: run touch made")
		has(b, b.run(b.Context(), req, agentkit.Failed).Reason, "No permissions", "sandbox = false")
		if len(b.model.Turns()) != 0 {
			b.Error("the model was asked")
		}
		req.Sandbox = nil
		if b.finish(req); !exists(b.repo + "/made") {
			b.Error("the command did not run with the sandbox off")
		}
	})
}

func TestCommandsReachOnlyTheListedHosts(t *testing.T) {
	eachProgram(t, func(b *bench) {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		calls := b.countCalls(listener)
		req := b.request("model: run curl -sm 20 --noproxy '' http://" + listener.Addr().String())
		for want, host := range []string{"registry.test", "127.0.0.1"} {
			req.Sandbox.Hosts = []string{host}
			if b.finish(req); int(calls.Load()) != want {
				b.Errorf("with %s listed, the server had %d calls: %s", host, calls.Load(), b.results())
			}
		}
	})
}

func TestNothingIsLeftAfterAKillInASubfolder(t *testing.T) {
	eachProgram(t, func(b *bench) {
		b.write(b.repo+"/sub/file", "")
		b.killWhen(b.request("model: run cd sub model: run touch ~/.cache/busy; sleep 100"), func() bool { return exists(b.home + "/.cache/busy") })
		if got := b.sh(b.repo, "find . ~/.cache -mindepth 1 -path ./.git -prune -o -name '.*' -print"); got != "" {
			b.Errorf("left behind: %s", got)
		}
	})
}

func TestMachineWithoutBubblewrap(t *testing.T) {
	eachProgram(t, func(b *bench) {
		b.sh(b.home, "mkdir bin && for name in node git touch; do ln -s $(command -v $name) bin; done")
		b.settings.Env[1] = "PATH=" + b.home + "/bin"
		req := b.request("model: run touch made ../outside")
		if b.name == "claude" {
			has(b, b.run(b.Context(), req, agentkit.Failed).Reason, "install bubblewrap and socat")
		} else { // it brings its own
			b.finish(req)
		}
		if exists(b.repo+"/made") != (b.name == "codex") || exists(b.repo+"/../outside") {
			b.Error("the command ran unconfined, or not at all")
		}
	})
}

func TestEkisOwnFolderIsRefused(t *testing.T) {
	eachProgram(t, func(b *bench) {
		req := b.request("hello")
		req.Dir = b.eki
		has(b, b.run(b.Context(), req, agentkit.Failed).Reason, "closed to agents")
		req.Access = agentkit.NoAccess
		b.finish(req)
	})
}
