package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/environ"
	"eki/backend/git"
)

// refHook lets a task move only its own branch. The repository's own hooks may use the stash, as lint-staged does.
// Submodules come through the same hooks folder, and their refs are their own.
const refHook = `updates=$(cat)
[ "$1" = prepared ] && for ref in $(printf '%%s\n' "$updates" | cut -d' ' -f3); do
	case $ref in
	%[1]s|refs/remotes/*|refs/bisect/*|refs/rewritten/*|refs/worktree/*) continue;;
	refs/stash) [ -n "$EKI_IN_HOOK" ] && continue;;
	refs/*) ;;
	*) continue;;
	esac
	[ "$(git rev-parse --git-common-dir)" -ef %[2]s ] || break
	echo "eki: this task may move only its own branch, not $ref" >&2
	exit 1
done
[ -x %[3]s ] || exit 0
printf '%%s\n' "$updates" | %[3]s "$@"`

// hooksFolder is where git would look for hooks. One that is generated and ignored, like .husky/_,
// is missing from a new worktree; then the main checkout's is used.
func hooksFolder(checkout git.Checkout, config git.Config, env []string) string {
	path := config.Last("core.hookspath")
	switch {
	case path == "":
		return filepath.Join(checkout.CommonDir, "hooks")
	case strings.HasPrefix(path, "~/"):
		return filepath.Join(environ.Get(env, "HOME"), path[2:])
	case filepath.IsAbs(path):
		return path
	}
	if own := filepath.Join(checkout.Root, path); exists(own) {
		return own
	}
	return filepath.Join(filepath.Dir(checkout.CommonDir), path)
}

// writeHooks fills a hooks folder that refuses pushes and calls the repository's other hooks.
// The settings it returns apply it to this repository alone, so tests can still push between scratch repositories.
func writeHooks(folder, own string, checkout git.Checkout, branch string) ([]setting, error) {
	scripts := map[string]string{}
	entries, _ := os.ReadDir(own) // most repositories have no hooks, and some no folder
	for _, entry := range entries {
		if path := filepath.Join(own, entry.Name()); filepath.Ext(path) == "" && executable(path) {
			scripts[entry.Name()] = "EKI_IN_HOOK=1 exec " + environ.ShellWords(path) + ` "$@"`
		}
	}
	scripts["pre-push"] = "echo '" + pushRefusal + "' >&2; exit 1"
	if branch != "" {
		scripts["reference-transaction"] = fmt.Sprintf(refHook,
			environ.ShellWords("refs/heads/"+branch), environ.ShellWords(checkout.CommonDir), environ.ShellWords(filepath.Join(own, "reference-transaction")))
	}
	hooks, include := filepath.Join(folder, "hooks"), filepath.Join(folder, "config")
	if err := os.Mkdir(hooks, 0o700); err != nil {
		return nil, err
	}
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(hooks, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			return nil, err
		}
	}
	var settings []setting
	for _, gitDir := range slices.Compact([]string{checkout.CommonDir + "/", checkout.CommonDir, checkout.GitDir}) {
		pattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(gitDir)
		settings = append(settings, setting{"includeIf.gitdir:" + pattern + ".path", include})
	}
	return settings, os.WriteFile(include, []byte("[core]\nhooksPath = "+gitQuote(hooks)+"\n"), 0o600)
}

// gitQuote makes text one value in a config file, or one path for fast-import.
func gitQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
