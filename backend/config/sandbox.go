package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"eki/agentkit"
	"eki/backend/environ"
)

// Confinement says what an agent's commands may reach, for a caller with this environment.
func (c Config) Confinement(home Home, env []string) *agentkit.Sandbox {
	return &agentkit.Sandbox{
		Writable: append(buildCaches(env), expandWords(env, c.Sandbox.Writable)...),
		Hidden:   []string{string(home)},
		Hosts:    c.Sandbox.Allow,
	}
}

// buildCaches leaves out a cache that is missing along with its tool, since a sandbox has to make every folder that it opens.
func buildCaches(env []string) (caches []string) {
	folder := func(variable, usual string) string {
		return cmp.Or(environ.Get(env, variable), filepath.Join(environ.Get(env, "HOME"), usual))
	}
	add := func(tool string, folders ...string) {
		_, notInstalled := environ.LookPath(env, "", tool)
		for _, folder := range folders {
			if _, missing := os.Stat(folder); filepath.IsAbs(folder) && (missing == nil || notInstalled == nil) {
				caches = append(caches, folder)
			}
		}
	}
	gopath, _, _ := strings.Cut(folder("GOPATH", "go"), ":")
	cargo := folder("CARGO_HOME", ".cargo")
	add("/bin/sh", folder("XDG_CACHE_HOME", ".cache"))
	add("go", environ.Get(env, "GOCACHE"), environ.Get(env, "GOMODCACHE"), filepath.Join(gopath, "pkg"))
	add("npm", folder("", ".npm"))
	add("cargo", filepath.Join(cargo, "registry"), filepath.Join(cargo, "git"))
	add("mvn", folder("", ".m2/repository"))
	add("gradle", filepath.Join(folder("GRADLE_USER_HOME", ".gradle"), "caches"))
	if runtime.GOOS == "darwin" {
		add("xcodebuild", folder("", "Library/Caches"), folder("", "Library/Developer/Xcode/DerivedData"))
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
