package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
)

// OneOffPath begins the path of a plan that stands for one request.
const OneOffPath = "one-off:"

// Plan is a document that tasks were made from.
type Plan struct {
	ID      string `json:"id"`
	Repo    string `json:"repo"`
	Path    string `json:"path"`
	Level   string `json:"level"`
	Context string `json:"context"`
}

// Planned is what a plan last said of one of its tasks.
type Planned struct {
	ID       string `json:"id"`
	Plan     string `json:"plan"`
	Position int    `json:"position"`
	Key      string `json:"key"`
	Text     string `json:"planned"` // task.md; empty for a one-off
}

// PlanAt returns the plan at a path. If there is none it gives an unsaved one, named as much like name as is free.
func (r Reader) PlanAt(ctx context.Context, repo, path, name string) (Plan, error) {
	found, err := get[Plan](ctx, r, `SELECT * FROM plans WHERE repo = ? AND path = ?`, repo, path)
	if !errors.Is(err, sql.ErrNoRows) {
		return found, err
	}
	taken, err := list[string](ctx, r, `SELECT id FROM plans WHERE id BETWEEN ?1 AND ?1 || '~'`, name)
	found = Plan{ID: name, Repo: repo, Path: path}
	for n := 2; slices.Contains(taken, found.ID); n++ {
		found.ID = fmt.Sprintf("%s-%d", name, n)
	}
	return found, err
}

// PlanPaths lists where a repository's plans lie, as far as can be read.
func (r Reader) PlanPaths(ctx context.Context, repo string) []string {
	paths, _ := list[string](ctx, r, `SELECT path FROM plans WHERE repo = ? AND path NOT LIKE ?`, repo, OneOffPath+"%")
	return paths
}

// SavePlan adds a plan or updates it.
func (tx *Tx) SavePlan(ctx context.Context, p Plan) error {
	return tx.exec(ctx, `INSERT INTO plans (id, repo, path, level, context) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET level = excluded.level, context = excluded.context`, p.ID, p.Repo, p.Path, p.Level, p.Context)
}

// Planned lists what a plan last said of each of its tasks, in its order.
func (r Reader) Planned(ctx context.Context, plan string) ([]Planned, error) {
	return list[Planned](ctx, r, `SELECT id, plan, position, key, planned FROM tasks WHERE plan = ? ORDER BY position, id`, plan)
}

// PlannedTitles lists the titles that a plan gave its tasks, other than the discarded ones.
func (r Reader) PlannedTitles(ctx context.Context, plan string) ([]string, error) {
	return list[string](ctx, r, `SELECT substr(planned, 3, instr(planned, char(10)) - 3) FROM tasks WHERE plan = ? AND state != 'discarded'`, plan)
}

// SavePlanned adds a task as a draft, or updates what its plan says of it.
func (tx *Tx) SavePlanned(ctx context.Context, p Planned) error {
	return tx.exec(ctx, `INSERT INTO tasks (id, plan, position, key, planned, title) VALUES (?, ?, ?, ?, ?, '')
		ON CONFLICT (id) DO UPDATE SET position = excluded.position, key = excluded.key, planned = excluded.planned`,
		p.ID, p.Plan, p.Position, p.Key, p.Text)
}

// PlanContext is what every task of a plan is told besides its own task.md.
func (r Reader) PlanContext(ctx context.Context, plan string) (string, error) {
	return get[string](ctx, r, `SELECT context FROM plans WHERE id = ?`, plan)
}
