package merge

import (
	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// children makes the ops for the children of one element.
type children struct {
	*patcher
	parent, newParent *tree.Node
	// departed and arrived are the links in it that do not stay its children where they are.
	departed, arrived []match.Link
	path              []int
}

// patchGap handles the nodes between two that stay. A text at either end stays too, and is edited.
func (c *children) patchGap(gap align.Change) {
	textsAt := func(old, added int) (before, after *tree.Node, ok bool) {
		if gap.Old.Len() == 0 || gap.New.Len() == 0 {
			return nil, nil, false
		}
		before, after = c.parent.Child(old), c.newParent.Child(added)
		return before, after, before.Kind == tree.Text && after.Kind == tree.Text
	}
	first, newFirst, keepsFirst := textsAt(gap.Old.From, gap.New.From)
	last, newLast, keepsLast := textsAt(gap.Old.To-1, gap.New.To-1)
	if keepsFirst && keepsLast && (first == last) != (newFirst == newLast) {
		keepsFirst = sharedEnds(first, newFirst) >= sharedEnds(last, newLast)
		keepsLast = !keepsFirst
	}
	if keepsFirst {
		gap.Old.From, gap.New.From = first.End(), newFirst.End()
		c.patchTextBefore(first, newFirst)
	}
	if keepsLast && gap.Old.Len() > 0 && gap.New.Len() > 0 {
		gap.Old.To, gap.New.To = last.Pos(), newLast.Pos()
		c.patchTextBefore(last, newLast)
	}
	rest := leftovers{children: c, span: gap.Old, moved: overlapping(c.departed, oldOf, gap.Old)}
	if gap.New.Len() > 0 {
		c.insert(gap.New, &rest)
	}
	rest.removeUpTo(gap.Old.To)
}

func sharedEnds(a, b *tree.Node) int {
	head, tail := align.Ends(a.Text(), b.Text())
	return head + tail
}

func (c *children) patchTextBefore(before, after *tree.Node) {
	trailing := 0
	if after.End() < c.newParent.End()-1 {
		trailing = before.Trimmed() // it no longer ends the body, so it counts
	}
	c.patchText(before, after, trailing)
}

// indexAt returns the index of the child that starts at a position, or the number of children.
func (c *children) indexAt(pos int) int {
	if pos < c.parent.End()-1 {
		return c.parent.Child(pos).Index()
	}
	if all := c.parent.Children(); len(all) > 0 {
		return all[len(all)-1].Index() + all[len(all)-1].Count()
	}
	return 0
}

// leftovers are the old children of a gap that nothing was decided for yet.
type leftovers struct {
	*children
	span
	moved []match.Link
}

// removeUpTo removes the leftovers before a position, but for those that move.
func (l *leftovers) removeUpTo(pos int) {
	remove := func(to int) {
		if l.From < to {
			first := l.parent.Child(l.From)
			r := removal{at: pathOf(first)}
			if count := l.indexAt(to) - first.Index(); count > 1 {
				r.count = count
			}
			l.removals = append(l.removals, r)
		}
	}
	for ; len(l.moved) > 0 && l.moved[0].Old.From < pos; l.moved = l.moved[1:] {
		if link := l.moved[0]; !link.Renamed && spanOf(l.parent.Child(link.Old.From)) == link.Old {
			remove(link.Old.From)
			l.From = link.Old.To
		}
	}
	remove(pos)
	l.From = pos
}

// spacer returns the white space after the next element that moves, if any. When
// a list is sorted, it can stay where it is, between two other items.
func (l *leftovers) spacer() *tree.Node {
	if len(l.moved) == 0 || l.moved[0].Old.To >= l.To {
		return nil
	}
	if n := l.parent.Child(l.moved[0].Old.To); n.Blank() {
		return n
	}
	return nil
}

// anchor returns the index of the child that new ones go before.
func (l *leftovers) anchor() *int {
	if spacer := l.spacer(); spacer != nil {
		return new(spacer.Index())
	}
	return new(l.indexAt(l.To))
}

// insert puts the new children in a span in the place of some old ones.
func (c *children) insert(where span, old *leftovers) {
	if c.path == nil {
		c.path = pathOf(c.parent)
	}
	w := &c.writer
	var held []match.Link
	before := old.anchor()
	flush := func() {
		if w.Len() == 0 {
			return
		}
		op := Op{Op: "insert", Parent: c.path, Before: before, HTML: w.String()}
		for _, l := range held {
			op.Name, op.Holds = c.marker(), append(op.Holds, pathOf(c.before.At(l.Old.From)))
		}
		c.add(op)
		w.Reset()
		for _, l := range held {
			c.patch(l)
		}
		held = nil
	}
	c.eachKept(overlapping(c.arrived, newOf, where), func(l match.Link) {
		lead, isChild := span{From: where.From, To: l.New.From}, spanOf(c.newParent.Child(l.New.From)) == l.New
		where.From = l.New.To
		if spacer := old.spacer(); isChild && spacer != nil && lead.Len() == spacer.Size() && c.newParent.Child(lead.From).Hash == spacer.Hash {
			flush()
			old.removeUpTo(spacer.Pos())
			old.From = spacer.End()
			before = old.anchor()
		} else {
			writeSpelled(w, c.newParent, lead)
		}
		if !isChild {
			held = append(held, l)
			w.Comment(c.marker())
			return
		}
		flush()
		c.add(Op{Op: "move", At: pathOf(c.before.At(l.Old.From)), Parent: c.path, Before: before})
		c.patch(l)
	})
	writeSpelled(w, c.newParent, where)
	flush()
}

// eachKept visits some links. An element with a new name must be made anew,
// so the links in it take its place.
func (c *children) eachKept(links []match.Link, visit func(match.Link)) {
	for _, l := range links {
		if !l.Renamed {
			visit(l)
			continue
		}
		content := c.Inside(l)
		c.eachKept(merged(content.Kept, content.Arrived, newOf), visit)
	}
}

func writeSpelled(w *tree.Writer, within *tree.Node, where span) {
	for piece := range within.Pieces(where.From, where.To) {
		w.Spell(piece)
	}
}
