package merge

import (
	"slices"
	"sort"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

type span = align.Span

func spanOf(n *tree.Node) span   { return span{From: n.Pos(), To: n.End()} }
func innerOf(n *tree.Node) span  { return span{From: n.Pos() + 1, To: n.End() - 1} }
func startTag(n *tree.Node) span { return span{From: n.Pos(), To: n.Pos() + 1} }
func endTag(n *tree.Node) span   { return span{From: n.End() - 1, To: n.End()} }
func at(pos int) span            { return span{From: pos, To: pos} }

// overlap reports whether two spans share positions, or one is a point inside the other.
func overlap(a, b span) bool { return a.From < b.To && b.From < a.To }

func contains(outer, inner span) bool { return outer.From <= inner.From && inner.To <= outer.To }

// inside is like contains, but a point at either end is outside.
func inside(outer, inner span) bool { return contains(outer, inner) && overlap(outer, inner) }

func union(a, b span) span { return span{From: min(a.From, b.From), To: max(a.To, b.To)} }

// side is what one side did to the base. It is worked out only where someone asks.
type side struct {
	base, root *tree.Node
	matching   *match.Matching
	top        *content
	// wholeDeletions makes one edit of a deleted element, even if parts of it moved out.
	wholeDeletions bool
}

func compare(base, root *tree.Node) *side { return newSide(base, root, match.Words(base, root)) }

func newSide(base, root *tree.Node, matching *match.Matching) *side {
	s := &side{base: base, root: root, matching: matching}
	s.top = s.newContent(s.matching.Root(), nil, false)
	return s
}

// content is the inside of a link: more links, and the gaps between those that stayed in place.
type content struct {
	match.Content
	side   *side
	link   match.Link
	parent *content
	moved  bool

	inner map[int]*content // by position in the base
	gaps  map[int][]*edit
	doubt verdict
}

func (s *side) newContent(l match.Link, parent *content, moved bool) *content {
	c := &content{side: s, link: l, parent: parent, moved: moved}
	if l.Kind != match.Equal {
		c.Content = s.matching.Inside(l)
	}
	return c
}

func (c *content) enter(l match.Link, moved bool) *content {
	if c.inner == nil {
		c.inner = map[int]*content{}
	}
	if c.inner[l.Old.From] == nil {
		c.inner[l.Old.From] = c.side.newContent(l, c, moved)
	}
	return c.inner[l.Old.From]
}

func oldOf(l match.Link) span { return l.Old }
func newOf(l match.Link) span { return l.New }

// overlapping returns the links, which ascend by where, that overlap a span.
func overlapping(links []match.Link, where func(match.Link) span, s span) []match.Link {
	from := sort.Search(len(links), func(i int) bool { return where(links[i]).To > s.From })
	to := sort.Search(len(links), func(i int) bool { return where(links[i]).From >= s.To })
	return links[from:max(from, to)]
}

// linkOver returns the link of the content that has all of a span of the base.
func (c *content) linkOver(where span) (l match.Link, moved, found bool) {
	for i, links := range [...][]match.Link{c.Kept, c.Departed} {
		if over := overlapping(links, oldOf, where); len(over) == 1 && contains(over[0].Old, where) {
			return over[0], i > 0, true
		}
	}
	return l, false, false
}

// holder returns the innermost content that has all of a span of the base, and more.
func (s *side) holder(where span) *content {
	for c := s.top; ; {
		l, moved, found := c.linkOver(where)
		if !found || l.Old == where {
			return c
		}
		c = c.enter(l, moved)
	}
}

// gapBounds returns what lies before the kept link at an index.
func (c *content) gapBounds(i int) align.Change {
	gap := c.link.Inner()
	if i > 0 {
		gap.Old.From, gap.New.From = c.Kept[i-1].Old.To, c.Kept[i-1].New.To
	}
	if i < len(c.Kept) {
		gap.Old.To, gap.New.To = c.Kept[i].Old.From, c.Kept[i].New.From
	}
	return gap
}

// gapAt returns the index of the first gap that reaches a position of the base.
func (c *content) gapAt(pos int) int {
	return sort.Search(len(c.Kept), func(i int) bool { return c.Kept[i].Old.From >= pos })
}

// gap returns the edits of a gap. They ascend, and cover it in both versions.
func (c *content) gap(i int) []*edit {
	edits, known := c.gaps[i]
	if !known {
		if c.gaps == nil {
			c.gaps = map[int][]*edit{}
		}
		edits = c.editsOf(c.gapBounds(i))
		c.gaps[i] = edits
	}
	return edits
}

func touching(edits []*edit, where span) []*edit {
	from := sort.Search(len(edits), func(i int) bool { return edits[i].Old.To >= where.From })
	to := sort.Search(len(edits), func(i int) bool { return edits[i].Old.From > where.To })
	return edits[from:max(from, to)]
}

// near returns the edits that overlap or touch a span of the base, at any depth.
// Moves of the elements around the span are not among them.
func (s *side) near(where span) []*edit { return s.holder(where).appendNear(nil, where) }

func (c *content) appendNear(edits []*edit, where span) []*edit {
	l := c.link
	if l.Kind == match.Equal {
		return append(edits, &edit{Change: l.Change, content: c})
	}
	inner := l.Inner()
	if l.Kind == match.Edited && where.From < inner.Old.From {
		edits = append(edits, &edit{Change: align.Change{Old: span{From: l.Old.From, To: inner.Old.From}, New: span{From: l.New.From, To: inner.New.From}}, content: c})
	}
	for i := max(0, c.gapAt(where.From)-1); i <= len(c.Kept); i++ {
		gap := c.gapBounds(i).Old
		if gap.From > where.To {
			break
		}
		if gap.To >= where.From {
			for _, e := range touching(c.gap(i), where) {
				edits = append(edits, e)
				if e.kind == departure && overlap(e.Old, where) {
					edits = c.enter(*e.link, true).appendNear(edits, where)
				}
			}
		}
		if i < len(c.Kept) && overlap(c.Kept[i].Old, where) {
			edits = c.enter(c.Kept[i], false).appendNear(edits, where)
		}
	}
	if l.Kind == match.Edited && where.To > inner.Old.To {
		edits = append(edits, &edit{Change: align.Change{Old: span{From: inner.Old.To, To: l.Old.To}, New: span{From: inner.New.To, To: l.New.To}}, content: c})
	}
	return edits
}

// sparesAround reports whether the content has a span of the base, and much around it, unchanged.
func (c *content) sparesAround(where span) bool {
	const nearby = 512
	around := span{From: where.From - nearby, To: where.To + nearby}
	if !contains(c.link.Old, around) {
		return false
	}
	return c.link.Kind == match.Equal || slices.ContainsFunc(touching(c.gap(c.gapAt(where.From)), where), func(e *edit) bool {
		return e.kind == unchanged && contains(e.Old, around)
	})
}

// point is where a side has a point of the base.
type point struct {
	// pos is before the side's insertions there.
	pos        int
	insertions []*edit
	// within is the edit, if any, that the point is inside of. pos is then its end.
	within *edit
}

// end is the position after the insertions.
func (p point) end() int {
	if len(p.insertions) == 0 {
		return p.pos
	}
	return p.insertions[len(p.insertions)-1].New.To
}

func (s *side) pointAt(pos int) point {
	c := s.holder(at(pos))
	if c.link.Kind == match.Equal {
		return point{pos: pos + c.link.New.From - c.link.Old.From}
	}
	i := c.gapAt(pos)
	edits := touching(c.gap(i), at(pos))
	for len(edits) > 0 && edits[0].Old.To == pos && edits[0].Old.Len() > 0 {
		if len(edits) == 1 {
			return point{pos: edits[0].New.To}
		}
		edits = edits[1:]
	}
	switch {
	case len(edits) == 0:
		return point{pos: c.gapBounds(i).New.To}
	case edits[0].Old.From == pos:
		count := sort.Search(len(edits), func(k int) bool { return edits[k].Old.Len() > 0 })
		return point{pos: edits[0].New.From, insertions: edits[:count]}
	case edits[0].kind == unchanged:
		return point{pos: pos + edits[0].New.From - edits[0].Old.From}
	}
	return point{pos: edits[0].New.To, within: edits[0]}
}

// counterpart is what a side made of an element of the base.
type counterpart struct {
	match.Link
	// owner is the content that the element was in.
	owner *content
	moved bool
}

// counterpartOf finds the element that takes some positions of the base.
func (s *side) counterpartOf(element span) (c counterpart, found bool) {
	c.owner = s.holder(element)
	if l, moved, found := c.owner.linkOver(element); found {
		c.Link, c.moved = l, moved
		return c, true
	}
	for _, e := range c.owner.appendNear(nil, element) {
		if e.kind == unchanged && contains(e.Old, element) {
			c.Old, c.New = element, element.Shifted(e.New.From-e.Old.From)
			return c, true
		}
	}
	return c, false
}

func (s *side) keeps(n *tree.Node) bool {
	_, found := s.counterpartOf(spanOf(n))
	return found
}

// tagAt returns the element that has, on this side, the tag at a position of the base.
func (s *side) tagAt(tag span) *tree.Node {
	for _, e := range s.near(tag) {
		if e.kind == unchanged && contains(e.Old, tag) {
			return s.root.At(tag.From + e.New.From - e.Old.From)
		}
	}
	return nil
}

// holderOfNew returns the innermost content that has the start of a span of the side.
func (s *side) holderOfNew(where span) *content {
	where.To = where.From + 1
	for c := s.top; ; {
		if over := overlapping(c.Kept, newOf, where); len(over) > 0 {
			c = c.enter(over[0], false)
		} else if over := overlapping(c.Arrived, newOf, where); len(over) > 0 {
			c = s.holder(over[0].Old).enter(over[0], true)
		} else {
			return c
		}
	}
}

// originOf returns the positions in the base of an element that the side left unchanged.
func (s *side) originOf(element span) (before span, found bool) {
	l := s.holderOfNew(element).link
	return element.Shifted(l.Old.From - l.New.From), l.Kind == match.Equal
}

// keptIn returns the parts of a phrase of the side that it has from the same place in the base.
func (s *side) keptIn(phrase span) (kept []span) {
	c := s.holderOfNew(phrase)
	if c.link.Kind == match.Equal {
		return nil
	}
	for _, e := range c.gap(sort.Search(len(c.Kept), func(i int) bool { return c.Kept[i].New.From >= phrase.From })) {
		if e.kind == unchanged && overlap(e.New, phrase) && !isBlank(s.root, e.New) {
			kept = append(kept, e.New)
		}
	}
	return kept
}
