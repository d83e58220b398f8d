package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"eki/backend/route/model"
)

func TestNoWeightsAreWrittenWithoutPublicRequests(t *testing.T) {
	dir := t.TempDir()
	weights, public := filepath.Join(dir, "weights.bin"), filepath.Join(dir, "public.jsonl")
	refused := func(why string, args ...string) {
		err := train(args, weights, false)
		if _, missing := os.Stat(weights); err == nil || !strings.Contains(err.Error(), why) || missing == nil {
			t.Errorf("want a refusal with %q, got %v", why, err)
		}
	}
	refused("name the file")
	refused("no such file", public)
	for text, why := range map[string]string{"": "no chat requests", `{"text": "hi", "kind": "talk", "source": "s"}`: "line 1"} {
		if err := os.WriteFile(public, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		refused(why, public)
	}
}

func TestASourceIsScoredByWeightsThatNeverSawIt(t *testing.T) {
	var examples []example
	for range 30 {
		examples = append(examples,
			newExample("zig", model.Chat, "a"), newExample("zig", model.Chat, "b"),
			newExample("zag", model.Code, "a"), newExample("zag", model.Code, "b"),
			newExample("zog", model.Web, "a"), newExample("zog", model.Web, "b"),
			newExample("zig", model.Web, "odd"))
	}
	var out strings.Builder
	if err := leaveEachSourceOut(&out, examples, false); err != nil || !regexp.MustCompile(`odd +web +0.0% +100.0%`).MatchString(out.String()) {
		t.Errorf("%v\n%s", err, out.String())
	}
}

func TestNoHeldOutRequestIsAnExample(t *testing.T) {
	words := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
	}
	examples, loadErr := ownExamples()
	heldOut, err := os.ReadFile("../../testdata/heldout.jsonl")
	if err = errors.Join(loadErr, err); err != nil {
		t.Fatal(err)
	}
	trained := map[string]bool{}
	for _, e := range examples {
		trained[words(e.text)] = true
	}
	for line := range bytes.Lines(heldOut) {
		var row struct{ Text string }
		if err := json.Unmarshal(line, &row); err != nil || trained[words(row.Text)] {
			t.Errorf("%s is among the examples, or unreadable (%v)", line, err)
		}
	}
}
