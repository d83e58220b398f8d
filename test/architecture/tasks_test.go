package architecture

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyApplyChoosesATasksState(t *testing.T) {
	const state = `api\.Task(Draft|Blocked|Queued|Running|Question|Failed|Conflict|Ready|Accepted|Promoted|Merged|Discarded)\b`
	for owner, pattern := range map[string]string{
		// Comparing with a state is allowed; assigning, returning or converting one is not.
		"backend/task/":                `(?m)(\s:?= |return |(State|Was): +|^[^(){}\n]*(\s:?= |return )[^(){}\n]*, )` + state + `(,|$| *\}| //)|api\.TaskState\(`,
		"backend/taskflow/flow.go":     `\.SaveTask\(`,
		"backend/store/task_writes.go": `(?i)(UPDATE|REPLACE INTO) tasks\b|SET[^;` + "`" + `]*\bstate = '(draft|blocked|ready|accepted)`,
	} {
		forbidden, owned := regexp.MustCompile(pattern), false
		for _, top := range []string{"app", "backend"} {
			err := fs.WalkDir(os.DirFS(root), top, func(path string, _ fs.DirEntry, err error) error {
				if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
					return err
				}
				text, err := os.ReadFile(filepath.Join(root, path))
				if found := forbidden.Find(text); strings.HasPrefix(path, owner) {
					owned = owned || found != nil
				} else if found != nil {
					t.Errorf("%s has %q, which only %s may; send an event through taskflow", path, found, owner)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if !owned {
			t.Errorf("the rule no longer matches its owner, %s", owner)
		}
	}
}
