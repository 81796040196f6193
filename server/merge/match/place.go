package match

import (
	"slices"

	"htmlclay/server/merge/align"
)

// This file links what words cannot tell apart, within one linked pair.

// linkCells links a row's cells by their column, if the table's first row shows that no column moved.
func (m *Matching) linkCells(o, n int32) {
	if !m.old.items[o+1].is(cell) || !m.new.items[n+1].is(cell) {
		return
	}
	firstRow := func(t *outline, row int32) *item {
		table := max(0, t.items[t.items[row].parent].parent)
		for row = table; !t.items[row].is(stretch) && !t.items[row+1].is(cell); {
			row++
		}
		return &t.items[row]
	}
	before, after := m.old.children(o), m.new.children(n)
	if len(before) != len(after) || firstRow(m.old, o).hash != firstRow(m.new, n).hash {
		return
	}
	for i := range before {
		if m.old.items[before[i]].free() && m.new.items[after[i]].free() {
			m.link(before[i], after[i])
		}
	}
}

// placing is the linking of one pair's content.
type placing struct {
	*Matching
	// lists are the outermost items of each side, without wrappers.
	lists [2][]int32
	// reordered is set if some of them moved, so that a place says little.
	reordered bool
}

func (m *Matching) linkByPlace(o, n int32) {
	if !m.old.markLinks(o) || !m.new.markLinks(n) {
		return
	}
	m.linkLists(o, n)
	m.linkContainers(o, n)
	p := placing{Matching: m}
	p.lists = [2][]int32{m.frontier(m.old, o), m.frontier(m.new, n)}
	p.unwrap(newSide)
	p.unwrap(oldSide)
	p.linkUnique(func(t *outline, i int32) uint64 {
		if !t.items[i].is(hasID) || t.words[t.items[i].first] < 0 {
			return 0
		}
		return uint64(t.words[t.items[i].first]+1) << 8
	})
	if p.isRewritten() {
		m.replaced = append(m.replaced, p.lists)
		return
	}
	anchors := p.anchors()
	if p.reordered || len(p.lists[oldSide]) > mostPlaces {
		p.linkUnique(sumOf)
		anchors = p.anchors()
	}
	if p.reordered {
		p.linkTwins()
		anchors = p.anchors()
	}
	var unequal [][2][]int32
	for _, gap := range align.Gaps(anchors, len(p.lists[oldSide]), len(p.lists[newSide])) {
		p.linkEqual(p.freeIn(oldSide, gap.Old), p.freeIn(newSide, gap.New), func(before, after []int32) {
			unequal = append(unequal, [2][]int32{before, after})
		})
	}
	p.linkTwins()
	for _, gap := range unequal {
		p.linkAlike(p.old.freeOf(gap[oldSide]), p.new.freeOf(gap[newSide]))
	}
}

// isRewritten reports whether nearly all of two very long lists are unlinked, and hardly any of those kept its words.
func (p *placing) isRewritten() bool {
	if min(len(p.lists[oldSide]), len(p.lists[newSide])) <= mostAlike {
		return false
	}
	before, after := p.allFree(oldSide), p.allFree(newSide)
	isWordless := func(o int32) bool { return p.old.items[o].sum == 0 }
	return 10*len(before) > 9*len(p.lists[oldSide]) && !slices.ContainsFunc(before, isWordless) &&
		100*align.Shared(keysOf(p.old, before, sumOf), keysOf(p.new, after, sumOf)) < len(after)
}

// markLinks marks the free items within a linked one that hold a link, and reports whether any is free.
func (o *outline) markLinks(owner int32) (hasFree bool) {
	for i := owner + 1; i < o.items[owner].after; {
		it := &o.items[i]
		if it.free() {
			hasFree = true
			i++
			continue
		}
		for above := it.parent; above != owner && !o.items[above].is(holdsLink); above = o.items[above].parent {
			o.items[above].flags |= holdsLink
		}
		i = it.after
	}
	return hasFree
}

// linkLists links lists, items with an id and lone containers by their place, if the children have the same tags and none moved.
func (m *Matching) linkLists(o, n int32) {
	var pairs [][2]int32
	for a, b := o+1, n+1; a != none || b != none; a, b = m.old.next(a), m.new.next(b) {
		if a == none || b == none {
			return
		}
		before, after := &m.old.items[a], &m.new.items[b]
		switch {
		case before.partner == b:
		case before.tag != after.tag || !before.free() || !after.free():
			return
		case before.is(list | hasID), a == o+1 && m.old.next(a) == none && before.is(holdsBlocks):
			pairs = append(pairs, [2]int32{a, b})
		}
	}
	for _, pair := range pairs {
		m.link(pair[oldSide], pair[newSide])
	}
}

// linkContainers links the free items whose linked descendants are mostly in one item of the same name.
func (m *Matching) linkContainers(scopeOld, scopeNew int32) {
	for o := scopeOld + 1; o < m.old.items[scopeOld].after; {
		it := &m.old.items[o]
		if it.free() && it.is(holdsLink) && m.linkable(it) && !m.exhausted() {
			if n := m.containerOf(o, scopeNew); n != none {
				m.link(o, n)
			} else {
				o++
				continue
			}
		}
		o = it.after
	}
}

func (m *Matching) containerOf(o, scope int32) int32 {
	linked := m.old.outermostLinked(m.old.within(o), false)
	m.search.work += len(linked)
	if len(linked) == 0 {
		return none
	}
	found := int32(none)
	before := &m.old.items[o]
	for n := m.new.items[m.old.items[linked[len(linked)/2]].partner].parent; m.new.items[n].free(); n = m.new.items[n].parent {
		after := &m.new.items[n]
		if m.new.owner(n) != scope || after.name != before.name || found != none && after.tag != before.tag {
			continue
		}
		inside := 0
		for _, child := range linked {
			if m.new.within(n).holds(m.old.items[child].partner) {
				inside++
			}
		}
		m.search.work += int(after.after - n)
		if 2*inside > len(linked) && 2*inside >= len(m.new.outermostLinked(m.new.within(n), false)) {
			if found = n; after.tag == before.tag {
				break
			}
		}
	}
	return found
}

