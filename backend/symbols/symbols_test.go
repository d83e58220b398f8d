package symbols

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"eki/backend/api"
	"eki/backend/git"
	"eki/backend/route"
)

func TestDeclared(t *testing.T) {
	for line, want := range map[string]string{
		"func parseArgs(args []string) error {":         "parseArgs",
		"func (s *Store) SaveToken(id int) {":           "SaveToken",
		"type RunID int64":                              "RunID",
		"\tmaxTitle = 120":                              "maxTitle",
		"    async def load_user(self):":                "load_user",
		"class OrderBook(Base):":                        "OrderBook",
		"MAX_RETRIES = 3":                               "MAX_RETRIES",
		"export const useCart = () => {":                "useCart",
		"export default function NavBar() {\r\n":        "NavBar",
		"  handleClick(event) {":                        "handleClick",
		"pub(crate) fn read_all<T>(x: T) {":             "read_all",
		"enum class ColourMode {":                       "ColourMode",
		"    public List<User> findAll(int page) {":     "findAll",
		"static int ring_push(struct ring *r)":          "ring_push",
		"#define BUF_SIZE 64":                           "BUF_SIZE",
		"  useEffect(() => {":                           "",
		"  const userName = 1":                          "",
		"\treturn parseInt(x)":                          "",
		"\tif strings.HasPrefix(a, b) {":                "",
		"import type { ReactNode } from 'react'":        "",
		"// func oldName() is gone":                     "",
		"    setTimeout(done, 5);":                      "",
		"const { useState } = require('react')\n":       "",
		"\terr := json.NewDecoder(body).Decode(&reply)": "",
	} {
		if got := declared(line); got != want {
			t.Errorf("%q declares %q, not %q", line, want, got)
		}
	}
}

// The bubble's clock stands still while git runs, so no reading outlasts the patience.
func TestNamesFollowTheCheckout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		repo := git.Repo{Dir: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}}
		run := func(args ...string) {
			if _, err := repo.Run(t.Context(), args...); err != nil {
				t.Fatal(err)
			}
		}
		write := func(name, text string) {
			name = filepath.Join(repo.Dir, name)
			_ = os.MkdirAll(filepath.Dir(name), 0o700)
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		run("init")
		checkout, _ := git.Locate(repo.Dir)
		var cache Cache
		expect := func(want bool, names ...string) {
			t.Helper()
			for _, name := range names {
				if _, got := cache.Of(checkout, repo.Env)[name]; got != want {
					t.Errorf("%s: got %v", name, got)
				}
			}
		}
		write("app/user_store.py", "def load_user(): pass")
		write("vendor/lib/x.go", "func NotOurs() {}")
		write(".gitignore", "built.js")
		write("built.js", "function madeUp() {}")
		expect(true, "user_store.py", "user_store", "load_user")
		expect(false, "NotOurs", "madeUp", "built.js")

		write("a.go", "func wasStaged() {}")
		run("add", "a.go")
		expect(true, "wasStaged")

		write("a.go", "func wasEdited() {}")
		time.Sleep(2 * freshFor)
		cache.Of(checkout, repo.Env)
		synctest.Wait()
		expect(true, "wasEdited")
		expect(false, "wasStaged")
	})
}

// Go's own source stands in for a large repository.
func BenchmarkDecisionInALargeRepository(b *testing.B) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	checkout := git.Checkout{Root: strings.TrimSpace(string(root)), GitDir: b.TempDir()}
	repo := git.Repo{Dir: checkout.Root}.With("GIT_DIR="+checkout.GitDir, "GIT_WORK_TREE="+checkout.Root)
	if _, err := repo.Run(b.Context(), "init"); err != nil {
		b.Fatal(err)
	}
	var cache Cache
	r := cache.repository(checkout.Root)
	r.reading, r.began = make(chan struct{}), time.Now()
	cache.read(r, repo, time.Time{})
	request := route.Request{Text: "explain the idea behind gcControllerState", Folder: cached{&cache, checkout}}
	for b.Loop() {
		if intent := route.Classify(request); intent.DecidedBy != api.ByRule {
			b.Fatal(intent)
		}
	}
	b.ReportMetric(float64(len(r.names)), "names")
	b.ReportMetric(r.took.Seconds(), "s-to-read")
}

type cached struct {
	*Cache
	checkout git.Checkout
}

func (cached) Exists(string) bool { return false }

func (c cached) Declares(name string) bool {
	_, found := c.Of(c.checkout, nil)[name]
	return found
}
