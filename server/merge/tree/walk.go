package tree

import (
	"iter"
	"sort"
)

// Part tells which part of its node a Piece is.
type Part uint8

// The parts of a node.
const (
	Whole Part = iota // an element, a comment or a run
	Start
	End
	Characters
)

// Piece is a node, one of its tags, or the decoded bytes From..To of its text.
type Piece struct {
	Node     *Node
	Part     Part
	From, To int
}

// Pos is the piece's first position.
func (p Piece) Pos() int {
	if p.Part == End {
		return p.Node.End() - 1
	}
	return p.Node.Pos() + p.From
}

// Text is the decoded text of a Characters piece.
func (p Piece) Text() []byte { return p.Node.Text()[p.From:p.To] }

// Pieces yields the fewest pieces that cover the positions from..to.
func (n *Node) Pieces(from, to int) iter.Seq[Piece] {
	return func(yield func(Piece) bool) { n.walk(from, to, true, yield) }
}

// Leaves is like Pieces, but takes elements and runs apart: only comments are Whole.
func (n *Node) Leaves(from, to int) iter.Seq[Piece] {
	return func(yield func(Piece) bool) { n.walk(from, to, false, yield) }
}

func (n *Node) walk(from, to int, whole bool, yield func(Piece) bool) bool {
	from, to = max(from, n.Pos()), min(to, n.End())
	switch {
	case from >= to:
		return true
	case n.Kind == Text:
		return yield(Piece{n, Characters, from - n.Pos(), to - n.Pos()})
	case n.Kind == Comment || whole && to-from == n.Size():
		return yield(Piece{Node: n})
	}
	if n.Kind == Element && from == n.Pos() && !yield(Piece{Node: n, Part: Start}) {
		return false
	}
	children := n.Children()
	i := sort.Search(len(children), func(i int) bool { return children[i].End() > from })
	for ; i < len(children) && children[i].Pos() < to; i++ {
		if !children[i].walk(from, to, whole, yield) {
			return false
		}
	}
	return n.Kind != Element || to < n.End() || yield(Piece{Node: n, Part: End})
}

// At returns the innermost node that has a position.
func (n *Node) At(pos int) *Node {
	for n.Kind == Element && n.Pos() < pos && pos < n.End()-1 {
		n = n.Child(pos)
	}
	return n
}

// Offset returns where a position is in the source.
func (n *Node) Offset(pos int) int {
	switch n = n.At(pos); {
	case n.Kind == Text:
		return int(n.sourceOffset(pos - n.Pos()))
	case pos == n.Pos():
		return int(n.start)
	case pos < n.End():
		return int(n.innerEnd)
	}
	return int(n.end)
}

// Child returns the child that has a position of the element's content.
func (n *Node) Child(pos int) *Node {
	children := n.Children()
	child := &children[sort.Search(len(children), func(i int) bool { return children[i].End() > pos })]
	if child.Kind == Run {
		return child.Child(pos)
	}
	return child
}

// Around returns the innermost element whose content holds the positions from..to.
func (n *Node) Around(from, to int) *Node {
	inner := n.At(from)
	for inner.Parent != nil && (inner.Kind != Element || from <= inner.Pos() || to >= inner.End()) {
		inner = inner.Parent
	}
	return inner
}
