package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"eki/app/term"
)

// withYes gives a command that asks for confirmation its --yes flag.
func (a *app) withYes(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask for confirmation")
	return cmd
}

// confirm returns nil if the user agrees.
func (a *app) confirm(question string) error {
	if a.yes {
		return nil
	}
	if !term.IsTerminal(os.Stdin) {
		return errors.New("nothing was done, as there is no terminal to ask on; add --yes to go ahead")
	}
	answer, _ := a.readLine(question + " [y/N]")
	if answer = strings.ToLower(answer); answer == "y" || answer == "yes" {
		return nil
	}
	a.note("nothing was done")
	return failed
}
