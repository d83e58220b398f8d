// Package architecture checks the rules that keep eki's source readable and its start quick.
package architecture

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const root = "../.."

func TestNoSourceFileIsOver400Lines(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", ".tools", "bin", "dist"}, entry.Name()) {
			return filepath.SkipDir
		}
		if !slices.Contains([]string{".go", ".js", ".css", ".html", ".sh", ".sql", ".txtar"}, filepath.Ext(path)) {
			return nil
		}
		checked++
		text, err := os.ReadFile(path)
		if lines := bytes.Count(text, []byte("\n")); lines > 400 {
			t.Errorf("%s has %d lines; split it by job", path, lines)
		}
		return err
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}

// layers, from the top. A package may import from its own layer and from those below.
var layers = [][]string{
	{"app/cmd"},
	{"app/cli", "app/menu", "app/mac"},
	{"app/web", "app/connect", "app/term"},
	{"backend/server", "backend/engine", "backend/scheduler", "backend/supervisor", "backend/worker", "backend/doctor"},
	{"backend/attempt", "backend/tackle", "backend/intake", "backend/review", "backend/stack"},
	{"backend/taskflow", "backend/worktree", "backend/check", "backend/snapshot", "backend/pages", "backend/publish", "backend/submit", "backend/symbols", "backend/provider", "backend/serve"},
	{"backend/sandbox"},
	{"backend/route", "backend/gate", "backend/plan"},
	{"backend/store", "backend/config", "backend/install"},
	{"backend/task"},
	{"backend/api"},
	{"backend/git", "backend/proc", "backend/machine", "backend/environ", "backend/slug"},
	{"agentkit"},
	{"assets", "launchd"},
}

func under(pkg, prefix string) bool { return pkg == prefix || strings.HasPrefix(pkg, prefix+"/") }

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(prefix string) bool { return under(pkg, "eki/"+prefix) })
	})
}

// imports maps each package that patterns need to what it imports, on Linux or macOS.
func imports(t *testing.T, patterns ...string) map[string][]string {
	all := map[string][]string{}
	for _, system := range []string{"linux", "darwin"} {
		list := exec.Command("go", append([]string{"list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`}, patterns...)...)
		list.Dir, list.Env, list.Stderr = root, append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1"), os.Stderr
		output, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(output)) {
			words := strings.Fields(line)
			all[words[0]] = append(all[words[0]], words[1:]...)
		}
	}
	return all
}

func TestImportsPointDown(t *testing.T) {
	for pkg, imported := range imports(t, "./...") {
		if !under(pkg, "eki") || under(pkg, "eki/test") || under(pkg, "eki/packaging") {
			continue
		}
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer; give it one here and in docs/architecture.md", pkg)
		}
		for _, other := range imported {
			if reason := forbidden(pkg, other); under(other, "eki") && reason != "" {
				t.Errorf("%s imports %s: %s", pkg, other, reason)
			}
		}
	}
}

func forbidden(pkg, other string) string {
	pure := under(pkg, "eki/backend/route") || under(pkg, "eki/backend/gate") || under(pkg, "eki/backend/plan")
	switch {
	case layerOf(other) < layerOf(pkg):
		return "imports point down the layers"
	case under(pkg, "eki/agentkit") && !under(other, "eki/agentkit"):
		return "agentkit stands alone"
	case under(other, "eki/backend/publish") && pkg != "eki/app/cli":
		return "only the user's own terminal may publish"
	case pure && (other == "eki/backend/store" || other == "eki/backend/git"):
		return "decisions are pure: facts in, a verdict out"
	case pkg == "eki/backend/task" && other != "eki/backend/api":
		return "task.Apply is pure"
	case under(pkg, "eki/app") && other == "eki/backend/store":
		return "clients use only the socket"
	}
	return ""
}

// Every job starts eki and eki-worker, and so pays for whatever they link.
func TestEachProgramLinksOnlyWhatItUses(t *testing.T) {
	forTheEngine := []string{"eki/backend/engine", "eki/backend/server", "github.com/alecthomas/chroma", "html/template"}
	forTheStore := []string{"eki/backend/store", "eki/backend/worker", "modernc.org", "github.com/yuin/goldmark"}
	forTheUser := []string{"eki/app/cli", "eki/backend/publish", "github.com/spf13/cobra"}
	forTheMenu := []string{"fyne.io/systray", "github.com/progrium/darwinkit", "github.com/godbus"}
	for program, denied := range map[string][]string{
		"eki":        slices.Concat(forTheEngine, forTheStore, forTheMenu),
		"eki-menu":   slices.Concat(forTheEngine, forTheStore, forTheUser),
		"eki-worker": slices.Concat(forTheEngine, forTheUser, forTheMenu),
		"eki-engine": slices.Concat(forTheUser, forTheMenu),
	} {
		denied = append(denied, "testing", "eki/test")
		for pkg := range imports(t, "./app/cmd/"+program) {
			if slices.ContainsFunc(denied, func(prefix string) bool { return under(pkg, prefix) }) {
				t.Errorf("%s links %s", program, pkg)
			}
		}
	}
}
