package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/pages/diffview"
)

const inverse term.Style = "1;7"

const (
	labelWidth  = 10
	proseWidth  = 100
	checkOutput = 20 // lines of a failed check
)

// sheet collects lines that are ready for the terminal.
type sheet struct {
	out   *term.Stream
	lines []string
}

func (s *sheet) add(format string, args ...any) {
	s.lines = append(s.lines, strings.Split(s.out.Sprintf(format, args...), "\n")...)
}

// field wraps a value beside its label, unless it is empty.
func (s *sheet) field(label string, value term.Styled) {
	text := strings.TrimSpace(term.Clean(value.Text))
	if s.out.Width > 2*labelWidth {
		text = ansi.Wrap(text, min(s.out.Width, proseWidth)-labelWidth, "")
	}
	for line := range strings.Lines(text) {
		s.add("%s%s", term.Dim.Of(fmt.Sprintf("%-*s", labelWidth, label)), value.Style.Of(strings.TrimSuffix(line, "\n")))
		label = ""
	}
}

func (a *app) printLines(lines []string) {
	if len(lines) > 0 {
		fmt.Fprintln(a.out.Raw, strings.Join(lines, "\n"))
	}
}

func (a *app) reviewLines(review api.Review) []string {
	t, s := review.Task, &sheet{out: a.out}
	s.add("%s  %s", term.Cyan.Of(t.ID), term.Bold.Of(term.OneLine(t.Title)))
	var after, commit, elsewhere string
	if t.Repo != a.repo {
		elsewhere = "in " + t.Repo
	}
	if len(t.After) > 0 {
		after = "after " + strings.Join(t.After, ", ")
	}
	if t.Head != "" {
		commit = t.Branch + " at " + git.Short(t.Head)
	}
	s.add("%s\n", term.Dim.Of(joinFacts(string(t.State), commit, elsewhere, after, t.PullRequest)))
	if t.Result != nil {
		s.field("summary", term.Plain.Of(t.Result.Summary))
		s.decisions("bet", t.Result.Decisions)
		s.decisions("rejected", t.Result.Rejected)
	}
	s.check(t)
	if t.Provider != "" || t.USD > 0 {
		s.field("cost", term.Plain.Of(joinFacts(fmt.Sprintf("$%.2f", t.USD), count(t.Attempts, "attempt"))))
	}
	s.concerns(review)
	s.diff(review)
	return s.lines
}

func (s *sheet) decisions(label string, decisions []api.Decision) {
	for _, decision := range decisions {
		s.field(label, term.Plain.Of(strings.TrimSuffix(strings.TrimRight(decision.Option, ". ")+": "+decision.Why, ": ")))
	}
}

func (s *sheet) check(t api.Task) {
	switch t.Verdict() {
	case "unchecked":
		s.field("check", term.Yellow.Of("unchecked: this task has no check"))
	case "passed":
		s.field("check", term.Green.Of(fmt.Sprintf("passed in %.1fs: %s", t.Checked.Seconds, t.Check)))
	case "failed":
		s.field("check", term.Red.Of(fmt.Sprintf("failed with status %d: %s", t.Checked.ExitCode, t.Check)))
		lines := strings.Split(strings.TrimSpace(t.Checked.Output), "\n")
		s.field("", term.Dim.Of(strings.Join(lines[max(len(lines)-checkOutput, 0):], "\n")))
	default:
		s.field("check", term.Yellow.Of("not run on this commit: "+t.Check))
	}
}

func (s *sheet) concerns(review api.Review) {
	t := review.Task
	for _, correction := range review.Corrections {
		if correction.Kind == api.HandFix {
			s.field("your fix", term.Plain.Of(git.Short(correction.After)+" "+correction.Comment))
		} else {
			s.field("you said", term.Plain.Of(api.Typed(correction.Comment)))
		}
	}
	for _, clash := range review.Clashes {
		s.field("conflict", term.Yellow.Of("will conflict with "+clash.Task+" in "+strings.Join(clash.Files, ", ")))
	}
	for _, warning := range t.Warnings {
		s.field("warning", term.Yellow.Of(warning))
	}
	s.field("target", driftLabel(t))
	s.field("stale", term.Yellow.Of(t.Stale))
	if !t.State.Finished() && t.Verdict() != "failed" || t.State == api.TaskConflict || t.State == api.TaskPromoted {
		s.field(string(t.State), term.Red.Of(t.Reason))
	}
}

func (s *sheet) diff(review api.Review) {
	if review.Task.Head == "" {
		return
	}
	s.add("")
	if review.Since != "" {
		s.add("%s", term.Bold.Of("Only what is new since "+git.Short(review.Since)+":"))
	}
	diff, err := diffview.Parse(review.Patch)
	switch {
	case review.Patch == "":
		s.add("No file changes.")
	case err != nil || !s.out.IsTerminal:
		s.add("%s", strings.TrimSuffix(diffview.Spelled(review.Patch), "\n"))
	default:
		s.add("%s %s", count(len(diff.Files), "file"), term.Dim.Of(fmt.Sprintf("+%d −%d", diff.Added, diff.Deleted)))
		for _, generated := range []bool{false, true} { // a lock file must not bury the work
			for _, file := range diff.Files {
				if file.Generated == generated {
					s.file(file)
				}
			}
		}
		s.add("")
	}
	if t := review.Task; review.Cut {
		s.add("%s", term.Yellow.Of(fmt.Sprintf("The diff is too large to show whole: `git diff %s %s` has the rest.", git.Short(t.Base), git.Short(t.Head))))
	}
}

func (s *sheet) file(file *diffview.File) {
	status := strings.TrimPrefix(file.Status, "modified")
	if file.From != "" {
		status += " from " + file.From
	}
	if file.Binary {
		status = joinFacts(status, "binary")
	} else if file.Generated {
		status = joinFacts(status, "generated")
	}
	s.add("\n%s %s  %s %s  %s", term.Dim.Of("──"), term.Bold.Of(file.Path),
		term.Green.Of(fmt.Sprint("+", file.Added)), term.Red.Of(fmt.Sprint("−", file.Deleted)), term.Dim.Of(joinFacts(status, file.Mode)))
	first := true
	for row := range file.Rows() {
		if row.Sign != "@" {
			s.lines = append(s.lines, s.row(row))
		} else if _, within, _ := strings.Cut(row.Parts[0], " @@"); !first || within != "" {
			s.add("%s", term.Dim.Of("        ⋯ "+within))
		}
		first = false
	}
}

func (s *sheet) row(row diffview.Row) string {
	number := func(n int64) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatInt(n, 10)
	}
	style := map[string]term.Style{"+": term.Green, "-": term.Red}[row.Sign]
	var line strings.Builder
	line.WriteString(s.out.Sprintf("%s%s", term.Dim.Of(fmt.Sprintf("%4s %4s ", number(row.Old), number(row.New))), style.Of(row.Sign+" ")))
	for i, part := range row.Parts {
		look := style
		if i%2 == 1 {
			look += ";7"
		}
		line.WriteString(s.out.Sprintf("%s", look.Of(strings.ReplaceAll(part, "\t", "    "))))
	}
	if row.Ending != "" {
		line.WriteString(s.out.Sprintf("  %s", term.Dim.Of("("+row.Ending+")")))
	}
	return line.String()
}
