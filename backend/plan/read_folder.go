package plan

import (
	"cmp"
	"path"
	"slices"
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
	about := strings.Fields("readme index overview spec techspec prd plan design decisions notes template agents claude tasks")
	return slices.Contains(about, sameTitle(cutFileName(file).title)) && strings.Trim(cutFileName(file).key, "0") == ""
}

// readFolder makes one task of each file. Files about the folder itself are the context, and may hold an index of the others.
func readFolder(source Source, level Level) (*outline, error) {
	if level != Auto {
		return nil, Place{File: source.Path}.errorf("in a folder each file is one task; leave out --level, or name one file")
	}
	o := &outline{Format: Folder, Level: Auto}
	var context []string
	var index []listing
	for _, file := range inFileOrder(source.Files) {
		d, err := o.readPlanFile(file)
		if err != nil {
			return nil, err
		}
		switch all := d.text(d.root.span, nil); {
		case all == "":
			o.skip(Place{File: d.name}, "the file", "empty")
		case isAboutTheFolder(file.Name):
			d.readTables()
			context, index = append(context, all+d.closer()), append(index, d.index(nil)...)
			o.skip(Place{File: d.name}, "the file", "about the whole plan; passed on as context")
		default:
			if err := o.add(fileEntry(o, d)); err != nil {
				return nil, err
			}
		}
	}
	if len(o.entries) == 0 {
		return nil, Place{File: source.Path}.errorf("there are no tasks in it: a folder needs a tasks.md, or one Markdown file for each task. " +
			"Name one of its files instead, or have `eki stage FILE` write the tasks")
	}
	for _, n := range o.consult(index) {
		if isRow(n) && n.row.isSure && n.row.status == "" && len(n.row.after) > 0 {
			o.skip(n.row.after[0].Place, oneLine(n.row.key+" "+n.row.title), "in the index, but no file has its id or title")
		}
	}
	o.Context = strings.Join(context, "\n\n")
	return o, nil
}

// inFileOrder puts 2-b.md before 10-a.md, and 1-2-b.md before 1-10-a.md.
func inFileOrder(files []File) []File {
	numbers := map[string][]int{}
	for _, file := range files {
		numbers[file.Name] = numbersIn(fileNumbers().FindString(file.Name))
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b File) int {
		return cmp.Or(slices.Compare(numbers[a.Name], numbers[b.Name]), cmp.Compare(a.Name, b.Name))
	})
}

var fileNumbers = pattern(`^\pL{0,12}[-_ ]?\d+(?:[-.]\d+\b)*`)

// fileEntry names a task file by its front matter, its first heading and its file name, in that order.
func fileEntry(o *outline, d *document) *entry {
	u := &unit{doc: d, node: d.root, name: cutFileName(d.name), labels: d.labelsOf(d.root)}
	aliases := []string{stem(d.name), path.Base(d.name)}
	u.skip = d.whySkipped(d.root, Folder)
	if headings := d.root.outermost((*node).isHeading); len(headings) > 0 && (headings[0].level == 1 || headings[0].start == 0) {
		heading := headings[0].name()
		aliases = append(aliases, heading.key)
		u.name = name{heading.word, cmp.Or(u.name.key, heading.key), cmp.Or(heading.title, u.name.title)}
		u.skip, u.line = cmp.Or(u.skip, headings[0].marked(Folder)), headings[0].line()
	}
	if id := clip(oneLine(d.matter.field("id").text), 40); id != "" {
		// Backlog.md goes on calling BACK-7 "task-7".
		aliases, u.name.key = append(aliases, u.name.key, strings.TrimLeft(id[len(prefix(id)):], "-")), id
	}
	u.name.title = tidyTitle(cmp.Or(d.matter.field("title").text, u.name.title))
	if parent := d.matter.field("parenttaskid"); parent.text != "" && u.skip == "" {
		o.note(Place{d.name, parent.line}, "this is a subtask of %s; each file is a task of its own, and only dependencies order them", clip(parent.text, 40))
	}
	e := o.entryOf(u, shared{})
	e.aliases = aliases
	return e
}

// addFiles gives the entries of a tasks.md the numbered files beside it: their text, their status and their dependencies.
func (o *outline) addFiles(units []*unit, files []File) {
	named := map[string]File{}
	for _, file := range files {
		named[file.Name], named[sameKey(strings.TrimSuffix(cutFileName(file.Name).key, ".0"))] = file, file
	}
	delete(named, "")
	for i, e := range o.entries {
		link := linkIn(units[i].node.text)
		if r := units[i].node.row; r != nil {
			link = r.link
		}
		file, found := named[link]
		if !found {
			file, found = named[sameKey(strings.TrimSuffix(e.Key, ".0"))]
		}
		if !found {
			continue
		}
		d, err := o.readPlanFile(file)
		if err != nil {
			o.note(e.At, "its file was left out: %v", err)
			continue
		}
		own := fileEntry(o, d)
		e.Done, e.WhyNot, e.Check, e.MustNot = e.Done+"\n\n"+own.Done, cmp.Or(e.WhyNot, own.WhyNot), cmp.Or(own.Check, e.Check), cmp.Or(own.MustNot, e.MustNot)
		e.aliases, e.after = append(e.aliases, own.aliases...), append(e.after, own.after...)
	}
}
