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
