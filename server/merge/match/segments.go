package match

import (
	"slices"
	"sort"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// This file lines up equal children, and keeps runs folded wherever they are unchanged.

func pointers(nodes []tree.Node) []*tree.Node {
	out := make([]*tree.Node, len(nodes))
	for i := range nodes {
		out[i] = &nodes[i]
	}
	return out
}

func unfold(nodes []*tree.Node) []*tree.Node {
	out := make([]*tree.Node, 0, len(nodes))
	for _, n := range nodes {
		if n.Kind == tree.Run {
			out = append(out, pointers(n.Children())...)
		} else {
			out = append(out, n)
		}
	}
	return out
}

// mostUnfolded is how many positions of runs are unfolded in search of equal
// nodes. The outline of more than that takes less memory than their nodes.
const mostUnfolded = 512 << 10

// segmentsOf lines up two lists of children, unfolding only the runs that differ.
func segmentsOf(before, after []*tree.Node) []segment {
	segments := []segment{{}}
	addEqual := func(before, after []*tree.Node) {
		s := &segments[len(segments)-1]
		if len(s.changed[oldSide])+len(s.changed[newSide]) > 0 {
			segments = append(segments, segment{})
			s = &segments[len(segments)-1]
		}
		s.equal = siblings{append(s.equal[oldSide], before...), append(s.equal[newSide], after...)}
	}
	addChanged := func(before, after []*tree.Node) {
		s := &segments[len(segments)-1]
		s.changed = siblings{append(s.changed[oldSide], before...), append(s.changed[newSide], after...)}
	}
	budget := mostUnfolded
	differ := func(before, after []*tree.Node) {
		before, after, tail := cutEqualTail(before, after)
		if size := foldedSize(before) + foldedSize(after); size <= budget {
			budget -= size
			before, after = unfold(before), unfold(after)
		}
		i, j := 0, 0
		for _, m := range equalNodes(before, after) {
			addChanged(before[i:m.A], after[j:m.B])
			i, j = m.A+m.Len, m.B+m.Len
			addEqual(before[m.A:i], after[m.B:j])
		}
		addChanged(before[i:], after[j:])
		if len(tail[newSide]) > 0 {
			addEqual(tail[oldSide], tail[newSide])
		}
	}
	i, j := 0, 0
	for _, run := range equalRuns(before, after) {
		if run.A > i || run.B > j {
			differ(before[i:run.A], after[j:run.B])
		}
		i, j = run.A+1, run.B+1
		addEqual(before[run.A:i], after[run.B:j])
	}
	differ(before[i:], after[j:])
	return segments
}

func foldedSize(nodes []*tree.Node) (size int) {
	for _, n := range nodes {
		if n.Kind == tree.Run {
			size += n.Size()
		}
	}
	return size
}

// equalNodes lines up equal elements, and the equal nodes between them.
func equalNodes(before, after []*tree.Node) (equal []align.Match) {
	elements := func(nodes []*tree.Node) (keys []uint64, indexes []int) {
		for i, n := range nodes {
			if n.Kind == tree.Element {
				keys, indexes = append(keys, n.Hash), append(indexes, i)
			}
		}
		return keys, indexes
	}
	aKeys, aIndexes := elements(before)
	bKeys, bIndexes := elements(after)
	i, j := 0, 0
	reach := func(a, b, length int) {
		if slices.EqualFunc(before[i:a], after[j:b], func(x, y *tree.Node) bool { return x.Hash == y.Hash }) {
			a, b, length = i, j, length+a-i
		}
		if length > 0 {
			equal = append(equal, align.Match{A: a, B: b, Len: length})
		}
		i, j = a+length, b+length
	}
	for _, m := range align.Sequences(aKeys, bKeys) {
		for k := range m.Len {
			reach(aIndexes[m.A+k], bIndexes[m.B+k], 1)
		}
	}
	reach(len(before), len(after), 0)
	return equal
}

func hashesOf(nodes []*tree.Node) []uint64 {
	hashes := make([]uint64, len(nodes))
	for i, n := range nodes {
		hashes[i] = n.Hash
	}
	return hashes
}

// equalRuns matches runs only where there can be no doubt, since identical
// rows may be cut into equal runs at different places.
func equalRuns(before, after []*tree.Node) []align.Match {
	a, b := hashesOf(before), hashesOf(after)
	head, tail := align.Ends(a, b)
	var runs []align.Match
	add := func(i, j int) {
		if before[i].Kind == tree.Run && after[j].Kind == tree.Run {
			runs = append(runs, align.Match{A: i, B: j, Len: 1})
		}
	}
	for i := range head {
		add(i, i)
	}
	for _, unique := range align.Unique(a[head:len(a)-tail], b[head:len(b)-tail]) {
		if !before[head+unique.A].Repetitive() {
			add(head+unique.A, head+unique.B)
		}
	}
	for i := tail; i > 0; i-- {
		add(len(a)-i, len(b)-i)
	}
	return runs
}

// cutEqualTail takes off the runs that end after, if before ends in the same
// nodes. Past an edit, identical rows are never cut at the same places again.
func cutEqualTail(before, after []*tree.Node) (beforeRest, afterRest []*tree.Node, tail siblings) {
	var runs []int
	for j, n := range after {
		if n.Kind == tree.Run {
			runs = append(runs, j)
		}
	}
	first := sort.Search(len(runs), func(k int) bool {
		count, sum := summarize(after[runs[k]:])
		_, end := splitLast(before, count)
		endCount, endSum := summarize(end)
		return endCount == count && endSum == sum
	})
	if first == len(runs) {
		return before, after, tail
	}
	tail[newSide] = slices.Clip(after[runs[first]:])
	count, _ := summarize(tail[newSide])
	beforeRest, tail[oldSide] = splitLast(before, count)
	return beforeRest, after[:runs[first]], tail
}

func summarize(nodes []*tree.Node) (count int, sum uint64) {
	var digest tree.Digest
	for _, n := range nodes {
		digest.Add(n.Hash, n.Count())
		count += n.Count()
	}
	return count, digest.Sum()
}

// splitLast splits off the last count siblings, unfolding a run if need be.
func splitLast(nodes []*tree.Node, count int) (rest, last []*tree.Node) {
	i := len(nodes)
	for ; i > 0 && count > 0; i-- {
		count -= nodes[i-1].Count()
	}
	if count >= 0 {
		return nodes[:i], slices.Clip(nodes[i:])
	}
	members := unfold(nodes[i : i+1])
	return slices.Concat(nodes[:i], members[:-count]), slices.Concat(members[-count:], nodes[i+1:])
}
