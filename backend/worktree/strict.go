package worktree

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// strict makes a script of several lines stop at the first command that fails. `set -e` alone goes on after a failed
// `a && b` or `! a`, so a command that repeats the status is put after each of those.
func strict(script string) string {
	if script = strings.ReplaceAll(script, "\r\n", "\n"); !strings.Contains(strings.TrimSpace(script), "\n") {
		return script
	}
	var guards []int
	guard := func(list []*syntax.Stmt, end syntax.Pos) {
		for i, stmt := range list {
			next := end
			if i+1 < len(list) {
				next = list[i+1].Pos()
			}
			if _, plain := stmt.Cmd.(*syntax.CallExpr); next.IsValid() && (!plain || stmt.Negated) && !steers(stmt) {
				guards = append(guards, int(next.Offset()))
			}
		}
	}
	if file, err := syntax.NewParser().Parse(strings.NewReader(script), ""); err == nil { // otherwise sh says what is wrong
		syntax.Walk(file, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.File:
				guard(node.Stmts, syntax.Pos{})
			case *syntax.Subshell:
				guard(node.Stmts, syntax.Pos{})
			case *syntax.Block:
				guard(node.Stmts, syntax.Pos{})
			case *syntax.IfClause:
				guard(node.Then, syntax.Pos{})
			case *syntax.CaseItem:
				guard(node.Stmts, syntax.Pos{})
			case *syntax.ForClause:
				guard(node.Do, node.DonePos)
			case *syntax.WhileClause:
				guard(node.Do, node.DonePos)
			}
			_, isWord := node.(*syntax.Word)
			return !isWord
		})
	}
	slices.Sort(guards)
	for _, at := range slices.Backward(guards) {
		script = script[:at] + `(exit "$?"); ` + script[at:]
	}
	return "set -e; " + script // on its first line, so that sh's line numbers are the user's
}

// steers reports whether a statement's status may be that of an && that is an "if", as in `grep -q TODO file && exit 1`.
func steers(stmt *syntax.Stmt) bool {
	for node := range syntax.Preorder(stmt) {
		if list, ok := node.(*syntax.BinaryCmd); ok && list.Op == syntax.AndStmt {
			if leaves(list.Y) || list == stmt.Cmd {
				return leaves(list.Y)
			}
		}
	}
	return false
}

// leaves reports whether a statement always ends in a jump, as `npm test || exit 1` does not.
func leaves(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		return len(cmd.Stmts) > 0 && leaves(cmd.Stmts[len(cmd.Stmts)-1])
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && slices.Contains([]string{"exit", "return", "break", "continue"}, cmd.Args[0].Lit())
	}
	return false
}
