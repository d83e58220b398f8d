package sandbox

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/environ"
	"eki/backend/machine"
)

// Broken is an error if the output of a failed command is the sandbox's own complaint.
func Broken(output string) error {
	if (strings.HasPrefix(output, "bwrap: ") || strings.HasPrefix(output, "sandbox-exec: ")) && !strings.Contains(output, "\n") {
		return cannotStart(errors.New(output))
	}
	return nil
}

// Explain says how the sandbox may have caused the failure of its command, and which key changes that. It is "" if nothing points at it.
func (j *Jail) Explain(command, output string) string {
	says := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(strings.ToLower(output), sign) })
	}
	place, host, port := j.hiddenIn(output), j.proxy.lastRefused(output), j.portHint(output)
	switch {
	case says("read-only file system", "erofs") && place == "":
		return "the sandbox lets it write only in the checkout, temp and the build caches; writable under [sandbox] adds a folder"
	case place != "":
		return fmt.Sprintf("the sandbox hides %s; readable under [sandbox] opens it", place)
	case port != "":
		return port
	case host != "":
		return fmt.Sprintf("the sandbox refused a connection to %s; allow under [sandbox] lists the hosts that it may reach", host)
	case says("could not resolve host", "enotfound", "eai_again", "network is unreachable", "failure in name resolution"):
		return "the sandbox has no network but a proxy, for the hosts in allow under [sandbox]"
	case says("e401", "eneedauth", "401 unauthorized", "(publickey)", "could not read username"):
		return "the sandbox hides your credentials, such as ~/.npmrc and ~/.netrc; readable under [sandbox] opens one"
	case j.hiddenIn(command) != "": // a blank is read without complaint
		return fmt.Sprintf("the sandbox hides %s; readable under [sandbox] opens it", j.hiddenIn(command))
	case says("operation not permitted"): // all that macOS says of any refusal
		return "the sandbox may have refused that; writable and readable under [sandbox] open a path"
	}
	return ""
}

// hiddenIn finds a hidden place that the output names.
func (j *Jail) hiddenIn(output string) string {
	home := environ.Get(j.env, "HOME")
	output = strings.NewReplacer("$HOME/", "~/", "${HOME}/", "~/").Replace(output)
	for _, place := range slices.Concat(secretPlaces(j.env), j.policy.Hidden) {
		short := place
		if rest, err := filepath.Rel(home, place); err == nil && filepath.IsLocal(rest) {
			short = "~/" + rest
		}
		if machine.Within(j.dir, place) || !names(output, place) && !names(output, short) {
			continue
		}
		if target := resolve([]string{place}); len(target) > 0 && machine.Within(target[0], j.policy.Hidden...) {
			return short
		}
	}
	return ""
}

// names reports whether output has the path itself or one below it, and not merely a longer name.
func names(output, path string) bool {
	return slices.ContainsFunc(strings.Split(output, path)[1:], func(after string) bool {
		return after == "" || strings.ContainsAny(after[:1], "/:;'\"`,) \n") || strings.HasPrefix(after, "’")
	})
}
