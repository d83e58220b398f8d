package main

import (
	"embed"
	"io/fs"
	"strings"

	"eki/backend/route/model"
)

// A folder for each class holds model-written, model-labelled requests, one a line, with \n for a line break.
//
//go:embed examples
var exampleFiles embed.FS

var folders = [model.Classes]string{model.Chat: "chat", model.Code: "code", model.Web: "web", model.FollowUp: "followup"}

type example struct {
	text  string
	class model.Class
}

func load() (examples []example, err error) {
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
				examples = append(examples, example{strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n"), model.Class(class)})
			}
		}
	}
	return examples, nil
}
