// Package install finds eki's three programs, which lie in one folder and are of one version.
package install

import (
	"fmt"
	"os"
	"path/filepath"

	"eki/backend/api"
)

// Programs are the paths of one installed eki.
type Programs struct {
	Eki            string // as it was called, so that it leads to a later version too
	Engine, Worker string
}

// Beside finds the programs that belong to an eki. It never looks on PATH, where another version may come first.
func Beside(eki string) (Programs, error) {
	resolved, err := filepath.EvalSymlinks(eki)
	dir := filepath.Dir(resolved)
	p := Programs{eki, filepath.Join(dir, "eki-engine"), filepath.Join(dir, "eki-worker")}
	if err == nil {
		_, err = p.Stamp()
	}
	if err != nil {
		return p, Incomplete(err)
	}
	return p, nil
}

// Stamp changes whenever one of the programs does.
func (p Programs) Stamp() (stamp string, err error) {
	for _, path := range []string{p.Eki, p.Engine, p.Worker} {
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		stamp += fmt.Sprint(info.Size(), "-", info.ModTime().UnixNano(), " ")
	}
	return stamp, nil
}

// EngineCommand is the command line by which eki has eki-engine do a job.
func (p Programs) EngineCommand(job string) []string {
	return []string{p.Engine, api.Version, p.Eki, job}
}

// The jobs of eki-engine.
const (
	Serve        = "serve"
	ServeQuietly = "serve-quietly" // exits 0 if an engine is already running
	PrintFormat  = "format"
	CheckLogins  = "logins" // corrects the doctor's findings, as JSON, from stdin to stdout
)

// Incomplete adds the next step to what is wrong with an install.
func Incomplete(err error) error {
	return fmt.Errorf("eki is not fully installed: %w; install it again, with eki, eki-engine and eki-worker in one folder", err)
}

// SameVersion refuses a program of another version than eki's.
func SameVersion(program, version, ekiVersion string) error {
	if version != ekiVersion {
		return Incomplete(fmt.Errorf("%s is version %s, but eki is version %s", program, version, ekiVersion))
	}
	return nil
}
