package match

import "slices"

// This file sees through ids and numbers that only count the items.

// forgetReplacedIDs ignores the ids of a list in which every item lost its id. Those were given anew, and say nothing.
func (m *Matching) forgetReplacedIDs() {
	const fewest = 3
	lost, kept := map[int32]int{}, map[int32]bool{}
	idOf := func(it *item) *entry { return &m.vocabulary.entries[m.old.words[it.first]] }
	for i := range m.old.items {
		if it := &m.old.items[i]; it.is(stretch) || it.is(hasID) && idOf(it).shared() {
			kept[it.parent] = true
		} else if it.is(hasID) {
			lost[it.parent]++
		}
	}
	for i := 0; i < len(m.old.items) && len(lost) > 0; i++ {
		if it := &m.old.items[i]; it.is(hasID) && lost[it.parent] >= fewest && !kept[it.parent] {
			idOf(it).kind, it.flags = shortNumber, it.flags&^hasID
		}
	}
}

// onlyNumbers reports whether an old item has no words but short numbers.
func (m *Matching) onlyNumbers(o int32) bool {
	return !slices.ContainsFunc(m.old.wordsOf(o), func(id wordID) bool {
		return !m.vocabulary.entries[id].kind.isSmallNumber()
	})
}

// renumbered reports whether an item lacks the first ordinal of some words, and has little but numbers of them.
func (m *Matching) renumbered(words []wordID, after *item) bool {
	lacks := false
	for _, id := range words {
		switch e := &m.vocabulary.entries[id]; e.kind {
		case ordinal:
			lacks = lacks || len(m.vocabulary.placesIn(id, newSide, after)) == 0
		case plainWord, idValue:
			if e.count == [2]int32{1, 1} && len(m.vocabulary.placesIn(id, newSide, after)) > 0 {
				return false
			}
		}
	}
	return lacks
}
