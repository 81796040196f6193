package match

import (
	"slices"

	"htmlclay/server/merge/align"
)

// This file links the free items between two that stayed in place.

// linkEqual links equal items, then items with the same words, and hands on those between them.
func (p *placing) linkEqual(before, after []int32, rest func(before, after []int32)) {
	byHash := func(t *outline, i int32) uint64 {
		if p.acrossTags && t.isEmptyLine(i) {
			return 0
		}
		return t.items[i].hash
	}
	byWords := func(t *outline, i int32) uint64 {
		if t.items[i].sum == 0 {
			return 0
		}
		return uint64(t.items[i].sum)<<16 | uint64(t.items[i].name)
	}
	p.lineUp(before, after, byHash, func(before, after []int32) {
		p.lineUp(before, after, byWords, rest)
	})
}

// isEmptyLine reports whether an item is the empty paragraph that Enter makes.
// One is like another, and says nothing about where it is.
func (o *outline) isEmptyLine(i int32) bool {
	const size = 4 // its tags and a br
	it := &o.items[i]
	return it.end-it.pos == size && it.after == i+2 && o.items[i+1].is(flows)
}

// lineUp links the items that line up by a key, and hands on those between
// them. An item with a zero key lines up with none.
func (p *placing) lineUp(before, after []int32, key func(*outline, int32) uint64, rest func(before, after []int32)) {
	if len(before) == 0 || len(after) == 0 {
		return
	}
	var equal []align.Match
	switch a, b := keysOf(p.old, before, key), keysOf(p.new, after, key); {
	case len(a)+len(b) == 2 && a[0] == b[0] && a[0] != 0:
		equal = []align.Match{{Len: 1}}
	case len(a)+len(b) > 2 && align.Shared(a, b) > 0:
		for j := range b {
			if b[j] == 0 {
				b[j] = 1
			}
		}
		equal = earliest(align.Sequences(a, b), a, b)
	}
	for _, m := range equal {
		for k := range m.Len {
			p.linkInPlace(before[m.A+k], after[m.B+k])
		}
	}
	for _, gap := range align.Gaps(equal, len(before), len(after)) {
		if gap.Old.Len() > 0 && gap.New.Len() > 0 {
			rest(before[gap.Old.From:gap.Old.To], after[gap.New.From:gap.New.To])
		}
	}
}

// earliest moves each match to the first item with its key that leaves enough before it to have been edited.
// When one of two paragraphs that read alike goes with its heading, the one under the other heading stays.
func earliest(matches []align.Match, a, b []uint64) (moved []align.Match) {
	const reach = 64
	first := func(keys []uint64, from, at int) int {
		if i := slices.Index(keys[from:min(at, from+reach)], keys[at]); i >= 0 {
			return from + i
		}
		return at
	}
	i, j := 0, 0
	for _, m := range matches {
		for k := range m.Len {
			edited := min(m.A+k-i, m.B+k-j)
			i, j = first(a, i+edited, m.A+k)+1, first(b, j+edited, m.B+k)+1
			moved = append(moved, align.Match{A: i - 1, B: j - 1, Len: 1})
		}
	}
	return moved
}

func (p *placing) linkInPlace(o, n int32) {
	p.link(o, n)
	if p.reordered && !p.betweenSameNeighbours(o, n) {
		p.old.items[o].flags |= doubtful
	}
}

func (p *placing) betweenSameNeighbours(o, n int32) bool {
	same := func(a, b int32) bool {
		return a == none && b == none || a != none && b != none && p.old.items[a].partner == b
	}
	before, after := p.old.previous(o), p.old.next(o)
	// The first and the last place have a new item after any sort.
	return same(before, p.new.previous(n)) && same(after, p.new.next(n)) ||
		!p.hasLikeSibling(o) && p.old.items[o].name == p.new.items[n].name && (before == none || after == none)
}

// likeness is the share of their words that two items have in common, from 0 to 1.
func (m *Matching) likeness(o, n int32) float64 {
	return m.likenessOf(m.old.wordsOf(o), m.new.wordsOf(n))
}

func (m *Matching) likenessOf(before, after []wordID) float64 {
	const reach = 2048
	before, after = before[:min(len(before), reach)], after[:min(len(after), reach)]
	if len(before)+len(after) == 0 {
		return 1
	}
	m.hold(before)
	_, count := m.overlap(after)
	m.release(before)
	return 2 * float64(count) / float64(len(before)+len(after))
}

// textOf returns a checksum of an item's text, without its attributes.
func (m *Matching) textOf(side int, i int32) uint16 {
	return m.vocabulary.lettersOf(m.outline(side).wordsOf(i))
}

// score is the worth of linking two items by their place, or zero if they cannot be one.
func (p *placing) score(o, n int32) float64 {
	before, after := &p.old.items[o], &p.new.items[n]
	like := p.likeness(o, n)
	if before.sum == 0 {
		like = 0 // an empty line is as likely to have been filled as to have stayed
	}
	if before.is(hasID) && after.is(hasID) && p.old.words[before.first] != p.new.words[after.first] {
		if p.textOf(oldSide, o) != p.textOf(newSide, n) {
			return 0
		}
	}
	switch {
	case before.tag == after.tag:
		return 0.4 + like
	case before.name == after.name:
		return 0.2 + like
	case like > 0.5 && !before.is(holdsText) && !after.is(holdsText) && !p.mayBeCopy(o, n):
		return like
	}
	return 0
}

const (
	// window is the side of the largest square of items that are compared all with all.
	window = 16
	// mostAlike is how many items in a row are linked for being alike. So many
	// that no word tells apart from the others are new ones.
	mostAlike = 1024
)

// linkAlike makes the ascending links with the highest total score, early ones
// if there is a tie. Long lists are taken a window at a time.
func (p *placing) linkAlike(before, after []int32) {
	if min(len(before), len(after)) > mostAlike {
		p.replaced = append(p.replaced, [2][]int32{before, after})
		return
	}
	for len(before) > 0 && len(after) > 0 {
		rows, columns := len(before), len(after)
		if min(rows, columns) > window/2 || max(rows, columns) > mostAlike {
			rows, columns = min(rows, window), min(columns, window)
		}
		// best[i*width+j] is the best total for before[i:rows] and after[j:columns].
		width := columns + 1
		p.search.totals = append(p.search.totals[:0], make([]float64, (rows+1)*width)...)
		best := p.search.totals
		for i := rows - 1; i >= 0; i-- {
			for j := columns - 1; j >= 0; j-- {
				at := i*width + j
				best[at] = max(best[at+1], best[at+width], best[at+width+1]+p.score(before[i], after[j]))
			}
		}
		i, j := 0, 0
		for i < rows && j < columns {
			at := i*width + j
			switch worth := p.score(before[i], after[j]); {
			case worth > 0 && best[at+width+1]+worth >= best[at]-1e-9:
				p.linkInPlace(before[i], after[j])
				if p.likeness(before[i], after[j]) < 0.35 {
					p.old.items[before[i]].flags |= byPlace
				}
				i, j = i+1, j+1
			case best[at+width] > best[at+1] || best[at+width] == best[at+1] && len(before)-i > len(after)-j:
				i++
			default:
				j++
			}
		}
		before, after = before[i:], after[j:]
	}
}
