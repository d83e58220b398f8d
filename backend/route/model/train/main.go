// Train fits the embedded model to the examples beside it and to a file of public requests.
// The same examples give the same bytes.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
)

func main() {
	output := flag.String("o", "", "write the weights to this `file`; without it, score each source with weights fitted without it")
	misses := flag.Bool("v", false, "list the misses when scoring")
	flag.Parse()
	log.SetFlags(0)
	if err := train(flag.Args(), *output, *misses); err != nil {
		log.Fatal(err)
	}
}

func train(args []string, output string, listMisses bool) error {
	if len(args) != 1 {
		return errors.New("name the file of public requests, as in: train -o weights.bin public.jsonl; " +
			"a model fitted without them sends far more work to chat, and docs/routing.md says where they come from")
	}
	public, err := publicExamples(args[0])
	if err != nil {
		return err
	}
	examples, err := ownExamples()
	if err != nil {
		return err
	}
	examples = append(examples, public...)
	if output == "" {
		return leaveEachSourceOut(os.Stdout, examples, listMisses)
	}
	return os.WriteFile(output, []byte(fit(examples)), 0o644)
}
