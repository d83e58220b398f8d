//go:build pins

package pins

import (
	_ "fyne.io/systray"
	_ "github.com/alecthomas/chroma/v2"
	_ "github.com/charmbracelet/x/ansi"
	_ "github.com/chromedp/chromedp"
	_ "github.com/creack/pty"
	_ "github.com/dustin/go-humanize"
	_ "github.com/fsnotify/fsnotify"
	_ "github.com/godbus/dbus/v5"
	_ "github.com/gofrs/flock"
	_ "github.com/google/renameio/v2"
	_ "github.com/google/uuid"
	_ "github.com/jmoiron/sqlx"
	_ "github.com/pelletier/go-toml/v2"
	_ "github.com/pressly/goose/v3"
	_ "github.com/rogpeppe/go-internal/testscript"
	_ "github.com/spf13/cobra"
	_ "github.com/yuin/goldmark"
	_ "golang.org/x/sync/errgroup"
	_ "golang.org/x/sys/unix"
	_ "golang.org/x/term"
	_ "golang.org/x/text/encoding/unicode"
	_ "modernc.org/sqlite"
	_ "pgregory.net/rapid"
)
