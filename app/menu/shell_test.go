package menu

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eki/backend/environ"
)

// The shell runs this test binary in place of eki-menu.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == PrintEnvFlag {
		_ = PrintEnv(os.Stdout) // the test that reads it fails
		return
	}
	m.Run()
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func envFromDesktop(t *testing.T, profile string, more ...string) ([]string, error) {
	t.Helper()
	home := t.TempDir()
	write(t, filepath.Join(home, ".profile"), profile)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	awkward := filepath.Join(home, `Eki's "$app"`)
	if err := os.Symlink(self, awkward); err != nil {
		t.Fatal(err)
	}
	return terminalEnv(t.Context(), append([]string{"HOME=" + home, "SHELL=/bin/sh", "PATH=/usr/bin:/bin"}, more...), awkward)
}

func TestAnAppFromTheDesktopGetsTheTerminalsEnvironment(t *testing.T) {
	env, err := envFromDesktop(t, "printf 'Welcome ['; read answer\nexport PATH=/my/node/bin GOFLAGS='a\nb'\ntrap 'echo Bye' EXIT\n")
	if environ.Get(env, "PATH") != "/my/node/bin" || environ.Get(env, "GOFLAGS") != "a\nb" || environ.Get(env, "EKI_MENU") != "" || err != nil {
		t.Errorf("got %q, %v", env, err)
	}
}

func TestAnAppFromATerminalKeepsItsEnvironment(t *testing.T) {
	env, err := envFromDesktop(t, "export PATH=/other", "TERM=xterm")
	if environ.Get(env, "PATH") != "/usr/bin:/bin" || err != nil {
		t.Errorf("got %q, %v", env, err)
	}
}

func TestABrokenProfileLeavesTheUsualFolders(t *testing.T) {
	env, err := envFromDesktop(t, "exit 0")
	if !strings.Contains(environ.Get(env, "PATH"), ":/opt/homebrew/bin") || err == nil || !strings.Contains(err.Error(), "/bin/sh") {
		t.Errorf("got %q, %v", env, err)
	}
}
