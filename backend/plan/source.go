package plan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eki/backend/slug"
)

// maxNeighbourBytes bounds what the files beside a plan add to every prompt.
const maxNeighbourBytes = 128 << 10

// File is one file of a plan, named as messages should show it.
type File struct {
	Name string
	Data []byte
}

// Source is a plan as it lies on disk.
type Source struct {
	Path     string // absolute
	IsFolder bool
	Files    []File // exactly one, unless IsFolder
	Beside   []File // the numbered files beside a tasks.md, which may say more about the rows of its table
	Tag      string // the list in a tasks.json that Taskmaster has in use
}

var dated = pattern(`^\d{4}-\d\d-\d\d[-_ ]*|^\d{3}[-_]`)

// Name is the stem of the plan's task ids: the file's name or, if every plan has that name, its folder's.
func (s Source) Name() string {
	own := filepath.Base(s.Path)
	if !s.IsFolder {
		own = stem(own)
	}
	generic := []string{"", "tasks", "task", "plan", "plans", "todo", "issues", "tickets", "prd", "spec", "specs", "docs", "doc", "readme", "implementation-plan"}
	for _, candidate := range []string{own, filepath.Base(filepath.Dir(s.Path))} {
		if short := slug.Of(dated().ReplaceAllString(candidate, "")); !slices.Contains(generic, short) {
			return short
		}
		if !s.namesItsFolder() {
			break
		}
	}
	if short := slug.Of(own); short != "" {
		return short
	}
	return "plan"
}

// namesItsFolder is false at the top of a repository, where the folder is the project and not the change.
func (s Source) namesItsFolder() bool {
	_, err := os.Lstat(filepath.Join(filepath.Dir(s.Path), ".git"))
	return err != nil
}

// Load reads a plan from an absolute path. A folder that holds a tool's list of tasks stands for that list.
func Load(path string) (Source, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return Source{}, unreadable(err)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return loadFile(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return Source{}, unreadable(err)
	}
	if list := listAmong(path, entries); list != "" {
		return Load(filepath.Join(path, list))
	}
	files, err := loadAll(path, slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !isMarkdown(e) }))
	return Source{Path: path, IsFolder: true, Files: files}, err
}

func loadFile(path string) (Source, error) {
	dir, name := filepath.Split(path)
	data, err := readUpTo(path, MaxBytes)
	source := Source{Path: path, Files: []File{{name, data}}}
	// The plan stands without either of these.
	if strings.EqualFold(name, "tasks.md") {
		entries, _ := os.ReadDir(dir)
		source.Beside, _ = loadAll(dir, slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !isTaskFile(e) }))
	} else if isJSON(name) {
		data, _ := readUpTo(filepath.Join(dir, "..", "state.json"), MaxBytes)
		state, _ := parseJSON("", string(data))
		source.Tag = state.field("currenttag").text
	}
	return source, err
}

// listAmong finds the file or folder in which a tool keeps its tasks.
func listAmong(dir string, entries []fs.DirEntry) string {
	wanted := []string{"tasks.md"}
	switch base := filepath.Base(dir); {
	case strings.Contains(dir, ".taskmaster"), strings.TrimPrefix(base, ".") == "backlog" && !slices.ContainsFunc(entries, isTaskFile):
		wanted = append(wanted, "tasks.json", "tasks")
	case !slices.ContainsFunc(entries, isTaskFile):
		wanted = append(wanted, "tasks.json", "prd.json")
	}
	for _, name := range wanted {
		if at := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) && e.IsDir() == (name == "tasks") }); at >= 0 {
			return entries[at].Name()
		}
	}
	return ""
}

func isTaskFile(entry fs.DirEntry) bool {
	return isMarkdown(entry) && fileNumbers().MatchString(entry.Name())
}

func loadAll(dir string, entries []fs.DirEntry) (files []File, _ error) {
	left := MaxBytes
	for _, entry := range entries {
		data, err := readUpTo(filepath.Join(dir, entry.Name()), MaxBytes)
		if err != nil {
			return nil, err
		}
		if left -= len(data); left < 0 {
			return nil, tooLarge(dir)
		}
		files = append(files, File{entry.Name(), data})
	}
	return files, nil
}

func tooLarge(path string) error {
	return Place{File: path}.errorf("a plan may be at most %d MiB; split it", MaxBytes>>20)
}

// isMarkdown leaves out links, which in a cloned repository could point at anything of the user's.
func isMarkdown(entry fs.DirEntry) bool {
	extension := strings.ToLower(filepath.Ext(entry.Name()))
	return entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") && (extension == ".md" || extension == ".markdown")
}

func unreadable(err error) error {
	if missing, is := errors.AsType[*fs.PathError](err); is && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file or folder %s", missing.Path)
	}
	return fmt.Errorf("cannot read the plan: %w", err)
}

func readUpTo(path string, most int) ([]byte, error) {
	// Opening a pipe or a device could wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, Place{File: path}.errorf("this is not an ordinary file; save the plan in one")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(most)+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(data) > most {
		return nil, tooLarge(path)
	}
	return data, nil
}

// Neighbours quotes the specs that lie beside a plan, which may not be committed and so not in a worktree.
// It also says which files it took and which it had to leave out.
func (s Source) Neighbours() (text string, notes []string) {
	var quoted strings.Builder
	var taken []string
	dir := filepath.Dir(s.Path)
	for _, name := range s.neighbourNames() {
		data, err := readUpTo(filepath.Join(dir, name), maxNeighbourBytes-quoted.Len())
		if err != nil {
			notes = append(notes, fmt.Sprintf("%s is unreadable or would take the files beside the plan past %d KiB; agents see it only if it is committed", name, maxNeighbourBytes>>10))
			continue
		}
		content, err := decode(name, data)
		if err != nil {
			notes = append(notes, err.Error())
			continue
		}
		taken = append(taken, name)
		fmt.Fprintf(&quoted, "## %s, beside the plan\n\n%s\n\n", name, fenced("markdown", strings.TrimSpace(content)))
	}
	if len(taken) > 0 {
		notes = append(notes, "every task also gets "+strings.Join(taken, ", "))
	}
	return quoted.String(), notes
}

func (s Source) neighbourNames() (names []string) {
	dir := filepath.Dir(s.Path)
	known := []string{"proposal", "spec", "requirements", "prd", "design", "plan", "data-model", "research", "quickstart"}
	entries, _ := os.ReadDir(dir) // an unreadable folder has no neighbours to give
	// Beside any other file these are more likely to be other plans.
	isOneChange := s.IsFolder || slices.Contains([]string{"tasks", "plan"}, strings.ToLower(stem(s.Path))) || isJSON(s.Path)
	for _, wanted := range known {
		for _, entry := range entries {
			isMentioned := func() bool { return strings.Contains(string(s.Files[0].Data), entry.Name()) }
			if isMarkdown(entry) && strings.EqualFold(stem(entry.Name()), wanted) && entry.Name() != filepath.Base(s.Path) && (isOneChange || isMentioned()) {
				names = append(names, entry.Name())
			}
		}
	}
	if !isOneChange || !s.namesItsFolder() {
		return names
	}
	for _, entry := range entries {
		if entry.IsDir() && (entry.Name() == "specs" || entry.Name() == "contracts") {
			_ = fs.WalkDir(os.DirFS(dir), entry.Name(), func(name string, found fs.DirEntry, err error) error {
				if err == nil && isMarkdown(found) && len(names) < 50 {
					names = append(names, name)
				}
				return nil
			})
		}
	}
	return names
}
