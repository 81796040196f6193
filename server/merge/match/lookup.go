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

// Twin returns a new element that has the words of an old one, and none from
// elsewhere, when neither is linked. No two old elements get the same twin.
func (m *Matching) Twin(element align.Span) (twin align.Span, found bool) {
	o := m.old.itemAt(element)
	if o == none {
		return twin, false
	}
	key, whole := m.knownWords(m.old, o)
	if key == 0 || !whole {
		return twin, false
	}
	if m.unlinked == nil {
		m.unlinked, m.twins = map[uint64][]int32{}, map[int32]int32{}
		for n := int32(0); int(n) < len(m.new.items); n++ {
			it := &m.new.items[n]
			if !it.free() || it.is(inline) {
				continue
			}
			if key, _ := m.knownWords(m.new, n); key != 0 {
				m.unlinked[key] = append(m.unlinked[key], n)
			}
		}
	}
	for m.twins[o] == 0 && len(m.unlinked[key]) > 0 {
		n := m.unlinked[key][0]
		m.unlinked[key] = m.unlinked[key][1:]
		// What is in a content that nobody has looked into may yet be linked.
		if after := &m.new.items[n]; after.free() && after.is(row) == m.old.items[o].is(row) && !m.new.holdsAnyLink(n) && !m.isOpen(n, none) {
			m.twins[o] = n
		}
	}
	return m.new.items[m.twins[o]].span(), m.twins[o] != 0
}

// knownWords returns a key for the plain words of an item that both trees have, and whether those are all.
func (m *Matching) knownWords(t *outline, i int32) (key uint64, whole bool) {
	words, unknown := t.wordsOf(i), 0
	if len(words) > fewWords {
		return 0, false
	}
	for _, id := range words {
		switch {
		case id >= 0 && m.vocabulary.entries[id].kind != plainWord:
		case id < 0 || !m.vocabulary.entries[id].shared():
			unknown++
		default:
			key += uint64(word{key: uint64(id) + 1}.hash())
		}
	}
	if 2*unknown > len(words) {
		return 0, false
	}
	return key, unknown == 0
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
