package match

import (
	"slices"

	"htmlclay/server/merge/tree"
)

// moveKey returns what an element is known by in another place: its id, or
// else its content. It is zero for nodes that may well be equal by chance.
func moveKey(n *tree.Node) uint64 {
	if n.Kind != tree.Element || n.Skeleton() {
		return 0
	}
	if id := n.ID(); id != 0 {
		return id
	}
	if name := n.Name(); name == "td" || name == "th" || isLineBreak(n) ||
		n.Inline() && n.Parent.Inline() || n.Inline() && inRunningText(n) {
		return 0
	}
	return n.Hash
}

func inRunningText(n *tree.Node) bool {
	for leaf := range n.Parent.Pieces(n.Pos()-1, n.End()+1) {
		if isWords(leaf.Node) {
			return true
		}
	}
	return false
}

func (m *matcher) appendMovable(list, nodes []*tree.Node) []*tree.Node {
	for _, n := range nodes {
		if n.Kind == tree.Element && !m.moved[n] {
			list = append(list, n)
		}
	}
	return list
}

func (m *matcher) move(before, after *tree.Node) {
	m.moved[before], m.moved[after] = true, true
	m.moves = append(m.moves, m.pair(before, after))
}

// byMoveKey indexes nodes, with nil for a key that several have.
func byMoveKey(nodes []*tree.Node) map[uint64]*tree.Node {
	index := map[uint64]*tree.Node{0: nil}
	for _, n := range nodes {
		key := moveKey(n)
		if _, taken := index[key]; taken {
			n = nil
		}
		index[key] = n
	}
	return index
}

// moveUnique takes each key that both lists have once for a move, if allowed.
func (m *matcher) moveUnique(removed, added []*tree.Node, allowed func(before, after *tree.Node) bool) {
	if len(removed) == 0 || len(added) == 0 {
		return
	}
	sources, targets := byMoveKey(removed), byMoveKey(added)
	for _, after := range added {
		key := moveKey(after)
		if before := sources[key]; before != nil && targets[key] != nil && before.SameType(after) && allowed(before, after) {
			m.move(before, after)
		}
	}
}

// findPlainMoves finds the moves among the unlinked nodes of one level.
func (m *matcher) findPlainMoves(gaps []*gap) {
	var removed, added []*tree.Node
	for _, g := range gaps {
		i, j := 0, 0
		for _, l := range g.links {
			removed, added = m.appendMovable(removed, g.old[i:l.Old.From]), m.appendMovable(added, g.new[j:l.New.From])
			i, j = l.Old.To, l.New.To
		}
		removed, added = m.appendMovable(removed, g.old[i:]), m.appendMovable(added, g.new[j:])
	}
	m.moveUnique(removed, added, func(_, _ *tree.Node) bool { return true })
}

func appendWithDescendants(list []*tree.Node, n *tree.Node) []*tree.Node {
	list = append(list, n)
	for child := range n.Unfolded() {
		if child.Kind == tree.Element {
			list = appendWithDescendants(list, child)
		}
	}
	return list
}

// findNestedMoves finds moves between levels, out of removed elements and into added ones.
func (m *matcher) findNestedMoves() {
	if len(m.removed) == 0 || len(m.added) == 0 {
		return
	}
	var removed, added []*tree.Node
	outermost := map[*tree.Node]bool{}
	for _, n := range m.removed {
		removed, outermost[n] = appendWithDescendants(removed, n), true
	}
	for _, n := range m.added {
		if outermost[n] = true; m.acrossTags {
			added = appendWithDescendants(added, n)
		} else {
			added = append(added, n)
		}
	}
	// Moves found here must not nest, for each is matched within on its own.
	holdsMove := map[*tree.Node]bool{}
	free := func(n *tree.Node) bool {
		if holdsMove[n] {
			return false
		}
		for !m.moved[n] && !outermost[n] {
			n = n.Parent
		}
		return !m.moved[n]
	}
	m.moveUnique(removed, added, func(before, after *tree.Node) bool {
		// What a removed card and an added one have in common is a template.
		boilerplate := !outermost[before] && !outermost[after] && before.ID() == 0
		if boilerplate || !free(before) || !free(after) {
			return false
		}
		for _, n := range [...]*tree.Node{before, after} {
			for ; !holdsMove[n]; n = n.Parent {
				if holdsMove[n] = true; outermost[n] {
					break
				}
			}
		}
		return true
	})
	involved := func(n *tree.Node) bool { return holdsMove[n] }
	m.removed, m.added = slices.DeleteFunc(m.removed, involved), slices.DeleteFunc(m.added, involved)
}

// findEditedMoves finds elements with no id that were moved and also edited.
// Each must be more like its new self than like the sibling that it left.
func (m *matcher) findEditedMoves() {
	if len(m.removed)*len(m.added) > 4*window*window || len(m.removed) == 0 {
		return
	}
	bags := make([]bag, len(m.added))
	for j, n := range m.added {
		bags[j] = bagOf(n)
	}
	for _, before := range m.removed {
		words := bagOf(before)
		var best *tree.Node
		bar := max(0.5, likeness(words, bagOf(neighbours(before)...)))
		for j, after := range m.added {
			if like := likeness(words, bags[j]); like > bar && !m.moved[after] && before.SameType(after) && before.ID() == after.ID() {
				best, bar = after, like
			}
		}
		if best != nil {
			m.move(before, best)
		}
	}
}

// neighbours returns a close sibling of the same type, if there is one.
func neighbours(n *tree.Node) []*tree.Node {
	const reach = 64
	for leaf := range n.Parent.Leaves(n.Pos()-reach, n.End()+reach) {
		if leaf.Node != n && leaf.Node.Parent == n.Parent && leaf.Node.SameType(n) {
			return []*tree.Node{leaf.Node}
		}
	}
	return nil
}
