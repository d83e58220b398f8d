package forge

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type object = map[string]any

type query struct {
	Query     string
	Variables struct {
		HeadBranch, HeadRefName string
		Number                  int
		PRNumber                int `json:"pr_number"`
		ID, EndCursor           string
		State, States           []string
		Input                   struct {
			BaseRefName, HeadRefName, Title, Body string
			Draft                                 bool
		}
	}
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // a client that has gone is the test's business
}

func refuse(w http.ResponseWriter, message string) {
	reply(w, object{"errors": []object{{"message": message}}})
}

func (f *Forge) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	var q query
	if err := json.NewDecoder(r.Body).Decode(&q); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	words := strings.FieldsFunc(q.Query, func(c rune) bool { return strings.ContainsRune(" \t\n({", c) })
	operation := words[1+slices.IndexFunc(words, func(word string) bool { return word == "query" || word == "mutation" })]
	switch operation {
	case "RepositoryInfo":
		reply(w, object{"data": object{"repository": object{
			"id": "R1", "name": "blog", "owner": object{"login": "ada"}, "viewerPermission": "WRITE", "defaultBranchRef": object{"name": "main"},
		}}})
	case "PullRequestList", "PullRequestForBranch":
		nodes := f.matching(cmp.Or(q.Variables.HeadBranch, q.Variables.HeadRefName), append(q.Variables.State, q.Variables.States...))
		reply(w, object{"data": object{"repository": object{"pullRequests": object{"totalCount": len(nodes), "nodes": nodes}}}})
	case "PullRequestCreate":
		f.serveCreate(w, q)
	case "Remarks":
		f.serveRemarks(w, q)
	case "PullRequestByNumber":
		reply(w, object{"data": object{"repository": object{"pullRequest": f.node(f.pulls[q.Variables.PRNumber-1])}}})
	case "PullRequest_fields", "PullRequest_fields2": // gh asks what this server can do
		reply(w, object{"data": object{}})
	case "PullRequestStatusChecks":
		f.serveChecks(w, q)
	default:
		refuse(w, "the scripted forge does not know "+operation)
	}
}

func (f *Forge) tip(branch string) string {
	return f.Bare.Git("for-each-ref", "--format=%(objectname)", "refs/heads/"+branch)
}

func (f *Forge) matching(head string, states []string) []object {
	nodes := []object{}
	for _, pr := range slices.Backward(f.pulls) {
		if pr.Head == head && (len(states) == 0 || slices.Contains(states, pr.State)) {
			nodes = append(nodes, f.node(pr))
		}
	}
	return nodes
}

func (f *Forge) node(pr *PullRequest) object {
	return object{
		"id": strconv.Itoa(pr.Number), "number": pr.Number, "url": pr.URL(), "state": pr.State, "reviewDecision": pr.Decision, "body": pr.Body,
		"baseRefName": pr.Base, "headRefName": pr.Head, "headRefOid": cmp.Or(pr.commit, f.tip(pr.Head)), "isCrossRepository": false,
	}
}

// serveCreate refuses what GitHub refuses, and so allows a second pull request for a head if its base differs.
func (f *Forge) serveCreate(w http.ResponseWriter, q query) {
	in := q.Variables.Input
	switch {
	case f.tip(in.HeadRefName) == "" || f.tip(in.BaseRefName) == "":
		refuse(w, "Head ref and base ref must be branches")
		return
	case f.Bare.Git("rev-list", in.BaseRefName+".."+in.HeadRefName) == "":
		refuse(w, "No commits between "+in.BaseRefName+" and "+in.HeadRefName)
		return
	case slices.ContainsFunc(f.pulls, func(pr *PullRequest) bool {
		return pr.State == "OPEN" && pr.Head == in.HeadRefName && pr.Base == in.BaseRefName
	}):
		refuse(w, "A pull request already exists for ada:"+in.HeadRefName)
		return
	}
	pr := &PullRequest{Number: len(f.pulls) + 1, Head: in.HeadRefName, Base: in.BaseRefName, Title: in.Title, Body: in.Body, Draft: in.Draft, State: "OPEN"}
	f.pulls = append(f.pulls, pr)
	if f.dropped = f.drop; f.dropped {
		panic(http.ErrAbortHandler)
	}
	reply(w, object{"data": object{"createPullRequest": object{"pullRequest": object{"id": strconv.Itoa(pr.Number), "url": pr.URL()}}}})
}

func (f *Forge) serveUpdate(w http.ResponseWriter, r *http.Request) {
	var change struct{ Base, Body string }
	number, _ := strconv.Atoi(r.PathValue("number"))
	if json.NewDecoder(r.Body).Decode(&change) != nil || number < 1 || number > len(f.pulls) ||
		f.pulls[number-1].State != "OPEN" || change.Base != "" && f.tip(change.Base) == "" {
		http.Error(w, "Validation Failed", http.StatusUnprocessableEntity)
		return
	}
	pr := f.pulls[number-1]
	pr.Base, pr.Body = cmp.Or(change.Base, pr.Base), cmp.Or(change.Body, pr.Body)
	reply(w, object{"number": number})
}
