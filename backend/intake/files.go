package intake

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"eki/backend/api"
	"eki/backend/plan"
)

// readTaskFile gives "" for a task.md that is missing, or that a power cut left empty.
func readTaskFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

func parseTaskFile(path, text string) (plan.Fields, error) {
	fields, _, err := plan.ParseBrief([]byte(text))
	if err != nil {
		dir := filepath.Dir(path)
		return fields, api.Refuse("%s/%w (`eki edit %s`)", dir, err, filepath.Base(dir))
	}
	return fields, nil
}

// taskFiles writes files, and can put back what was there. It does not flush them: a thousand
// flushes take many seconds on a laptop, and the database holds the same text.
type taskFiles struct{ undos []func() error }

func (f *taskFiles) replace(path, old, text string) error {
	if old != "" {
		f.undos = append(f.undos, func() error { return swapIn(path, old) })
		return swapIn(path, text)
	}
	f.undos = append(f.undos, func() error {
		// Neither is there if the write failed, and the folder may hold more than this file.
		os.Remove(path)
		os.Remove(filepath.Dir(path))
		return nil
	})
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return swapIn(path, text)
}

func swapIn(path, text string) error {
	if err := os.WriteFile(path+".new", []byte(text), 0o600); err != nil {
		os.Remove(path + ".new")
		return fmt.Errorf("%w; free some disk space and try again", err)
	}
	return os.Rename(path+".new", path)
}

// keepAside saves the user's text under a name that is not in use.
func keepAside(path, text string) (string, error) {
	for n := 1; ; n++ {
		kept := fmt.Sprintf("%s.yours-%d.md", strings.TrimSuffix(path, ".md"), n)
		switch there, err := readTaskFile(kept); {
		case err != nil || there == text:
			return kept, err
		case there == "":
			return kept, renameio.WriteFile(kept, []byte(text), 0o600)
		}
	}
}

func (f *taskFiles) undo() (err error) {
	for _, undo := range slices.Backward(f.undos) {
		err = errors.Join(err, undo())
	}
	return err
}
