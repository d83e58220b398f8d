package publish

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"eki/backend/api"
)

// remark is a review, or a comment on a line.
type remark struct {
	User struct{ Login string }
	Body string
	Path string
	Line int // 0 once the line has changed
}

// Comments is what reviewers have written on a task's pull request.
func (s Stack) Comments(ctx context.Context, id string) (string, error) {
	candidate := s.Tasks[slices.IndexFunc(s.Tasks, func(c api.Candidate) bool { return c.Task.ID == id })]
	address := candidate.Task.PullRequest
	if address == "" {
		return "", fmt.Errorf("%s has no pull request; say what should change instead: `eki rework %[1]s TEXT`", id)
	}
	r, err := s.openRemote(ctx)
	if err != nil {
		return "", err
	}
	hub, why := s.findGitHub(ctx, r)
	if hub == nil {
		return "", fmt.Errorf("cannot read %s: %s", address, why)
	}
	var texts []string
	for _, kind := range []string{"reviews", "comments"} {
		remarks, err := hub.remarks(ctx, address[strings.LastIndexByte(address, '/')+1:], kind)
		if err != nil {
			return "", err
		}
		for _, remark := range remarks {
			switch body := strings.TrimSpace(strings.ReplaceAll(remark.Body, "\r\n", "\n")); {
			case body == "":
			case remark.Path == "":
				texts = append(texts, remark.User.Login+": "+body)
			default:
				texts = append(texts, fmt.Sprintf("%s, on %s: %s", remark.User.Login, strings.TrimSuffix(fmt.Sprint(remark.Path, ":", remark.Line), ":0"), body))
			}
		}
	}
	if len(texts) == 0 {
		return "", fmt.Errorf("%s has no review comments", address)
	}
	return strings.Join(texts, "\n\n"), nil
}

func (g *github) remarks(ctx context.Context, number, kind string) ([]remark, error) {
	out, err := g.run(ctx, "", "api", "repos/"+g.repo+"/pulls/"+number+"/"+kind, "--hostname="+g.host, "--paginate", "--slurp")
	var pages [][]remark
	if err == nil {
		err = json.Unmarshal([]byte(out), &pages)
	}
	return slices.Concat(pages...), err
}
