package web

import (
	"context"
	"fmt"
	"html"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
)

// openerTime is how long an opener gets to fail. Some stay for as long as the browser does.
const openerTime = 2 * time.Second

// Show opens a page of the board in the browser: "", "task/ID" or "run/ID".
// It goes through a private file, because any user can read a command's arguments, and so the token.
func (b *Board) Show(ctx context.Context, page string) error {
	path := b.home.Path("board.html")
	redirect := fmt.Sprintf(`<!doctype html><meta http-equiv="refresh" content="0; url=%[1]s"><a href="%[1]s">Open eki's board</a>`, html.EscapeString(b.URL()+page))
	if err := renameio.WriteFile(path, []byte(redirect), 0o600); err != nil {
		return err
	}
	return OpenFile(ctx, path)
}

// OpenFile hands a file or folder to the desktop, as a double click would.
func OpenFile(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	cmd := exec.Command(opener, path)
	// Ctrl-C on eki must not reach a browser that this starts.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s could not open %s: %w", opener, path, err)
		}
	case <-time.After(openerTime):
	case <-ctx.Done():
	}
	return nil
}
