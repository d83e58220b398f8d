package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Repository is a checkout's .eki.toml.
type Repository struct {
	Setup string `toml:"setup"` // prepares a new worktree
	Check string `toml:"check"` // for tasks that name none
}

// LoadRepository reads .eki.toml in the user's own checkout. It may be missing.
func LoadRepository(root string) (settings Repository, err error) {
	path := filepath.Join(root, ".eki.toml")
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if err == nil {
		err = DecodeTOML(path, content, &settings)
	}
	return Repository{strings.TrimSpace(settings.Setup), strings.TrimSpace(settings.Check)}, err
}
