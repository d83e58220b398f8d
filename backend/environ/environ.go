// Package environ decides which of a caller's variables a run gets, and which may be stored.
package environ

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Split is a caller's environment, sorted by what happens to it.
type Split struct {
	Plain    []string // NAME=value, stored with the run
	Secret   []string // NAME=value, kept in a private file until the run ends
	Withheld []string // names that the run does not get, though it might expect them
}

// All is everything that the run gets.
func (s Split) All() []string { return slices.Concat(s.Plain, s.Secret) }

// ForCommand keeps everything but what looks like a secret and is not named in pass.
func ForCommand(env, pass []string) Split {
	var split Split
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case name == RunMarker || name == DaemonMarker:
		case name == "DIRENV_DIFF" || name == "__MISE_DIFF" || name == "__MISE_SESSION": // a prompt's packed copy of other variables
		case slices.Contains(pass, name):
			split.Secret = append(split.Secret, entry)
		case secretName(name) || secretValue(value):
			split.Withheld = append(split.Withheld, name)
		default:
			split.Plain = append(split.Plain, entry)
		}
	}
	slices.Sort(split.Withheld)
	return split
}

// ForAgent keeps only the listed variables, so that a stray API key cannot change who pays.
func ForAgent(env []string) Split {
	var split Split
	var paths []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case locatesSecret(name) && value != "":
			paths = append(paths, value)
		case !agentMayHave(name):
		case secretValue(value):
			split.Secret = append(split.Secret, entry)
		default:
			split.Plain = append(split.Plain, entry)
		}
	}
	if len(paths) > 0 {
		split.Plain = append(split.Plain, SecretPaths+"="+strings.Join(paths, string(filepath.ListSeparator)))
	}
	return split
}

// ForTerminal is ForAgent for an agent that a person uses: it adds what describes their terminal.
func ForTerminal(env []string) []string {
	terminal := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.Contains(name, "TERM") && !slices.Contains([]string{"NO_COLOR", "EDITOR", "VISUAL", "TMUX", "SSH_AUTH_SOCK"}, name)
	})
	return append(ForAgent(env).All(), terminal...)
}

// Variables that eki sets, by which it knows processes again.
const (
	RunMarker      = "EKI_RUN"      // on whatever an attempt starts: the run's folder
	DaemonMarker   = "EKI_DAEMON"   // on engines and workers: eki's folder
	CheckoutMarker = "EKI_CHECKOUT" // on whatever a check starts: its checkout
)

// SecretPaths tells the sandbox where the caller's variables have moved credentials to. An agent does not get those variables.
const SecretPaths = "EKI_SECRET_PATHS"

// DiscoverURLs replaces the usual addresses of model servers.
const DiscoverURLs = "EKI_DISCOVER_URLS"

// Lookup returns the last value of name in env.
func Lookup(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// Get is Lookup for callers to whom unset and empty are the same.
func Get(env []string, name string) string {
	value, _ := Lookup(env, name)
	return value
}

// LookPath finds a program as a shell in dir with this environment would.
func LookPath(env []string, dir, program string) (string, error) {
	folders := filepath.SplitList(Get(env, "PATH"))
	if strings.Contains(program, "/") {
		folders = []string{""}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, ExpandHome(env, program))
		if !filepath.IsAbs(path) {
			if dir == "" {
				continue
			}
			path = filepath.Join(dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path, nil
		}
	}
	if strings.Contains(program, "/") {
		return "", fmt.Errorf("%s is not an executable file", program)
	}
	return "", fmt.Errorf("%s is not on PATH", program)
}

// ExpandHome replaces a leading ~ or $HOME as a shell would.
func ExpandHome(env []string, path string) string {
	if first, _, _ := strings.Cut(path, "/"); first == "~" || first == "$HOME" || first == "${HOME}" {
		return Get(env, "HOME") + path[len(first):]
	}
	return path
}

// Expand makes the value that a user means by a variable in the config: ~ is their home, and a PATH may extend their own.
func Expand(env []string, name, value string) string {
	if name != "PATH" {
		return ExpandHome(env, value)
	}
	folders := filepath.SplitList(value)
	for i, folder := range folders {
		if folders[i] = ExpandHome(env, folder); folder == "$PATH" || folder == "${PATH}" {
			folders[i] = Get(env, "PATH")
		}
	}
	return strings.Join(folders, ":")
}
