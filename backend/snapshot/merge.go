package snapshot

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"eki/backend/git"
)

const gitPatience = 20 * time.Second

// workshop is an empty repository of eki's own, in which git works on copies, under nobody's settings.
type workshop struct{ git.Repo }

// inWorkshop gives work the named copies. config is that of the repository which they come from, if any.
func (s Store) inWorkshop(files map[string]*entry, config *entry, work func(workshop) error) error {
	dir, err := os.MkdirTemp(s.path(dataDir), "workshop")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	settings := "[core]\nrepositoryFormatVersion = 1\nbare = false\n"
	if text, _ := s.text(config); strings.Contains(strings.ToLower(text), "objectformat = sha256") {
		settings += "[extensions]\nobjectFormat = sha256\n"
	}
	files[".git/HEAD"], files[".git/config"] = textEntry("", 0, "ref: refs/heads/main\n"), textEntry("", 0, settings)
	err = errors.Join(os.MkdirAll(dir+"/.git/objects", 0o700), os.Mkdir(dir+"/.git/refs", 0o700))
	for name, e := range files {
		text, ok := s.text(e)
		if ok {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		} else if e != nil {
			return errors.New("there is no copy to work on")
		}
	}
	if err != nil {
		return err
	}
	return work(workshop{git.Repo{Dir: dir, Env: s.Env}.With("GIT_DIR="+dir+"/.git", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)})
}

func (w workshop) read(name string, like *entry) (*entry, error) {
	data, err := os.ReadFile(filepath.Join(w.Dir, name))
	return textEntry(like.Path, like.Mode, string(data)), err
}

// mergeFile takes a change back out of a file that has been edited since. It gives nil if the two overlap.
func (s Store) mergeFile(ctx context.Context, c change, now *entry) (merged *entry) {
	if !c.Before.hasBytes() || !c.After.hasBytes() || !now.hasBytes() {
		return nil
	}
	switch {
	case s.sameContent(now, c.After):
		merged = new(*c.Before)
	case s.sameContent(c.Before, c.After), s.sameContent(c.Before, now):
		merged = new(*now)
	default:
		err := s.inWorkshop(map[string]*entry{"now": now, "after": c.After, "before": c.Before}, nil, func(w workshop) (err error) {
			if _, err = w.Run(ctx, "merge-file", "--quiet", "now", "after", "before"); err == nil {
				merged, err = w.read("now", now)
			}
			return err
		})
		if err != nil {
			return nil
		}
	}
	flipped := c.Before.Mode ^ c.After.Mode
	merged.Mode = now.Mode&^flipped | c.Before.Mode&flipped
	return merged
}

// staged reads an index: for each path, its lines in the form that update-index takes, each after a letter for its flags.
func (w workshop) staged(ctx context.Context, index string) (map[string]string, error) {
	records, err := w.With("GIT_INDEX_FILE="+filepath.Join(w.Dir, index)).Records(ctx, "ls-files", "--stage", "-v", "-z")
	paths := make(map[string]string, len(records))
	for _, record := range records {
		_, path, _ := strings.Cut(record, "\t")
		paths[path] += record + "\x00"
	}
	return paths, err
}

// sameIndex reports whether two indexes stage the same. Even `git status` rewrites the file.
func (s Store) sameIndex(ctx context.Context, a, b, config *entry) bool {
	if s.same(a, b) {
		return true
	}
	return s.inWorkshop(map[string]*entry{"a": a, "b": b}, config, func(w workshop) error {
		first, firstErr := w.staged(ctx, "a")
		second, secondErr := w.staged(ctx, "b")
		if len(differing(first, second)) > 0 {
			return errDiffer
		}
		return errors.Join(firstErr, secondErr)
	}) == nil
}

var errDiffer = errors.New("they differ")

func differing(a, b map[string]string) (paths []string) {
	for path := range a {
		if a[path] != b[path] {
			paths = append(paths, path)
		}
	}
	for path := range b {
		if a[path] == "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// mergeIndex is mergeFile for an index in which other paths have been staged since.
func (s Store) mergeIndex(ctx context.Context, c change, now, config *entry) (merged *entry) {
	_ = s.inWorkshop(map[string]*entry{"now": now, "after": c.After, "before": c.Before}, config, func(w workshop) error {
		before, beforeErr := w.staged(ctx, "before")
		after, afterErr := w.staged(ctx, "after")
		current, currentErr := w.staged(ctx, "now")
		if err := errors.Join(beforeErr, afterErr, currentErr); err != nil || now == nil {
			return err
		}
		var input strings.Builder
		for _, path := range differing(before, after) {
			if current[path] == before[path] {
				continue
			}
			if current[path] != after[path] || strings.IndexAny(before[path], "Shs") == 0 { // those flags cannot be given here
				return errDiffer
			}
			if words := strings.Fields(current[path]); len(words) > 0 {
				input.WriteString("0 " + words[2] + "\t" + path + "\x00")
			}
			for line := range strings.SplitAfterSeq(before[path], "\x00") {
				input.WriteString(line[min(2, len(line)):])
			}
		}
		if input.Len() == 0 {
			merged = now
			return nil
		}
		_, err := w.With("GIT_INDEX_FILE="+w.Dir+"/now").Feed(ctx, input.String(), "update-index", "-z", "--index-info")
		if edited, readErr := w.read("now", now); err == nil && readErr == nil {
			merged = edited
		}
		return nil
	})
	return merged
}
