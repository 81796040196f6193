package merge

import (
	"bytes"

	"htmlclay/server/merge/tree"
)

// A conflict, or a match that was missed, takes nodes out of their version and puts
// equal ones of mine in. Mine are spelled as a browser does it, so theirs are used again.

// spares are the nodes that were taken out of theirs.
type spares struct {
	mine *tree.Node
	// nodes are found by their hash, and tags by that of their tag.
	nodes, tags map[uint64]*tree.Node
	// budget is how many more positions are looked into. Beyond it the page is a rewrite.
	budget int
}

// reuseSpelling spells each part of mine in a result as they did, if they had it where I took something out.
func (p *plan) reuseSpelling(root *built) {
	const mostRead = 1 << 20
	s := spares{mine: p.mine.root, nodes: map[uint64]*tree.Node{}, tags: map[uint64]*tree.Node{}, budget: mostRead}
	for _, each := range p.splices {
		if !each.isCut && s.affords(each.at.Len()) {
			s.collect(p.theirs.root, each.at)
		}
	}
	if s.budget = mostRead; len(s.nodes)+len(s.tags) > 0 {
		s.respell(root)
	}
}

func (s *spares) affords(size int) bool {
	if size > s.budget {
		return false
	}
	s.budget -= size
	return true
}

func (s *spares) collect(root *tree.Node, where span) {
	for leaf := range root.Leaves(where.From, where.To) {
		n := leaf.Node
		if leaf.Part == tree.End || n.Irregular() || !isReusable(n) {
			continue
		}
		if _, _, written := n.TagSpan(); leaf.Part == tree.Start && written && s.tags[n.TagHash] == nil {
			s.tags[n.TagHash] = n
		}
		if contains(where, spanOf(n)) && s.nodes[n.Hash] == nil {
			s.nodes[n.Hash] = n
		}
	}
}

// isReusable leaves out text whose bytes depend on its parent, or say nothing.
func isReusable(n *tree.Node) bool {
	return !n.Skeleton() && (n.Kind != tree.Text || !n.Blank() && !n.Parent.HoldsText())
}

// respell reports whether it changed a part of the result.
func (s *spares) respell(e *built) (changed bool) {
	n := e.Node
	isMine := n.SameDocument(s.mine) && isReusable(n)
	isWhole := e.Part == tree.Whole || e.Part == tree.Characters && e.To-e.From == n.Size()
	switch spare, tag := s.nodes[n.Hash], s.tags[n.TagHash]; {
	case !isMine:
	case isWhole && spare != nil && spare.Kind == n.Kind:
		e.Node = spare
		return true
	case e.Part == tree.Whole && n.Kind == tree.Element && !n.Irregular() && s.affords(n.Size()):
		s.budget += n.Size() - 2 // its children pay for themselves
		opened := &built{Piece: tree.Piece{Node: n, Part: tree.Start}, children: childrenOf(n), end: n, marks: e.marks}
		if changed = s.respell(opened); changed {
			*e = *opened
		}
		return changed
	case e.Part == tree.Start && tag != nil && !tag.Foreign() && !n.Foreign() && !bytes.Equal(tag.Tag(), n.Tag()):
		e.Node, changed = n.WithTag(tag.Tag()), true
	}
	for _, child := range e.children {
		changed = s.respell(child) || changed
	}
	return changed
}
