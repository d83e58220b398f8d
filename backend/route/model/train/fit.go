package main

import (
	"math"
	"math/rand/v2"

	"eki/backend/route/model"
)

const (
	epochs = 10
	rate   = 0.15
	// Hiding features at random keeps any one word from deciding alone.
	dropout = 0.6
	// Damps the first steps of a rare feature.
	damping = 1
	// A larger source counts for less a row, so that it does not teach its style.
	fullWeightRows = 50
)

// trainer does softmax regression by AdaGrad.
type trainer struct {
	buckets [model.Buckets]struct{ weights, squares [model.Classes]float64 }
	random  *rand.Rand
	kept    []model.Feature
}

func fit(examples []example) model.Weights {
	t, shares := &trainer{random: rand.New(rand.NewPCG(1, 2))}, weigh(examples)
	for range epochs {
		for _, i := range t.random.Perm(2 * len(examples)) {
			t.learn(examples[i/2].forms[i%2], examples[i/2].class, shares[i/2])
		}
	}
	stored := make([]byte, 0, model.Buckets*model.Classes)
	for _, bucket := range &t.buckets {
		for _, weight := range bucket.weights {
			stored = append(stored, byte(int8(max(-127, min(127, math.Round(weight/model.Step))))))
		}
	}
	return model.Weights(stored)
}

func (t *trainer) learn(features []model.Feature, class model.Class, share float64) {
	var scores [model.Classes]float64
	t.kept = t.kept[:0]
	for _, f := range features {
		if t.random.Float64() < dropout {
			continue
		}
		f.Value /= 1 - dropout
		t.kept = append(t.kept, f)
		for class, weight := range t.buckets[f.Bucket].weights {
			scores[class] += weight * f.Value
		}
	}
	miss := model.Softmax(scores)
	miss[class]--
	for _, f := range t.kept {
		bucket := &t.buckets[f.Bucket]
		for class := range miss {
			gradient := miss[class] * f.Value * share
			bucket.squares[class] += gradient * gradient
			bucket.weights[class] -= rate * gradient / math.Sqrt(damping+bucket.squares[class])
		}
	}
}

// weigh says how much each example counts. Chat, code and web get the same total.
func weigh(examples []example) []float64 {
	sizes := map[string]float64{}
	for _, e := range examples {
		sizes[e.source]++
	}
	shares := make([]float64, len(examples))
	var totals [model.Classes]float64
	for i, e := range examples {
		if shares[i] = 1; e.source != "" {
			shares[i] = min(1, math.Sqrt(fullWeightRows/sizes[e.source]))
		}
		totals[e.class] += shares[i]
	}
	mean := (totals[model.Chat] + totals[model.Code] + totals[model.Web]) / 3
	for i, e := range examples {
		if e.class != model.FollowUp {
			shares[i] *= mean / totals[e.class]
		}
	}
	return shares
}
