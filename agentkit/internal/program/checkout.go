package program

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/agentkit"
)

// guidanceLimit is the most that is read of one instruction file.
const guidanceLimit = 256 << 10

// Checkout is where a turn works. Outside a repository, Root is Dir and CommonDir is empty.
type Checkout struct {
	Dir string
	agentkit.Repository
}

// CheckoutOf is where a request works.
func CheckoutOf(req agentkit.Request) Checkout {
	if !Within(req.Repository.Root, req.Dir) {
		return Checkout{req.Dir, agentkit.Repository{Root: req.Dir}}
	}
	return Checkout{req.Dir, req.Repository}
}

// Folders lists Root, then each folder down to Dir.
func (c Checkout) Folders() []string {
	folders := []string{c.Dir}
	for folders[0] != c.Root {
		folders = slices.Insert(folders, 0, filepath.Dir(folders[0]))
	}
	return folders
}

// MainRoot is the checkout that a linked worktree belongs to.
func (c Checkout) MainRoot() string {
	if filepath.Base(c.CommonDir) != ".git" {
		return c.Root
	}
	return filepath.Dir(c.CommonDir)
}

// Guidance returns the AGENTS.md and CLAUDE.md files that apply in Dir, but for those that the tool loads itself.
// A link that leads out of the checkout is not followed.
func (c Checkout) Guidance(loads func(path string) bool) string {
	root, err := os.OpenRoot(c.Root)
	if err != nil {
		return ""
	}
	defer root.Close()
	var sections []string
	seen := map[string]bool{"": true} // one file is often a link to the other
	for _, native := range []bool{true, false} {
		for _, folder := range c.Folders() {
			for _, name := range []string{"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"} {
				path := filepath.Join(folder, name)
				if loads(path) != native {
					continue
				}
				text := readGuidance(root, path)
				if !seen[text] && !native {
					sections = append(sections, fmt.Sprintf("The project's instructions in %s:\n\n%s", path, text))
				}
				seen[text] = true
			}
		}
	}
	return Paragraphs(sections...)
}

func readGuidance(root *os.Root, path string) string {
	name, _ := filepath.Rel(root.Name(), path)
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := root.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, guidanceLimit))
	return strings.ToValidUTF8(string(data), "\uFFFD")
}

// Within reports whether path is folder or lies below it.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
