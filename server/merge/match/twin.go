package match

import (
	"slices"

	"htmlclay/server/merge/align"
)

// This file finds what an element may have become, when that is too unsure for a link.

// fewWords is the size of the largest item that is taken for one of many like it.
const fewWords = 256

// Twin returns a new element that an old one may have become, when neither is linked: it has
// all its words, or some that only it had, or its place. No two old elements get the same twin.
func (m *Matching) Twin(element align.Span) (twin align.Span, found bool) {
	o := m.old.itemAt(element)
	if o == none || !m.old.items[o].free() {
		return twin, false
	}
	if _, known := m.twins[o]; !known {
		m.twins[o] = m.twinOf(o)
	}
	if m.twins[o] == none {
		return twin, false
	}
	return m.new.items[m.twins[o]].span(), true
}

func (m *Matching) twinOf(o int32) int32 {
	twin := m.twinByWords(o)
	if twin == none {
		twin = m.twinByPlace(o)
	}
	if twin == none || !m.old.items[o].free() {
		return none
	}
	m.new.items[twin].flags |= isTwin
	return twin
}

// twinByPlace returns the item as far into a list that was replaced as the old one was.
func (m *Matching) twinByPlace(o int32) int32 {
	for _, lists := range m.replaced {
		if i, found := slices.BinarySearch(lists[oldSide], o); found {
			n := lists[newSide][i*len(lists[newSide])/len(lists[oldSide])]
			if !m.new.items[n].is(isTwin) && m.isSpare(n) {
				return n
			}
		}
	}
	return none
}

func (m *Matching) twinByWords(o int32) int32 {
	const nearlyAll = 0.95
	if m.onlyNumbers(o) || len(m.old.wordsOf(o)) > fewWords {
		return none
	}
	before, whole := &m.old.items[o], m.vocabulary.fullWeight(m.old.wordsOf(o))
	twin, least := int32(none), 0.0
	for _, c := range slices.Clone(m.candidatesFor(oldSide, o, 0)) {
		after := &m.new.items[c.index]
		isAlike := c.shared >= nearlyAll*whole && after.last-after.first <= 2*(before.last-before.first)+4 || m.recalls(c.index, o) || m.resembles(c.index, o)
		isAlike = isAlike && after.is(holdsText) == before.is(holdsText)
		if cost := c.distance + tagCost(before, after); isAlike && (twin == none || cost < least) && !after.is(isTwin) && m.isSpare(c.index) {
			twin, least = c.index, cost
		}
	}
	return twin
}

// recalls reports whether a new item has more of the words that only an old one had than chance would give it.
func (m *Matching) recalls(n, o int32) bool {
	const oneIn = 8
	own, kept := 0, 0
	for _, id := range m.old.wordsOf(o) {
		if e := &m.vocabulary.entries[id]; e.count[oldSide] == 1 && e.long {
			own++
			kept += min(1, len(m.vocabulary.placesIn(id, newSide, &m.new.items[n])))
		}
	}
	return kept > 0 && oneIn*kept >= own && len(m.new.wordsOf(n)) <= fewWords
}

// resembles reports whether a new item has half the words of an old one, and more of them than that one's neighbours have.
func (m *Matching) resembles(n, o int32) bool {
	const clearly = 0.25
	like := m.likeness(o, n)
	if like < 0.5 {
		return false
	}
	isOwnAndKept := func(id wordID) bool {
		return m.isOnlyIn(o, id) && len(m.vocabulary.placesIn(id, newSide, &m.new.items[n])) > 0
	}
	isAsLike := func(sibling int32) bool {
		return sibling != none && m.likenessOf(m.old.wordsOf(o), m.old.wordsOf(sibling)) > like-clearly
	}
	return slices.ContainsFunc(m.old.wordsOf(o), isOwnAndKept) || !isAsLike(m.old.previous(o)) && !isAsLike(m.old.next(o))
}

// HasLookAlike reports whether a new element that is not linked has half the words of an old one.
func (m *Matching) HasLookAlike(element align.Span) bool {
	o := m.old.itemAt(element)
	if o == none {
		return false
	}
	m.search.work += len(m.new.items)
	for i := range m.new.items {
		if n := int32(i); m.exhausted() || m.new.items[n].free() && m.likeness(o, n) >= 0.5 && m.isSpare(n) {
			return true
		}
	}
	return false
}

// isSpare reports whether a new item is a block that neither has nor holds a link, once all around it is linked.
func (m *Matching) isSpare(n int32) bool {
	for m.new.items[n].free() && !m.new.items[n].is(inline) {
		waiting := int32(none)
		for owner := m.new.owner(n); owner != none; owner = m.new.owner(owner) {
			if !m.isSettled(owner) {
				waiting = owner
			}
		}
		if waiting == none {
			return !m.new.holdsAnyLink(n)
		}
		l := m.linkOf(m.new.items[waiting].partner)
		if l.Kind == Equal {
			break
		}
		m.settle(l.item)
	}
	return false
}
