package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"unicode"
)

func TestTheCommittedWeightsAreWhatTrainingGives(t *testing.T) {
	examples, err := load()
	if err != nil {
		t.Fatal(err)
	}
	committed, err := os.ReadFile("../weights.bin")
	if err != nil {
		t.Fatal(err)
	}
	if string(fit(examples)) != string(committed) {
		t.Error("weights.bin is out of date; run go generate ./backend/route/...")
	}
	if len(committed) >= 1e6 {
		t.Errorf("the model has grown to %d bytes", len(committed))
	}
}

func TestNoHeldOutRequestIsAnExample(t *testing.T) {
	words := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
	}
	examples, loadErr := load()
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
