package pages

import (
	"strings"
	"testing"

	"eki/test/rig"
)

func TestReviewsHoldsACurrentPageForEachWaitingTask(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseClaude(rig.Unconfined)
	r.InitRepo()
	r.Drain(r.WritePlan("p", rig.Does("echo one >shared.txt"), rig.Does("echo two >shared.txt")), "--now")
	tasks := r.ExpectTasks("ready ready")
	shows := func(id, text string, want bool) {
		t.Helper()
		r.Await(id+" and "+text, func() bool {
			page := r.Read(r.EkiHome.ReviewFile(id))
			return page != "" && strings.Contains(page, text) == want
		})
	}
	gone := func(id string) {
		t.Helper()
		r.Await(id+" to go", func() bool { return r.Read(r.EkiHome.ReviewFile(id)) == "" })
	}
	shows("p-01", tasks[0].Head, true)
	shows("p-01", "Will conflict with p-02", true)
	shows("p-02", "Will conflict with p-01", true)
	r.Sh("cd $EKI_HOME/reviews; cp p-02.html 'p-02 copy.html'")

	r.Must("discard", "p-02")
	gone("p-02")
	shows("p-01", "Will conflict", false)

	fixed := r.Sh("cd " + tasks[0].Worktree + "; echo by hand >shared.txt; git commit -qam Fix; git rev-parse HEAD")
	r.Must("review", "p-01")
	shows("p-01", fixed, true)
	shows("p-01", "by hand", true)

	r.Must("engine", "stop")
	r.Sh("rm $EKI_HOME/reviews/p-01.html; eki engine start")
	shows("p-01", fixed, true)

	r.Must("accept", "p-01")
	gone("p-01")
	shows("p-02 copy", tasks[1].Head, true)
}
