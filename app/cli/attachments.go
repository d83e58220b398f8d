package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"eki/agentkit"
	"eki/backend/api"
)

const (
	stdinName = "standard input"
	// With nothing typed, one piped line up to this long is taken as the typed request.
	maxPipedRequest = 1000
)

// attach adds the named files to a submission, and standard input if something is piped to it.
func (a *app) attach(sub *api.Submission, files []string) error {
	for _, name := range files {
		if err := a.attachFile(sub, name); err != nil {
			return err
		}
	}
	bare := sub.Text == "" && len(files) == 0
	if slices.Contains(files, "-") || !a.stdinHasInput(bare) {
		return nil
	}
	if err := a.attachFile(sub, "-"); err != nil {
		return err
	}
	if bare && len(sub.Files) == 1 {
		if line := strings.TrimSpace(sub.Files[0].Text); len(line) <= maxPipedRequest && !strings.Contains(line, "\n") {
			sub.Text, sub.Files = line, nil
		}
	}
	return nil
}

func (a *app) attachFile(sub *api.Submission, name string) error {
	source := os.Stdin
	if name == "-" {
		name = stdinName
	} else {
		var err error
		if source, err = os.Open(name); err != nil {
			return fmt.Errorf("cannot attach %s: %w; check its path", name, errors.Unwrap(err))
		}
		defer source.Close()
	}
	content, err := io.ReadAll(io.LimitReader(source, api.MaxPictureBytes+1))
	if err != nil {
		return fmt.Errorf("cannot attach %s: %w; -f takes one file", name, errors.Unwrap(err))
	}
	switch mediaType := http.DetectContentType(content); mediaType {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		sub.Pictures = append(sub.Pictures, agentkit.Picture{MediaType: mediaType, Data: content})
		return sub.CheckSize()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return fmt.Errorf("cannot attach %s (%s): it is neither text nor a PNG, JPEG, GIF or WebP picture; convert it, or name its path in the request",
			name, humanize.IBytes(uint64(len(content))))
	}
	if replaced := []byte("\uFFFD"); bytes.Count(text, replaced) > bytes.Count(content, replaced) {
		a.note("%s is not all UTF-8, so the model gets \uFFFD for some of its characters", name)
	}
	if len(text) > 0 || name != stdinName {
		sub.Files = append(sub.Files, api.File{Name: name, Text: string(text)})
	}
	return sub.CheckSize()
}