// frontier lists the outermost items within a linked one, seeing through the free ones that hold links.
func (m *Matching) frontier(t *outline, owner int32) []int32 {
	children := 0
	for i := owner + 1; i < t.items[owner].after; i = t.items[i].after {
		children++
	}
	items := make([]int32, 0, children)
	for i := owner + 1; i < t.items[owner].after; {
		it := &t.items[i]
		if it.free() && (it.is(holdsLink) || !m.linkable(it)) {
			i++
			continue
		}
		items, i = append(items, i), it.after
	}
	return items
}

// unwrap replaces each free item by its children, if the other side has no free item of its name,
// but has one with the name of a descendant; or none with its tag, but a wordless one that equals its first child.
func (p *placing) unwrap(side int) {
	own, other := p.outline(side), p.outline(1-side)
	names, tags, wordless := map[uint16]bool{}, map[uint16]bool{}, map[uint64]bool{}
	for _, i := range p.lists[1-side] {
		if it := &other.items[i]; it.free() && !it.is(inline) {
			names[it.name], tags[it.tag] = true, true
			if it.sum == 0 {
				wordless[it.hash] = true
			}
		}
	}
	unwrapped := map[uint32]bool{} // what repeats the words of one of these is a quotation
	isWrapper := func(i int32) bool {
		it := &own.items[i]
		if it.free() && !tags[it.tag] && it.after > i+1 && wordless[own.items[i+1].hash] {
			return true
		}
		return it.free() && !names[it.name] && slices.ContainsFunc(own.items[i+1:it.after], func(inner item) bool { return names[inner.name] && !unwrapped[inner.sum] })
	}
	if len(names) == 0 || !slices.ContainsFunc(p.lists[side], isWrapper) {
		return
	}
	for _, i := range p.lists[side] {
		if it := &own.items[i]; it.free() && names[it.name] && it.sum != 0 {
			unwrapped[it.sum] = true
		}
	}
	var items []int32
	for _, outer := range p.lists[side] {
		for i := outer; i < own.items[outer].after; {
			if isWrapper(i) || !p.linkable(&own.items[i]) {
				i++
			} else {
				items, i = append(items, i), own.items[i].after
			}
		}
	}
	p.lists[side] = items
}

// anchors returns the indexes of the linked items that are in place, and notes whether others are not.
func (p *placing) anchors() []align.Match {
	var linked []int32
	among := 0
	for _, o := range p.lists[oldSide] {
		if n := p.old.items[o].partner; n != none {
			linked = append(linked, o)
			if _, found := slices.BinarySearch(p.lists[newSide], n); found {
				among++
			}
		}
	}
	kept := p.inPlace(linked, p.lists[newSide])
	p.reordered = len(kept) < among
	anchors := make([]align.Match, len(kept))
	for i, o := range kept {
		anchors[i].Len = 1
		anchors[i].A, _ = slices.BinarySearch(p.lists[oldSide], o)
		anchors[i].B, _ = slices.BinarySearch(p.lists[newSide], p.old.items[o].partner)
	}
	return anchors
}

func (p *placing) freeIn(side int, indexes align.Span) []int32 {
	return p.outline(side).freeOf(p.lists[side][indexes.From:indexes.To])
}

func (o *outline) freeOf(all []int32) []int32 {
	isTaken := func(i int32) bool { return !o.items[i].free() }
	if !slices.ContainsFunc(all, isTaken) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), isTaken)
}

func (p *placing) allFree(side int) []int32 {
	return p.freeIn(side, align.Span{To: len(p.lists[side])})
}

func keysOf(t *outline, items []int32, key func(*outline, int32) uint64) []uint64 {
	keys := make([]uint64, len(items))
	for k, i := range items {
		keys[k] = key(t, i)
	}
	return keys
}

// linkUnique links the free items that have a key, other than zero, that no other item of either side has.
func (p *placing) linkUnique(key func(*outline, int32) uint64) {
	if !slices.ContainsFunc(p.lists[oldSide], func(o int32) bool { return p.old.items[o].free() && key(p.old, o) != 0 }) {
		return
	}
	for _, pair := range align.Singles(keysOf(p.old, p.lists[oldSide], key), keysOf(p.new, p.lists[newSide], key)) {
		o, n := p.lists[oldSide][pair.A], p.lists[newSide][pair.B]
		if p.old.items[o].free() && p.new.items[n].free() {
			p.link(o, n)
		}
	}
}

// linkTwins links free items with the same words in their order. Which is which is not known.
func (p *placing) linkTwins() {
	before, after := p.allFree(oldSide), p.allFree(newSide)
	if len(before) == 0 || len(after) == 0 || align.Shared(keysOf(p.old, before, sumOf), keysOf(p.new, after, sumOf)) == 0 {
		return
	}
	waiting := map[uint32][]int32{}
	for _, n := range after {
		if it := &p.new.items[n]; it.sum != 0 {
			waiting[it.sum] = append(waiting[it.sum], n)
		}
	}
	for _, o := range before {
		it := &p.old.items[o]
		if twins := waiting[it.sum]; len(twins) > 0 && it.is(inline) == p.new.items[twins[0]].is(inline) {
			p.link(o, twins[0])
			it.flags |= doubtful
			waiting[it.sum] = twins[1:]
		}
	}
}

func sumOf(t *outline, i int32) uint64 { return uint64(t.items[i].sum) << 8 }
