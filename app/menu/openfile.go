package menu

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"eki/app/web"
	"eki/backend/config"
	"eki/backend/pages"
)

// A page is kept this long, so that a browser can load its tab again.
const keepOpened = 24 * time.Hour

// OpenFile shows a .diff or .patch file as a review page. It never speaks to the engine,
// so nothing in a file can accept or run anything.
func OpenFile(ctx context.Context, home config.Home, path string) error {
	page, err := writePage(home.Path("opened"), path)
	if err != nil {
		return err
	}
	return web.OpenFile(ctx, page)
}

func writePage(dir, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%w; name a .diff or .patch file that you can read", err)
	}
	defer file.Close()
	var html bytes.Buffer
	if err := pages.Patch(&html, filepath.Base(path), file); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	removeOldPages(dir)
	page := filepath.Join(dir, fmt.Sprintf("%.8x.html", sha256.Sum256(html.Bytes())))
	return page, renameio.WriteFile(page, html.Bytes(), 0o600, renameio.WithTempDir(dir))
}

func removeOldPages(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepOpened {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
