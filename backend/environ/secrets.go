package environ

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// SaveSecrets keeps variables in a file that only its owner can read.
func SaveSecrets(path string, secrets []string) error {
	if len(secrets) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(strings.Join(secrets, "\x00")), 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// LoadSecrets reads what SaveSecrets kept; no file means none.
func LoadSecrets(path string) ([]string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return strings.Split(string(content), "\x00"), nil
}
