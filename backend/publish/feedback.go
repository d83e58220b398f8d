package publish

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"eki/backend/api"
)

// hear records what CI and reviewers say of the promoted tasks. What cannot be read stays as it was.
func (y *syncer) hear(ctx context.Context) error {
	heard, problems := make([]api.Feedback, len(y.Tasks)), make([]error, len(y.Tasks))
	var asking errgroup.Group
	asking.SetLimit(ghAtOnce)
	for i, candidate := range y.Tasks {
		if found := y.pulls[candidate.Task.ID]; found.State == "OPEN" && y.hub != nil {
			asking.Go(func() error { heard[i], problems[i] = y.feedback(ctx, candidate, found); return nil })
		}
	}
	_ = asking.Wait() // a failure is in problems
	for i, candidate := range y.Tasks {
		task, quiet := candidate.Task, heard[i] == api.Feedback{}
		if problems[i] != nil {
			y.note(task, "the checks or reviews of %s could not be read: %v", task.PullRequest, problems[i])
		}
		if _, asked := y.pulls[task.ID]; !asked || y.hub == nil || quiet && (task.Reason == "" || problems[i] != nil) {
			continue
		}
		now, err := y.Engine.Heard(ctx, task.ID, heard[i])
		if err != nil {
			return err
		}
		if now.Reason != "" {
			y.note(task, "%s", now.Reason)
		} else if quiet {
			y.note(task, "%s no longer waits on you", task.PullRequest)
		}
	}
	return nil
}

func (y *syncer) feedback(ctx context.Context, candidate api.Candidate, found pullRequest) (api.Feedback, error) {
	p := Pull{hub: y.hub, number: found.Number}
	jobs, jobsErr := p.failingJobs(ctx)
	var names []string
	for _, j := range jobs {
		names = append(names, clip(strings.Join(strings.Fields(j.Name), " "), 60))
	}
	slices.Sort(names)
	// GitHub gives no decision where reviews are optional, and keeps one until the reviewer looks again.
	reviews, err := p.reviews(ctx)
	return api.Feedback{Failing: some(slices.Compact(names)), Changes: slices.ContainsFunc(reviews, func(r remark) bool {
		answered := slices.Contains(candidate.Sent, r.key()) || candidate.FixedAt.After(r.SubmittedAt)
		return r.State == "CHANGES_REQUESTED" && !answered && (r.trusted() || found.Decision == r.State)
	})}, errors.Join(jobsErr, err)
}
