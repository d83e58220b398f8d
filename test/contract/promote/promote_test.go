//go:build contract

// Package promote tests promote and sync with the real gh, against a scripted forge.
package promote

import (
	"slices"
	"strings"
	"testing"

	"eki/backend/proc"
	"eki/test/forge"
	"eki/test/rig"
	"eki/test/stack"
	"eki/test/tools"
)

const stacked = "OPEN a-01-add-a -> main\nOPEN b-01-add-b -> a-01-add-a"

// accepted has every task accepted, and a forge for their origin.
func accepted(t *testing.T, tasks ...stack.Task) (*stack.Stack, *forge.Forge) {
	s := stack.New(t, tasks...)
	f := forge.Start(t, s.Repo)
	s.Link("gh", rig.Value(t)(tools.Path("gh")))
	s.Env = append(s.Env, f.Env...)
	for _, task := range tasks {
		s.Must("accept", task.Name+"-01")
	}
	return s, f
}

func TestAStackIsOpenedSyncedAndRetargeted(t *testing.T) {
	tasks := stack.Chain("a", "b", "c")
	tasks[1].Check = "test -f a"
	s, f := accepted(t, tasks...)
	s.Says(0, "promote b-01 --yes", "/ada/blog/pull/2")
	s.Equal(f.Summary(), stacked)
	first := f.PullRequests()[0]
	s.Equal(first.Title+"|"+s.Task("a").PullRequest, "Add a|"+first.URL())
	s.Says(0, "promote --yes")
	s.Says(0, "promote --yes", "Nothing to promote")

	// The target edits the same lines after the squash, so that only the forge can tell.
	f.SquashMerge(1)
	s.Sh("git pull -q; echo changed >a; git commit -qam Later; git push -q; git reset -q --hard HEAD~2")
	f.Change(2, func(pr *forge.PullRequest) { pr.Reviews = []forge.Remark{{State: "CHANGES_REQUESTED"}} })
	mine, published := s.Repo.Git("rev-parse", "main"), f.Bare.Git("for-each-ref")
	s.Says(0, "promote --yes", "has been merged; run `eki sync`")
	s.Says(0, "sync", "a-01: merged into main", "changes were requested")
	s.States("merged accepted accepted")
	s.Equal(s.Repo.Git("rev-parse", "main")+f.Bare.Git("for-each-ref"), mine+published)

	s.Says(0, "promote --yes", "retarget PR", "update PR")
	s.Equal(f.Summary(), "MERGED a-01-add-a -> main\nOPEN b-01-add-b -> main\nOPEN c-01-add-c -> b-01-add-b")
	s.Equal(f.Bare.Git("log", "--format=%s", "main..c-01-add-c"), "Add c\nAdd b")
	s.States("merged promoted promoted")
}

func TestAPromoteThatIsCutOffMakesNoDuplicate(t *testing.T) {
	for _, point := range []string{"promote-planned", "promote-pushed", "promote-opened"} {
		t.Run(point, func(t *testing.T) {
			s, f := accepted(t, stack.Chain("a", "b")...)
			s.Arm(point)
			promoting := s.Start("promote", "--yes")
			pid, _ := s.Reached(point)
			s.Kill(proc.Identify(pid), s.Engine())
			promoting.Finish()
			s.In("a", "echo fixed >a; git commit -qa --amend --no-edit")
			s.Says(0, "accept a-01 --yes")
			s.Says(0, "promote --yes")
			s.Equal(f.Summary(), stacked)
			s.Equal(strings.Join(f.Branches(), " ")+f.Bare.Git("show", "b-01-add-b:a"), "a-01-add-a b-01-add-b mainfixed")
			s.States("promoted promoted")
		})
	}
}

func TestAPullRequestWhoseAnswerWasLostIsAdopted(t *testing.T) {
	s, f := accepted(t, stack.Chain("a", "b")...)
	f.DropAfterCreate()
	s.Says(1, "promote --yes", "run `eki promote` again")
	s.Says(1, "promote --yes")
	f.Reconnect()
	s.Says(0, "promote --yes")
	s.Equal(f.Summary(), stacked)
	s.Equal(s.Task("a").PullRequest, f.PullRequests()[0].URL())
}

func TestADiamondWaitsForOneSideToMerge(t *testing.T) {
	s, f := accepted(t, stack.Task{Name: "a"}, stack.Task{Name: "b"}, stack.Task{Name: "d", After: "a,b"})
	s.Says(0, "promote --yes", "held back d-01: a pull request has one base")
	f.SquashMerge(1)
	s.Says(0, "sync")
	s.Says(0, "promote --yes")
	s.Equal(f.Summary(), "MERGED a-01-add-a -> main\nOPEN b-01-add-b -> main\nOPEN d-01-add-d -> b-01-add-b")
	s.Equal(f.Bare.Git("diff", "--name-only", "b-01-add-b...d-01-add-d"), "d")
}

func TestAClosedPullRequestIsReplacedOnlyIfItsBaseWasDeleted(t *testing.T) {
	s, f := accepted(t, append(stack.Chain("a", "b"), stack.Task{Name: "c"})...)
	s.Says(0, "promote --yes")
	f.SquashMerge(1)
	f.DeleteBranch("a-01-add-a")
	f.Change(3, func(pr *forge.PullRequest) { pr.State = "CLOSED" })
	s.Says(0, "sync", "pull/3 was closed")
	s.Says(0, "promote --yes", "held back c-01")
	s.Equal(f.Summary(), "MERGED a-01-add-a -> main\nCLOSED b-01-add-b -> a-01-add-a\nCLOSED c-01-add-c -> main\nOPEN b-01-add-b -> main")
}

func TestAMergeIntoTheParentsBranchIsNotAMerge(t *testing.T) {
	s, f := accepted(t, stack.Chain("a", "b")...)
	s.Says(0, "promote --yes")
	f.SquashMerge(2)
	s.Says(0, "sync", "was merged into a-01-add-a")
	s.States("promoted promoted")
	f.SquashMerge(1)
	s.Says(0, "sync")
	s.States("merged merged")
}

func TestPullRequestsFollowOnceGhCanOpenThem(t *testing.T) {
	s, f := accepted(t, stack.Chain("a", "b")...)
	s.Config("[promote]\ndraft = true")
	whole := slices.Clone(s.Env)
	s.Env = append(s.Env, "GH_TOKEN=")
	s.Says(0, "promote --yes", "gh is not logged in", "left for you")
	s.Env = slices.DeleteFunc(slices.Clone(whole), func(pair string) bool { return strings.HasPrefix(pair, "GH_HOST=") })
	s.In("b", "echo more >>b")
	s.Says(0, "accept b-01 --yes")
	s.Says(0, "promote --yes", "origin is not on a GitHub that gh knows")
	s.Equal(f.Summary(), "")
	s.Env = whole
	s.Says(0, "promote --yes")
	s.Equal(f.Summary(), stacked)
	if !f.PullRequests()[0].Draft {
		t.Error("not a draft")
	}
}
