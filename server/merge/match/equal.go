package match

import (
	"iter"

	"htmlclay/server/merge/tree"
)

// known is what can be matched by hashes alone: large elements that are plainly
// the same one, and the stretches of their children that did not change. It
// keeps the work for a small edit of a large page small.
type known struct {
	// byNode finds a pair by its large element, or by the first node of its stretch.
	byNode map[*tree.Node]knownPair
	// items has the indexes of each pair, once the outlines are made.
	items [][2]int32
	// size is about how many positions of each tree are left to outline.
	size [2]int
}

type knownPair struct {
	index int
	// end is the position after a stretch, and zero for an element.
	end int
	// children are an element's, unfolded as far as its stretches need.
	children []*tree.Node
}

// siblings are consecutive nodes of the old tree and of the new one.
type siblings [2][]*tree.Node

// segment is some equal siblings, and the differing ones that follow them.
type segment struct{ equal, changed siblings }

func findKnown(before, after *tree.Node) *known {
	k := &known{byNode: map[*tree.Node]knownPair{}, size: [2]int{before.Size(), after.Size()}}
	k.addElements(before, after)
	return k
}

func (k *known) addElements(before, after *tree.Node) {
	segments := segmentsOf(pointers(before.Children()), pointers(after.Children()))
	var children, changed siblings
	for i, s := range segments {
		k.addStretch(s.equal, i > 0, len(s.changed[oldSide])+len(s.changed[newSide]) > 0)
		for side := range children {
			children[side] = append(append(children[side], s.equal[side]...), s.changed[side]...)
			changed[side] = append(changed[side], s.changed[side]...)
		}
	}
	k.byNode[before] = knownPair{index: len(k.items), children: children[oldSide]}
	k.byNode[after] = knownPair{index: len(k.items), children: children[newSide]}
	k.items = append(k.items, [2]int32{})
	for _, pair := range largePairs(changed) {
		k.addElements(pair[oldSide], pair[newSide])
	}
}

// neighbours is how many equal elements are left to the outline on each side of
// a change. They show which words are common, and may be look-alikes that moved.
const neighbours = 3

func (k *known) addStretch(equal siblings, afterChange, beforeChange bool) {
	before, after := equal[oldSide], equal[newSide]
	isSmall := func(n *tree.Node) bool { return n.Kind != tree.Run && !n.Large() }
	for left := neighbours; afterChange && left > 0 && len(before) > 0 && isSmall(before[0]) && isSmall(after[0]); {
		if before[0].Kind == tree.Element {
			left--
		}
		before, after = before[1:], after[1:]
	}
	for left := neighbours; beforeChange && left > 0 && len(before) > 0 && isSmall(last(before)) && isSmall(last(after)); {
		if last(before).Kind == tree.Element {
			left--
		}
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	if len(before) == 0 {
		return
	}
	for side, nodes := range (siblings{before, after}) {
		k.byNode[nodes[0]] = knownPair{index: len(k.items), end: last(nodes).End()}
		k.size[side] -= last(nodes).End() - nodes[0].Pos()
	}
	k.items = append(k.items, [2]int32{})
}

func last[T any](list []T) T { return list[len(list)-1] }

// largePairs pairs the large elements that have one id, or mostly the same
// children, or that are the only ones to have changed.
func largePairs(changed siblings) (pairs [][2]*tree.Node) {
	var large siblings
	for side, nodes := range changed {
		for _, n := range nodes {
			if n.Large() || n.Skeleton() {
				large[side] = append(large[side], n)
			}
		}
	}
	if len(large[oldSide]) == 0 || len(large[newSide]) == 0 {
		return nil
	}
	if o, n := large[oldSide][0], large[newSide][0]; len(large[oldSide])+len(large[newSide]) == 2 && o.TagHash == n.TagHash {
		return [][2]*tree.Node{{o, n}}
	}
	owners := map[uint64]*tree.Node{} // nil for a key that several have
	for _, o := range large[oldSide] {
		for key := range marksOf(o) {
			if owner, taken := owners[key]; !taken {
				owners[key] = o
			} else if owner != o {
				owners[key] = nil
			}
		}
	}
	taken := map[*tree.Node]bool{}
	for _, n := range large[newSide] {
		shared := map[*tree.Node]int{}
		for key, size := range marksOf(n) {
			o := owners[key]
			if o == nil || taken[o] || !o.SameType(n) {
				continue
			}
			if shared[o] += size; 2*shared[o] > max(o.Size(), n.Size()) || n.Skeleton() {
				pairs, taken[o] = append(pairs, [2]*tree.Node{o, n}), true
				break
			}
		}
	}
	return pairs
}

// marksOf yields what a large element is known by, with the positions that each mark stands for.
func marksOf(n *tree.Node) iter.Seq2[uint64, int] {
	return func(yield func(uint64, int) bool) {
		if id := n.ID(); id != 0 && (!yield(id, n.Size()) || n.Skeleton()) {
			return
		}
		for _, child := range pointers(n.Children()) {
			if !yield(child.Hash, child.Size()) {
				return
			}
		}
	}
}
