package merge

import (
	"slices"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// Some elements are known only by a label outside of them: a heading, the words
// beside a checkbox, the top of a column. This file checks that they still have it.

// clashOfLabel finds an element around an edit that they have under another label.
func (m *merger) clashOfLabel(e *edit, holder *content) (c clash, found bool) {
	if m.theirs.matching.Typed {
		return c, false
	}
	n := m.base.Around(e.Old.From, e.Old.To)
	if own := m.base.At(e.Old.From); e.kind == retagged || own.Kind == tree.Element && spanOf(own) == e.Old {
		n = own
	}
	for ; n != nil && !n.Large(); n = n.Parent {
		if holder.link.Kind == match.Equal && n.Parent != nil && contains(holder.link.Old, spanOf(n.Parent)) && !n.Cell() {
			continue
		}
		stretch, known := m.mislabelled[n]
		if !known {
			stretch = m.stretchWithWrongLabel(n, holder)
			m.mislabelled[n] = stretch
		}
		switch {
		case stretch.Len() == 0 || m.leaves(e, spanOf(n)):
		case m.reversed && !m.mine.sparesASibling(n):
		case stretch == spanOf(n):
			return m.clashAround(e, stretch), true
		default:
			return clash{Change: changeOf(stretch), edges: allEdges}, true
		}
	}
	return c, false
}

// stretchWithWrongLabel returns the stretch of the base that is in doubt if an element lost its label.
func (m *merger) stretchWithWrongLabel(n *tree.Node, holder *content) span {
	var theirs *tree.Node
	c, found := m.theirs.counterpartOf(spanOf(n))
	if found {
		theirs = m.theirs.root.At(c.New.From)
	} else if n.Inline() {
		theirs = m.theirs.tagAt(startTag(n))
	}
	switch {
	case n.Parent != nil && m.changedLabelsLast(n.Parent):
		return innerOf(n.Parent)
	case theirs == nil || n.Parent == nil || theirs.Parent == nil:
	case n.Cell():
		if theirs.Cell() && m.changedColumn(n, theirs) {
			return spanOf(n)
		}
	case n.Name() == "tr" && theirs.Name() == "tr" && m.becameAColumn(n, theirs):
		return spanOf(n)
	case headingOf(n) != nil && m.lostItsHeading(n, theirs):
		return spanOf(n)
	case holder.sparesAround(spanOf(n)):
	case isControl(n) || hasCopy(n) || hasTwin(n):
		if found && !hasCopy(theirs) {
			theirs = m.theirs.root.At(c.withWrappers().From)
		}
		return lineupAround(n).relabelled(lineupAround(theirs), c.moved)
	}
	return span{}
}

// changedLabelsLast reports whether they changed the labels in a list whose items end with those.
// Twins are matched with the label before them, so no match in such a list can be trusted.
func (m *merger) changedLabelsLast(list *tree.Node) bool {
	changed, known := m.relabelled[list]
	if !known {
		if labels := labelsLast(list); labels != nil {
			theirs, found := m.theirs.counterpartOf(spanOf(list))
			changed = !found || !slices.EqualFunc(labels, labelsLast(m.theirs.root.At(theirs.New.From)), func(a, b bag) bool { return b.covers(a) })
		}
		m.relabelled[list] = changed
	}
	return changed
}

func (m *merger) lostItsHeading(n, theirs *tree.Node) bool {
	title, found := m.theirs.counterpartOf(spanOf(headingOf(n)))
	if found {
		above := headingOf(theirs)
		inOrder := title.New.From < theirs.Pos() && (above == nil || above.Pos() <= title.New.To)
		if inOrder && (title.Kind != match.Edited || !m.theirs.becameAnother(title.Link)) {
			return false
		}
	}
	return hasTwin(n)
}

// headingOf returns the nearest of the few siblings before an element that is a heading or a term.
func headingOf(n *tree.Node) *tree.Node {
	left := 8
	for sibling := range siblings(n, false) {
		if n.Heading() || n.Inline() || left == 0 {
			break
		}
		left--
		if sibling.Heading() || sibling.Name() == "dt" && n.Name() == "dd" {
			return sibling
		}
	}
	return nil
}

// clashOfSection finds a new block under a heading that they took away or replaced, with all up to the block,
// or between a label and its field that they deleted.
func (m *merger) clashOfSection(e *edit, holder *content) (c clash, found bool) {
	if e.kind != restructured || !e.inserts() || e.unpaired || !e.tags || holder.link.Kind == match.Equal {
		return c, false
	}
	label, field := m.base.At(e.Old.From-1), m.base.At(e.Old.From)
	if label.Kind == tree.Element && label.End() == e.Old.From && field.Kind == tree.Element && field.Pos() == e.Old.From &&
		!m.theirs.keeps(label) && !m.theirs.keeps(field) && hasCopy(field) && !hasCopy(label) {
		return clash{Change: changeOf(union(spanOf(label), spanOf(field))), edges: allEdges}, true
	}
	added := m.mine.root.At(e.New.From)
	myHeading := headingOf(added)
	if added.Kind != tree.Element || myHeading == nil {
		return c, false
	}
	heading, found := m.mine.originOf(spanOf(myHeading))
	if !found || heading.To > e.Old.From || m.base.At(heading.From).Parent != m.base.Around(e.Old.From, e.Old.To) {
		return c, false
	}
	section, replaced := span{From: heading.From, To: e.Old.From}, 0
	for piece := range m.base.Pieces(section.From, section.To) {
		if piece.Node.Blank() {
			continue
		}
		theirs, kept := m.theirs.counterpartOf(spanOf(piece.Node))
		if piece.Node.Kind != tree.Element || kept && (theirs.Kind != match.Edited || !m.theirs.becameAnother(theirs.Link)) {
			return c, false
		}
		if kept {
			replaced++
		}
	}
	// A heading that alone has new words was renamed.
	return clash{Change: changeOf(section), edges: allEdges}, replaced == 0 || !isBlank(m.base, span{From: heading.To, To: section.To})
}
