// Package sandbox owns the one policy that binds every agent, check, hook and setup, and confines eki's own commands
// by it. The agents' adapters in agentkit translate the same policy for the makers' sandboxes.
package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"eki/agentkit"
	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/machine"
)

// Policy says what commands may reach, for a caller with this environment. Only the user's own config widens it.
func Policy(c config.Config, home config.Home, env []string) *agentkit.Sandbox {
	expand := func(paths []string) []string {
		expanded := make([]string, len(paths))
		for i, path := range paths {
			expanded[i] = environ.ExpandHome(env, path)
		}
		return expanded
	}
	writable, opened := expand(c.Sandbox.Writable), resolve(expand(c.Sandbox.Readable))
	places := secretPlaces(env)
	for _, provider := range c.Provider { // each may have a login of its own
		places = append(places, agentLogins(provider.Environ(env))...)
	}
	// A link is opened where it lies, and where it leads.
	opened = append(opened, resolveFolders(expand(c.Sandbox.Readable))...)
	isOpen := func(place string) bool { return machine.Within(place, opened...) }
	hidden := slices.DeleteFunc(withTargets(places, env, isOpen), isOpen)
	// A writable folder opens the hidden place that it is in, but not those that are in it.
	for _, path := range slices.Concat(opened, resolve(writable)) {
		hidden = except(hidden, path)
	}
	return &agentkit.Sandbox{
		Writable: append(buildCaches(env), writable...),
		Hidden:   outermost(append(hidden, string(home))),
		Opened:   slices.DeleteFunc(outermost(opened), func(path string) bool { return machine.Within(path, string(home)) }),
		Hosts:    c.Sandbox.Allow,
		Ports:    slices.Compact(slices.Sorted(slices.Values(c.Sandbox.Ports))),
	}
}

// except opens one path. No sandbox can reopen a part of a hidden folder, so the entries beside it are hidden instead.
func except(hidden []string, path string) (rest []string) {
	for _, place := range hidden {
		if !machine.Within(path, place) {
			rest = append(rest, place)
		} else if place != path {
			// What a link leads to is hidden or open in its own right.
			rest = append(rest, except(slices.DeleteFunc(entries(place), isLink), path)...)
		}
	}
	return rest
}

// outermost drops the paths that lie in another: a sandbox cannot mount inside a hidden folder.
func outermost(paths []string) (outer []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if !machine.Within(path, outer...) {
			outer = append(outer, path)
		}
	}
	return outer
}

// buildCaches leaves out a cache that is missing along with its tool, since a sandbox has to make every folder that it opens.
func buildCaches(env []string) (caches []string) {
	add := func(tool string, folders ...string) {
		_, notInstalled := environ.LookPath(env, "", tool)
		for _, folder := range folders {
			if _, missing := os.Stat(folder); filepath.IsAbs(folder) && (missing == nil || notInstalled == nil) {
				caches = append(caches, folder)
			}
		}
	}
	gopath, _, _ := strings.Cut(folder(env, "GOPATH", "go"), ":")
	cargo := folder(env, "CARGO_HOME", ".cargo")
	pnpm := filepath.Join(folder(env, "XDG_DATA_HOME", ".local/share"), "pnpm")
	if runtime.GOOS == "darwin" && environ.Get(env, "XDG_DATA_HOME") == "" {
		pnpm = folder(env, "", "Library/pnpm")
	}
	add("/bin/sh", folder(env, "XDG_CACHE_HOME", ".cache"))
	add("go", environ.Get(env, "GOCACHE"), environ.Get(env, "GOMODCACHE"), filepath.Join(gopath, "pkg"))
	add("npm", folder(env, "", ".npm"))
	add("pnpm", filepath.Join(cmp.Or(environ.Get(env, "PNPM_HOME"), pnpm), "store"))
	locks := fmt.Sprint("/tmp/pnpm-store-operation-locks-", os.Getuid()) // whatever TMPDIR says
	if _, missing := environ.LookPath(env, "", "pnpm"); missing == nil && !isLink(locks) {
		add("pnpm", locks)
	}
	add("yarn", folder(env, "", ".yarn/berry"))
	add("bun", filepath.Join(folder(env, "BUN_INSTALL", ".bun"), "install", "cache"))
	add("cargo", filepath.Join(cargo, "registry"), filepath.Join(cargo, "git"))
	add("mvn", folder(env, "", ".m2/repository"))
	add("gradle", filepath.Join(folder(env, "GRADLE_USER_HOME", ".gradle"), "caches"))
	if runtime.GOOS == "darwin" {
		add("xcodebuild", folder(env, "", "Library/Caches"), folder(env, "", "Library/Developer/Xcode/DerivedData"))
	}
	return caches
}

// folder is the value of a variable, or else the usual path below the home folder.
func folder(env []string, variable, usual string) string {
	return cmp.Or(environ.Get(env, variable), filepath.Join(environ.Get(env, "HOME"), usual))
}
