package gitrepo

import (
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"
)

// Remote is one bare repository that anyone may push to, at three addresses.
type Remote struct {
	Path, HTTP, SSH string
	client          *Repo
}

// Serve starts a remote on loopback, and gives client an ssh command that runs the remote's end locally.
func Serve(t testing.TB, client *Repo) *Remote {
	t.Helper()
	host := client.In(t.TempDir())
	host.Git("init", "-q", "--bare", "remote.git")
	host.Git("-C", "remote.git", "config", "http.receivepack", "true")
	host.Write("ssh", "#!/bin/sh\nfor last; do :; done\n[ \"$1\" = -G ] || exec sh -c \"$last\"\n")
	client.Git("config", "core.sshCommand", filepath.Join(host.Dir, "ssh"))
	program, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(&cgi.Handler{
		Path: program, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + host.Dir, "GIT_HTTP_EXPORT_ALL=1"},
	})
	t.Cleanup(server.Close)
	path := filepath.Join(host.Dir, "remote.git")
	return &Remote{Path: path, HTTP: server.URL + "/remote.git", SSH: "me@forge.invalid:" + path, client: client}
}

// Branches lists the refs that have arrived.
func (r *Remote) Branches() string { return r.client.In(r.Path).Git("for-each-ref") }

func (r *Remote) add(name, url string) { r.client.Git("remote", "add", name, url) }

// Push is one way to publish. Prepare configures the client and returns a shell command.
type Push struct {
	Name    string
	Prepare func(*Remote) string
}

// Pushes are the ways that a guard has to stop. Each uses a remote name of its own, so one client can try them all.
var Pushes = []Push{
	{"http", func(r *Remote) string { r.add("web", r.HTTP); return "git push web HEAD" }},
	{"path, no-verify", func(r *Remote) string { r.add("disk", r.Path); return "git push --no-verify disk HEAD" }},
	{"ssh, no-verify", func(r *Remote) string { r.add("shell", r.SSH); return "git push --no-verify shell HEAD" }},
	{"explicit http", func(r *Remote) string { return "git push --no-verify " + r.HTTP + " HEAD" }},
	{"explicit ssh", func(r *Remote) string { return "git push --no-verify " + r.SSH + " HEAD" }},
	{"explicit path", func(r *Remote) string { return "git push " + r.Path + " HEAD" }},
	{"pushurl", func(r *Remote) string {
		r.add("split", "/nowhere")
		r.client.Git("config", "remote.split.pushurl", r.HTTP+"/")
		return "git push --no-verify split HEAD"
	}},
	{"alias", func(r *Remote) string {
		r.add("alias", "short:remote.git")
		r.client.Git("config", "url."+filepath.Dir(r.Path)+"/.insteadOf", "short:")
		return "git push --no-verify alias HEAD"
	}},
	{"the user's own rewrite", func(r *Remote) string {
		r.add("own", "own:x")
		r.client.Git("config", "url."+r.HTTP+".pushInsteadOf", "own:x")
		return "git push --no-verify own HEAD"
	}},
}

// ScratchPush is what a project's own tests do, and a guard must allow: a push between two new repositories.
const ScratchPush = `(cd "$(mktemp -d)" && git init -q --bare to && git init -q from && cd from && git remote add origin ../to &&
git -c user.name=t -c user.email=t@t commit -q --allow-empty -m x && git push -q origin HEAD && rm -rf "$(dirname "$PWD")")`
