package forge

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// pageSize is the most that GitHub gives at once.
const pageSize = 100

// Remark is a review, a comment or an issue's own text. Its author is grace, a member, unless another is given.
type Remark struct {
	Author, Association string
	Body, State         string
	Hidden              bool
	At                  time.Time
}

// Thread is the comments on one line.
type Thread struct {
	Path     string
	Line     int // 0 if it is outdated
	Resolved bool
	Comments []Remark
}

// Job is a check of a pull request. One without a log ran outside GitHub Actions.
type Job struct{ Name, Conclusion, Log string }

// Issue is an issue and its comments.
type Issue struct {
	Remark
	Title    string
	Comments []Remark
}

// AddIssue files one.
func (f *Forge) AddIssue(number int, issue Issue) { f.locked(func() { f.issues[number] = issue }) }

func (r Remark) node(id string) object {
	return object{
		"id": id, "body": r.Body, "state": r.State, "isMinimized": r.Hidden, "submittedAt": r.At, "lastEditedAt": nil,
		"author": object{"login": cmp.Or(r.Author, "grace")}, "authorAssociation": cmp.Or(r.Association, "MEMBER"),
	}
}

func nodes(prefix string, remarks []Remark) (all []object) {
	for i, remark := range remarks {
		all = append(all, remark.node(fmt.Sprint(prefix, "-", i)))
	}
	return all
}

// page is the part of a list that follows the query's cursor. It is a struct, since gh needs its fields in order.
func page(q query, all []object) any {
	from, _ := strconv.Atoi(q.Variables.EndCursor)
	to := min(from+pageSize, len(all))
	return struct {
		PageInfo object   `json:"pageInfo"`
		Nodes    []object `json:"nodes"`
	}{object{"hasNextPage": to < len(all), "endCursor": strconv.Itoa(to)}, all[from:to]}
}

func (f *Forge) serveRemarks(w http.ResponseWriter, q query) {
	asked := regexp.MustCompile(`(issue|pullRequest)\(number:\$number\)\{(\w+)`).FindStringSubmatch(q.Query)
	kind, list, number := asked[1], asked[2], q.Variables.Number
	issue, known := f.issues[number]
	found, lists := object{}, map[string][]object{"comments": nodes("issue", issue.Comments)}
	switch {
	case kind == "pullRequest":
		pr := f.pulls[number-1]
		lists["comments"], lists["reviews"] = nodes("comment", pr.Comments), nodes("review", pr.Reviews)
		for i, t := range pr.Threads {
			lists["reviewThreads"] = append(lists["reviewThreads"], object{
				"isResolved": t.Resolved, "isOutdated": t.Line == 0, "path": t.Path, "line": t.Line,
				"comments": object{"totalCount": len(t.Comments), "nodes": nodes(fmt.Sprint("thread", i), t.Comments)},
			})
		}
	case !known:
		refuse(w, fmt.Sprintf("Could not resolve to an Issue with the number of %d.", number))
		return
	}
	if found[list] = page(q, lists[list]); !strings.Contains(q.Query, "pageInfo") {
		found = issue.node("issue")
		found["title"], found["url"] = issue.Title, fmt.Sprint(address, "/issues/", number)
	}
	reply(w, object{"data": object{"repository": object{kind: found}}})
}

func (f *Forge) serveChecks(w http.ResponseWriter, q query) {
	number, _ := strconv.Atoi(q.Variables.ID)
	var checks []object
	for i, job := range f.pulls[number-1].Jobs {
		link := fmt.Sprintf("%s/actions/runs/7/job/%d", address, number*1000+i)
		if job.Log == "" {
			link = "https://ci.example/" + job.Name
		}
		checks = append(checks, object{"__typename": "CheckRun", "name": job.Name, "status": "COMPLETED", "conclusion": job.Conclusion, "detailsUrl": link})
	}
	commit := object{"commit": object{"statusCheckRollup": object{"contexts": page(q, checks)}}}
	reply(w, object{"data": object{"node": object{"statusCheckRollup": object{"nodes": []object{commit}}}}})
}

func (f *Forge) serveLog(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.Atoi(r.PathValue("job"))
	w.Header().Set("Content-Type", "text/plain")
	_, _ = io.WriteString(w, f.pulls[id/1000-1].Jobs[id%1000].Log) // as in reply
}
