package check

import (
	"os"
	"strings"
	"testing"

	"eki/backend/worktree"
)

// The files in testdata are what the tools printed, but for pytest's, which follows its manual.
func printed(tool string) string { return string(must(os.ReadFile("testdata/" + tool + ".txt"))) }

func read(output string) Failure { return Read(worktree.Ran{ExitCode: 1, Tail: output}) }

func TestTheReasonNamesWhatFailed(t *testing.T) {
	for tool, want := range map[string]string{
		"go":          "failed: TestTax, TestTotal/two_items",
		"go-build":    "./b.go:2:23: undefined: total",
		"node":        "failed: adds up, has tax",
		"node-tap":    "failed: adds up, cart, has tax",
		"node-import": "failed: a.test.js: Error: Cannot find module './gone'",
		"jest":        "failed: cart › adds up, has tax",
		"pytest":      "failed: test_cart.py::test_adds_up",
		"cargo":       "failed: tests::adds_up",
		"cargo-build": "error[E0425]: cannot find value `total` in this scope",
	} {
		if got := Read(worktree.Ran{Log: "testdata/" + tool + ".txt", Tail: "}"}).Line; got != want {
			t.Errorf("%s: got %q, want %q", tool, got, want)
		}
	}
	for output, want := range map[string]string{
		"": "",
		"no tabs please\n}\nmake: *** [Makefile:2: lint] Error 1": "no tabs please",
		"\x1b[31m✖ red \x1b[90m(1ms)\x1b[39m\r\n":                 "failed: red",
		"● a\n● b\n● Console\n● c\n● d\n● e":                      "failed: a, b, c and 2 more",
		"npm error code E401\nnpm error A complete log is in x":   "npm error code E401",
		strings.Repeat("é", 200):                                  strings.Repeat("é", 80) + "…",
	} {
		if got := read(output).Line; got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}

func TestFailuresAreAlikeOnlyIfTheySayTheSame(t *testing.T) {
	for _, c := range []struct {
		tool, from, to string
		alike          bool
	}{
		{"go", "0.009s", "1.2s", true},
		{"go", "a_test.go:4", "a_test.go:14", true},
		{"go", "FAIL\tshop", "ok  \tshop/new\t0.1s\nFAIL\tshop", true},
		{"go", "got 3", "got 5", false},
		{"go", "FAIL\tshop", "--- FAIL: TestNew (0.00s)\nFAIL\tshop", false},
		{"go-build", "total", "tax", false},
		{"node", "ℹ tests 3", "✔ is new (2ms)\nℹ tests 4", true},
		{"node", "3 !== 4", "5 !== 4", false},
		{"node-tap", "not ok 3", "# Subtest: new\nok 3 - new\nnot ok 4", true},
		{"node-import", "/1/tree", "/2/tree", true},
		{"node-import", "gone", "other", false},
		{"jest", "1 passed, 3 total", "2 passed, 4 total", true},
		{"jest", "Received: 3", "Received: 5", false},
		{"pytest", "1 passed in 0.02s", "2 passed in 0.31s", true},
		{"pytest", "3 == 4", "5 == 4", false},
		{"cargo", "(28539)", "(7)", true},
		{"cargo", "left: 3", "left: 5", false},
	} {
		base := printed(c.tool)
		other := strings.ReplaceAll(base, c.from, c.to)
		if other == base || (read(base).Likeness == read(other).Likeness) != c.alike {
			t.Errorf("%s with %q for %q: alike should be %t", c.tool, c.to, c.from, c.alike)
		}
	}
	if read("").Likeness == Read(worktree.Ran{ExitCode: 2}).Likeness {
		t.Error("the status does not count")
	}
}
