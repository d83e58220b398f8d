package publish

import (
	"fmt"
	"testing"
)

func TestSplitAddress(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/ada/blog.git":           "github.com ada/blog false",
		"https://ada:token@GitHub.com/ada/blog/":    "github.com ada/blog false",
		"git@github.com:ada/blog.git":               "github.com ada/blog true",
		"work:ada/blog":                             "work ada/blog true",
		"ssh://git@ssh.github.com:443/ada/blog.git": "ssh.github.com ada/blog true",
		"https://gitlab.com/group/team/blog.git":    "  false",
		"/srv/ada/blog.git":                         "  false",
		"file:///ada/blog":                          "  false",
		"../a:b/c":                                  "  false",
	} {
		if host, repo, overSSH := splitAddress(address); fmt.Sprint(host, " ", repo, " ", overSSH) != want {
			t.Errorf("%s gave %q, %q, %v", address, host, repo, overSSH)
		}
	}
}
