package match

import (
	"iter"
	"sort"

	"htmlclay/server/merge/align"
)

// This file answers questions about what is not linked.

// itemAt returns the item that takes some positions, or none.
func (o *outline) itemAt(element align.Span) int32 {
	i := sort.Search(len(o.items), func(i int) bool { return int(o.items[i].pos) >= element.From })
	if i == len(o.items) || o.items[i].span() != element {
		return none
	}
	return int32(i)
}

// HasOthers reports whether an element of the new tree is linked, or holds a link outside of some positions.
func (m *Matching) HasOthers(element, except align.Span) bool {
	items := m.new.items
	i := m.new.itemAt(element)
	if i == none {
		return true // it is part of an equal stretch
	}
	if owner := m.new.owner(i); owner != none && items[owner].partner != none && items[owner].hash == m.old.items[items[owner].partner].hash {
		return true // it is part of an equal element, whose parts need no links
	}
	for end := items[i].after; i < end; {
		switch it := &items[i]; {
		case except.From <= int(it.pos) && int(it.end) <= except.To:
			i = it.after
		case it.free():
			i++
		default:
			return true
		}
	}
	return false
}

// Find returns the element of the new tree that has a word in its own text, if
// what changed of each tree has that word once.
func (m *Matching) Find(spelled []byte) (element align.Span, found bool) {
	w, _ := firstWord(spelled)
	id, found := m.vocabulary.find(w)
	if !found || m.vocabulary.entries[id].count != [2]int32{1, 1} {
		return element, false
	}
	return m.new.items[m.new.holder(m.vocabulary.placesIn(id, newSide, &m.new.items[0])[0])].span(), true
}

// fewWords is the size of the largest item that is taken for one of many like it.
const fewWords = 256

// Twin returns a new element that has all the words of an old one and few
// others, when neither is linked. No two old elements get the same twin.
func (m *Matching) Twin(element align.Span) (twin align.Span, found bool) {
	o := m.old.itemAt(element)
	if o == none || !m.old.items[o].free() || m.onlyNumbers(o) || len(m.old.wordsOf(o)) > fewWords {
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
	const nearlyAll = 0.95
	before, whole := &m.old.items[o], m.vocabulary.fullWeight(m.old.wordsOf(o))
	twin, least := int32(none), 0.0
	for _, c := range m.candidatesFor(oldSide, o, 0) {
		after := &m.new.items[c.index]
		// What is in a content that nobody has looked into may yet be linked.
		isSpare := after.free() && !after.is(inline|isTwin) && !m.new.holdsAnyLink(c.index) && m.isSettled(c.owner)
		isAlike := c.shared >= nearlyAll*whole && after.last-after.first <= 2*(before.last-before.first)+4
		if cost := c.distance + tagCost(before, after); isSpare && isAlike && (twin == none || cost < least) {
			twin, least = c.index, cost
		}
	}
	if twin != none {
		m.new.items[twin].flags |= isTwin
	}
	return twin
}

// IsNew reports whether what changed of the old tree lacks a word.
func (m *Matching) IsNew(spelled []byte) bool {
	w, _ := firstWord(spelled)
	_, found := m.vocabulary.find(w)
	return !found
}

// MayHave returns the elements of the new tree whose own text may have one of some new words.
func (m *Matching) MayHave(words iter.Seq[string]) (elements []align.Span) {
	var wanted [1 << 16]bool
	for spelled := range words {
		w, _ := firstWord([]byte(spelled))
		wanted[w.letters] = true
	}
	seen := map[int32]bool{}
	for at, id := range m.new.words {
		if id >= 0 || !wanted[^id] {
			continue
		}
		if holder := m.new.holder(int32(at)); !seen[holder] {
			seen[holder] = true
			elements = append(elements, m.new.items[holder].span())
		}
	}
	return elements
}
