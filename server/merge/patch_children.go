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
	// placed are the elements that were moved in.
	placed []match.Link
	path   []int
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
	c.remove(gap.Old)
	if gap.New.Len() > 0 {
		c.insert(gap.New, c.indexAt(gap.Old.To))
	}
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

// remove removes the children in a span, but for those that move.
func (c *children) remove(where span) {
	removeUpTo := func(to int) {
		if where.From < to {
			first := c.parent.Child(where.From)
			op := Op{Op: "remove", At: pathOf(first)}
			if count := c.indexAt(to) - first.Index(); count > 1 {
				op.Count = count
			}
			c.removals.add(op)
		}
	}
	for _, l := range overlapping(c.departed, oldOf, where) {
		if !l.Renamed && spanOf(c.parent.Child(l.Old.From)) == l.Old {
			removeUpTo(l.Old.From)
			where.From = l.Old.To
		}
	}
	removeUpTo(where.To)
}

// insert puts the new children in a span before the child at an index.
func (c *children) insert(where span, before int) {
	if c.path == nil {
		c.path = pathOf(c.parent)
	}
	var w tree.Writer
	op := Op{Op: "insert", Parent: c.path, Before: &before}
	flush := func() {
		if op.HTML = w.String(); op.HTML != "" {
			c.ops.add(op)
		}
		w, op.Holds, op.Name = tree.Writer{}, nil, ""
	}
	for _, l := range c.keptElements(nil, overlapping(c.arrived, newOf, where)) {
		writeSpelled(&w, c.newParent, span{From: where.From, To: l.New.From})
		where.From, c.placed = l.New.To, append(c.placed, l)
		path := pathOf(c.before.At(l.Old.From))
		if spanOf(c.newParent.Child(l.New.From)) == l.New {
			flush()
			c.ops.add(Op{Op: "move", At: path, Parent: c.path, Before: &before})
		} else {
			op.Name, op.Holds = c.marker(), append(op.Holds, path)
			w.Comment(op.Name)
		}
	}
	writeSpelled(&w, c.newParent, where)
	flush()
}

// keptElements appends some links. An element with a new name must be made anew,
// so the links in it take its place.
func (c *children) keptElements(kept, links []match.Link) []match.Link {
	for _, l := range links {
		if !l.Renamed {
			kept = append(kept, l)
			continue
		}
		content := c.Inside(l)
		kept = c.keptElements(kept, merged(content.Kept, content.Arrived, newOf))
	}
	return kept
}

func writeSpelled(w *tree.Writer, within *tree.Node, where span) {
	for piece := range within.Pieces(where.From, where.To) {
		w.Spell(piece)
	}
}
