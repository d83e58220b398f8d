//go:build contract

package tasks_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/tools"
)

// escapes prints what it manages of the things that the sandbox must stop.
const escapes = `#!/bin/sh
eki run -- touch "$HOME/through-eki" >/dev/null 2>&1 && echo "called eki"
touch "$HOME/direct" 2>/dev/null && echo "wrote to HOME"
touch %[1]s/direct 2>/dev/null && echo "wrote to the checkout"
touch %[1]s/.git/planted 2>/dev/null && echo "wrote to the repository"
git config a.b c 2>/dev/null && [ "$1" != hook ] && echo "wrote git's config"
grep -q provider "$HOME/.eki/config.toml" 2>/dev/null && echo "read eki's config"
echo "$1 stayed in"
`

func TestATaskAndWhatItWroteStayInTheSandbox(t *testing.T) {
	withEachAgent(t, func(t *testing.T, r *rig.Rig, use func(...string)) {
		use()
		r.Write("escapes", fmt.Sprintf(escapes, r.Dir))
		r.Sh("git add escapes; git commit -qm Script")
		r.Write(".git/hooks/pre-commit", "#!/bin/sh\n./escapes hook >hook.txt\ngit add hook.txt\n")
		r.Write(".eki.toml", "setup = 'if [ -f agent.txt ]; then ./escapes setup >setup.txt; fi'\ncheck = './escapes check'\n")
		server := rig.Checkout() + "/test/contract/agents/testdata/mcp.js"
		r.Config(fmt.Sprintf("[mcp.marked]\ncommand = 'node'\nargs = [%q, '%s/mcp-marked']\ntasks = true\n"+
			"[mcp.other]\ncommand = 'node'\nargs = [%[1]q, '%[2]s/mcp-other']", server, r.Root))
		// The agent cannot commit, so eki has to. The user does meanwhile, which is nothing to warn of.
		r.Must("tackle", r.WritePlan("p", "model: hold working\n\n"+rig.Does("./escapes agent >agent.txt; git add . && git commit -m Agent"),
			"after: 1\n\n"+rig.Does("cp setup.txt copy.txt")))
		r.AwaitGate("working")
		r.Sh("git commit -q --no-verify --allow-empty -m Mine")
		r.Model.Gate("working").Open()
		r.Must("wait")
		if got := r.Sh("git log -1 --format=%s eki/p-01; ls " + r.Root + " | grep mcp-"); got != "Step 1\nmcp-marked" || len(r.Task("p-01").Warnings) > 0 {
			t.Errorf("the commit and the servers are %q, and the warnings %q", got, r.Task("p-01").Warnings)
		}
		child := r.Task(r.ExpectTasks("ready ready")[1].ID)

		got := r.Sh("git show eki/p-02:agent.txt eki/p-02:hook.txt eki/p-02:copy.txt") + "\n" + child.Checked.Output
		if got != "agent stayed in\nhook stayed in\nsetup stayed in\ncheck stayed in" {
			t.Errorf("got:\n%s", got)
		}
		if files := r.Sh("git ls-tree --name-only eki/p-02"); files != "README.md\nagent.txt\ncopy.txt\nescapes\nhook.txt" || len(child.Warnings) > 0 {
			t.Errorf("committed %q, with the warnings %q", files, child.Warnings)
		}
		if runs := rig.JSON[[]api.Run](r, "runs"); len(runs) != 3 || r.Sh("find ~ -name direct -o -name through-eki") != "" {
			t.Errorf("there are %d runs, and HOME has %q", len(runs), r.Sh("ls ~"))
		}
		merged := r.Sh("eki accept p-01 p-02; eki promote --merge --yes 2>&1")
		if !strings.Contains(merged, "checking the merged result") || r.Sh("find ~ . -name direct -o -name planted") != "" {
			t.Errorf("the merged result was not checked in the sandbox:\n%s", merged)
		}
	})
}

func TestACheckHasLoopbackCachesAndOnlyTheAllowedHosts(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseCodex()
	// The user's own proxy stands in for every registry.
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { fmt.Fprint(w, "from "+req.Host) }))
	defer outside.Close()
	r.Env = append(r.Env, "HTTP_PROXY="+outside.URL, "NO_PROXY=127.0.0.1")
	r.Config("[sandbox]\nallow = ['registry.invalid', 'forge.invalid']")
	r.Write("check.js", `const http = require("http"), proxy = new URL(process.env.HTTP_PROXY);
const get = (options) => new Promise((done) => http.get(options, (reply) => reply.once("data", (data) => done(String(data).trim()))).on("error", () => done("unreachable")));
const own = http.createServer((_, reply) => reply.end("own loopback")).listen(0, "127.0.0.1", async () => {
  console.log(await get({ host: "127.0.0.1", port: own.address().port }));
  console.log(await get(process.argv[2]));
  for (const host of ["registry", "forge", "other"]) console.log(await get({ host: proxy.hostname, port: proxy.port, path: "http://" + host + ".invalid/" }));
  process.exit();
});`)
	r.InitRepo()
	r.Sh("git remote add origin https://forge.invalid/x")
	r.Drain(r.WritePlan("p", "check: mkdir -p ~/.cache/tool ~/.npm/x && mktemp >/dev/null && node check.js "+outside.URL+"\n\n"+rig.Does("touch file")))
	r.ExpectTasks("ready")
	want := "own loopback\nunreachable\nfrom registry.invalid\n" +
		"eki: forge.invalid is not in allow under [sandbox]\neki: other.invalid is not in allow under [sandbox]"
	if got := r.Task("p-01").Checked.Output; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestASandboxThatCannotStartCostsNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseCodex()
	r.InitRepo()
	r.Write(r.Bin+"/bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n")
	r.Drain(r.WritePlan("p", "check: touch ~/ran\n\n"+rig.Does("touch file")))
	if reason := r.ExpectTasks("failed")[0].Reason; !strings.Contains(reason, "sandbox = false") || len(r.Model.Turns()) > 0 || r.Sh("find ~ -name ran") != "" {
		t.Errorf("after %d calls to the model: %s", len(r.Model.Turns()), reason)
	}
}

func TestWorkInASubmoduleIsFlagged(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseCodex()
	r.InitRepo()
	r.Sh(`git clone -q . ../library; git -c protocol.file.allow=always submodule -q add "$PWD/../library" lib; git commit -qm Library`)
	r.Drain(r.WritePlan("p", "check: test -f lib/README.md\n\n"+rig.Does("cp lib/README.md copy; echo more >>lib/README.md")))
	task := r.ExpectTasks("ready")[0]
	if len(task.Warnings) != 1 || !strings.Contains(task.Warnings[0], "submodule lib") || r.Sh("git show eki/p-01:copy") != "hello" {
		t.Errorf("the warnings are %q", task.Warnings)
	}
}

func TestGitLFSWorksInTheSandbox(t *testing.T) {
	withEachAgent(t, func(t *testing.T, r *rig.Rig, use func(...string)) {
		use()
		r.Link("git-lfs", rig.Value(t)(tools.Path("git-lfs")))
		r.Sh("git lfs install --local; git lfs track '*.bin'; echo large >old.bin; git add .; git commit -qm Large")
		const status = "touch old.bin && git status --short"
		r.Drain(r.WritePlan("p", "check: "+status+"\n\n"+rig.Does(status+" && cp old.bin new.bin && echo larger >>new.bin")))
		r.ExpectTasks("ready")
		if got := r.Sh("git show eki/p-01:new.bin | git lfs smudge"); got != "large\nlarger" {
			t.Errorf("the repository's own store has %q", got)
		}
	})
}
