package plan

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

var (
	fileKey        = pattern(`(?i)^((?:task|us|t|story|issue|ticket)?[-_]?` + number + `[a-z]?)(?:[-_. ]+|$)`)
	startsWithDate = pattern(`^\d{4}-\d\d-\d\d`)
)

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// cutFileName reads a name such as 03-add-locales.md.
func cutFileName(file string) name {
	title, key := stem(file), ""
	if m := fileKey().FindStringSubmatch(title); m != nil && !startsWithDate().MatchString(title) {
		title, key = title[len(m[0]):], m[1]
	}
	return name{key: key, title: strings.NewReplacer("-", " ", "_", " ").Replace(title)}
}

func isAboutTheFolder(file string) bool {
	return slices.Contains([]string{"readme", "index", "overview", "spec", "prd", "plan", "design", "decisions", "notes", "template", "agents", "claude"},
		sameTitle(cutFileName(file).title)) && strings.Trim(cutFileName(file).key, "0") == ""
}

// readFolder makes one task of each file. Files about the folder itself are the context.
func (r *reading) readFolder(source Source, level Level) error {
	if level != Auto {
		return Place{File: source.Path}.errorf("in a folder each file is one task; leave out --level, or name one file")
	}
	r.Format, r.Level, r.chained = Folder, Auto, true
	files := slices.Clone(source.Files)
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Or(fileNumber(a.Name)-fileNumber(b.Name), cmp.Compare(a.Name, b.Name)) })
	var context []string
	for _, file := range files {
		d, err := readDocument(file.Name, file.Data)
		if err != nil {
			return err
		}
		all := d.text(d.root.span, func(int) bool { return true })
		switch {
		case all == "":
			r.Skipped = append(r.Skipped, Skip{Place{File: d.name}, "the file", "empty"})
		case isAboutTheFolder(file.Name):
			context = append(context, all+d.closer())
			r.Skipped = append(r.Skipped, Skip{Place{File: d.name}, "the file", "about the whole plan; passed on as context"})
		case len(r.units) == MaxTasks:
			return tooMany(Place{File: d.name})
		default:
			u := fileUnit(d)
			r.units, r.Tasks = append(r.units, u), append(r.Tasks, r.task(u, shared{}))
		}
	}
	if len(r.units) == 0 {
		return Place{File: source.Path}.errorf("there are no tasks in it: a folder needs a tasks.md, or one Markdown file for each task")
	}
	r.Context = strings.Join(context, "\n\n")
	return nil
}

// fileNumber puts 2-b.md before 10-a.md.
func fileNumber(file string) int {
	digits, _, _ := strings.Cut(strings.TrimFunc(cutFileName(file).key, func(r rune) bool { return r < '0' || r > '9' }), ".")
	n, _ := strconv.Atoi(digits)
	return n
}

// fileUnit names a task file by its front matter, its first heading and its file name, in that order.
func fileUnit(d *document) *unit {
	u := &unit{doc: d, node: d.root, name: cutFileName(d.name), labels: d.labelsOf(d.root), aliases: []string{stem(d.name), path.Base(d.name)}}
	u.skip = u.whySkipped(Folder)
	if headings := d.root.outermost((*node).isHeading); len(headings) > 0 && (headings[0].level == 1 || headings[0].start == 0) {
		heading := headings[0].name()
		u.aliases = append(u.aliases, heading.key)
		u.name = name{key: cmp.Or(u.name.key, heading.key), title: cmp.Or(heading.title, u.name.title)}
		u.skip = cmp.Or(u.skip, headings[0].marked(Folder))
	}
	matter := frontMatterEnd(d.lines)
	for _, l := range u.labels {
		value := strings.Trim(l.value, `"'`)
		if l.kind == idLabel && l.start < matter {
			u.aliases, u.name.key = append(u.aliases, u.name.key), clip(value, 40)
		}
		if l.kind == titleLabel && l.start < matter {
			u.name.title = value
		}
	}
	u.name.title = tidyTitle(u.name.title)
	return u
}
