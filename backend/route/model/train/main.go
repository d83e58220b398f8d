// Train fits the embedded model to the examples beside it. The same examples give the same bytes.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"

	"eki/backend/route/model"
)

const folds = 5

func main() {
	output := flag.String("o", "", "write the weights to this file; without it, cross-validate and list the misses")
	flag.Parse()
	examples, err := load()
	if err != nil {
		log.Fatal(err)
	}
	if *output == "" {
		crossValidate(examples)
	} else if err := os.WriteFile(*output, []byte(fit(examples)), 0o644); err != nil {
		log.Fatal(err)
	}
}

// crossValidate scores each example, as a thread's first request, with weights that were fitted without it.
func crossValidate(examples []example) {
	var confusion [model.Classes][model.Classes]int
	right, scored, loss := 0, 0, 0.0
	for fold := range folds {
		var training, scoring []example
		for i, e := range examples {
			if i%folds == fold {
				scoring = append(scoring, e)
			} else {
				training = append(training, e)
			}
		}
		weights := fit(training)
		for _, e := range scoring {
			odds := weights.Predict(e.text)
			if e.class == model.FollowUp {
				continue
			}
			odds = odds.Alone()
			scored, loss = scored+1, loss-math.Log(odds[e.class])
			confusion[e.class][odds.Best()]++
			if odds.Best() == e.class {
				right++
			} else {
				fmt.Printf("%-8s %.2f %.90q\n", folders[e.class], odds, e.text)
			}
		}
	}
	for class, row := range confusion[:model.FollowUp] {
		fmt.Printf("%-8s taken for %v: %v\n", folders[class], folders[:model.FollowUp], row[:model.FollowUp])
	}
	fmt.Printf("%d of %d right (%.1f%%), log loss %.3f\n", right, scored, 100*float64(right)/float64(scored), loss/float64(scored))
}
