package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"eki/backend/api"
)

const remarkFields = "id body lastEditedAt authorAssociation author{login}"

// remark is anything that somebody has written on GitHub: an issue, a review or a comment.
type remark struct {
	ID, Body, LastEditedAt, AuthorAssociation string
	Author                                    struct{ Login string } // none once the account is deleted
	State                                     string
	IsMinimized                               bool
	SubmittedAt                               time.Time
}

// key changes when the remark is edited, so that it counts as new.
func (r remark) key() string { return r.ID + r.LastEditedAt }

func (r remark) author() string { return cmp.Or(r.Author.Login, "ghost") }

func (r remark) trusted() bool {
	return slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, r.AuthorAssociation)
}

// Words is text from GitHub for an agent, each piece under the name of its source.
type Words struct {
	Files []api.File
	Keys  []string // of the remarks in Files
	Notes []string // what was left out, for the user

	anyone    bool
	sent      []string
	strangers []string // an author for each remark that was left out
}

// add takes a remark, unless it is hidden, a draft, sent already, or a stranger's.
func (w *Words) add(r remark, where string) {
	body := strings.TrimSpace(strings.ReplaceAll(r.Body, "\r\n", "\n"))
	switch {
	case r.IsMinimized || r.State == "PENDING" || slices.Contains(w.sent, r.key()):
	case body == "":
		w.Keys = append(w.Keys, r.key())
	case !r.trusted() && !w.anyone:
		w.strangers = append(w.strangers, r.author())
	default:
		w.Files, w.Keys = append(w.Files, api.File{Name: r.author() + ", " + where, Text: body}), append(w.Keys, r.key())
	}
}

func (w *Words) noteStrangers() {
	if n := len(w.strangers); n > 0 {
		w.Notes = append(w.Notes, fmt.Sprintf("left out %d by %s: only comments by the repository's owners, members and collaborators are sent; --anyone includes the rest",
			n, some(slices.Compact(slices.Sorted(slices.Values(w.strangers))))))
	}
}

// some names the first few.
func some(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// readAll returns every page of one list of a pull request or an issue.
func readAll[T any](ctx context.Context, g *github, kind string, number int, list, fields string) (all []T, err error) {
	// gh follows the first pageInfo that it meets.
	err = query(ctx, g, kind, number, list+"(first:100,after:$endCursor){pageInfo{hasNextPage endCursor} nodes{"+fields+"}}",
		func(page map[string]struct{ Nodes []T }) { all = append(all, page[list].Nodes...) })
	return all, err
}

// query asks for fields of a pull request or an issue, and gives take each page of the answer.
func query[T any](ctx context.Context, g *github, kind string, number int, fields string, take func(T)) error {
	owner, name, _ := strings.Cut(g.repo, "/")
	args, variables := []string{"api", "graphql", "--hostname=" + g.host}, "$owner:String!,$name:String!,$number:Int!"
	if strings.Contains(fields, "$endCursor") { // GraphQL refuses a variable that is not used
		args, variables = append(args, "--paginate"), variables+",$endCursor:String"
	}
	out, err := g.run(ctx, "", append(args, "--raw-field=owner="+owner, "--raw-field=name="+name, fmt.Sprint("--field=number=", number),
		"--raw-field=query=query Remarks("+variables+"){repository(owner:$owner,name:$name){"+kind+"(number:$number){"+fields+"}}}")...)
	for pages := json.NewDecoder(strings.NewReader(out)); err == nil && pages.More(); {
		var page struct {
			Data struct{ Repository map[string]T }
		}
		if err = pages.Decode(&page); err == nil {
			take(page.Data.Repository[kind])
		}
	}
	return err
}

// addConversation takes the comments that are on no line.
func (w *Words) addConversation(ctx context.Context, g *github, kind string, number int) error {
	comments, err := readAll[remark](ctx, g, kind, number, "comments", remarkFields+" isMinimized")
	for _, comment := range comments {
		w.add(comment, "in the conversation")
	}
	return err
}
