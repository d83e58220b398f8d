package doctor_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"eki/backend/api"
	"eki/backend/proc"
	"eki/test/rig"
	"eki/test/tools"
)

// systemctl starts what the unit says, with none of its caller's environment. Its engine is also less
// privileged than the terminal: root's right to read anything is gone, and a limit marks it out.
const systemctl = `#!/bin/sh
cd
pid=$(cat pid 2>/dev/null)
case $(ps -o stat= -p "${pid:-none}" 2>/dev/null) in '' | Z*) pid= ;; esac
unit() { sed -n "s/^$1=//p" .config/systemd/user/*.service | sed 's/\$\$/$/g' | tr '\n' ' '; }
[ "$(id -u)" != 0 ] || lesser='setpriv --bounding-set=-dac_override,-dac_read_search'
case $* in
*start*) [ -n "$pid" ] || { (ulimit -t 77777; eval "exec $lesser env -i $(unit Environment) $(unit ExecStart)") >/dev/null 2>&1 & echo $! >pid; } ;;
*MainPID*) echo "${pid:-0}" ;;
esac
`

// underService returns what `eki service install` printed.
func underService(r *rig.Rig) string {
	r.Write(r.Bin+"/systemctl", systemctl)
	said := r.Must("service", "install")
	if fmt.Sprint(r.Status().EnginePID) != r.AwaitFile(r.Home+"/pid") {
		r.T.Fatal("the engine is not the service's")
	}
	return said
}

// wrapClaude writes a program that runs a line of shell, and then the real Claude Code.
func wrapClaude(r *rig.Rig, path, interpreter, line string) {
	r.Write(path, fmt.Sprintf("#!/usr/bin/env %s\n%s\nexec '%s' \"$@\"\n", interpreter, line, rig.Value(r.T)(tools.Path("claude"))))
}

func TestALogoutIsWarnedOfAndTheAgentResumesAfterIt(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	// The path that was given wins over a broken claude on PATH, whatever the shell,
	// and its interpreter is on a PATH that the service has never seen.
	r.UseClaude(rig.Unconfined, "command = '~/my tools/claude'")
	r.Write(r.Bin+"/claude", "#!/bin/sh\nexit 1\n")
	wrapClaude(r, r.Home+"/my tools/claude", "my-node", "")
	if said := underService(r); !strings.Contains(said, "loginctl enable-linger") {
		t.Errorf("no warning of what a logout does:\n%s", said)
	}
	expect(r, [3]string{"claude", "fault", "my-node"})
	r.Sh("mkdir ~/later; ln -s /bin/sh ~/later/my-node")
	r.Env = append(r.Env, "SHELL=/nowhere/fish", "PATH="+r.Home+"/later:"+r.Sh(`echo "$PATH"`))
	expect(r, [3]string{"claude", "ok", "my tools/claude, logged in"})

	id := r.Must("ask", "-d", "model: say one model: hold middle model: say two")
	r.AwaitGate("middle")
	session := r.AwaitRun(id, func(run api.RunDetail) bool { return run.Session != "" }).Session
	r.Must("engine", "stop")
	everything, err := proc.Family{Marker: "HOME=" + r.Home}.Members()
	r.Check(err)
	for _, process := range everything {
		process.Signal(syscall.SIGTERM)
	}
	for _, process := range everything {
		r.Await("the logout", func() bool { return !process.Signal(0) })
	}
	r.Model.Gate("middle").Open()
	r.Sh("systemctl start")
	r.Must("wait", id)
	if run := r.Show(id); run.Interruptions != 1 || run.Session != session {
		t.Errorf("session %s became %+v", session, run.Run)
	}
}

func TestALoginThatOnlyTheTerminalCanReach(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	wrapClaude(r, r.Bin+"/claude", "sh", `[ "$(ulimit -t)" != 77777 ] || unset CLAUDE_CODE_OAUTH_TOKEN`)
	underService(r)
	expect(r, [3]string{"claude", "fault", "logged in here, but not for the engine FIX"})
	for _, id := range []string{r.Must("ask", "-d", "model: say one"), r.Must("ask", "-d", "model: say two")} {
		if run := r.Show(id); run.State != api.Queued || !strings.Contains(run.Waiting, "not logged in") || !strings.Contains(run.Waiting, "eki doctor") {
			t.Errorf("got %+v", run.Run)
		}
	}
}

func TestAFolderThatOnlyTheTerminalCanRead(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	underService(r)
	// As under macOS's privacy rules, it can be entered but not read.
	r.Check(os.Chmod(r.Dir, 0o100))
	expect(r, [3]string{"folder", "fault", "may not read " + r.Dir})
	for _, request := range [][]string{{"ask", "fix the failing test"}, {"run", "--", "ls"}} {
		if result := r.Eki(request...); result.Code == 0 || !strings.Contains(result.Stderr, "may not read "+r.Dir) {
			t.Errorf("%s: %+v", request, result)
		}
	}
	if turns := r.Model.Turns(); len(turns) > 0 {
		t.Errorf("an agent was paid for %d turns", len(turns))
	}
}
