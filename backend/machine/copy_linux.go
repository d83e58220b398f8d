package machine

// clone leaves it to io.Copy, whose copy_file_range clones on Btrfs and XFS.
func clone(_, _ string) bool { return false }
