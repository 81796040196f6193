package match

import "slices"

// This file decides whether the words that two items share make them one.

// sharesEnough reports whether two items have enough in common to be one, counting the words that went or came.
func (m *Matching) sharesEnough(o int32, c candidate) bool {
	const least, mostOfIt = 0.25, 0.8
	v := &m.vocabulary
	before, after := m.old.wordsOf(o), m.new.wordsOf(c.index)
	if m.mayBeCopy(o, c.index) {
		return false
	}
	if old, added := &m.old.items[o], &m.new.items[c.index]; old.is(inline) != added.is(inline) && !old.is(cell) && !added.is(cell) {
		return c.shared >= mostOfIt*v.fullWeight(before) && c.shared >= mostOfIt*float64(added.weight)
	}
	if m.old.items[o].sum == m.new.items[c.index].sum {
		return true
	}
	if m.old.items[o].is(list) && c.distance > least*c.shared && m.hasLikeSibling(o) {
		return false // items went from one list to another, and the lists are known by their place
	}
	sharesAsMuch := func(other candidate) bool {
		return !m.new.nested(other.index, c.index) && other.shared >= mostOfIt*c.shared
	}
	if lost, kept := m.ownWords(o); lost > 0 && kept == 0 && slices.ContainsFunc(m.search.candidates, sharesAsMuch) {
		return false // it has only what its look-alikes have too
	}
	whole := v.fullWeight(before)
	if m.renumbered(before, &m.new.items[c.index]) {
		return c.shared >= mostOfIt*whole
	}
	return c.shared >= least*whole || c.shared >= 2*least*v.fullWeight(after)
}

// mayBeCopy reports whether a new item may only quote an old one, as a table of
// contents does: the words are in more places now, and the markup is unlike.
func (m *Matching) mayBeCopy(o, n int32) bool {
	before, after := &m.old.items[o], &m.new.items[n]
	if before.is(inline) == after.is(inline) && !before.is(list) && (!before.is(holdsBlocks) || after.is(holdsBlocks) && !after.is(list)) {
		return false
	}
	copied, weight := int32(0), float32(0)
	for _, id := range m.old.wordsOf(o) {
		if e := &m.vocabulary.entries[id]; e.count[newSide] > e.count[oldSide] {
			copied, weight = copied+1, weight+e.weight
		}
	}
	return 5*copied > 4*(before.last-before.first) && 2*weight > before.weight
}

// ownWords counts the words that only this old item has, by whether the new tree has them.
func (m *Matching) ownWords(o int32) (lost, kept int) {
	for _, id := range m.old.wordsOf(o) {
		switch e := &m.vocabulary.entries[id]; {
		case e.count[oldSide] > 1 || e.kind.isSmallNumber():
		case e.shared():
			kept++
		default:
			lost++
		}
	}
	return lost, kept
}

// leftBehind reports whether an old item has only common words, and is part of one whose own words are gone.
func (m *Matching) leftBehind(o int32) bool {
	for above := m.old.items[o].parent; m.old.items[above].free(); above = m.old.items[above].parent {
		if it := &m.old.items[above]; it.last-it.first > fewWords {
			break
		}
		if lost, kept := m.ownWords(above); lost > 0 || kept > 0 {
			isOwn := func(id wordID) bool {
				return m.isOnlyIn(o, id) || m.vocabulary.entries[id].shared() && m.isOnlyIn(above, id)
			}
			return lost > 3*kept && !slices.ContainsFunc(m.old.wordsOf(o), isOwn)
		}
	}
	return false
}

// isOnlyIn reports whether the new tree has a word that no old item but this one had, once or more.
func (m *Matching) isOnlyIn(o int32, id wordID) bool {
	e := &m.vocabulary.entries[id]
	return !e.kind.isSmallNumber() && len(m.vocabulary.placesIn(id, oldSide, &m.old.items[o])) == int(e.count[oldSide])
}

// isListOf reports whether a new item holds another and more like it, and so is no mere wrapper.
func (m *Matching) isListOf(holder, n int32) bool {
	const mostGrowth = 1.5
	outer, it := &m.new.items[holder], &m.new.items[n]
	if outer.weight > mostGrowth*it.weight {
		return true
	}
	words := m.new.wordsOf(n)
	m.hold(words)
	defer m.release(words)
	_, before := m.overlap(m.new.words[outer.first:it.first])
	_, after := m.overlap(m.new.words[it.last:outer.last])
	return len(words) > 2 && 2*max(before, after) > len(words)
}
