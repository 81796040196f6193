package merge

import (
	"maps"
	"slices"

	"htmlclay/server/merge/tree"
)

// lineup is an element among its nearest siblings, texts included. Where twins
// and other nodes take turns, as in a form or a grid, those others are the twins' labels.
type lineup struct {
	nodes []*tree.Node
	words []bag
	// own is the index of the element.
	own int
}

func lineupAround(n *tree.Node) (l lineup) {
	add := func(sibling *tree.Node) {
		words := bag{}
		if !isControl(sibling) {
			words = contentIn(sibling, spanOf(sibling))
		}
		l.nodes, l.words = append(l.nodes, sibling), append(l.words, words)
	}
	addSiblings := func(forward bool) {
		left := farthestTwin
		for sibling := range neighbours(n, forward) {
			if left--; left < 0 || sibling.Large() {
				break
			}
			if !sibling.Blank() {
				add(sibling)
			}
		}
	}
	addSiblings(false)
	slices.Reverse(l.nodes)
	slices.Reverse(l.words)
	l.own = len(l.nodes)
	add(n)
	addSiblings(true)
	return l
}

// isControl reports whether an element is a field, whose value is not what it is known by.
func isControl(n *tree.Node) bool { return n.Name() == "input" || n.Name() == "textarea" }

func (l lineup) isTwin(i int) bool {
	return l.nodes[i].SameType(l.nodes[l.own]) && maps.Equal(l.words[i], l.words[l.own])
}

// isLabel reports whether a node has words that no other has.
func (l lineup) isLabel(i int) bool {
	isSame := func(words bag) bool { return maps.Equal(words, l.words[i]) }
	return len(l.words[i]) > 0 && !slices.ContainsFunc(l.words[:i], isSame) && !slices.ContainsFunc(l.words[i+1:], isSame)
}

// next returns the nearest node from an index on, in steps of 1 or -1, that is of some kind, or -1.
func (l lineup) next(i, step int, is func(int) bool) int {
	for ; 0 <= i && i < len(l.nodes); i += step {
		if is(i) {
			return i
		}
	}
	return -1
}

// find returns the node that is most like some words, or -1.
func (l lineup) find(words bag) int {
	found, most := -1, 0.0
	for i, other := range l.words {
		if like := likeness(words, other); like > most && (like > 0.5 || other.covers(words)) {
			found, most = i, like
		}
	}
	return found
}

// relabelled returns the stretch of all the twins and their labels, if the element's label has another twin
// in their lineup, or is gone and left it to another. Otherwise it returns an empty span.
func (l lineup) relabelled(theirs lineup, moved bool) span {
	first, last := l.next(0, 1, l.isTwin), l.next(len(l.nodes)-1, -1, l.isTwin)
	before, after := l.next(first, -1, l.isLabel), l.next(last, 1, l.isLabel)
	toLabel := -1
	if kind := l.nodes[l.own].AttributesByName()["type"].Value; after >= 0 && (before < 0 || kind == "checkbox" || kind == "radio") {
		toLabel, last = 1, after
	} else if before >= 0 {
		first = before
	}
	label := l.next(l.own, toLabel, l.isLabel)
	if label < 0 || likeness(l.words[label], l.words[l.own]) >= 0.5 {
		return span{}
	}
	inDoubt := union(spanOf(l.nodes[first]), spanOf(l.nodes[last]))
	theirLabel, isOld := theirs.find(l.words[label]), theirs.isOldLabel(l)
	isTwinOrOld := func(i int) bool { return theirs.isTwin(i) || isOld(i) }
	if theirLabel < 0 {
		nearest := theirs.next(theirs.own+toLabel, toLabel, func(i int) bool { return theirs.isTwin(i) || theirs.isLabel(i) })
		if moved || nearest >= 0 && isOld(nearest) {
			return inDoubt
		}
		return span{}
	}
	// The label's twins are the next ones, up to another label.
	from := theirs.next(theirLabel-toLabel, -toLabel, isTwinOrOld)
	if from < 0 || !theirs.isTwin(from) {
		return span{}
	}
	if theirs.next(from, -toLabel, func(i int) bool { return i == theirs.own || theirs.isLabel(i) }) == theirs.own {
		return span{}
	}
	return inDoubt
}

// isOldLabel returns a test for the nodes that were labels in another lineup.
func (l lineup) isOldLabel(old lineup) func(int) bool {
	return func(i int) bool {
		was := old.find(l.words[i])
		return was >= 0 && old.isLabel(was)
	}
}

// hasCopy reports whether an element has words, and a sibling that equals it.
func hasCopy(n *tree.Node) bool {
	for _, forward := range [...]bool{false, true} {
		left := farthestTwin
		for sibling := range siblings(n, forward) {
			if left--; left < 0 {
				break
			}
			if sibling.Hash == n.Hash {
				return len(wordsIn(n, spanOf(n))) > 0
			}
		}
	}
	return false
}

// labelsLast returns the labels of an element's children, if those are groups of one size that each end with theirs.
func labelsLast(parent *tree.Node) (labels []bag) {
	const largestGroup = 6
	if parent.Large() || parent.Size() < largestGroup {
		return nil
	}
	last := parent.Child(parent.End() - 2)
	if last.Kind != tree.Element {
		last = firstOf(siblings(last, false))
	}
	if last == nil || last.Cell() || last.Inline() || !slices.ContainsFunc(slices.Collect(siblings(last, false)), hasCopy) {
		return nil
	}
	l := lineupAround(last)
	if slices.ContainsFunc(l.nodes, func(n *tree.Node) bool { return n.Heading() || n.Name() == "dt" }) {
		return nil
	}
	for size := 2; size <= largestGroup && 2*size <= len(l.nodes); size++ {
		labels = nil
		startsWithLabels := true
		for i := len(l.nodes) - size; i >= 0 && l.isLabel(i+size-1) && len(l.words[i]) > 0; i -= size {
			labels, startsWithLabels = append(labels, l.words[i+size-1]), startsWithLabels && l.isLabel(i)
		}
		if len(labels)*size == len(l.nodes) && !startsWithLabels && (!l.isLabel(0) || len(labels) > 2) {
			return labels
		}
	}
	return nil
}
