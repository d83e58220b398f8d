package menu

import (
	"context"
	"fmt"
	"os"

	"github.com/ncruces/zenity"

	"eki/app/term"
	"eki/app/web"
	"eki/backend/api"
)

func (a *App) click(ctx context.Context, action Action) {
	err := a.perform(ctx, action)
	a.redraw()
	Alert(ctx, err)
}

func (a *App) perform(ctx context.Context, action Action) (err error) {
	client := a.engine.starting
	switch action.verb {
	case ask:
		a.panel.Open()
	case askAboutClipboard:
		return a.askAboutClipboard()
	case tacklePlan:
		return a.tacklePlan(ctx)
	case pause, resume:
		return client.SetPaused(ctx, action.verb == pause)
	case startEngine:
		return a.engine.start(ctx)
	case showMessage:
		return unlessClosed(zenity.Info(term.Clean(action.text), dialog(ctx)...))
	case openRun:
		return a.withRun(ctx, action.run, func(run api.RunDetail) error { a.panel.OpenRun(run); return nil })
	case hurryRun:
		return a.hurry(ctx, action.run)
	case cancelRun:
		_, err = client.Cancel(ctx, action.run)
	case copyAnswer:
		return a.withRun(ctx, action.run, func(run api.RunDetail) error { return a.desktop.Copy(run.Answer) })
	case openReview:
		return a.openReview(ctx, action.text)
	case revealReview:
		return a.revealReview(ctx, action.text)
	case openBoard:
		return a.showBoard(ctx, "")
	case enableLogin:
		return a.login.Install()
	case disableLogin:
		return a.login.Uninstall()
	case quit:
		a.desktop.Quit()
	}
	return err
}

func (a *App) askAboutClipboard() error {
	text, err := a.desktop.Clipboard()
	if err == nil {
		a.panel.OpenWithClipboard(text)
	}
	return err
}

// hurry passes only the gate, so it says what else holds the run, lest the click seem lost.
func (a *App) hurry(ctx context.Context, id api.RunID) error {
	if _, err := a.engine.starting.Hurry(ctx, id); err != nil {
		return err
	}
	return a.withRun(ctx, id, func(run api.RunDetail) error {
		if run.State == api.Queued && run.Waiting != "" {
			return fmt.Errorf("run %s is still waiting: %s", id, run.Waiting)
		}
		return nil
	})
}

func (a *App) withRun(ctx context.Context, id api.RunID, use func(api.RunDetail) error) error {
	run, err := a.engine.starting.Run(ctx, id)
	if err != nil {
		return err
	}
	return use(run)
}

// openReview falls back on the board for a task with no page on disk, such as one that has only a question.
func (a *App) openReview(ctx context.Context, task string) error {
	if _, err := os.Stat(a.home.ReviewFile(task)); err == nil {
		return web.OpenFile(ctx, a.home.ReviewFile(task))
	}
	return a.showBoard(ctx, "task/"+task)
}

func (a *App) revealReview(ctx context.Context, task string) error {
	if _, err := os.Stat(a.home.ReviewFile(task)); err != nil {
		return fmt.Errorf("%s has no review page yet; `eki review %[1]s` shows it", task)
	}
	return a.desktop.Reveal(ctx, a.home.ReviewFile(task))
}

func (a *App) showBoard(ctx context.Context, page string) (err error) {
	a.boardMu.Lock()
	if a.board == nil {
		a.board, err = web.Start(a.engine.starting, a.home)
	}
	board := a.board
	a.boardMu.Unlock()
	if err != nil {
		return err
	}
	return board.Show(ctx, page)
}
