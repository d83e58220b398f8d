package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"eki/app/web"
)

func (a *app) webCommand() *cobra.Command {
	var port uint16
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "web [TASK]",
		Short: "Show a live, read-only board in the browser",
		Long: `Serves the board on 127.0.0.1 until you press Ctrl-C, and prints its address.
The address holds a new token each time; whoever has it on this machine can read the board.`,
		Example:           "  eki web\n  eki web i18n-02\n  eki web --port 7878 --no-open    # for ssh -L 7878:127.0.0.1:7878",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeTasks(),
		RunE: a.action(func(ctx context.Context, args []string) error {
			page, err := a.firstPage(ctx, args)
			if err != nil {
				return err
			}
			return a.serveBoard(ctx, int(port), page, !noOpen && a.out.IsTerminal)
		}),
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on this `port` instead of any free one")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the address")
	return cmd
}

// firstPage asks the engine either way, so that its refusal shows here and not in the browser.
func (a *app) firstPage(ctx context.Context, args []string) (string, error) {
	if len(args) == 0 {
		return "", a.reachEngine(ctx)
	}
	task, err := a.client.Task(ctx, taskID(args[0]))
	return "task/" + task.ID, err
}

func (a *app) serveBoard(ctx context.Context, port int, page string, open bool) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	board, err := web.StartOn(a.client, a.home, port)
	if err != nil {
		return err
	}
	a.out.Printf("%s\n", board.URL()+page)
	if open && board.Show(ctx, page) != nil {
		a.note("no browser could be started; open that address yourself")
	}
	a.note("Ctrl-C closes the board; the work goes on")
	<-ctx.Done()
	return board.Close()
}
