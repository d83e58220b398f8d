// Package darwin checks the macOS code on any system, with neither Apple's SDK nor a C compiler.
package darwin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const darwinkit = "github.com/progrium/darwinkit"

// listed is a package as `go list` prints it.
type listed struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
}

func (p listed) ours() bool { return strings.HasPrefix(p.ImportPath, "eki/") }

// checker type-checks for darwin/arm64: our packages in full, the declarations of all others.
type checker struct {
	files     *token.FileSet
	listed    map[string]listed
	checked   map[string]*types.Package
	selectors map[string]bool // every one that darwinkit sends
	faults    []string
}

func checkAll(root string, patterns ...string) (*checker, error) {
	list := exec.Command("go", append([]string{"list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap"}, patterns...)...)
	list.Dir, list.Stderr = root, os.Stderr
	list.Env = append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=1")
	output, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	c := &checker{
		files: token.NewFileSet(), listed: map[string]listed{}, checked: map[string]*types.Package{},
		// The responder chain's, which no header declares.
		selectors: map[string]bool{"undo:": true, "redo:": true},
	}
	// Dependencies are listed before whatever imports them.
	for packages := json.NewDecoder(bytes.NewReader(output)); packages.More(); {
		var pkg listed
		if err := packages.Decode(&pkg); err != nil {
			return nil, err
		}
		checked, faults, err := c.check(pkg, "")
		if err != nil {
			return nil, err
		}
		c.listed[pkg.ImportPath], c.checked[pkg.ImportPath] = pkg, checked
		c.faults = append(c.faults, faults...)
	}
	return c, nil
}

// check returns the faults of one package, with planted as one more source file if it is not empty.
func (c *checker) check(pkg listed, planted string) (*types.Package, []string, error) {
	files, err := c.parse(pkg, planted)
	if err != nil {
		return nil, nil, err
	}
	var faults []string
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{
		FakeImportC: true, IgnoreFuncBodies: !pkg.ours(), Sizes: types.SizesFor("gc", "arm64"),
		Importer: importer{c, pkg.ImportMap},
		Error:    func(err error) { faults = append(faults, err.Error()) },
	}
	if !pkg.ours() {
		checked, _ := config.Check(pkg.ImportPath, c.files, files, nil)
		if strings.HasPrefix(pkg.ImportPath, darwinkit) {
			c.learnSelectors(files)
		}
		return checked, nil, nil
	}
	checked, _ := config.Check(pkg.ImportPath, c.files, files, info)
	return checked, append(faults, c.unsafeCalls(files, info)...), nil
}

func (c *checker) parse(pkg listed, planted string) ([]*ast.File, error) {
	var files []*ast.File
	for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles) {
		file, err := parser.ParseFile(c.files, filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if planted == "" {
		return files, nil
	}
	file, err := parser.ParseFile(c.files, "planted.go", planted, parser.SkipObjectResolution)
	return append(files, file), err
}

type importer struct {
	*checker
	renamed map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if vendored, found := i.renamed[path]; found {
		path = vendored
	}
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := i.checked[path]; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("%s was not listed", path)
}
