package plan

import (
	"os/exec"
	"testing"
)

func TestACheckFailsIfAnyPartOfItDoes(t *testing.T) {
	for labels, passes := range map[string]bool{
		"check: true\ncheck: `true` and `true`":            true,
		"check:\n```\ntrue\ntrue\n```\ncheck: true # fine": true,
		"check: true # fine\ncheck: false":                 false,
		"check: false\ncheck: false || true":               false,
		"check:\n```\nfalse\ntrue\n```":                    false,
		"check:\n```\nfalse\ntrue\n```\ncheck: true":       false,
		"check:\n- `false`\n- `true`":                      false,
		"Check: run `true`":                                true,
		"Check: Run `false`.":                              false,
		"check: make sure that `true` passes":              true,
		"check: run `true`, then run `false`":              false,
		"check: `true` passes and `false` passes":          false,
		"check: test `echo 3` = 3":                         true,
		"check: true &&\n  false":                          false,
	} {
		fields, _, err := ParseBrief([]byte(mustMatch(t, mustParse(t, "## Tasks\n### 1. A\n"+labels)).Entries[0].Text))
		if err != nil || (exec.Command("sh", "-c", fields.Check).Run() == nil) != passes {
			t.Errorf("%q became %q (%v), which should pass: %t", labels, fields.Check, err, passes)
		}
	}
}
