package pages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"eki/backend/api"
)

// Sizes in pixels.
const (
	nodeWidth, nodeHeight = 188, 46
	columnGap, rowGap     = 44, 14
	arrow                 = 8
	nodeLetters           = 25
)

// graph is one plan's tasks, each a column to the right of its deepest parent.
type graph struct {
	Plan          string
	Width, Height int
	Nodes         []*node
	Edges         string // one SVG path
	Settled       bool   // nothing in it waits on anyone
}

type node struct {
	*api.Task
	Label       string
	X, Y        int
	column, row int
	visited     bool
}

// graphsOf leaves out plans that are over, and those with no dependencies, of which the cards say everything.
func graphsOf(tasks []api.Task) (graphs []graph) {
	var order []string
	plans := map[string][]*node{}
	for i := range tasks {
		task := &tasks[i]
		if plans[task.Plan] == nil {
			order = append(order, task.Plan)
		}
		plans[task.Plan] = append(plans[task.Plan], &node{Task: task})
	}
	for _, plan := range order {
		if !slices.ContainsFunc(plans[plan], func(n *node) bool { return n.State != api.TaskMerged && n.State != api.TaskDiscarded }) {
			continue
		}
		if g := layOut(plan, plans[plan]); g.Edges != "" {
			graphs = append(graphs, g)
		}
	}
	return graphs
}

type layout struct {
	nodes    map[string]*node
	children map[string][]*node // until they are placed
	nextRow  map[int]int        // by column
	rows     int
	edges    strings.Builder
}

func layOut(plan string, nodes []*node) graph {
	l := layout{nodes: map[string]*node{}, children: map[string][]*node{}, nextRow: map[int]int{}}
	for _, n := range nodes {
		l.nodes[n.ID], n.Label = n, ansi.Truncate(n.Title, nodeLetters, "…")
		for _, parent := range n.After {
			l.children[parent] = append(l.children[parent], n)
		}
	}
	g := graph{Plan: plan, Nodes: nodes, Settled: true}
	for _, n := range nodes {
		l.placeFamily(n)
	}
	for _, n := range nodes {
		g.Width, g.Height = max(g.Width, n.X+nodeWidth), max(g.Height, n.Y+nodeHeight+rowGap)
		g.Settled = g.Settled && n.WaitingOn == api.OnNobody
	}
	g.Edges = l.edges.String()
	return g
}

// placeFamily keeps a task's descendants together, above whatever has nothing to do with them.
func (l *layout) placeFamily(n *node) {
	l.place(n)
	children := l.children[n.ID]
	delete(l.children, n.ID)
	for _, child := range children {
		l.placeFamily(child)
	}
}

// place puts a node level with its highest parent if that row is free, and otherwise as little below as it can.
func (l *layout) place(n *node) {
	if n.visited {
		return
	}
	n.visited = true
	var parents []*node
	for _, id := range n.After {
		if parent := l.nodes[id]; parent != nil {
			l.place(parent)
			if len(parents) == 0 || parent.row < n.row {
				n.row = parent.row
			}
			parents, n.column = append(parents, parent), max(n.column, parent.column+1)
		}
	}
	if len(parents) == 0 { // beside another's child it would pass for its parent
		n.row = l.rows
	}
	n.row = max(n.row, l.nextRow[n.column])
	l.nextRow[n.column], l.rows = n.row+1, max(l.rows, n.row+1)
	n.X, n.Y = n.column*(nodeWidth+columnGap), n.row*(nodeHeight+rowGap)
	for _, parent := range parents {
		l.connect(parent, n)
	}
}

// connect takes a long edge along the gap between rows, so that it never seems to touch the nodes on its way.
func (l *layout) connect(from, to *node) {
	curve := func(x, fromY, toY int) {
		fmt.Fprintf(&l.edges, "C%d %d %[1]d %[3]d %d %[3]dh%[5]d", x+(columnGap-arrow)/2, fromY, toY, x+columnGap-arrow, arrow)
	}
	x, y := from.X+nodeWidth, from.Y+nodeHeight/2
	fmt.Fprintf(&l.edges, "M%d %d", x, y)
	if to.column > from.column+1 {
		gap := from.Y + nodeHeight + rowGap/2
		if to.row < from.row {
			gap = from.Y - rowGap/2
		}
		curve(x, y, gap)
		x, y = to.X-columnGap, gap
		fmt.Fprintf(&l.edges, "H%d", x)
	}
	curve(x, y, to.Y+nodeHeight/2)
	l.edges.WriteString("m-5-4l5 4-5 4")
}
