//go:build bench

package bench

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
)

// day is one round of work, a step a line. Commands and pages are timed, but what follows "sh" is not.
// DAY is the round's plan, and RUN the last id that was printed.
const day = `eki run true
eki ask --to local hello
eki run -d seq 100
eki wait
eki runs
eki runs --json
eki show RUN
eki follow RUN
page run/RUN
eki status
eki route hello
eki route --forget
ask
eki diff RUN
eki undo RUN --yes
eki engine start
notes
eki stage DAY-notes.md --auto --to claude
plan
eki decompose DAY.md
eki edit DAY-01
eki pause
eki tackle DAY.md --now
eki cancel DAY-04
eki retry DAY-04
eki run -b -d true
eki hurry RUN
eki cancel RUN
eki retry RUN
eki resume
sh eki wait || true
eki answer DAY-03 Either.
sh eki wait || true
eki tasks
eki tasks --json
eki show DAY-01
eki review DAY-01
page
page task/DAY-01
eki rework DAY-04 Again.
sh eki wait || true; echo fixed >$EKI_HOME/worktrees/DAY-01/DAY; eki review DAY-02
eki resolve DAY-02 --agent
sh eki cancel DAY-02 || true; eki wait || true
eki discard DAY-04
eki restore DAY-04
eki learn --now
sh eki wait || true; eki review DAY-01
eki accept DAY-01
sh git commit -q --allow-empty -m Moved
eki restack DAY-04
sh git commit -q --allow-empty -m Moved
calls
eki promote --merge --yes
eki sync
sh for task in $(eki tasks | grep -o '\(DAY\|learn[a-z0-9-]*\)-0[1-9]' | sort -ur); do eki discard $task || true; done
eki clean --dry-run
eki skills
eki doctor`

func (u *user) do(round int, step string) {
	plan := fmt.Sprint("day", round)
	kind, rest, _ := strings.Cut(strings.NewReplacer("DAY", plan, "RUN", u.last).Replace(step), " ")
	began := time.Now()
	switch kind {
	case "sh":
		u.paused.Store(true)
		u.Sh(rest)
		u.paused.Store(false)
	case "eki":
		said, err := u.Command("eki", strings.Fields(rest)...).CombinedOutput()
		if u.stop("command/"+step[len("eki "):], began); err != nil {
			u.T.Fatalf("eki %s: %v\n%s", rest, err, said)
		}
		if first, _, _ := strings.Cut(string(said), "\n"); strings.Contains(rest, " -d ") {
			u.last = first
		}
	case "page":
		fetchPage(u.Rig, u.board+rest)
		u.stop("page/"+strings.TrimSpace(step[len(kind):]), began)
	case "ask":
		u.paused.Store(true)
		u.Model.SetScript(u.Model.Directives)
		u.last = u.Must("ask", "-d", "--to", "claude", "fix main.go model: run echo new >main.go")
		u.Must("wait", u.last)
		u.paused.Store(false)
	case "notes":
		u.Write(plan+"-notes.md", "We want it.\n")
		u.Model.SetScript(func(scripted.Turn) scripted.Reply {
			return scripted.Reply{Result: `{"questions":[],"tasks":[{"title":"Do it","done":"It is done.","must_not":"","check":"","after":[]}]}`}
		})
	case "plan":
		u.Model.SetScript(u.Model.Directives)
		asks := strings.Replace(rig.Does("touch half"), `"question":""`, `"question":"Which?"`, 1)
		u.WritePlan(plan, "check: true\n\n"+rig.Does("echo one >"+plan), "after: 1\n\n"+rig.Does("echo two >"+plan), asks, rig.Does("touch four"))
	case "calls":
		u.callOtherRoutes(plan + "-01")
	}
}

func fetchPage(r *rig.Rig, url string) {
	response, err := http.Get(url)
	r.Check(err)
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
		r.T.Fatal(url, response.Status, err)
	}
}

// callOtherRoutes makes the requests of the menu, of a push, and of commands that take over the terminal.
func (u *user) callOtherRoutes(accepted string) {
	ctx, leave := context.WithCancel(u.T.Context())
	defer leave()
	client, caller := u.Client(), api.Caller{Env: u.Environ()}
	check := func(_ any, err error) { u.Check(err) }
	check(client.Overview(ctx, api.Glance{Env: caller.Env}))
	check(client.ReadWindows(ctx, caller))
	check(client.Attach(ctx, u.Task(accepted).Runs[0], caller))
	check(client.Events(ctx, u.Task(accepted).Run))
	check(client.PatchPage(ctx, api.PatchFile{Name: "a.patch", Content: []byte(u.Sh("git show eki/"+accepted) + "\n")}))
	check(client.Worktree(ctx, accepted))
	u.Check(client.Published(ctx, accepted, api.Published{}))
	u.Check(client.Signed(ctx, accepted, api.Signed{Head: u.Task(accepted).Head}))
	check(client.Heard(ctx, accepted, api.Feedback{}))
	_ = client.Watch(ctx, leave) // which ends it
}

// checkAllWereTimed leaves out the commands that do not end by themselves, or that call the service manager.
func (u *user) checkAllWereTimed() {
	timed := slices.Collect(maps.Keys(u.times))
	for _, route := range u.routes() {
		if !slices.Contains(timed, "socket/"+route) {
			u.T.Errorf("%s was not timed", route)
		}
	}
	for line := range strings.Lines(u.Must("__complete", "")) {
		command, _, isCommand := strings.Cut(line, "\t")
		if isCommand && !slices.Contains([]string{"attach", "web", "service", "help", "completion"}, command) &&
			!slices.ContainsFunc(timed, func(name string) bool { return strings.HasPrefix(name+" ", "command/"+command+" ") }) {
			u.T.Errorf("eki %s was not timed", command)
		}
	}
}
