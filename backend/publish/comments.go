package publish

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"

	"eki/backend/api"
)

// Pull is a task's pull request.
type Pull struct {
	URL    string
	hub    *github
	number int
	sent   []string
}

// Pull finds a task's pull request.
func (s Stack) Pull(ctx context.Context, id string) (Pull, error) {
	candidate := s.Tasks[slices.IndexFunc(s.Tasks, func(c api.Candidate) bool { return c.Task.ID == id })]
	p := Pull{URL: candidate.Task.PullRequest, sent: candidate.Sent}
	var err error
	if p.number, err = strconv.Atoi(path.Base(p.URL)); err != nil {
		return p, fmt.Errorf("%s has no pull request; say what should change instead: `eki rework %[1]s TEXT`", id)
	}
	p.hub, err = s.needGitHub(ctx, p.URL)
	return p, err
}

// thread is the comments on one place in the diff.
type thread struct {
	IsResolved, IsOutdated bool
	Path                   string
	Line                   int // 0 once the line has changed, and for a whole file
	Comments               struct {
		TotalCount int
		Nodes      []remark
	}
}

func (t thread) place() string {
	switch {
	case t.Line > 0:
		return fmt.Sprintf("on %s:%d", t.Path, t.Line)
	case t.IsOutdated:
		return "on a line of " + t.Path + " that has changed since"
	}
	return "on " + t.Path
}

// Comments is what reviewers have written that still stands, and that the agent has not been sent.
func (p Pull) Comments(ctx context.Context, anyone bool) (Words, error) {
	words := Words{anyone: anyone, sent: p.sent}
	reviews, err := p.reviews(ctx)
	if err != nil {
		return words, err
	}
	for _, review := range reviews {
		words.add(review, "in a review")
	}
	threads, err := readAll[thread](ctx, p.hub, "pullRequest", p.number, "reviewThreads",
		"isResolved isOutdated path line comments(last:100){totalCount nodes{"+remarkFields+" isMinimized state}}")
	if err != nil {
		return words, err
	}
	for _, t := range slices.DeleteFunc(threads, func(t thread) bool { return t.IsResolved }) {
		if more := t.Comments.TotalCount - len(t.Comments.Nodes); more > 0 {
			words.Notes = append(words.Notes, fmt.Sprintf("left out the oldest %d of the thread %s", more, t.place()))
		}
		for _, comment := range t.Comments.Nodes {
			words.add(comment, t.place())
		}
	}
	err = words.addConversation(ctx, p.hub, "pullRequest", p.number)
	words.noteStrangers()
	return words, err
}

// reviews leaves out those that were dismissed, and all that a reviewer said before they approved.
func (p Pull) reviews(ctx context.Context) (standing []remark, err error) {
	all, err := readAll[remark](ctx, p.hub, "pullRequest", p.number, "reviews", remarkFields+" isMinimized state submittedAt")
	for _, review := range all {
		if review.State == "APPROVED" {
			standing = slices.DeleteFunc(standing, func(earlier remark) bool { return earlier.Author == review.Author })
		}
		if review.State != "DISMISSED" {
			standing = append(standing, review)
		}
	}
	return standing, err
}
