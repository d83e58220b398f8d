// Package cli is the eki command line: one file for each command.
package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
	"eki/backend/api"
)

// Exit statuses, besides the one that `eki run` passes on.
const (
	failed      exitStatus = 1
	misused     exitStatus = 2
	interrupted exitStatus = 130
	brokenPipe  exitStatus = 141
)

// exitStatus is an error with nothing more to say.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Main runs a command line and returns its exit status.
func Main(args []string) int {
	a := newApp()
	err := a.execute(args)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	a.err.Printf("%s %s\n", term.Red.Of("eki:"), err)
	if !a.parsed {
		return int(misused)
	}
	return int(failed)
}

func (a *app) execute(args []string) error {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "eki",
		Short: "One queue for all the AI work on your machine",
		Long: `eki sends a request to a local model, Claude Code or Codex, says why,
and keeps the work alive through any crash or restart.`,
		Example: `  eki ask "fix the failing test"
  git diff | eki ask "review this"
  eki tackle plan.md`,
		Version:          api.Version,
		SilenceUsage:     true,
		SilenceErrors:    true,
		PersistentPreRun: func(*cobra.Command, []string) { a.parsed = true },
	}
	a.addCommands(root)
	root.SetHelpFunc(withPlainSwitches(root.HelpFunc()))
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err != nil && !a.parsed {
		return fmt.Errorf("%w\nUsage: %s\n`%s --help` has examples", err, cmd.UseLine(), cmd.CommandPath())
	}
	return err
}

// withPlainSwitches blanks what pflag prints after every switch, which makes each look as if it took a value.
func withPlainSwitches(help func(*cobra.Command, []string)) func(*cobra.Command, []string) {
	const values = "[=true|false]"
	return func(cmd *cobra.Command, args []string) {
		out, text := cmd.OutOrStdout(), new(strings.Builder)
		cmd.SetOut(text)
		help(cmd, args)
		fmt.Fprint(out, strings.ReplaceAll(text.String(), values, strings.Repeat(" ", len(values))))
	}
}

func (a *app) addCommands(root *cobra.Command) {
	addGroup(root, "Ask and run",
		a.askCommand(),
		a.runCommand(),
		a.runsCommand(),
		a.showCommand(),
		a.diffCommand(),
		a.undoCommand(),
		a.followCommand(),
		a.waitCommand(),
		a.alsoTasks(a.cancelCommand(), a.cancelTask),
		a.retryCommand(),
		a.hurryCommand(),
		a.attachCommand(),
	)
	addGroup(root, "Plans and tasks", a.onTasks(
		a.stageCommand(),
		a.decomposeCommand(),
		a.tackleCommand(),
		a.tasksCommand(),
		a.editCommand(),
		a.answerCommand(),
		a.learnCommand(),
	)...)
	addGroup(root, "Plans and tasks", a.skillsCommand())
	addGroup(root, "Review and promote", a.onTasks(
		a.reviewCommand(),
		a.checkCommand(),
		a.acceptCommand(),
		a.reworkCommand(),
		a.restackCommand(),
		a.resolveCommand(),
		a.discardCommand(),
		a.restoreCommand(),
		a.promoteCommand(),
		a.syncCommand(),
		a.cleanCommand(),
	)...)
	addGroup(root, "The queue",
		a.statusCommand(),
		a.routeCommand(),
		a.pauseCommand(),
		a.resumeCommand(),
		a.webCommand(),
		a.doctorCommand(),
		a.engineCommand(),
		a.serviceCommand(),
	)
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	if !root.ContainsGroup(title) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	}
	for _, cmd := range commands {
		cmd.GroupID = title
		if cmd.ValidArgsFunction == nil {
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		}
		root.AddCommand(cmd)
	}
}
