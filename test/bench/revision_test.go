//go:build bench

package bench

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"eki/test/rig"
)

var against = flag.String("against", "", "other ekis to measure beside this one: git revisions or absolute paths of built programs, with commas between")

// startOthers starts each eki that -against names.
func startOthers(b *testing.B, variables int) (others []*queue) {
	for name := range strings.FieldsFuncSeq(*against, func(r rune) bool { return r == ',' }) {
		program := name
		if !filepath.IsAbs(name) {
			program = buildRevision(b, name)
		}
		others = append(others, startBuild(b, filepath.Base(filepath.Dir(program)), program, variables))
	}
	return others
}

// buildRevision builds a commit of this repository, once, as rig.Build builds the checkout.
func buildRevision(b *testing.B, revision string) string {
	const script = `set -e
		dir=$PWD/bin/revisions/$(git rev-parse --short --verify "$0^{commit}")
		if [ ! -x "$dir/eki" ]; then
			source=$(mktemp -d)
			trap 'rm -rf "$source"' EXIT
			git archive "$0" | tar -x -C "$source"
			CGO_ENABLED=0 go -C "$source" build -ldflags='-s -w' -o "$dir/" ./app/cmd/...
		fi
		printf %s "$dir/eki"`
	build := exec.Command("sh", "-c", script, revision)
	build.Dir, build.Stderr = rig.Checkout(), os.Stderr
	program, err := build.Output()
	if err != nil {
		b.Fatalf("build revision %s: %v", revision, err)
	}
	return string(program)
}
