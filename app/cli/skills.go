package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"eki/assets"
)

func (a *app) skillsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "skills",
		Short: "Drive eki from inside Claude Code or Codex",
		Long: `Adds the skills eki:stage, eki:decompose, eki:review and eki:promote to your own Claude Code and Codex.
A run that eki queues never gets them.`,
		Example: "  eki skills install",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use: "install", Short: "Install the skills, or bring them up to date", Example: "  eki skills install", Args: cobra.NoArgs,
		RunE: a.action(func(context.Context, []string) error { return a.eachSkillFolder(a.installSkills) }),
	}, &cobra.Command{
		Use: "uninstall", Short: "Remove the skills", Example: "  eki skills uninstall", Args: cobra.NoArgs,
		RunE: a.action(func(context.Context, []string) error { return a.eachSkillFolder(a.uninstallSkills) }),
	})
	return cmd
}

// eachSkillFolder goes through the places where an agent loads a folder with a plugin manifest as PLUGIN:SKILL.
func (a *app) eachSkillFolder(do func(agent, dir string) error) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	claude := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	return errors.Join(do("Claude Code", filepath.Join(claude, "skills", "eki")), do("Codex", filepath.Join(home, ".agents", "skills", "eki")))
}

// eachSkillFile gives the place in dir of each shipped file, and its text.
func eachSkillFile(dir string, do func(path string, text []byte) error) error {
	return fs.WalkDir(assets.Skills, "skills", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := assets.Skills.ReadFile(name)
		if err != nil {
			return err
		}
		return do(filepath.Join(dir, strings.TrimPrefix(name, "skills/")), text)
	})
}

func (a *app) installSkills(agent, dir string) error {
	err := eachSkillFile(dir, func(path string, text []byte) error {
		// It may be the user's own wording, and not just an older version.
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, text) {
			kept := path + time.Now().Format(".until-20060102-150405")
			if err := os.Rename(path, kept); err != nil {
				return err
			}
			a.note("the version that was there is kept as %s", kept)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(path, text, 0o644)
	})
	if err != nil {
		return fmt.Errorf("cannot install the skills for %s: %w", agent, err)
	}
	a.out.Printf("%s has eki:stage, eki:decompose, eki:review and eki:promote from its next session, in %s\n", agent, dir)
	return nil
}

func (a *app) uninstallSkills(agent, dir string) error {
	err := eachSkillFile(dir, func(path string, text []byte) error {
		if old, err := os.ReadFile(path); err != nil || !bytes.Equal(old, text) {
			return nil //nolint:nilerr // what cannot be seen to be eki's own is left, and reported below
		}
		err := os.Remove(path)
		for up := filepath.Dir(path); up != filepath.Dir(dir) && os.Remove(up) == nil; {
			up = filepath.Dir(up)
		}
		return err
	})
	if _, missing := os.Lstat(dir); missing == nil && err == nil {
		a.out.Printf("%s: what you changed or added is left in %s\n", agent, dir)
	} else if err == nil {
		a.out.Printf("%s no longer has the skills\n", agent)
	}
	return err
}
