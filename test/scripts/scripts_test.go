// Package scripts holds eki's acceptance tests: each file in testdata is a user's session.
package scripts

import (
	"testing"

	"eki/test/rig"
)

func TestScripts(t *testing.T) { rig.RunScripts(t, "testdata/*.txtar") }
