package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"eki/backend/environ"
	"eki/backend/proc"
	"eki/test/rig"
	"eki/test/scripted"
	"eki/test/tools"
)

//go:embed project
var project embed.FS

// stage is a user of the demo's own: nothing of the real one is read or changed.
type stage struct {
	ctx        context.Context
	out        io.Writer
	root, repo string
	env        []string
	model      *scripted.Server
	confined   bool
}

func newStage(ctx context.Context, eki string, out io.Writer) (*stage, error) {
	claude, claudeErr := tools.Path("claude")
	toolbox, toolboxErr := rig.Toolbox()
	eki, ekiErr := filepath.Abs(eki)
	temp, tempErr := filepath.EvalSymlinks("/var/tmp")
	if err := errors.Join(claudeErr, toolboxErr, ekiErr, tempErr); err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp(temp, "eki-demo")
	if err != nil {
		return nil, err
	}
	s := &stage{ctx: ctx, out: out, root: root, repo: root + "/shop", model: scripted.Start(nil)}
	s.model.SetScript(s.reply)
	s.env = []string{
		"HOME=" + root, "EKI_HOME=" + root + "/.eki", "PATH=" + root + "/bin:" + toolbox, environ.DiscoverURLs + "=",
		"SHELL=/bin/bash", "GIT_CONFIG_NOSYSTEM=1", "TERM=" + os.Getenv("TERM"), "NO_COLOR=" + os.Getenv("NO_COLOR"), "GIT_PAGER=cat",
	}
	files, _ := fs.Sub(project, "project")
	err = errors.Join(
		os.CopyFS(s.repo, files), os.Mkdir(root+"/bin", 0o700), os.Mkdir(root+"/.eki", 0o700),
		os.Symlink(eki, root+"/bin/eki"), os.Symlink(claude, root+"/bin/claude"),
		os.WriteFile(root+"/.gitconfig", []byte("[user]\nname = Demo\nemail = demo@example.com\n"), 0o600),
		s.command("git init -q -b main && git add . && git commit -qm 'Open the shop'").Run(),
		s.configure(),
	)
	if err != nil {
		return nil, errors.Join(err, s.strike())
	}
	return s, nil
}

func (s *stage) configure() error {
	check := "command -v socat && bwrap --unshare-all --ro-bind / / --proc /proc true"
	if runtime.GOOS == "darwin" {
		check = "sandbox-exec -p '(version 1)(allow default)' true"
	}
	s.confined = s.command(check).Run() == nil
	var config strings.Builder
	fmt.Fprintf(&config, "[gate]\nenabled = false\n\n[provider.claude]\ntype = 'claude'\nsandbox = %v\n", s.confined)
	for _, entry := range s.model.ClaudeEnv(scripted.Subscription) {
		name, value, _ := strings.Cut(entry, "=")
		fmt.Fprintf(&config, "env.%s = %q\n", name, value)
	}
	return os.WriteFile(s.root+"/.eki/config.toml", []byte(config.String()), 0o600)
}

// strike ends every process of the demo and removes its files.
func (s *stage) strike() error {
	err := errors.Join(
		proc.Family{Marker: "HOME=" + s.root}.Sweep(),
		proc.Family{Marker: environ.DaemonMarker + "=" + s.root + "/.eki"}.Sweep(),
	)
	s.model.Close()
	return errors.Join(err, os.RemoveAll(s.root))
}

func (s *stage) command(line string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, "/bin/sh", "-c", line)
	cmd.Dir, cmd.Env = s.repo, s.env
	return cmd
}

func (s *stage) say(text string) {
	fmt.Fprintf(s.out, "\n# %s\n", strings.ReplaceAll(text, "\n", "\n# "))
}

// show runs command lines as if the user had typed them.
func (s *stage) show(lines ...string) error {
	for _, line := range lines {
		fmt.Fprintf(s.out, "\n$ %s\n", line)
		cmd := s.command(line)
		cmd.Stdout, cmd.Stderr = s.out, s.out
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
	}
	return nil
}
