package merge

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// clash is a stretch of the base for which my version takes the place of theirs.
type clash struct {
	// Change has its positions in the base and, once it is settled, in mine.
	align.Change
	edges edges
	// moot is set if it only gets round a failed check, where they changed nothing.
	moot bool
}

// edges tells which insertions at the two ends of a clash belong to it.
type edges uint8

const (
	noEdges edges = iota
	// wordEdges are those without tags.
	wordEdges
	allEdges
)

func changeOf(before span) align.Change { return align.Change{Old: before} }

// elementClash returns a clash over the content of an element or, if a side has
// no such element, over all of it.
func (m *merger) elementClash(element span) clash {
	before := m.base.At(element.From)
	for _, s := range [...]*side{m.mine, m.theirs} {
		if before.Parent == nil {
			break
		}
		own, found := s.counterpartOf(element)
		if !found || own.Kind == match.Group || own.Old != spanOf(before) || !s.root.At(own.New.From).SameType(before) {
			return clash{Change: changeOf(element)}
		}
	}
	return clash{Change: changeOf(innerOf(before)), edges: allEdges}
}

// wordClash returns a clash over the whole phrase that some words are part of.
func (m *merger) wordClash(words span) clash {
	for _, forward := range [...]bool{false, true} {
		for {
			grown := m.withNextEdit(words, forward)
			if grown == words {
				break
			}
			words = grown
		}
	}
	return clash{Change: changeOf(words), edges: wordEdges}
}

const (
	// smallWord and longestBridge are lengths of unchanged text, spaces included.
	smallWord     = len(" with ")
	longestBridge = 16
)

// withNextEdit extends a phrase over the next edit of either side, if only
// words that were left in by chance lie between them.
func (m *merger) withNextEdit(phrase span, forward bool) span {
	window := span{From: phrase.To, To: min(phrase.To+longestBridge, m.base.End()-1)}
	if !forward {
		window = span{From: max(1, phrase.From-longestBridge), To: phrase.From}
	}
	window = m.textAround(window, forward)
	var next [2]*edit
	distance := func(e *edit) int { return max(e.words.Old.From-phrase.To, phrase.From-e.words.Old.To) }
	for i, s := range [...]*side{m.mine, m.theirs} {
		for _, e := range s.near(window) {
			if e.kind == reworded && !e.spacing && !e.tags && !contains(phrase, e.words.Old) && (next[i] == nil || distance(e) < distance(next[i])) {
				next[i] = e
			}
		}
	}
	nearest, other := next[0], next[1]
	if nearest == nil || other != nil && distance(other) < distance(nearest) {
		nearest, other = other, nearest
	}
	if nearest == nil {
		return phrase
	}
	grown := union(phrase, nearest.words.Old)
	between := span{From: min(phrase.To, nearest.words.Old.To), To: max(phrase.From, nearest.words.Old.From)}
	bridge := textOf(m.base, between)
	bothEdit := other != nil && distance(other) <= distance(nearest)+nearest.words.Old.Len()+1
	size := max(nearest.words.Old.Len(), nearest.words.New.Len())
	switch {
	case isSpacing(bridge):
		return grown
	case bytes.ContainsAny(bridge, ".!?\n。"):
		return phrase
	case bothEdit && len(bridge) <= smallWord && !bytes.ContainsAny(bridge, "0123456789"), len(bridge) <= min(size, phrase.Len()):
		return grown
	}
	return phrase
}

// textAround shortens a span of the base to the text at its start, or else at its end.
func (m *merger) textAround(window span, atStart bool) span {
	edge, pos := at(window.From), window.From
	if !atStart {
		edge, pos = at(window.To), window.To-1
	}
	if n := m.base.At(pos); n.Kind == tree.Text {
		return span{From: max(window.From, n.Pos()), To: min(window.To, n.End())}
	}
	return edge
}

// textOf returns the text in a span, which must not be modified.
func textOf(root *tree.Node, where span) (text []byte) {
	for leaf := range root.Leaves(where.From, where.To) {
		switch {
		case leaf.Part != tree.Characters:
		case text == nil:
			text = slices.Clip(leaf.Text())
		default:
			text = append(text, leaf.Text()...)
		}
	}
	return text
}

// settleClashes widens the clashes until each is well-formed in both versions,
// joins those that overlap, and drops the edits that they cover.
func (m *merger) settleClashes() {
	for joined := true; joined; {
		slices.SortFunc(m.clashes, compareClashes)
		m.clashes = slices.Compact(m.clashes)
		for i := range m.clashes {
			m.clashes[i] = m.settled(m.clashes[i])
		}
		m.clashes, joined = joinClashes(m.clashes)
	}
	m.dropCovered()
}

func compareClashes(a, b clash) int {
	return cmp.Or(compareSpans(a.Old, b.Old), int(b.edges)-int(a.edges))
}

