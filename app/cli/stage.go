package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
	"eki/backend/environ"
)

func (a *app) stageCommand() *cobra.Command {
	var step api.StageStep
	var answers []string
	cmd := &cobra.Command{
		Use:   "stage DOC",
		Short: "Turn an RFC or notes into a plan, by answering questions",
		Long: `An agent reads the document and this repository, changing nothing, and you are asked about each point
on which an unattended agent would have to guess. Decisions and tasks are then added at the end of the document.
Each answer is saved at once: run the command again to go on. Answers can be piped in, a line each;
with --json it prints the next question and stops.`,
		Example: `  eki stage docs/i18n.md
  eki stage docs/i18n.md --auto
  eki stage docs/i18n.md --json --answer 2="Keep the old URLs"`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFiles,
		RunE: a.action(func(ctx context.Context, args []string) (err error) {
			if step.Answers, err = parseAnswers(answers); err != nil {
				return err
			}
			if step.Caller, step.Path, err = locate(args[0]); err != nil {
				return err
			}
			return a.stage(ctx, environ.ShellWords(args[0]), step)
		}),
	}
	cmd.Flags().BoolVar(&step.Auto, "auto", false, "take every recommendation, marked as a bet")
	cmd.Flags().BoolVar(&step.Again, "again", false, "start afresh, forgetting answers that are not yet in the document")
	cmd.Flags().StringArrayVar(&answers, "answer", nil, "answer a question, as `NUMBER=TEXT`; no text takes the recommendation")
	a.providerFlag(cmd, &step.To)
	return a.withJSON(cmd)
}

func parseAnswers(flags []string) (map[int]string, error) {
	answers := map[int]string{}
	for _, flag := range flags {
		digits, words, found := strings.Cut(flag, "=")
		number, err := strconv.Atoi(digits)
		if !found || err != nil {
			return nil, fmt.Errorf(`--answer takes the question's number and your words, as in --answer 1=%q`, flag)
		}
		answers[number] = words
	}
	return answers, nil
}

func (a *app) stage(ctx context.Context, doc string, step api.StageStep) error {
	for step.Begin = true; ; {
		now, err := a.client.Stage(ctx, step)
		if err != nil {
			return err
		}
		step.Begin, step.Again, step.Answers = false, false, nil
		switch {
		case now.Run != 0:
			if err := a.awaitReading(ctx, now.Run); err != nil {
				return err
			}
		case a.json:
			return a.printJSON(now)
		case now.Written:
			return a.reportStaged(ctx, doc, step.Path, now)
		default:
			a.showQuestion(now)
			line, ok := a.readLine("Enter agrees; or a number, or your own answer:")
			if !ok {
				a.note("your answers are saved; `eki stage %s` goes on, as does adding --answer %d=TEXT or --auto", doc, now.Question.Number)
				return failed
			}
			if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(now.Question.Options) {
				line = now.Question.Options[n-1]
				a.note("you chose: %s", line) // the number may have been meant as the answer itself
			}
			step.Answers = map[int]string{now.Question.Number: line}
		}
	}
}

// awaitReading shows what the agent does, but not its answer, which is JSON.
func (a *app) awaitReading(ctx context.Context, run api.RunID) error {
	a.note("run %s is reading the document and the repository; it goes on if you leave", run)
	view := &runView{app: a}
	_, err := a.client.Follow(ctx, run, func(event api.Event) error {
		if event.Kind == api.TextEvent {
			return nil
		}
		return view.show(event)
	})
	return err
}

func (a *app) showQuestion(now api.Staging) {
	q := now.Question
	a.out.Printf("\n%s %s\n", term.Dim.Of(fmt.Sprintf("Question %d of %d", q.Number, now.Questions)), term.Bold.Of(q.Text))
	if q.Why != "" {
		a.out.Printf("%s\n", term.Dim.Of(q.Why))
	}
	for i, option := range q.Options {
		a.out.Printf("  %d. %s\n", i+1, option)
	}
	a.out.Printf("Recommended: %s\n", term.Green.Of(q.Recommended))
}

func (a *app) reportStaged(ctx context.Context, doc, path string, now api.Staging) error {
	bets := ""
	if now.Bets > 0 {
		bets = ", " + strconv.Itoa(now.Bets) + " of them marked as bets,"
	}
	a.out.Printf("\n%s now ends with %s%s and %s.\n\n", doc, count(now.Questions, "decision"), bets, count(now.Tasks, "task"))
	preview, err := a.importPlan(ctx, path, planFlags{request: api.PlanImport{DryRun: true}})
	if err != nil {
		return err
	}
	showPlan(a.out, preview)
	if now.Backup != "" {
		a.note("the version with the earlier tasks is kept as %s", now.Backup)
	}
	a.note("\nread them over, then `eki tackle %s` starts the work", doc)
	return nil
}
