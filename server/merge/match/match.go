// Package match works out which elements of one tree became which elements of
// another. It goes by the words that set an element apart, and last by place.
//
// equal.go sets aside what did not change, and outline.go lists the rest with
// its words. If that was only typed in, typed.go links it all in place. Otherwise
// words.go links the elements that their words identify, wherever they went, by
// the rules in evidence.go, moves.go and numbering.go. place.go and gaps.go link what
// is left inside each linked pair, and groups.go follows paragraphs that were split or
// joined. Those work on demand, so a caller pays for the parts that it looks into.
package match

import (
	"slices"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// Kind tells what a Link ties together.
type Kind uint8

// The kinds of link.
const (
	// Equal is one or more siblings that did not change.
	Equal Kind = iota
	// Edited is one element, whose name, attributes or content changed.
	Edited
	// Group is some paragraphs that were split or joined.
	Group
)

// Link ties positions of the old tree to positions of the new one.
type Link struct {
	// Change has the positions.
	align.Change
	Kind Kind
	// Doubtful is set if the old element may as well have become another.
	Doubtful bool
	// Direct is set if, in both trees, no element lies between this link and the one around it.
	Direct bool
	// Renamed is set if the element has another name now.
	Renamed bool
	// Rehomed is set if the element went from one linked parent to another.
	Rehomed bool
	item    int32 // in the old outline
}

// Inner returns the positions of the link's content. That of a group includes its tags.
func (l Link) Inner() align.Change {
	if l.Kind != Edited {
		return l.Change
	}
	return align.Change{
		Old: align.Span{From: l.Old.From + 1, To: l.Old.To - 1},
		New: align.Span{From: l.New.From + 1, To: l.New.To - 1},
	}
}

// Content is the outermost links within a link. Elements that are not linked,
// such as a new wrapper, are seen through.
type Content struct {
	// Kept are in place, and ascend in both trees.
	Kept []Link
	// Departed moved, and ascend by where they were. Arrived ascend by where they
	// are. What moved within the content is in both.
	Departed, Arrived []Link
}

// Matching is the correspondence of two trees.
type Matching struct {
	// Typed is set if text was put in at a few places, and nothing else changed. Every element is then where it was.
	Typed bool

	old, new   *outline
	vocabulary vocabulary
	names      map[uint64]uint16
	// acrossTags leaves the inline elements of running text to be compared as words.
	acrossTags bool
	// groups are known by their linked member in the old outline.
	groups map[int32]group
	search search
	// twins are the answers of Twin.
	twins map[int32]int32
	// replaced are the lists of old and new items that were too long to link by place.
	replaced [][2][]int32
}

// Words matches for a merge, which follows words across tags, as when a
// paragraph is split or a word made bold.
func Words(before, after *tree.Node) *Matching { return newMatching(before, after, true) }

// Nodes matches for a DOM patch. It links inline elements too, and makes no groups.
func Nodes(before, after *tree.Node) *Matching { return newMatching(before, after, false) }

func newMatching(before, after *tree.Node, acrossTags bool) *Matching {
	m := &Matching{acrossTags: acrossTags, names: map[uint64]uint16{}, groups: map[int32]group{}, twins: map[int32]int32{}}
	known := findKnown(before, after)
	m.old = m.outlineOf(before, oldSide, known)
	m.new = m.outlineOf(after, newSide, known)
	for _, pair := range known.items {
		m.link(pair[oldSide], pair[newSide])
	}
	m.forgetReplacedIDs()
	m.vocabulary.index(m.old, m.new)
	if m.Typed = m.isOnlyTypedIn(before, after); m.Typed {
		m.linkInPlace()
	} else {
		m.linkByWords(0, 0)
	}
	return m
}

// Root returns the link of the two html elements.
func (m *Matching) Root() Link { return m.linkOf(0) }

// Changed returns how many elements of both trees lie in the parts that differ.
func (m *Matching) Changed() int { return len(m.old.items) + len(m.new.items) }

// Inside returns the content of a link that is not Equal.
func (m *Matching) Inside(l Link) Content {
	o, n := l.item, m.old.items[l.item].partner
	if l.Kind == Group {
		g := m.groups[o]
		return m.contentOf(g.old, g.new, true)
	}
	m.settle(o)
	return m.contentOf(m.old.within(o), m.new.within(n), false)
}

// settle links the content of a linked item, once.
func (m *Matching) settle(o int32) {
	n, done := m.old.items[o].partner, m.old.items[o].is(settled)
	m.old.items[o].flags |= settled
	if done || m.old.within(o).empty() || m.new.within(n).empty() {
		return
	}
	m.linkCells(o, n)
	// A second search can only find more in a scope that is much narrower.
	if after := &m.new.items[n]; !m.old.items[o].is(large) || 2*int(after.last-after.first) < len(m.new.words) {
		m.linkByWords(o, n)
	}
	m.linkByPlace(o, n)
	if m.acrossTags {
		m.growGroups(o, n)
	}
}

func (m *Matching) link(o, n int32) {
	before, after := &m.old.items[o], &m.new.items[n]
	before.partner, after.partner = n, o
	if before.hash == after.hash && (m.old.holdsAnyLink(o) || m.new.holdsAnyLink(n)) {
		before.flags |= lookedInto
	}
}

func (m *Matching) unlink(o int32) {
	m.new.items[m.old.items[o].partner].partner = none
	m.old.items[o].partner = none
}

func (m *Matching) linkOf(o int32) Link {
	before := &m.old.items[o]
	after := &m.new.items[before.partner]
	l := Link{Change: align.Change{Old: before.span(), New: after.span()}, Kind: Edited, Doubtful: before.is(doubtful), item: o}
	l.Renamed = m.isRenamed(o)
	if o > 0 {
		l.Doubtful = l.Doubtful || m.acrossTags && !m.Typed && !before.is(stretch) && m.leftBehind(o)
		left, joined := m.old.items[before.parent].partner, m.new.items[m.new.owner(before.partner)].partner
		l.Rehomed = left != none && left != after.parent && joined != none && !m.old.whole(joined).holds(o)
	}
	switch {
	case before.is(grouped):
		g := m.groups[o]
		l.Kind, l.Old, l.New = Group, m.old.span(g.old), m.new.span(g.new)
	case before.hash == after.hash && !before.is(lookedInto):
		l.Kind = Equal
	}
	return l
}

func (m *Matching) contentOf(before, after extent, isGroup bool) Content {
	if before.empty() && after.empty() {
		return Content{}
	}
	departing, arriving := m.old.outermostLinked(before, isGroup), m.new.outermostLinked(after, isGroup)
	kept := m.inPlace(departing, arriving)
	content := Content{
		Departed: make([]Link, 0, len(departing)-len(kept)),
		Arrived:  make([]Link, 0, max(0, len(arriving)-len(kept))),
	}
	rest := kept
	for _, o := range departing {
		if len(rest) > 0 && rest[0] == o {
			rest = rest[1:]
		} else {
			content.Departed = append(content.Departed, m.linkOf(o))
		}
	}
	rest = kept
	for _, n := range arriving {
		if o := m.new.items[n].partner; len(rest) > 0 && rest[0] == o {
			rest = rest[1:]
		} else {
			content.Arrived = append(content.Arrived, m.linkOf(o))
		}
	}
	for i, o := range kept {
		l, n := m.linkOf(o), m.old.items[o].partner
		l.Direct = m.old.items[o].parent < before.from && m.new.items[n].parent < after.from
		if last := len(content.Kept) - 1; i > 0 && m.continues(content.Kept[last], l, kept[i-1]) {
			content.Kept[last].Change = content.Kept[last].Through(l.Change)
		} else {
			content.Kept = append(content.Kept, l)
		}
	}
	return content
}

// continues reports whether two links and all between them are equal siblings.
// previous is the last item of the first.
func (m *Matching) continues(first, second Link, previous int32) bool {
	renamed := m.isRenamed(m.old.items[previous].parent)
	o := second.item
	n := m.old.items[o].partner
	return first.Kind == Equal && second.Kind == Equal && !first.Doubtful && !second.Doubtful && (m.acrossTags || first.Direct && !renamed) &&
		m.old.next(previous) == o && m.new.next(m.old.items[previous].partner) == n &&
		m.old.items[o].lead == m.new.items[n].lead && second.Old.From-first.Old.To == second.New.From-first.New.To
}

func (m *Matching) isRenamed(o int32) bool {
	it := &m.old.items[o]
	return it.partner != none && it.name != m.new.items[it.partner].name
}

// inPlace returns the most of some linked items that are among some new ones,
// in the same order. Equal stretches always are.
func (m *Matching) inPlace(linked, among []int32) []int32 {
	kept := make([]int32, 0, len(linked))
	for len(linked) > 0 {
		count := slices.IndexFunc(linked, func(o int32) bool { return m.old.items[o].is(stretch) })
		reach := len(among)
		if count < 0 {
			count = len(linked)
		} else {
			reach, _ = slices.BinarySearch(among, m.old.items[linked[count]].partner)
		}
		first := len(kept)
		for _, o := range linked[:count] {
			if _, found := slices.BinarySearch(among[:reach], m.old.items[o].partner); found {
				kept = append(kept, o)
			}
		}
		ascending := align.Ascending(kept[first:], func(o int32) int { return int(m.old.items[o].partner) })
		kept = append(kept[:first], ascending...)
		if count == len(linked) {
			break
		}
		kept, linked, among = append(kept, linked[count]), linked[count+1:], among[reach:]
	}
	return kept
}