// joinClashes makes one of the clashes that overlap, but for one in an element that I moved out of the other.
func joinClashes(clashes []clash) (rest []clash, joined bool) {
	slices.SortFunc(clashes, compareClashes)
	var open []int // the indexes of those that reach this far
	for _, c := range clashes {
		open = slices.DeleteFunc(open, func(i int) bool { return rest[i].Old.To < c.Old.From })
		found := slices.IndexFunc(open, func(i int) bool {
			other := rest[i]
			touches := c.edges == wordEdges && other.edges == wordEdges && c.Old.From == other.Old.To
			return c.Change == other.Change || touches || overlap(other.Old, c.Old) && (!contains(other.Old, c.Old) || contains(other.New, c.New))
		})
		if found < 0 {
			open, rest = append(open, len(rest)), append(rest, c)
			continue
		}
		other := &rest[open[found]]
		other.moot = other.moot && c.moot
		if !contains(other.Old, c.Old) {
			other.Old, other.edges, joined = union(other.Old, c.Old), min(other.edges, c.edges, wordEdges), true
		}
	}
	return rest, joined
}

func (m *merger) settled(c clash) clash {
	for {
		if move := m.moves[c.Old]; move != nil && !move.dropped && c.edges == noEdges {
			c.New = move.New
			return c
		}
		for grown := m.withOverlaps(c.Old); grown != c.Old; grown = m.withOverlaps(c.Old) {
			c.Old, c.edges = grown, min(c.edges, wordEdges)
		}
		c.New = m.mine.rangeOf(c)
		if c.Old == innerOf(m.base) && c.edges == allEdges || m.isWellFormed(c) {
			return c
		}
		around := m.base.Around(c.Old.From, c.Old.To)
		wider := m.elementClash(spanOf(around))
		if wider.Old == c.Old && wider.edges <= c.edges {
			wider = clash{Change: changeOf(spanOf(around))}
		}
		wider.moot = c.moot && m.theyLeftAlone(around)
		c = wider
	}
}

func (m *merger) isWellFormed(c clash) bool {
	if c.New.Len() < 0 || !isBalanced(m.mine.root, c.New) || !isBalanced(m.base, c.Old) {
		return false
	}
	if c.edges == noEdges {
		// A whole element cannot go into the middle of a line that they joined it to.
		for _, s := range [...]*side{m.mine, m.theirs} {
			if holder := s.holder(c.Old); holder.link.Kind == match.Group && !m.base.At(c.Old.From).Inline() {
				return false
			}
		}
		return true
	}
	theirs := m.theirs.rangeOf(c)
	return theirs.Len() >= 0 && isBalanced(m.theirs.root, theirs)
}

// withOverlaps extends a span of the base over the edits that reach into it, and over the groups of its paragraphs.
func (m *merger) withOverlaps(where span) span {
	grown := where
	for _, s := range [...]*side{m.mine, m.theirs} {
		holder := s.holder(where)
		if holder.link.Kind == match.Group && (!isBalanced(m.base, where) || where.Len() > 0 && !m.base.At(where.From).Inline()) {
			grown = union(grown, holder.link.Old)
		}
		for _, edge := range [...]int{where.From, where.To} {
			e := s.pointAt(edge).within
			if e != nil && e.kind == reworded && e.content == holder && (!e.deletes() || !contains(e.Old, where)) {
				grown = union(grown, e.Old)
			}
		}
	}
	return grown
}

// rangeOf returns where a side has the two ends of a clash.
func (s *side) rangeOf(c clash) span {
	if c.edges == noEdges {
		if own, found := s.counterpartOf(c.Old); found {
			return own.New
		}
	}
	first, last := s.pointAt(c.Old.From), s.pointAt(c.Old.To)
	switch c.edges {
	case noEdges:
		return span{From: first.end(), To: max(first.end(), last.pos)}
	case allEdges:
		return span{From: first.pos, To: last.end()}
	}
	where := span{From: first.end(), To: last.pos}
	for _, e := range slices.Backward(first.insertions) {
		if e.tags {
			break
		}
		where.From = e.New.From
	}
	for _, e := range last.insertions {
		if e.tags {
			break
		}
		where.To = e.New.To
	}
	return where
}

// dropCovered drops the edits that my version of some clash has in it.
func (m *merger) dropCovered() {
	byMine := slices.SortedFunc(slices.Values(m.clashes), func(a, b clash) int { return compareSpans(a.New, b.New) })
	// reach[i] is the furthest that any of the first i+1 goes.
	reach := make([]int, len(byMine))
	for i, c := range byMine {
		reach[i] = max(c.New.To, reach[max(0, i-1)])
	}
	for _, e := range m.edits {
		i := sort.Search(len(byMine), func(i int) bool { return byMine[i].New.From > e.New.From }) - 1
		for ; i >= 0 && reach[i] >= e.New.To && !e.dropped; i-- {
			c := byMine[i]
			e.dropped = contains(c.Old, e.Old) && contains(c.New, e.New) && (e.kind != arrival || contains(c.Old, e.link.Old)) && !leavesAround(e, c)
			e.covered = e.dropped
		}
	}
}

// leavesAround reports whether an edit is the arrival of all of a clash.
func leavesAround(e *edit, c clash) bool { return e.kind == arrival && e.link.Old == c.Old }
