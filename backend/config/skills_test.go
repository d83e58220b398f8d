package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSkillsAsPeopleSaveThem(t *testing.T) {
	home := Home(t.TempDir())
	for name, text := range map[string]string{
		"skills/plain/SKILL.md":   "---\nname: plain\ndescription: Writes notes.\nlicense: MIT\n---\nBody",
		"skills/windows/SKILL.md": "\uFEFF---\r\ndescription: >-\r\n  Writes\r\n  notes.\r\nname: windows\r\n---\r\nBody",
		"elsewhere/SKILL.md":      "---\ndescription: Writes notes.\n---\ndescription: Body",
		"skills/empty/notes.txt":  "",
		"skills/.DS_Store":        "",
		"skills/README.md":        "",
	} {
		_ = os.MkdirAll(filepath.Dir(home.Path(name)), 0o700)
		if err := os.WriteFile(home.Path(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(home.Path("elsewhere"), home.Path("skills", "linked")); err != nil {
		t.Fatal(err)
	}
	skills, problems := home.Skills()
	if len(skills) != 3 || skills[0].Name != "linked" || len(problems) != 1 || !strings.Contains(problems[0].Error(), "empty is left out") {
		t.Fatalf("got %+v, %v", skills, problems)
	}
	for _, skill := range skills {
		if skill.Description != "Writes notes." || !strings.HasPrefix(skill.Text, "---") {
			t.Errorf("got %+v", skill)
		}
	}
}
