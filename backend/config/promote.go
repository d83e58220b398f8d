package config

import (
	"fmt"
	"strings"
)

// Promote says how accepted tasks are published.
type Promote struct {
	Branch string `toml:"branch"` // a template: see BranchName
	Remote string `toml:"remote"` // empty: the target branch's own, else origin, else the only one
	Draft  bool   `toml:"draft"`
}

// BranchName fills in the template for one task.
func (p Promote) BranchName(id, plan, title string) string {
	return strings.NewReplacer("{id}", id, "{plan}", plan, "{title}", title).Replace(p.Branch)
}

func (p Promote) validate() error {
	if name := p.BranchName("", "", ""); name == p.Branch || strings.ContainsAny(name, "{}") {
		return fmt.Errorf(`[promote]: branch is %q; build it from {id}, {plan} and {title}, as in "me/{id}-{title}"`, p.Branch)
	}
	return nil
}
