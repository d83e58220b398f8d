package config

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"eki/agentkit"
	"eki/backend/environ"
)

// Confinement says what an agent's commands may reach, for a caller with this environment.
func (c Config) Confinement(home Home, env []string) *agentkit.Sandbox {
	writable := buildCaches(env)
	for _, dir := range c.Sandbox.Writable {
		writable = append(writable, environ.ExpandHome(env, dir))
	}
	return &agentkit.Sandbox{
		Writable: slices.DeleteFunc(writable, func(dir string) bool { return !filepath.IsAbs(dir) }),
		Hidden:   []string{string(home)},
		Hosts:    c.Sandbox.Allow,
	}
}

func buildCaches(env []string) []string {
	folder := func(variable, usual string) string {
		return cmp.Or(environ.Get(env, variable), filepath.Join(environ.Get(env, "HOME"), usual))
	}
	cargo := folder("CARGO_HOME", ".cargo")
	caches := []string{
		folder("XDG_CACHE_HOME", ".cache"), folder("", ".npm"), folder("", ".m2/repository"),
		environ.Get(env, "GOCACHE"), environ.Get(env, "GOMODCACHE"), filepath.Join(folder("GOPATH", "go"), "pkg"),
		filepath.Join(cargo, "registry"), filepath.Join(cargo, "git"),
		filepath.Join(folder("GRADLE_USER_HOME", ".gradle"), "caches"),
	}
	if runtime.GOOS == "darwin" {
		caches = append(caches, folder("", "Library/Caches"), folder("", "Library/Developer/Xcode/DerivedData"))
	}
	return caches
}

// Trusts reports whether the repository at root may load its own agent settings.
func (c Config) Trusts(root string, env []string) bool {
	return slices.ContainsFunc(c.Trust, func(listed string) bool {
		path, err := filepath.EvalSymlinks(environ.ExpandHome(env, listed))
		return err == nil && path == root
	})
}
