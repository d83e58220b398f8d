package doctor

import (
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"eki/backend/api"
)

func TestEachRefusalOfAFolderHasItsOwnFix(t *testing.T) {
	for cause, fix := range map[error]string{
		syscall.EPERM:  "Privacy & Security",
		syscall.EACCES: "let your user read",
		errNoAnswer:    "privacy prompt",
	} {
		got := access("/Users/me/Documents/blog", &fs.PathError{Op: "open", Path: "/Users/me/Documents/blog", Err: cause})[0]
		if got.Health != api.Fault || !strings.Contains(got.Fix, fix) || !strings.Contains(got.Detail, "blog") {
			t.Errorf("%v gave %+v", cause, got)
		}
	}
}
