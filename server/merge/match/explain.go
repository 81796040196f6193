package match

import (
	"slices"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// explain turns a gap into steps.
func (m *matcher) explain(g *gap) {
	p := g.parent
	if len(g.same.Old) > 0 {
		p.Steps = append(p.Steps, g.same)
	}
	m.linkSimilar(g)
	if m.acrossTags {
		m.growLinks(g)
	}
	p.Steps = slices.Grow(p.Steps, 2*len(g.links))
	i, j := 0, 0
	for _, l := range g.links {
		m.explainUnlinked(p, g.old[i:l.Old.From], g.new[j:l.New.From])
		m.addLinked(p, g.old[l.Old.From:l.Old.To], g.new[l.New.From:l.New.To])
		i, j = l.Old.To, l.New.To
	}
	m.explainUnlinked(p, g.old[i:], g.new[j:])
}

func (m *matcher) addLinked(p *Pair, before, after []*tree.Node) {
	step := Step{Kind: Reworded, Old: before, New: after}
	switch {
	case allEqual(before, after):
		step.Kind = Same
	case len(before) == 1 && len(after) == 1 && before[0].Kind != tree.Text && before[0].SameType(after[0]):
		step.Kind, step.Pair = Edited, m.pair(before[0], after[0])
	}
	p.Steps = append(p.Steps, step)
}

// explainUnlinked handles the nodes between two links.
func (m *matcher) explainUnlinked(p *Pair, before, after []*tree.Node) {
	if len(before) == 0 || len(after) == 0 {
		m.addReplaced(p, before, after)
		return
	}
	if m.acrossTags && (slices.ContainsFunc(before, isWords) || slices.ContainsFunc(after, isWords)) &&
		m.canReword(before) && m.canReword(after) {
		m.addLinked(p, before, after)
		return
	}
	if before[0].Kind == tree.Text && after[0].Kind == tree.Text {
		m.addLinked(p, before[:1], after[:1])
		before, after = before[1:], after[1:]
	}
	i, j := len(before), len(after)
	if i > 0 && j > 0 && before[i-1].Kind == tree.Text && after[j-1].Kind == tree.Text {
		i, j = i-1, j-1
	}
	if m.acrossTags && i > 0 && j > 0 && m.rewrapped(before[:i], after[:j]) {
		m.addLinked(p, before[:i], after[:j])
	} else {
		m.addReplaced(p, before[:i], after[:j])
	}
	if i < len(before) {
		m.addLinked(p, before[i:], after[j:])
	}
}

func (m *matcher) addReplaced(p *Pair, before, after []*tree.Node) {
	if len(before)+len(after) > 0 {
		p.Steps = append(p.Steps, Step{Kind: Replaced, Old: before, New: after})
		m.removed, m.added = m.appendMovable(m.removed, before), m.appendMovable(m.added, after)
	}
}

func isWords(n *tree.Node) bool { return n.Kind == tree.Text && !n.Blank() }

// largestReworded is the size of the largest element that is taken apart into words.
const largestReworded = 32 << 10

// canReword reports whether the nodes may be taken apart into words and tags.
func (m *matcher) canReword(nodes []*tree.Node) bool {
	for _, n := range nodes {
		if n.Kind != tree.Element {
			continue
		}
		if m.moved[n] || n.Skeleton() || n.Size() > largestReworded {
			return false
		}
		for leaf := range n.Leaves(n.Pos(), n.End()) {
			if leaf.Node.HoldsText() {
				return false
			}
		}
	}
	return true
}

// rewrapped reports whether the same words stand in other tags, as when a
// paragraph becomes a heading or a list gets a wrapper.
func (m *matcher) rewrapped(before, after []*tree.Node) bool {
	hasID := func(n *tree.Node) bool { return n.ID() != 0 }
	if slices.ContainsFunc(before, hasID) && slices.ContainsFunc(after, hasID) {
		return false
	}
	size := before[len(before)-1].End() - before[0].Pos()
	return size <= largestReworded && likeness(bagOf(before...), bagOf(after...)) > 0.5 &&
		m.canReword(before) && m.canReword(after)
}

// growLinks extends each link over the neighbours that some of its words went
// to or came from: the other half of a split or joined paragraph.
// A weak link next to a strong one gives way if need be.
func (m *matcher) growLinks(g *gap) {
	var grown []link
	for rest := g.links; len(rest) > 0; {
		l := rest[0]
		rest = rest[1:]
		free := link{Old: align.Span{To: len(g.old)}, New: align.Span{To: len(g.new)}}
		behind, ahead := len(grown)-1, 0
		if !l.weak && behind >= 0 && grown[behind].weak {
			behind--
		}
		if !l.weak && len(rest) > 0 && rest[0].weak {
			ahead++
		}
		if behind >= 0 {
			free.Old.From, free.New.From = grown[behind].Old.To, grown[behind].New.To
		}
		if ahead < len(rest) {
			free.Old.To, free.New.To = rest[ahead].Old.From, rest[ahead].New.From
		}
		for range mostParts {
			if !m.grow(g.new, &l.New, free.New, g.old[l.Old.From:l.Old.To]) &&
				!m.grow(g.old, &l.Old, free.Old, g.new[l.New.From:l.New.To]) {
				break
			}
			l.weak = false
		}
		if last := len(grown) - 1; last >= 0 && !grown[last].precedes(l) {
			grown = grown[:last]
		}
		if len(rest) > 0 && !l.precedes(rest[0]) {
			rest = rest[1:]
		}
		grown = append(grown, l)
	}
	g.links = grown
}

func (l link) precedes(next link) bool { return l.Old.To <= next.Old.From && l.New.To <= next.New.From }

// mostParts bounds the paragraphs that one is followed into.
const mostParts = 32

// grow extends linked, within free, by a neighbour that has words of other
// which the linked nodes lack. It reports whether there was one.
func (m *matcher) grow(nodes []*tree.Node, linked *align.Span, free align.Span, other []*tree.Node) bool {
	for _, direction := range [...]int{1, -1} {
		next := linked.From - 1
		if direction > 0 {
			next = linked.To
		}
		for free.From <= next && next < free.To && (nodes[next].Blank() || isLineBreak(nodes[next])) {
			next += direction
		}
		if next < free.From || next >= free.To || !isParagraph(nodes[next]) || !isParagraph(other[0]) {
			continue
		}
		grown := align.Span{From: min(linked.From, next), To: max(linked.To, next+1)}
		if completes(bagOf(nodes[next]), bagOf(nodes[linked.From:linked.To]...), bagOf(other...)) &&
			m.canReword(nodes[grown.From:grown.To]) && m.canReword(other) {
			*linked = grown
			return true
		}
	}
	return false
}

// isParagraph reports whether a node is or directly holds running text. Cards
// that move between columns do not split or join the columns.
func isParagraph(n *tree.Node) bool {
	if n.Kind != tree.Element {
		return n.Kind == tree.Text
	}
	if n.Size() > largestReworded {
		return false
	}
	for child := range n.Unfolded() {
		if child.Kind == tree.Element && !child.Inline() && !child.Void() {
			return false
		}
	}
	return true
}
