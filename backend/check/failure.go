package check

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"eki/backend/worktree"
)

const (
	mostRead     = 4 << 20 // of a log; its tail is always read
	mostNamed    = 3
	longestQuote = 160
)

// Failure is what the output of a failed command says.
type Failure struct {
	Line string // what failed, in a few words; "" if it printed nothing
	// Likeness is the same for two runs that differ only in timings, temporary paths, line numbers and the tests that passed.
	Likeness string
}

// formats holds what is known of the output of go test, node --test, jest, vitest, pytest, cargo and compilers.
var formats = sync.OnceValue(func() (f struct{ colour, test, cause, generic, noise, varying *regexp.Regexp }) {
	anyOf := func(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }
	f.colour = anyOf(`\x1b\[[0-9;?]*[A-Za-z]`)
	f.test = anyOf(
		`^--- FAIL: (\S+)`,                          // go test
		`^✖ (.+) \([\d.]+ms\)$`,                     // node --test
		`^not ok \d+ (?:- )?([^#]+)$`,               // TAP
		`^● (.+)$`,                                  // jest
		`^FAIL +(\S+ > .+)$`,                        // vitest
		`^(?:FAILED|ERROR) (\S+\.py\b.*?)(?: - |$)`, // pytest
		`^test (.+) \.\.\. FAILED$`,                 // cargo test
	)
	f.cause = anyOf(`^(\w*(Error|Exception)( \[\w+\])?|panic|error(\[\w+\])?|fatal): `, `^Cannot find module `,
		`^\S+\.\w+(:\d+:\d+|\(\d+,\d+\)): `, `^npm (error|ERR!) `)
	f.generic = anyOf(`^make(\[\d+\])?: `, `^[^\pL\pN]*$`, `^(FAIL|Node\.js v\S+|exit status \d+)$`)
	f.noise = anyOf(
		`^(ok\b|\?\s|PASS\b|--- (PASS|SKIP)|=== |go: downloading |coverage: )`,
		`^(✔|✓|▶|ℹ|○|﹣|# Subtest|# [a-z_]+ [\d.]+$|1\.\.\d+$|---$|\.\.\.$|duration_ms:|type: '|at |\d+ \|)`,
		`^(Tests|Test Suites|Test Files|Snapshots|Time|Duration|Start at)\b`,
		`^(collected \d|=+ .*\d+ (passed|failed|error).* =+$)`, `\[ *\d+%\]$`,
		`^(Compiling|Finished|Running|Downloading|Downloaded|Blocking|running \d|test result:)`, `\.\.\. (ok|ignored)$`,
	)
	f.varying = anyOf(
		`\d{4}[-/]\d\d[-/]\d\d[T _][\d:._]+Z?`, `\b\d\d:\d\d:\d\d(\.\d+)?`, `\b\d+(\.\d+)? ?(ns|µs|ms|s)\b`, // times
		`[^\s('"]*/checks/[^/]+/\d+/tree/`, `(/private)?(/tmp|/var/folders)/[^\s:'"]*`, // eki's checkouts, and temp
		`\.[a-z]+:\d+(:\d+)?`, `, line \d+`, `^not ok \d+`, `^> \d+ \|`, // places
		`\b0x[0-9a-f]{6,}`, `\+0x[0-9a-f]+`, `goroutine \d+`, `\(\d+\) panicked`, `\(node:\d+\)`,
	)
	return f
})

// Read finds in a failed command's log the tests that failed, or else its first error, or else its last words.
func Read(ran worktree.Ran) Failure {
	f := formats()
	var tests, telling []string
	var cause, last string
	for line := range strings.Lines(f.colour.ReplaceAllString(output(ran), "")) {
		line = strings.TrimSpace(line)
		if name := failedTest(line); name != "" {
			tests = append(tests, name)
		} else if line == "✖ failing tests:" { // node lists them again, without their suites
			tests = nil
		}
		if cause == "" && f.cause.MatchString(line) {
			cause = line
		}
		if !f.generic.MatchString(line) {
			last = line
		}
		if line != "" && !f.noise.MatchString(line) {
			telling = append(telling, f.varying.ReplaceAllString(line, "_"))
		}
	}
	slices.Sort(telling) // tests that run side by side end in any order
	said := cmp.Or(nameTests(tests, cause), cause, last)
	if len(said) > longestQuote {
		said = strings.ToValidUTF8(said[:longestQuote], "") + "…"
	}
	return Failure{said, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %t %q", ran.ExitCode, ran.TimedOut, slices.Compact(telling))))}
}

func output(ran worktree.Ran) string {
	log, err := os.Open(ran.Log)
	if err != nil {
		return ran.Tail
	}
	defer log.Close()
	text, err := io.ReadAll(io.LimitReader(log, mostRead))
	if err != nil || len(text) == mostRead || len(text) < len(ran.Tail) { // a full disk cuts a log short
		return string(text) + "\n" + ran.Tail
	}
	return string(text)
}

func failedTest(line string) string {
	match := formats().test.FindStringSubmatch(line)
	if match == nil || line == "● Console" {
		return ""
	}
	return cmp.Or(match[1:]...)
}

// nameTests adds the first error where there is room, since a test that could not even load says little by its name.
func nameTests(all []string, cause string) string {
	var tests []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(all))) {
		if n := len(tests); n > 0 && strings.HasPrefix(name, tests[n-1]+"/") { // go test also lists a subtest's parent
			tests = tests[:n-1]
		}
		tests = append(tests, name)
	}
	switch n := len(tests); {
	case n == 0:
		return ""
	case n > mostNamed:
		return fmt.Sprintf("failed: %s and %d more", strings.Join(tests[:mostNamed], ", "), n-mostNamed)
	case n == 1 && cause != "" && !strings.HasPrefix(cause, "error: test failed"):
		return "failed: " + tests[0] + ": " + cause
	}
	return "failed: " + strings.Join(tests, ", ")
}
