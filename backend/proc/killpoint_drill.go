//go:build drill

package proc

import (
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// KillPoint blocks if the drill has armed it by creating drill/NAME in eki's folder. The file
// is renamed to NAME.PID, once, and the caller goes on when the drill removes that.
func KillPoint(name string) {
	armed := filepath.Join(os.Getenv("EKI_HOME"), "drill", name)
	reached := armed + "." + strconv.Itoa(os.Getpid())
	for err := os.Rename(armed, reached); err == nil; _, err = os.Stat(reached) {
		time.Sleep(5 * time.Millisecond)
	}
}
