package serve

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"eki/backend/config"
	"eki/backend/environ"
	"eki/backend/proc"
)

// folder holds the locks and the log of one address. Providers that share the address share it.
type folder string

func folderOf(home config.Home, address string) (folder, error) {
	u, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	dir := home.Path("servers", strings.Replace(u.Hostname(), "localhost", "127.0.0.1", 1)+"-"+u.Port())
	return folder(dir), os.MkdirAll(dir, 0o700)
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// keeper is locked by the keeper for as long as it lives, and holds its record.
func (f folder) keeper() string { return f.path("keeper.lock") }

// users is share-locked by each run that uses the server. Its time is that of the last use.
func (f folder) users() string { return f.path("users.lock") }

// markUsed is best effort: without it the server only stops sooner.
func (f folder) markUsed() { _ = os.Chtimes(f.users(), time.Time{}, time.Now()) }

func (f folder) log() string { return f.path("server.log") }

// record is empty once a keeper has stopped its server.
type record struct {
	Keeper  proc.Identity `json:"keeper"`
	Command []string      `json:"command"`
}

func (f folder) record() (r record) {
	text, _ := os.ReadFile(f.keeper())
	_ = json.Unmarshal(text, &r)
	return r
}

// family is the server that eki started here, which is known by a marker in its environment.
func (f folder) family(home config.Home) proc.Family {
	return proc.Family{Marker: "EKI_SERVER=" + string(f), Spare: daemonMarker(home)}
}

func daemonMarker(home config.Home) string { return environ.DaemonMarker + "=" + string(home) }

// lastWords is the end of the log, on one line.
func (f folder) lastWords() string {
	text, _ := os.ReadFile(f.log())
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	lines = lines[max(0, len(lines)-3):]
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.200s", line)
	}
	return strings.Join(lines, " / ")
}
