package config

import (
	"path/filepath"
	"slices"

	"eki/backend/environ"
)

// Trusts reports whether the repository at root may load its own agent settings, and run its setup unconfined.
func (c Config) Trusts(root string, env []string) bool {
	return slices.ContainsFunc(c.Trust, func(listed string) bool {
		path, err := filepath.EvalSymlinks(environ.ExpandHome(env, listed))
		return err == nil && path == root
	})
}
