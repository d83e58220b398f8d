//go:build contract

// Package self_test follows docs/contributing.md: eki changes a clone of itself.
package self_test

import (
	"os/exec"
	"strings"
	"testing"

	"eki/test/rig"
)

func TestEkiTacklesAPlanOnItself(t *testing.T) {
	r := rig.New(t)
	r.UseClaude()
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	r.Check(err)
	build, modules, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	r.Env = append(r.Env, "GOCACHE="+build, "GOMODCACHE="+modules, "GOPROXY=off")
	r.Sh("git -c safe.directory='*' clone -q " + rig.Checkout() + " .; git remote remove origin; git checkout -qB main")

	// As the task's own check it runs once, where the repository's would run on the base too.
	r.Sh("grep -qx 'check = \"make check\"' .eki.toml && sed -i /^check/d .eki.toml && git commit -qam 'No shared check'")
	const check = "check: make check\n\n"
	r.Must("tackle", "--now", r.WritePlan("change", check+rig.Does(`printf '\n// Motto is what eki promises.\nconst Motto = "ask once"\n' >>backend/api/status.go`)))
	_ = r.Command("eki", "wait").Run() // the check compiles all of eki, which can outlast the rig's patience
	r.ExpectTasks("ready")
	review := r.Must("review", "change-01")
	if checked := r.Task("change-01").Checked; !checked.Passed || !strings.Contains(checked.Output, "eki/test/architecture") {
		t.Errorf("the check gave %+v", checked)
	}
	if !strings.Contains(review, `+const Motto = "ask once"`) {
		t.Errorf("the review shows:\n%s", review)
	}
	r.Must("accept", "change-01")
	r.Must("promote", "--merge", "--yes")
	r.ExpectTasks("merged")
	if got := r.Sh("tail -1 backend/api/status.go; git status --porcelain"); got != "const Motto = \"ask once\"\n?? change.md" {
		t.Errorf("the checkout has:\n%s", got)
	}
}
