package config

// Reviews holds a page for each task that waits for the user.
func (h Home) Reviews() string { return h.Path("reviews") }

// ReviewFile is a task's page there.
func (h Home) ReviewFile(id string) string { return h.Path("reviews", id+".html") }
