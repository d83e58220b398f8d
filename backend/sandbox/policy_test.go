package sandbox

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"eki/backend/config"
	"eki/backend/environ"
)

// homeWith runs a script in a new home folder.
func homeWith(t *testing.T, script string) string {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	if out, err := exec.Command("sh", "-ec", "cd "+home+"\n"+script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return home
}

func TestOnlyTheCachesOfToolsInUseAreOpened(t *testing.T) {
	home := homeWith(t, "touch go; chmod +x go; mkdir .npm")
	got := Policy(config.Default(), "/eki", []string{"HOME=" + home, "PATH=" + home, "GOPATH=/first:/second"}).Writable
	if !slices.Equal(got, []string{home + "/.cache", "/first/pkg", home + "/.npm"}) {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsHidden(t *testing.T) {
	const keys = "mkdir .ssh .aws; touch .ssh/id .ssh/known_hosts .npmrc"
	for name, c := range map[string]struct {
		files, env string
		settings   config.Config
		want       string
	}{
		"what exists":       {files: keys + "; mkdir -p 'Library/Application Support/Firefox'", want: ".aws .eki .npmrc .ssh Library/Application Support/Firefox"},
		"a link's target":   {files: "mkdir d .ssh; touch d/rc d/key; ln -s d/rc .netrc; ln -s ../d/key .ssh/id", want: ".eki .ssh d/key d/rc"},
		"no device or home": {files: "ln -s /dev/null .bash_history; ln -s . Mail", want: ".eki"},
		"a moved folder":    {files: "mkdir -p x/gh c; touch c/auth.json", env: "XDG_CONFIG_HOME=~/x CODEX_HOME=~/c", want: ".eki c/auth.json x/gh"},
		"a named file":      {files: "touch a b", env: "KUBECONFIG=~/a:~/b", want: ".eki a b"},
		"a second login": {files: "mkdir w; touch w/.credentials.json", want: ".eki w/.credentials.json",
			settings: config.Config{Provider: map[string]config.Provider{"work": {Env: map[string]string{"CLAUDE_CONFIG_DIR": "~/w"}}}}},
		"one file opened":  {files: keys, settings: opens("~/.npmrc", "~/.ssh/known_hosts"), want: ".aws .eki .ssh/id"},
		"never eki's own":  {files: keys, settings: opens("~", "~/.eki"), want: ".eki"},
		"a writable place": {files: keys, settings: config.Config{Sandbox: config.Sandbox{Writable: []string{"~", "~/.aws"}}}, want: ".eki .npmrc .ssh"},
	} {
		home := homeWith(t, "mkdir .eki; "+c.files)
		env := environ.ForAgent(strings.Fields(strings.ReplaceAll("HOME=~ "+c.env, "~", home))).All()
		hidden := Policy(c.settings, config.Home(home+"/.eki"), env).Hidden
		if got := strings.ReplaceAll(strings.Join(hidden, " "), home+"/", ""); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func opens(paths ...string) config.Config {
	return config.Config{Sandbox: config.Sandbox{Readable: paths}}
}

func TestAFailureThatPointsAtTheSandboxNamesTheKey(t *testing.T) {
	home := homeWith(t, "mkdir -p .ssh .eki/worktrees/a; touch .npmrc .netrc")
	env := []string{"HOME=" + home}
	jail := Jail{policy: Policy(opens("~/.netrc"), config.Home(home+"/.eki"), env), dir: home + "/.eki/worktrees/a", env: env, proxy: &proxy{}}
	for output, want := range map[string]string{
		"cat: HOME/.ssh/id_rsa: No such file or directory":         "hides ~/.ssh; readable",
		"EACCES: permission denied, open 'HOME/.npmrc'":            "hides ~/.npmrc; readable",
		"touch: cannot touch 'HOME/x': Read-only file system":      "writable under [sandbox]",
		"curl: (6) Could not resolve host: example.com":            "allow under [sandbox]",
		"npm error code E401":                                      "readable under [sandbox]",
		"HOME/.netrc: bad token":                                   "",
		"HOME/.sshd: bad":                                          "",
		"FAIL HOME/.eki/worktrees/a/x_test.go:3: got 401, want 20": "",
	} {
		if got := jail.Explain(strings.ReplaceAll(output, "HOME", home)); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q", output, got)
		}
	}
}
