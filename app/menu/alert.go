package menu

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ncruces/zenity"

	"eki/app/term"
)

func dialog(ctx context.Context, options ...zenity.Option) []zenity.Option {
	return append([]zenity.Option{zenity.Context(ctx), zenity.Title("eki"), zenity.Width(520)}, options...)
}

func unlessClosed(err error) error {
	if errors.Is(err, zenity.ErrCanceled) {
		return nil
	}
	return err
}

// Alert tells the user of an error, if there is one, and returns when they have dismissed it.
func Alert(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil {
		return
	}
	text := term.Clean(err.Error())
	fmt.Fprintln(os.Stderr, "eki-menu:", text)
	_ = zenity.Error(text, dialog(ctx)...) // with no dialog program, the line above is all there can be
}
