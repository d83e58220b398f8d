package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"eki/backend/route/model"
)

// A folder for each class holds model-written, model-labelled requests, one a line, with \n for a line break.
//
//go:embed examples
var exampleFiles embed.FS

var folders = [model.Classes]string{model.Chat: "chat", model.Code: "code", model.Web: "web", model.FollowUp: "followup"}

type example struct {
	text   string
	class  model.Class
	source string // empty for the project's own
	// As written, and as people type in a hurry.
	forms [2][]model.Feature
}

func newExample(text string, class model.Class, source string) example {
	hurried := strings.ToLower(strings.TrimRight(text, "?？ "))
	return example{text, class, source, [2][]model.Feature{model.Features(text), model.Features(hurried)}}
}

func ownExamples() (examples []example, err error) {
	for class, folder := range folders {
		names, err := fs.Glob(exampleFiles, "examples/"+folder+"/*.txt")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := exampleFiles.ReadFile(name)
			if err != nil {
				return nil, err
			}
			for line := range strings.Lines(string(data)) {
				examples = append(examples, newExample(strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"), model.Class(class), ""))
			}
		}
	}
	return examples, nil
}

// publicExamples reads requests that people wrote. They belong to their authors, so the project does not hold them.
func publicExamples(name string) (examples []example, err error) {
	const shape = `{"text": "…", "kind": "chat", "source": "…"}`
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	for i, line := range bytes.Split(data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var row struct{ Text, Kind, Source string }
		err := json.Unmarshal(line, &row)
		class := slices.Index(folders[:model.FollowUp], row.Kind)
		if err != nil || class < 0 || row.Text == "" || row.Source == "" {
			return nil, fmt.Errorf("%s: line %d is not %s, where the kind is chat, code or web", name, i+1, shape)
		}
		examples = append(examples, newExample(row.Text, model.Class(class), row.Source))
	}
	for class, kind := range folders[:model.FollowUp] {
		if !slices.ContainsFunc(examples, func(e example) bool { return e.class == model.Class(class) }) {
			return nil, fmt.Errorf("%s has no %s requests; docs/routing.md lists the sources to take them from", name, kind)
		}
	}
	return examples, nil
}
