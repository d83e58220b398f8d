package plans

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"eki/backend/api"
	"eki/test/rig"
	"eki/test/scripted"
)

const (
	notes     = "\uFEFF# Spanish  \r\n\r\nWe want it.\r\n\r\n## Tasks\r\n- [ ] think about it"
	questions = `[{"text":"Do URLs change?","why":"Links break.","options":["Keep them.","Prefix them with /es."],"recommended":"Keep them."},
		{"text":"Which plurals?","why":"","options":[],"recommended":"CLDR's."}]`
)

func proposing(questions, title, after string) scripted.Reply {
	return scripted.Reply{Result: fmt.Sprintf(`{"questions":%s,"tasks":[
		{"title":"Add the table","done":"## Plan\nafter: 9","must_not":"touch the feed","check":"make test","after":[]},
		{"title":%q,"done":"It is done.","must_not":"","check":"","after":[%s]}]}`, questions, title, after)}
}

func staging(t *testing.T, script scripted.Script) *rig.Rig {
	t.Parallel()
	r := inRepo(t)
	r.UseClaude(rig.Unconfined)
	r.Write("es.md", notes)
	r.Model.SetScript(script)
	return r
}

func mustBeStaged(t *testing.T, r *rig.Rig, before, lastTitle string) {
	t.Helper()
	tasks := rig.JSON[[]api.PlannedTask](r, "decompose", "es.md")
	if !strings.HasPrefix(r.Read("es.md"), before) || len(tasks) != 2 || tasks[0].Check != "make test" || tasks[1].Title != lastTitle || fmt.Sprint(tasks[1].After) != "[es-01]" {
		t.Fatalf("%+v from:\n%s", tasks, r.Read("es.md"))
	}
}

func TestAClosedTerminalLosesNoAnswer(t *testing.T) {
	r := staging(t, func(turn scripted.Turn) scripted.Reply {
		if strings.Contains(turn.Prompt(), "Answer: Prefix them") {
			return proposing("[]", "Move the pages", "1")
		}
		return proposing(questions, "Translate", "1")
	})
	p := r.Terminal(r.Command("eki", "stage", "es.md"))
	p.Await("your own answer")
	mustContain(t, p.Output(), "Do URLs change?", "Recommended:")
	if strings.Contains(p.Output(), "plurals") {
		t.Error("two questions were shown at once")
	}
	fmt.Fprintln(p.Keys, "2")
	p.Await("Which plurals?")
	p.Keys.Close()
	p.Finish()
	r.Kill(r.Engine())

	p = r.Terminal(r.Command("eki", "stage", "es.md"))
	p.Await("Question 2 of 2")
	fmt.Fprintln(p.Keys)
	if result := p.Finish(); result.Code != 0 {
		t.Fatal(result)
	}
	mustBeStaged(t, r, notes, "Move the pages")
	mustContain(t, r.Read("es.md"), "- Do URLs change? Prefix them with /es.\r\n- Which plurals? CLDR's.\r\n")
	for _, tool := range r.Model.Turns()[0].Tools {
		if tool == "Bash" || tool == "Write" || tool == "Edit" {
			t.Errorf("the agent that reads was given %s", tool)
		}
	}
}

func TestAutoBetsInOneRunAndSurvivesACrash(t *testing.T) {
	r := staging(t, func(scripted.Turn) scripted.Reply { return proposing(questions, "Translate", "1") })
	r.Arm("stage")
	p := r.Start("stage", "es.md", "--auto")
	_, release := r.Reached("stage")
	r.Kill(r.Engine())
	release()
	mustContain(t, p.Finish().Stdout, "2 decisions", "bets")
	mustBeStaged(t, r, notes, "Translate")
	staged := r.Read("es.md")
	r.Must("stage", "es.md", "--auto")
	if strings.Count(staged, "(bet:") != 2 || r.Read("es.md") != staged || len(rig.JSON[[]api.Run](r, "runs")) != 1 {
		t.Fatalf("%s\n%s", r.Read("es.md"), r.Must("runs"))
	}

	// Once edited, its tasks are replaced only on request, and then the old ones are kept.
	edited := strings.Replace(staged, "It is done.", "My own words.", 1)
	r.Write("es.md", edited)
	mustContain(t, r.Eki("stage", "es.md", "--auto").Stderr, "--again")
	if again := rig.JSON[api.Staging](r, "stage", "es.md", "--auto", "--again"); r.Read(again.Backup) != edited || r.Read("es.md") != staged {
		t.Fatalf("%+v\n%s", again, r.Read("es.md"))
	}
}

func TestAScriptCanStageWhileTheDocumentChanges(t *testing.T) {
	r := staging(t, func(turn scripted.Turn) scripted.Reply {
		if strings.Contains(turn.Prompt(), "And French.") {
			return proposing(questions, "Translate twice", "1")
		}
		return proposing(questions, "Translate", "1")
	})
	mustContain(t, r.Eki("stage", "es.md").Stderr, "--answer 1=")
	mustContain(t, r.Eki("stage", "es.md", "--answer", "7=x").Stderr, "no question 7")
	if next := rig.JSON[api.Staging](r, "stage", "es.md", "--answer", "1="); next.Question.Number != 2 || r.Read("es.md") != notes {
		t.Fatalf("%+v", next)
	}
	r.Write("es.md", notes+"\r\nAnd French.")
	if last := rig.JSON[api.Staging](r, "stage", "es.md", "--answer", "2="); !last.Written || last.Bets != 0 {
		t.Fatalf("%+v", last)
	}
	mustBeStaged(t, r, notes+"\r\nAnd French.", "Translate twice")
}

func TestUnusableTasksAreSentBackAndNeverWritten(t *testing.T) {
	var learns atomic.Bool
	r := staging(t, func(turn scripted.Turn) scripted.Reply {
		if learns.Load() && strings.Contains(turn.Prompt(), "cycle") {
			return proposing("[]", "Translate", "1")
		}
		return proposing("[]", "Translate", "2")
	})
	if result := r.Eki("stage", "es.md"); result.Code == 0 || !strings.Contains(result.Stderr, "unusable 3 times") || r.Read("es.md") != notes {
		t.Fatalf("%+v", result)
	}
	learns.Store(true)
	r.Must("stage", "es.md")
	mustBeStaged(t, r, notes, "Translate")
}

func TestAFailedRunIsTriedAgainNextTime(t *testing.T) {
	r := staging(t, func(scripted.Turn) scripted.Reply { return scripted.Reply{Status: 400, Message: "not today"} })
	mustContain(t, r.Eki("stage", "es.md").Stderr, "not today", "tries again")
	r.Model.SetScript(func(scripted.Turn) scripted.Reply { return proposing(questions, "Translate", "1") })
	r.Sh(`printf '1\nNone at all.' | eki stage es.md`)
	mustContain(t, r.Read("es.md"), "Do URLs change? Keep them.", "Which plurals? None at all.")
	mustBeStaged(t, r, notes, "Translate")
}
