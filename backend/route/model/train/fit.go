package main

import (
	"math"
	"math/rand/v2"
	"strings"

	"eki/backend/route/model"
)

const (
	epochs = 20
	rate   = 0.2
	// Hiding features at random keeps any one word from deciding alone.
	dropout = 0.15
	// Damps the first steps of a rare feature.
	damping = 1
)

type row struct {
	features []model.Feature
	class    model.Class
}

// trainer does softmax regression by AdaGrad.
type trainer struct {
	weights, squares [model.Buckets][model.Classes]float64
	random           *rand.Rand
	kept             []model.Feature
}

func fit(examples []example) model.Weights {
	var rows []row
	for _, e := range examples {
		// The second form is how people type in a hurry.
		hurried := strings.ToLower(strings.TrimRight(e.text, "?？ "))
		rows = append(rows, row{model.Features(e.text), e.class}, row{model.Features(hurried), e.class})
	}
	t := &trainer{random: rand.New(rand.NewPCG(1, 2))}
	for range epochs {
		for _, i := range t.random.Perm(len(rows)) {
			t.learn(rows[i])
		}
	}
	stored := make([]byte, 0, model.Buckets*model.Classes)
	for _, bucket := range &t.weights {
		for _, weight := range bucket {
			stored = append(stored, byte(int8(max(-127, min(127, math.Round(weight/model.Step))))))
		}
	}
	return model.Weights(stored)
}

func (t *trainer) learn(r row) {
	var scores [model.Classes]float64
	t.kept = t.kept[:0]
	for _, f := range r.features {
		if t.random.Float64() < dropout {
			continue
		}
		f.Value /= 1 - dropout
		t.kept = append(t.kept, f)
		for class, weight := range t.weights[f.Bucket] {
			scores[class] += weight * f.Value
		}
	}
	miss := model.Softmax(scores)
	miss[r.class]--
	for _, f := range t.kept {
		for class := range miss {
			gradient := miss[class] * f.Value
			t.squares[f.Bucket][class] += gradient * gradient
			t.weights[f.Bucket][class] -= rate * gradient / math.Sqrt(damping+t.squares[f.Bucket][class])
		}
	}
}
