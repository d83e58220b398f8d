package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"eki/agentkit"
	"eki/backend/environ"
)

const (
	maxSkillBytes  = 1 << 20
	maxDescription = 1024 // characters, as in the Agent Skills format
)

// Skill is a folder in $EKI_HOME/skills, with the text of its SKILL.md.
type Skill struct {
	agentkit.Skill
	Text string
}

// Skills reads the user's skills, in order of name. One that cannot be read is a problem, but spoils no other.
func (h Home) Skills() (skills []Skill, problems []error) {
	entries, err := os.ReadDir(h.Path("skills"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{err}
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Type().IsRegular() && filepath.Ext(entry.Name()) != ".md" || entry.Name() == "README.md" {
			continue
		}
		skill, err := readSkill(h.Path("skills", entry.Name()))
		if err != nil {
			problems = append(problems, fmt.Errorf("the skill %s is left out: %w; a skill is a folder that holds a SKILL.md", entry.Name(), err))
			continue
		}
		skills = append(skills, skill)
	}
	return skills, problems
}

func readSkill(link string) (Skill, error) {
	dir, err := filepath.EvalSymlinks(link)
	if err != nil {
		return Skill{}, err
	}
	path := filepath.Join(dir, "SKILL.md")
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSkillBytes) {
		return Skill{}, fmt.Errorf("%s is not a file of at most 1 MiB", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Skill{}, err
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	description := fmt.Sprintf("%.*s", maxDescription, describe(text))
	return Skill{agentkit.Skill{Name: filepath.Base(link), Description: description, Dir: dir}, text}, err
}

// describe gives the front matter's description on one line. It is only shown to a model, so quotes may stay.
func describe(text string) string {
	front, _, _ := strings.Cut(text, "\n---")
	_, rest, found := strings.Cut(front, "\ndescription:")
	if !found {
		return ""
	}
	var words []string
	for i, line := range strings.Split(rest, "\n") {
		if i > 0 && line != "" && !strings.ContainsAny(line[:1], " \t\r") {
			break
		}
		words = append(words, strings.Fields(line)...)
	}
	return strings.TrimLeft(strings.Join(words, " "), ">|-+ ")
}

// Servers lists the MCP servers that an ask or a task gets.
func (c Config) Servers(task bool, env []string) map[string]agentkit.MCPServer {
	servers := map[string]agentkit.MCPServer{}
	for name, server := range c.MCP {
		if task && !server.Tasks {
			continue
		}
		variables := map[string]string{}
		for variable, value := range server.Env {
			variables[variable] = environ.Expand(env, variable, value)
		}
		servers[name] = agentkit.MCPServer{Command: environ.ExpandHome(env, server.Command), Args: expandWords(env, server.Args), Env: variables}
	}
	return servers
}
