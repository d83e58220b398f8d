//go:build contract

package pages

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"eki/test/rig"
)

func TestTheBoardFollowsTheWorkAndShowsMarkupAsText(t *testing.T) {
	t.Parallel()
	outside := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a page fetched %s", r.URL) }))
	defer outside.Close()
	markup := `</title></pre><img class=planted src=` + outside.URL + `><script>throw 1</script> ![x](` + outside.URL + `) "{{.}}`
	choice := []map[string]string{{"option": markup, "why": markup}}
	result, _ := json.Marshal(map[string]any{"summary": markup, "spec": markup, "decisions": choice, "rejected": choice, "question": "", "commit_message": ""})

	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	r.Write("payload", markup+"\n")
	r.InitRepo()
	r.Write("plan.md", "## Tasks\n### 1. Show `<img class=planted>` safely\ncheck: cat payload\n\n"+
		"model: window 0.42\n\nmodel: hold work\n\nmodel: run cp payload '<b class=planted>.html'\n\nmodel: result "+string(result)+
		"\n\n### 2. Second\nafter: 1\n\nmodel: hold never\n")
	web, url := r.Web()
	b := newBrowser(r)
	b.open(url)
	b.await(`text("#board").includes("No tasks yet")`, `window.sameLoad = true`)

	r.Must("tackle", "plan.md", "--now")
	r.AwaitGate("work")
	b.await(`all("#on-ai .task").length == 2 && text("#on-ai .pill") == "running"`, `all("svg a").length == 2`)
	// The page outlives the engine.
	r.Kill(r.Engine())
	r.Model.Gate("work").Open()
	b.await(`text("#on-me .pill") == "ready" && document.title.includes("1 task for you")`, `window.sameLoad`, `$("#offline").hidden`,
		`text("#on-me b").includes("<img class=planted>")`, `text(".meter b") == "42%"`, `text("#runs").includes("claude")`, `!$(".planted")`, fits)

	quoted, _ := json.Marshal(markup)
	asText := func() {
		t.Helper()
		for _, place := range []string{".summary", ".choices", "#spec", "#check", ".add"} {
			b.await(fmt.Sprintf(`text(%q).includes(%s)`, place, quoted))
		}
		b.await(`text("#files").includes("<b class=planted>")`, `!$(".planted") && all("script").length == 1`,
			fmt.Sprintf(`$("#commit").title == %q`, r.Task("plan-01").Head))
	}
	b.click("svg a")
	asText()
	b.click("#spec summary")
	r.Must("accept", "plan-01")
	b.await(`text(".meta .pill") == "accepted" && $("#spec").open`)
	r.Sh("cd " + r.Task("plan-01").Worktree + "; echo by hand >fix.txt; git add fix.txt; git commit -qm Fix")
	r.Eki("review", "plan-01")
	b.await(`text("#changes").includes("by hand") && text("#files").includes("fix.txt")`)

	b.open(url + "run/" + r.Must("run", "-d", "--", "cat", "payload"))
	b.await(fmt.Sprintf(`text("#stdout").includes(%s) && !$(".planted")`, quoted))
	r.Check(web.Process.Signal(os.Interrupt))
	b.await(`!$("#offline").hidden`)

	file := r.EkiHome.ReviewFile("plan-01")
	r.Await("the file to show the fix", func() bool {
		return strings.Contains(r.Read(file), "fix.txt") && strings.Contains(r.Read(file), "check passed")
	})
	b.disableScripts()
	b.open("file://" + file)
	asText()
	b.expectRequestsOnlyTo(url, "file://"+file)
}
