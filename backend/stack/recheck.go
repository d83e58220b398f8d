package stack

import (
	"cmp"
	"context"
	"os"

	"eki/backend/api"
	"eki/backend/plan"
	"eki/backend/task"
)

// Recheck takes in a hand fix, and queues the task's check whether or not its head has had one.
func (b *Branch) Recheck(ctx context.Context) error {
	command, err := b.wantedCheck()
	if err != nil {
		return api.Refuse("%s: %w; `eki edit %[1]s` opens it", b.ID, err)
	}
	event := task.Recheck{Check: command}
	_, _, err = task.Apply(b.Task, event) // one that will be refused commits nothing
	if err == nil && !b.Checking() {
		err = b.HandOver(ctx)
	}
	if err != nil {
		return err
	}
	return b.Apply(ctx, event)
}

// takeNewCheck queues the check if it is no longer the one that the head was judged by.
func (b *Branch) takeNewCheck(ctx context.Context, env []string) error {
	command, err := b.wantedCheck()
	if err != nil || command == b.Check || !b.CanBeRechecked() {
		return nil //nolint:nilerr // a task.md that cannot be read names no other check
	}
	b.Say("its check is now: %s", cmp.Or(command, "none"))
	return b.Queue(ctx, task.Recheck{Check: command}, env)
}

func (b *Branch) wantedCheck() (string, error) {
	data, err := os.ReadFile(b.flow.Home.TaskFile(b.ID))
	if err != nil {
		return "", err
	}
	fields, _, err := plan.ParseBrief(data)
	return cmp.Or(fields.Check, b.batch.Check), err
}
