package merge

import (
	"slices"

	"htmlclay/server/merge/tree"
)

// When one side makes a table into other elements, or the reverse, the other side's pieces
// may not suit their new parent. A browser drops the tags of a row that is in no table, which
// glues its words together, and moves whatever is in no cell to before the table.

// fit makes the children suit a parent, at any depth. A nil parent takes anything.
func (e *built) fit(parent *tree.Node) {
	switch {
	case parent == nil || parent.Foreign() || parent.Name() == "template" || parent.Name() == "colgroup":
	case parent.TableFrame():
		e.putInCells(parent)
	default:
		e.leaveTable()
	}
	for _, child := range e.children {
		if child.Part == tree.Start {
			child.fit(child.Node)
		}
	}
}

// leaveTable makes a div of each child that only a table can hold.
func (e *built) leaveTable() {
	e.unfoldRuns((*tree.Node).TableFrame)
	for _, child := range e.children {
		if !child.Node.TablePart() {
			continue
		}
		if child.Part == tree.Whole {
			child.Part, child.children = tree.Start, childrenOf(child.Node)
		}
		child.Node, child.end = child.Node.WithName("div"), nil
	}
}

// putInCells puts the children that have no place in a table into new cells.
func (e *built) putInCells(parent *tree.Node) {
	e.unfoldRuns(func(home *tree.Node) bool { return !home.TableFrame() })
	element := func(name string, children ...*built) *built {
		tag := parent.WithName(name).WithTag([]byte("<" + name + ">"))
		return &built{Piece: tree.Piece{Node: tag, Part: tree.Start}, children: children}
	}
	var cell *built
	fitted := e.children[:0]
	for _, child := range e.children {
		switch {
		case cell != nil && child.marks == nil && child.Node.Inline():
			cell.children = append(cell.children, child)
		case child.suitsATable():
			cell, fitted = nil, append(fitted, child)
		default:
			cell = element("td", child)
			outer := cell
			if parent.Name() != "tr" {
				outer = element("tr", cell)
			}
			outer.marks, child.marks = child.marks, nil
			fitted = append(fitted, outer)
		}
	}
	e.children = fitted
}

func (e *built) suitsATable() bool {
	n := e.Node
	return e.isBlank() || n.TablePart() || n.Kind == tree.Comment || n.Kind == tree.Run ||
		n.Kind == tree.Element && n.Parent != nil && n.Parent.TableFrame() || slices.Contains([]string{"script", "style", "template"}, n.Name())
}

// unfoldRuns replaces by their members the runs that come from some kind of parent.
func (e *built) unfoldRuns(from func(home *tree.Node) bool) {
	isWanted := func(child *built) bool { return child.Node.Kind == tree.Run && from(child.Node.Parent) }
	if !slices.ContainsFunc(e.children, isWanted) {
		return
	}
	var unfolded []*built
	for _, child := range e.children {
		members := []*built{child}
		if isWanted(child) {
			members = childrenOf(child.Node)
			members[0].marks = child.marks
		}
		unfolded = append(unfolded, members...)
	}
	e.children = unfolded
}

func childrenOf(n *tree.Node) (children []*built) {
	for child := range n.Unfolded() {
		for piece := range child.Pieces(child.Pos(), child.End()) {
			children = append(children, &built{Piece: piece})
		}
	}
	return children
}
