//go:build !drill

package proc

// KillPoint names a moment at which the drill may stop this process. It is compiled away
// unless the binary is built with the drill tag.
func KillPoint(string) {}
