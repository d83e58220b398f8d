package machine

// Clone leaves it to io.Copy, whose copy_file_range clones on Btrfs and XFS.
func Clone(_, _ string) bool { return false }
