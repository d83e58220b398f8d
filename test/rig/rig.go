// Package rig gives a test a machine of its own: the real eki, a scratch HOME and PATH,
// and a scripted model on loopback for the real agents to talk to.
package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/proc"
	"eki/test/scripted"
	"eki/test/tools"
)

// Rig is one user's world. Its fields may be changed before eki is first run.
type Rig struct {
	T       testing.TB
	Root    string // holds everything below
	Home    string // the user's HOME
	EkiHome config.Home
	Bin     string   // first on PATH; holds eki
	Dir     string   // where commands run
	Env     []string // besides HOME, PATH and EKI_HOME
	Model   *scripted.Server

	keys, tables string // of config.toml
	unmount      *exec.Cmd
}

// New makes a rig with no provider, and the gate switched off so that the machine's load does not matter.
func New(t testing.TB) *Rig {
	t.Helper()
	// Not in /tmp, where the sandboxes may write.
	root := Value(t)(filepath.EvalSymlinks(Value(t)(os.MkdirTemp("/var/tmp", "eki"))))
	r := &Rig{
		T: t, Root: root, Home: root + "/home", EkiHome: config.Home(root + "/home/.eki"), Bin: root + "/bin", Dir: root + "/work",
		Model: scripted.Start(nil),
		Env: []string{
			"EKI_DISCOVER_URLS=", "USER=tester", "SHELL=/bin/bash", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1", "TMPDIR=" + root + "/tmp",
		},
	}
	t.Cleanup(r.dismantle)
	for _, dir := range []string{r.Home, r.Bin, r.Dir, root + "/tmp"} {
		r.Check(os.Mkdir(dir, 0o700))
	}
	r.Link("eki", Value(t)(Binary()))
	r.Write(r.Home+"/.gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n")
	r.Config("")
	return r
}

// Value returns a function that fails the test on an error, and otherwise passes a string on.
func Value(t testing.TB) func(string, error) string {
	return func(value string, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Check fails the test on an error.
func (r *Rig) Check(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// Environ is the user's whole environment.
func (r *Rig) Environ() []string {
	return append([]string{"HOME=" + r.Home, "EKI_HOME=" + string(r.EkiHome), "PATH=" + r.Bin + ":" + Value(r.T)(Toolbox())}, r.Env...)
}

// Link puts a program on the user's PATH.
func (r *Rig) Link(name, target string) {
	os.Remove(filepath.Join(r.Bin, name))
	r.Check(os.Symlink(target, filepath.Join(r.Bin, name)))
}

// Path resolves a name against Dir.
func (r *Rig) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Dir, name)
}

// Write replaces a file in one step, making the folders above it. A script is made executable.
func (r *Rig) Write(name, text string) {
	r.T.Helper()
	path, mode := r.Path(name), os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	r.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	r.Check(os.WriteFile(path+".new", []byte(text), mode))
	r.Check(os.Rename(path+".new", path))
}

// Read returns a file's text, or "" if there is no such file.
func (r *Rig) Read(name string) string {
	text, _ := os.ReadFile(r.Path(name))
	return string(text)
}

// Config adds top-level keys, or tables, to config.toml. A [gate] table of the test's own replaces the rig's.
func (r *Rig) Config(toml string) {
	if strings.HasPrefix(strings.TrimSpace(toml), "[") {
		r.tables += toml + "\n"
	} else {
		r.keys += toml + "\n"
	}
	text := r.keys + r.tables
	if !strings.Contains(text, "[gate]") {
		text += "[gate]\nenabled = false\n"
	}
	r.Write(r.EkiHome.ConfigFile(), text)
}

// UseClaude installs the real Claude Code as a subscription on the scripted model. keys are further lines for its table.
func (r *Rig) UseClaude(keys ...string) {
	r.Link("claude", Value(r.T)(tools.Path("claude")))
	table := []string{"[provider.claude]", "type = 'claude'"}
	for _, entry := range r.Model.ClaudeEnv(scripted.Subscription) {
		name, value, _ := strings.Cut(entry, "=")
		table = append(table, fmt.Sprintf("env.%s = %q", name, value))
	}
	r.Config(strings.Join(append(table, keys...), "\n"))
}

// UseCodex is UseClaude for the real Codex.
func (r *Rig) UseCodex(keys ...string) {
	r.Link("codex", Value(r.T)(tools.Path("codex")))
	r.Check(r.Model.WriteCodexHome(r.Home+"/.codex", scripted.Subscription))
	r.Config("[provider.codex]\ntype = 'codex'\n" + strings.Join(keys, "\n"))
}

// UseServer adds the scripted model itself as a local model server.
func (r *Rig) UseServer(name string, keys ...string) {
	r.Config(fmt.Sprintf("[provider.%s]\ntype = 'openai'\nurl = '%s/v1'\n%s", name, r.Model.URL, strings.Join(keys, "\n")))
}

// Unconfined is the key for an agent on a machine that may have no sandbox.
const Unconfined = "sandbox = false"

// Families describes every process that the rig has started, directly or through eki.
func (r *Rig) Families() []proc.Family {
	return []proc.Family{{Marker: "HOME=" + r.Home}, {Marker: environ.DaemonMarker + "=" + string(r.EkiHome)}}
}

func (r *Rig) dismantle() {
	if log := r.Read(r.EkiHome.EngineLog()); r.T.Failed() && log != "" {
		r.T.Logf("engine.log:\n%s", log)
	}
	for _, family := range r.Families() {
		if err := family.Sweep(); err != nil {
			r.T.Error(err)
		}
	}
	r.Model.Close()
	if r.unmount != nil {
		_ = r.unmount.Run() // the mount ends with the test anyway
	}
	// Go's module cache is read-only, and a sandbox can leave folders so.
	_ = filepath.WalkDir(r.Root, func(path string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	os.RemoveAll(r.Root)
}
