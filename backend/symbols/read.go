package symbols

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"eki/backend/git"
)

const (
	// A larger file is generated or bundled.
	maxFileBytes = 512 << 10
	// Past either limit, the names that were found so far have to do.
	maxNames, maxTime = 1_000_000, time.Minute
)

var (
	sources = strings.Fields(".go .rs .py .js .mjs .cjs .jsx .ts .tsx .vue .svelte .rb .php .java .kt .scala .swift .m .mm" +
		" .c .h .cc .cpp .hpp .cs .sh .lua .ex .exs .dart .zig .proto")
	borrowed = strings.Fields("vendor node_modules third_party Pods")

	keywords = strings.Fields("func fn def defp fun function class struct enum interface trait protocol type module defmodule" +
		" object record message define")
	// These declare a name for the whole file only at the margin.
	variables  = strings.Fields("const let var val")
	statements = strings.Fields("if else for while switch catch return new await throw try do go defer case match with import from use")
)

// readNames reads the files that git tracks or would add. What cannot be read has no names.
func readNames(repo git.Repo) Names {
	ctx, cancel := context.WithTimeout(context.Background(), maxTime)
	defer cancel()
	files, _ := repo.Records(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	names := Names{}
	add := func(name string) {
		if _, known := names[name]; !known && name != "" && len(names) < maxNames {
			names[strings.Clone(name)] = struct{}{} // or the name would keep its whole file in memory
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		return slices.ContainsFunc(strings.Split(file, "/"), func(folder string) bool { return slices.Contains(borrowed, folder) })
	})
	for _, file := range files {
		add(path.Base(file))
		add(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	}
	for _, file := range files {
		if slices.Contains(sources, path.Ext(file)) && ctx.Err() == nil {
			for line := range strings.Lines(readSource(filepath.Join(repo.Dir, file))) {
				add(declared(line))
			}
		}
	}
	return names
}

func readSource(name string) string {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return ""
	}
	text, _ := os.ReadFile(name)
	return string(text)
}

// declared returns the name that a line of code declares, if it seems to. One rough reading serves every language.
func declared(line string) string {
	code := strings.TrimSpace(line)
	if code == "" || !inName(rune(code[0])) && !strings.HasPrefix(code, "#define") {
		return ""
	}
	atMargin := line[0] == code[0]
	if method, ok := strings.CutPrefix(code, "func ("); ok {
		_, method, _ = strings.Cut(method, ")")
		code = "func" + method
	}
	code = strings.TrimPrefix(code, "pub(crate) ")
	end := strings.IndexAny(code, "(={;\"'")
	if end < 0 {
		end = len(code)
	}
	var words []string
	for word := range strings.FieldsFuncSeq(code[:end], func(r rune) bool { return !inName(r) }) {
		if len(words) > 0 && word != "class" {
			last := words[len(words)-1]
			if slices.Contains(keywords, last) || atMargin && slices.Contains(variables, last) {
				return word
			}
		}
		if words = append(words, word); slices.Contains(statements, words[0]) {
			return ""
		}
	}
	if len(words) == 0 || strings.Contains(code[:end], ".") {
		return ""
	}
	name, rest := words[len(words)-1], code[end:]
	constant := strings.HasPrefix(rest, "=") && !strings.HasSuffix(code[:end], ":") &&
		(name == strings.ToUpper(name) || len(words) == 1 && (atMargin || line[0] == '\t' && line[1] != '\t'))
	if constant || isSignature(rest, len(words) > 1) {
		return name
	}
	return ""
}

// isSignature reads what follows a name in C, Java or a JavaScript class, where a function has no keyword.
func isSignature(rest string, typed bool) bool {
	return strings.HasPrefix(rest, "(") && strings.Count(rest, "(") == strings.Count(rest, ")") &&
		(strings.HasSuffix(rest, "{") || typed && strings.HasSuffix(rest, ")"))
}

func inName(r rune) bool {
	return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}
