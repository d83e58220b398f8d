package machine

import (
	"io/fs"
	"strings"
	"syscall"
	"testing"
)

func TestEachRefusalOfAFolderHasItsOwnFix(t *testing.T) {
	const dir = "/Users/me/Documents/blog"
	for cause, fix := range map[error]string{syscall.EPERM: "; allow it under System Settings > Privacy", syscall.EACCES: "; let your user read"} {
		if err := explainRefusal(dir, &fs.PathError{Op: "open", Path: dir, Err: cause}); !strings.Contains(err.Error(), dir+fix) {
			t.Errorf("%v gave %v", cause, err)
		}
	}
}
