package main

import (
	"os"
	"testing"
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
