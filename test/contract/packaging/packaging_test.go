//go:build contract && linux

// Package packaging installs eki in each way that the docs offer, outside the checkout.
package packaging

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"eki/test/rig"
	"eki/test/tools"
)

// build runs a script with the developer's own Go and its caches.
func build(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "MAKEFLAGS=", "EKI_HOME="+t.TempDir(), "EKI_DISCOVER_URLS=")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// newUser has no eki yet, and ~/.local/bin first on PATH.
func newUser(t *testing.T) *rig.Rig {
	r := rig.New(t)
	r.Bin = r.Home + "/.local/bin"
	r.Check(os.MkdirAll(r.Bin, 0o700))
	return r
}

func expectWorkingEki(t *testing.T, r *rig.Rig, version string) {
	t.Helper()
	r.UseServer("local")
	if answer := r.Must("ask", "--to", "local", "model: say It works."); answer != "It works." {
		t.Errorf("the answer is %q", answer)
	}
	if got := r.Status().Version; got != version {
		t.Errorf("the engine is version %q", got)
	}
	r.Sh(`cd ~/.local; test -x bin/eki-menu
		bash -c '. share/bash-completion/completions/eki; complete -p eki'
		grep -q '^#compdef eki' share/zsh/site-functions/_eki
		grep -q 'complete -c eki' share/fish/vendor_completions.d/eki.fish`)
}

func TestPackages(t *testing.T) {
	const version = "v9.8.7"
	// What is committed is what a user gets.
	scratch := t.TempDir()
	clone, dist := scratch+"/eki", scratch+"/dist"
	build(t, scratch, fmt.Sprintf("git clone -q 'file://%s' eki", rig.Checkout()))
	cloner := newUser(t)
	// Mounted where the checkout is, the clone finds its packages in Go's build cache.
	inPlace := fmt.Sprintf("bwrap --dev-bind / / --bind . '%s' --chdir '%[1]s' ", rig.Checkout())
	build(t, clone, inPlace+fmt.Sprintf("make install release VERSION=%s PREFIX='%s/.local' DIST='%s' TRIMPATH=false TARGETS=linux/%s",
		version, cloner.Home, dist, runtime.GOARCH))
	if changes := build(t, clone, "git status --porcelain"); changes != "" {
		t.Errorf("building changed the checkout:\n%s", changes)
	}
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	archive := fmt.Sprintf("eki-%s-linux-%s", version, runtime.GOARCH)
	unpack := fmt.Sprintf("tar xzf '%s/%s.tar.gz'; cd %[2]s; ", dist, archive)

	t.Run("from a clone", func(t *testing.T) { expectWorkingEki(t, cloner, version) })

	t.Run("from the archive, twice", func(t *testing.T) {
		build(t, dist, "shasum -a 256 -c SHA256SUMS")
		r := newUser(t)
		r.Sh(unpack + "PREFIX='~/.local' ./install; eki status; ./install; cd ..; rm -r " + archive)
		expectWorkingEki(t, r, version)
	})

	t.Run("on a Mac the app is replaced whole, and the service is asked for", func(t *testing.T) {
		r := newUser(t)
		r.Write(r.Bin+"/uname", "#!/bin/sh\necho Darwin\n")
		r.Write(r.Bin+"/systemctl", "#!/bin/sh\necho \"$*\" >>~/asked; exit 1\n")
		r.Write(r.Home+"/Applications/Eki.app/older", "older")
		r.Sh(unpack + "mkdir -p Eki.app/Contents/MacOS; mv eki-menu Eki.app/Contents/MacOS; ./install; eki-menu --version")
		if app := r.Sh("ls -A ~/Applications ~/Applications/Eki.app | grep -v :"); app != "Eki.app\n\nContents" || r.Read(r.Home+"/asked") == "" {
			t.Errorf("Applications holds %q; the service manager was asked %q", app, r.Read(r.Home+"/asked"))
		}
	})

	t.Run("the formula names the source and its checksum", func(t *testing.T) {
		const read = `class Formula
			%i[url sha256 version].each { |key| define_singleton_method(key) { |value| puts value } }
			%i[desc license depends_on on_macos test].each { |key| define_singleton_method(key) { |*| } }
		end
		load "./eki.rb"`
		source := dist + "/eki-" + version + "-source.tar.gz"
		sum := strings.Fields(build(t, dist, "shasum -a 256 <'"+source+"'"))[0]
		if got := build(t, dist, "ruby -e '"+read+"'"); got != "file://"+source+"\n9.8.7\n"+sum+"\n" {
			t.Errorf("the formula says:\n%s", got)
		}
	})
}

func TestTheWorkflowPassesActionlint(t *testing.T) {
	actionlint := rig.Value(t)(tools.Path("actionlint"))
	build(t, rig.Checkout(), "'"+actionlint+"' .github/workflows/*.yml")
}
