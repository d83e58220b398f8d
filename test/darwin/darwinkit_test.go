package darwin

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

func eachCall(files []*ast.File, visit func(call *ast.CallExpr, callee *ast.Ident)) {
	for _, file := range files {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			function := call.Fun
			if generic, ok := function.(*ast.IndexExpr); ok {
				function = generic.X
			}
			if qualified, ok := function.(*ast.SelectorExpr); ok {
				visit(call, qualified.Sel)
			}
		}
	}
}

func selectorOf(call *ast.CallExpr) string {
	if literal, ok := call.Args[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
		name, _ := strconv.Unquote(literal.Value)
		return name
	}
	return ""
}

func (c *checker) learnSelectors(files []*ast.File) {
	eachCall(files, func(call *ast.CallExpr, callee *ast.Ident) {
		if callee.Name == "Sel" && selectorOf(call) != "" {
			c.selectors[selectorOf(call)] = true
		}
	})
}

// unsafeCalls finds uses of darwinkit that compile and then crash.
func (c *checker) unsafeCalls(files []*ast.File, info *types.Info) (faults []string) {
	eachCall(files, func(call *ast.CallExpr, callee *ast.Ident) {
		function, ok := info.Uses[callee].(*types.Func)
		if !ok || function.Pkg() == nil || !strings.HasPrefix(function.Pkg().Path(), darwinkit) {
			return
		}
		at := c.files.Position(call.Pos())
		if callee.Name == "Sel" && !c.selectors[selectorOf(call)] {
			faults = append(faults, fmt.Sprintf("%s: unknown selector %q", at, selectorOf(call)))
		}
		if result := info.TypeOf(call); result != nil && corrupts(result) {
			faults = append(faults, fmt.Sprintf("%s: darwinkit corrupts memory when %s returns %s", at, callee.Name, result))
		}
	})
	return faults
}

// libffi writes a whole word over a narrower result, and an empty array is read from uninitialised memory.
func corrupts(result types.Type) bool {
	switch result := result.Underlying().(type) {
	case *types.Basic:
		return result.Info()&(types.IsBoolean|types.IsInteger) != 0 && types.SizesFor("gc", "arm64").Sizeof(result) < 8
	case *types.Slice, *types.Map:
		return true
	}
	return false
}
