package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// RunScripts runs each testscript file that matches, in a rig of its own. Besides the usual commands:
//
//	use claude|codex|server [KEY...]   add a provider, with further lines for its table
//	config TEXT                        add keys or a table to config.toml; \n is a new line
//	status CODE COMMAND...             run a command that must exit with CODE
//	await PATTERN COMMAND...           run a command until its stdout matches
//	gate reached|open NAME             wait for, or release, a reply of the scripted model
//	kill9 engine|RUN                   kill the engine, or a run's worker
//	prompted PATTERN                   the model's last request matches; may be negated
func RunScripts(t *testing.T, pattern string) {
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) == 0 {
		t.Fatalf("no script matches %s", pattern)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			r := New(t)
			testscript.Run(t, testscript.Params{
				Files: []string{file}, WorkdirRoot: r.Root, RequireExplicitExec: true, Cmds: r.scriptCommands(),
				Setup: func(env *testscript.Env) error {
					r.Dir = env.WorkDir
					env.Vars = append(r.Environ(), "WORK="+env.WorkDir, "MODEL="+r.Model.URL)
					return os.Remove(filepath.Join(env.WorkDir, ".tmp"))
				},
			})
		})
	}
}

func (r *Rig) scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"use": func(_ *testscript.TestScript, _ bool, args []string) {
			use := map[string]func(...string){"claude": r.UseClaude, "codex": r.UseCodex, "server": func(keys ...string) { r.UseServer("local", keys...) }}
			use[args[0]](args[1:]...)
		},
		"config": func(_ *testscript.TestScript, _ bool, args []string) {
			r.Config(strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n"))
		},
		"status": func(ts *testscript.TestScript, _ bool, args []string) {
			if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
				ts.Fatalf("wanted exit status %s, got %v", args[0], err)
			}
		},
		"await": func(ts *testscript.TestScript, _ bool, args []string) {
			wanted := regexp.MustCompile("(?m)" + args[0])
			if !eventually(func() bool { return ts.Exec(args[1], args[2:]...) == nil && wanted.MatchString(ts.ReadFile("stdout")) }) {
				ts.Fatalf("never matched")
			}
		},
		"gate": func(_ *testscript.TestScript, _ bool, args []string) {
			if args[0] == "open" {
				r.Model.Gate(args[1]).Open()
			} else {
				r.AwaitGate(args[1])
			}
		},
		"kill9": func(_ *testscript.TestScript, _ bool, args []string) {
			if args[0] == "engine" {
				r.Kill(r.Engine())
			} else {
				r.Kill(r.Worker(args[0]))
			}
		},
		"prompted": func(ts *testscript.TestScript, negated bool, args []string) {
			turns := r.Model.Turns()
			if body := turns[len(turns)-1].Body; regexp.MustCompile(args[0]).Match(body) == negated {
				ts.Fatalf("the model was sent: %.2000s", body)
			}
		},
	}
}
