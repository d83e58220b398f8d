// Package model is the embedded classifier: a linear model over hashed word and character n-grams.
package model

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
)

// Class is what a request may be.
type Class int

// A FollowUp, such as "yes, do it", means nothing without its thread or an attached text.
const (
	Chat Class = iota
	Code
	Web
	FollowUp
	Classes
)

// Buckets is how many features the hashes are folded into.
const Buckets = 1 << 17

// Step is what one unit of a stored weight is worth.
const Step = 1.0 / 16

// Weights holds a signed byte for each class of each bucket. The zero value stands for the embedded weights.
type Weights string

// A string stays in the binary's read-only pages, so it costs nothing until it is read.
//
//go:embed weights.bin
var embedded string

// Odds is the probability of each class.
type Odds [Classes]float64

// Predict classifies a text.
func (w Weights) Predict(text string) Odds {
	w = cmp.Or(w, Weights(embedded))
	var scores [Classes]float64
	for _, feature := range Features(text) {
		for class := range scores {
			scores[class] += Step * feature.Value * float64(int8(w[feature.Bucket*int(Classes)+class]))
		}
	}
	return Softmax(scores)
}

// Softmax turns scores into probabilities.
func Softmax(scores [Classes]float64) (odds Odds) {
	top, total := slices.Max(scores[:]), 0.0
	for class, score := range scores {
		odds[class] = math.Exp(score - top)
		total += odds[class]
	}
	for class := range odds {
		odds[class] /= total
	}
	return odds
}

// Alone is the odds for the first request of a thread, which cannot be a follow-up.
func (o Odds) Alone() Odds {
	rest := o[Chat] + o[Code] + o[Web]
	return Odds{Chat: o[Chat] / rest, Code: o[Code] / rest, Web: o[Web] / rest}
}
