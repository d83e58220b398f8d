package sandbox

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/environ"
	"eki/backend/git"
)

// remoteHostsVar is how a guarded environment tells a sandbox which hosts to keep out of reach.
const remoteHostsVar = "EKI_REMOTE_HOSTS"

// RemoteHosts is the entry of a guarded environment that names the hosts of the repository's remotes, and those that an alias can stand for.
func RemoteHosts(config git.Config) string {
	var hosts []string
	for key, addresses := range config {
		switch ext := filepath.Ext(key); {
		case strings.HasPrefix(key, "url."):
			addresses = []string{strings.TrimSuffix(key[len("url."):], ext)}
		case !strings.HasPrefix(key, "remote.") || ext != ".url" && ext != ".pushurl":
			continue
		}
		for _, address := range addresses {
			if host, _, found := strings.Cut(address, ":"); found && !strings.Contains(address, "://") {
				address = "ssh://" + host
			}
			if parsed, err := url.Parse(address); err == nil && parsed.Hostname() != "" {
				hosts = append(hosts, strings.ToLower(parsed.Hostname()))
			}
		}
	}
	slices.Sort(hosts)
	return remoteHostsVar + "=" + strings.Join(slices.Compact(hosts), " ")
}

// Reachable returns the allowed hosts, less any that would let a command with this guarded environment reach a remote.
func Reachable(allowed, env []string) []string {
	remotes := strings.Fields(environ.Get(env, remoteHostsVar))
	return slices.DeleteFunc(slices.Clone(allowed), func(pattern string) bool {
		return slices.ContainsFunc(remotes, func(host string) bool { return covers(pattern, host) })
	})
}

// covers takes a host's name, or *.domain.
func covers(pattern, host string) bool {
	domain, wild := strings.CutPrefix(strings.ToLower(pattern), "*")
	return host == domain || wild && strings.HasSuffix(host, domain)
}
