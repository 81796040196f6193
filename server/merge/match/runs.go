package match

import (
	"slices"
	"sort"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// This file keeps folded runs of siblings folded wherever they are unchanged.

func unfold(nodes []*tree.Node) []*tree.Node {
	out := make([]*tree.Node, 0, len(nodes))
	for _, n := range nodes {
		if n.Kind == tree.Run {
			out = appendPointers(out, n.Children())
		} else {
			out = append(out, n)
		}
	}
	return out
}

// appendGaps lines up a pair's equal children, unfolding only the runs that differ.
func (m *matcher) appendGaps(gaps []*gap, p *Pair) []*gap {
	before, after := appendPointers(nil, p.Old.Children()), appendPointers(nil, p.New.Children())
	var same Step
	differ := func(before, after []*tree.Node) {
		before, after, tail := cutEqualTail(before, after)
		gaps, same = m.appendNodeGaps(gaps, p, same, unfold(before), unfold(after)), tail
	}
	i, j := 0, 0
	for _, run := range equalRuns(before, after) {
		if run.A > i || run.B > j {
			differ(before[i:run.A], after[j:run.B])
		}
		same.Old, same.New = append(same.Old, before[run.A]), append(same.New, after[run.B])
		i, j = run.A+1, run.B+1
	}
	differ(before[i:], after[j:])
	if len(same.Old) > 0 {
		gaps = append(gaps, &gap{parent: p, same: same})
	}
	return gaps
}

// equalRuns matches runs only where there can be no doubt, since identical
// rows may be cut into equal runs at different places.
func equalRuns(before, after []*tree.Node) []align.Match {
	a, b := keysOf(before, hashOf), keysOf(after, hashOf)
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
func cutEqualTail(before, after []*tree.Node) (beforeRest, afterRest []*tree.Node, tail Step) {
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
		return before, after, Step{}
	}
	tail.New = slices.Clip(after[runs[first]:])
	count, _ := summarize(tail.New)
	beforeRest, tail.Old = splitLast(before, count)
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
