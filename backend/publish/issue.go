package publish

import (
	"context"
	"fmt"

	"eki/backend/api"
)

// Issue reads an issue of the repository, with its comments.
func (s Stack) Issue(ctx context.Context, number int, anyone bool) (api.Issue, Words, error) {
	words := Words{anyone: anyone}
	hub, err := s.needGitHub(ctx, fmt.Sprint("issue ", number))
	if err != nil {
		return api.Issue{}, words, err
	}
	type issue struct {
		remark
		Title, URL string
	}
	var found issue
	if err := query(ctx, hub, "issue", number, remarkFields+" title url state", func(page issue) { found = page }); err != nil {
		return api.Issue{}, words, fmt.Errorf("cannot read issue %d of %s; `gh issue list` shows the open ones (%w)", number, hub.repo, err)
	}
	if !found.trusted() && !anyone {
		return api.Issue{}, words, fmt.Errorf("%s is by %s, who is not an owner, member or collaborator of the repository; "+
			"read it and its comments, then add --anyone to have an agent act on them", found.URL, found.author())
	}
	if words.add(found.remark, "in the issue"); found.State == "CLOSED" {
		words.Notes = append(words.Notes, found.URL+" is closed")
	}
	err = words.addConversation(ctx, hub, "issue", number)
	words.noteStrangers()
	return api.Issue{Number: number, Title: found.Title}, words, err
}
