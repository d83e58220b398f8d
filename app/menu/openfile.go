package menu

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"eki/app/web"
	"eki/backend/api"
	"eki/backend/config"
)

// A page is kept this long, so that a browser can load its tab again.
const keepOpened = 24 * time.Hour

// OpenFile shows a .diff or .patch file as a review page. The engine only lays it out.
func OpenFile(ctx context.Context, home config.Home, path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	page, err := writePage(ctx, newEngine(home, filepath.Dir(lastingPath(self))).starting, home.Path("opened"), path)
	if err != nil {
		return err
	}
	return web.OpenFile(ctx, page)
}

func writePage(ctx context.Context, client *api.Client, dir, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%w; name a .diff or .patch file that you can read", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, api.MaxDiff+1))
	if err != nil {
		return "", err
	}
	written, err := client.PatchPage(ctx, api.PatchFile{Name: filepath.Base(path), Content: content})
	if err != nil {
		return "", err
	}
	html := []byte(written.HTML)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	removeOldPages(dir)
	page := filepath.Join(dir, fmt.Sprintf("%.8x.html", sha256.Sum256(html)))
	return page, renameio.WriteFile(page, html, 0o600, renameio.WithTempDir(dir))
}

func removeOldPages(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepOpened {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
