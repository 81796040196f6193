// Package match works out which nodes of one tree became which nodes of
// another. It goes by ids where there are some, and by content otherwise.
package match

import (
	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// Kind tells what a Step did.
type Kind uint8

// The kinds of step.
const (
	// Same nodes are equal, though they may be folded differently.
	Same Kind = iota
	// Edited is one element or comment that changed; see the step's Pair.
	Edited
	// Reworded nodes are best compared word by word, their tags included.
	Reworded
	// Replaced nodes went and came. They, or nodes in them, may have moved.
	Replaced
)

// Step says what became of consecutive children.
type Step struct {
	Kind     Kind
	Old, New []*tree.Node
	Pair     *Pair
}

// Pair is a node before and after. Steps cover its children, unless it is unchanged.
type Pair struct {
	Old, New *tree.Node
	Steps    []Step
}

// Result is the correspondence of two trees.
type Result struct {
	Root  *Pair
	Moves []*Pair
}

// Words matches for a merge. It follows words across tags, as when a
// paragraph is split or a word made bold.
func Words(before, after *tree.Node) Result { return run(before, after, true) }

// Nodes matches for a DOM patch. Each Reworded step is one text for another,
// and no node moves into a new one.
func Nodes(before, after *tree.Node) Result { return run(before, after, false) }

type matcher struct {
	acrossTags bool
	waiting    []*Pair
	moves      []*Pair
	moved      map[*tree.Node]bool
	// removed and added are the elements of all Replaced steps.
	removed, added []*tree.Node
}

func run(before, after *tree.Node, acrossTags bool) Result {
	m := matcher{acrossTags: acrossTags, moved: map[*tree.Node]bool{}}
	root := m.pair(before, after)
	m.descend()
	m.findNestedMoves()
	if acrossTags {
		m.findEditedMoves()
	}
	m.descend()
	return Result{root, m.moves}
}

func (m *matcher) pair(before, after *tree.Node) *Pair {
	p := &Pair{Old: before, New: after}
	if before.Hash != after.Hash && before.Kind == tree.Element {
		m.waiting = append(m.waiting, p)
	}
	return p
}

// descend matches children a level at a time. That way a card is known to
// have moved to another column before it is taken for the look-alike that
// stands in its place.
func (m *matcher) descend() {
	for len(m.waiting) > 0 {
		level := m.waiting
		m.waiting = nil
		var gaps []*gap
		for _, p := range level {
			if before, after := p.Old.Children(), p.New.Children(); isOneText(before) && isOneText(after) {
				m.addLinked(p, appendPointers(nil, before), appendPointers(nil, after))
			} else {
				gaps = m.appendGaps(gaps, p)
			}
		}
		m.findPlainMoves(gaps)
		for _, g := range gaps {
			m.explain(g)
		}
	}
}

func isOneText(nodes []tree.Node) bool { return len(nodes) == 1 && nodes[0].Kind == tree.Text }

// gap is a stretch of children between equal ones. It may be empty.
type gap struct {
	parent   *Pair
	same     Step // the equal nodes before it
	old, new []*tree.Node
	links    []link
}

// link ties nodes of a gap's old side to nodes of its new side.
type link struct {
	Old, New align.Span
	// weak is set if the nodes have little but their place in common.
	weak bool
}

func linkOf(i, j int) link {
	return link{Old: align.Span{From: i, To: i + 1}, New: align.Span{From: j, To: j + 1}}
}

func keysOf(nodes []*tree.Node, key func(*tree.Node) uint64) []uint64 {
	keys := make([]uint64, len(nodes))
	for i, n := range nodes {
		keys[i] = key(n)
	}
	return keys
}

func hashOf(n *tree.Node) uint64 { return n.Hash }

func appendPointers(out []*tree.Node, nodes []tree.Node) []*tree.Node {
	for i := range nodes {
		out = append(out, &nodes[i])
	}
	return out
}

func (m *matcher) appendNodeGaps(gaps []*gap, p *Pair, same Step, before, after []*tree.Node) []*gap {
	add := func(before, after []*tree.Node) {
		g := &gap{parent: p, same: same, old: before, new: after}
		if len(before) > 0 && len(after) > 0 {
			for _, id := range align.Unique(keysOf(before, (*tree.Node).ID), keysOf(after, (*tree.Node).ID)) {
				if before[id.A].SameType(after[id.B]) {
					g.links = append(g.links, linkOf(id.A, id.B))
				}
			}
		}
		gaps = append(gaps, g)
	}
	aKeys, aIndexes := m.landmarks(before)
	bKeys, bIndexes := m.landmarks(after)
	i, j := 0, 0
	for _, equal := range align.Sequences(aKeys, bKeys) {
		for k := range equal.Len {
			a, b := aIndexes[equal.A+k], bIndexes[equal.B+k]
			if !allEqual(before[i:a], after[j:b]) {
				add(before[i:a], after[j:b])
				same, i, j = Step{}, a, b
			}
			same.Old, same.New = append(same.Old, before[i:a+1]...), append(same.New, after[j:b+1]...)
			i, j = a+1, b+1
		}
	}
	add(before[i:], after[j:])
	return gaps
}

func allEqual(a, b []*tree.Node) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i].Hash != b[i].Hash {
			return false
		}
	}
	return true
}

// landmarks returns the hashes and indexes of the nodes that are worth lining up.
func (m *matcher) landmarks(nodes []*tree.Node) (keys []uint64, indexes []int) {
	for i, n := range nodes {
		if !n.Blank() && (!m.acrossTags || !isLineBreak(n)) {
			keys, indexes = append(keys, n.Hash), append(indexes, i)
		}
	}
	return keys, indexes
}

// isLineBreak reports whether a node is a br, or the empty paragraph that
// Enter makes. One is like another, and says nothing about where it is.
func isLineBreak(n *tree.Node) bool {
	return n.Name() == "br" || n.Size() == 4 && n.Kind == tree.Element && n.Children()[0].Name() == "br"
}
