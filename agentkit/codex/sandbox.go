package codex

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"eki/agentkit"
	"eki/agentkit/internal/program"
)

// confine uses a permission profile: the plain sandbox modes shut loopback and cannot hide a folder.
func (l *launch) confine(ctx context.Context) error {
	sandbox, writes := l.req.Sandbox, l.req.Access == agentkit.WriteAccess
	if sandbox == nil && writes {
		l.add("--sandbox", "danger-full-access")
		return nil
	}
	if sandbox == nil {
		l.add("--sandbox", "read-only")
		return nil
	}
	if l.req.Access != agentkit.NoAccess {
		l.before = append(l.before, func() error { return l.checkSandbox(ctx) })
	}
	files := object{}
	profile := object{"extends": ":read-only", "filesystem": files}
	var caches, workspace []string
	if writes {
		hosts := object{} // with none of sandbox.Ports: Codex takes "127.0.0.1:5432" for every port
		for _, host := range sandbox.Hosts {
			hosts[host] = "allow"
		}
		l.add("--enable", "network_proxy") // without it, the network would be open
		profile["extends"], profile["network"] = ":workspace", object{"enabled": true, "allow_local_binding": true, "domains": hosts}
		caches, workspace = program.WritableFolders(sandbox), l.workspace()
	}
	for _, folder := range slices.Concat(caches, workspace) {
		files[folder] = "write"
	}
	for _, folder := range sandbox.ReadOnly {
		files[folder] = "read"
	}
	for _, hidden := range sandbox.Hidden {
		files[hidden] = "deny"
	}
	for _, folder := range slices.Concat(l.readable, sandbox.Readable) {
		reveal(files, folder)
	}
	l.set("default_permissions", "eki")
	l.set("permissions.eki", profile)
	return l.expectPlaceholders(caches, append(workspace, l.req.Dir))
}

// protected names what Codex keeps read-only in each folder that it is told to write in.
func protected() []string { return []string{".codex", ".agents", ".aws", ".git"} }

// workspace lists the turn's own folders, and those between them and a read-only or hidden path. Codex mounts each one,
// which keeps a command from renaming it and so carrying that path out of its protection.
func (l *launch) workspace() []string {
	own := append(program.WiderWorkspace(l.req), l.req.Dir)
	folders := slices.Clone(own)
	for _, path := range slices.Concat(l.req.Sandbox.ReadOnly, l.req.Sandbox.Hidden) {
		_, missing := os.Lstat(path)
		closed := missing != nil || slices.ContainsFunc(own, func(folder string) bool {
			return slices.ContainsFunc(protected(), func(name string) bool { return program.Within(filepath.Join(folder, name), path) })
		})
		for dir := filepath.Dir(path); !closed && program.Within(own[0], dir) && !slices.Contains(folders, dir); dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// reveal opens a folder below a hidden one. Only "write" does that, so what is in it is then made read-only.
func reveal(files object, folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		files[folder], files[filepath.Join(folder, entry.Name())] = "write", "read"
	}
}

// checkSandbox falls back on the slower test of Codex's own copy of bubblewrap where the system has none.
func (l *launch) checkSandbox(ctx context.Context) error {
	if found, err := program.CheckSandbox(ctx, l.settings.Env); found {
		return err
	}
	cmd, done := program.Query(ctx, l.settings, "sandbox", "--", "/bin/sh", "-c", ":")
	defer done()
	if out, err := cmd.CombinedOutput(); err != nil {
		return errors.New(program.SandboxFailure(program.Paragraphs(string(out), err.Error())))
	}
	return nil
}

// expectPlaceholders names the folders that the Linux sandbox makes, wherever commands may write.
func (l *launch) expectPlaceholders(caches, workspace []string) error {
	names := protected()
	expected := program.Placeholders{Shared: map[string][]string{}}
	for _, folder := range workspace {
		for _, name := range names {
			expected.Paths = append(expected.Paths, filepath.Join(folder, name))
		}
	}
	for _, folder := range append(caches, "/tmp", cmp.Or(program.Getenv(l.settings.Env, "TMPDIR"), "/tmp")) {
		expected.Shared[folder] = names
	}
	_, err := l.folder.Expect(expected)
	return err
}
