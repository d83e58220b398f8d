package machine

import "golang.org/x/sys/unix"

// Clone makes a copy that takes no space, within one APFS volume, and reports whether it could.
func Clone(from, to string) bool {
	if unix.Clonefile(from, to, unix.CLONE_NOFOLLOW|unix.CLONE_NOOWNERCOPY) != nil {
		return false
	}
	if unix.Access(to, unix.W_OK) != nil { // the clone of a locked file is locked, and could never be removed
		_ = unix.Chflags(to, 0)
	}
	return true
}
