package match

import "slices"

// This file links elements by the words that set them apart.

// linkByWords links the free descendants of a linked pair, outer ones first.
// It passes over those of a pair with the same words, which can wait.
func (m *Matching) linkByWords(scopeOld, scopeNew int32) {
	if len(m.vocabulary.places) == 0 {
		return
	}
	scope := [2]int32{scopeOld, scopeNew}
	var leaders, twins []int32
	for o := scopeOld + 1; o < m.old.items[scopeOld].after; {
		it := &m.old.items[o]
		descends := it.free() || it.is(large) && scopeOld == 0
		if it.free() && m.linkable(it) {
			if n := m.partnerByWords(o, scope); n != none {
				m.link(o, n)
				descends = it.sum != m.new.items[n].sum
				if next := m.old.next(o); next != none && m.old.items[next].name != it.name && !it.is(inline) {
					leaders = append(leaders, o)
				}
			} else if m.search.twins {
				twins = append(twins, o)
			}
		}
		if descends {
			o++
		} else {
			o = it.after
		}
	}
	for _, leader := range leaders {
		m.linkFollowers(leader, scopeNew)
	}
	// Some twins are accounted for now, which may leave one on each side.
	for _, o := range twins {
		if owner := m.old.owner(o); m.old.items[o].free() && !m.isUnchanged(oldSide, owner, scopeOld) {
			if n := m.partnerByWords(o, scope); n != none {
				m.link(o, n)
			}
		}
	}
}

// linkFollowers links the items that only the one before them tells apart, like
// the paragraphs under a heading, or the definition after a term.
func (m *Matching) linkFollowers(leader, scopeNew int32) {
	name := m.old.items[leader].name
	for o := m.old.next(leader); o != none && m.old.items[o].free() && m.old.items[o].name != name; o = m.old.next(o) {
		n := m.followerOf(m.old.items[leader].partner, o, scopeNew)
		if n == none {
			return
		}
		m.link(o, n)
		leader = o
	}
}

// followerOf returns the one most like o of the few free items after a new one.
func (m *Matching) followerOf(leader, o, scopeNew int32) int32 {
	const reach = 4
	found, bar := int32(none), 0.5
	before := &m.old.items[o]
	if before.sum == 0 || !m.linkable(before) {
		return none
	}
	end := m.new.items[m.new.owner(leader)].after
	for n, left := m.new.items[leader].after, reach; n < end && left > 0 && m.new.items[n].free(); left-- {
		after := &m.new.items[n]
		if after.is(wraps) && !before.is(wraps) {
			n++
			continue
		}
		if m.new.holdsAnyLink(n) || found != none && after.parent != m.new.items[found].parent {
			break
		}
		if like := m.likeness(o, n) - tagCost(before, after)/4; like > bar && m.linkable(after) && m.isOpen(n, scopeNew) {
			found, bar = n, like+0.05
		}
		n = after.after
	}
	return found
}

// isUnchanged reports whether an item, other than the scope, is linked to one with the same words.
func (m *Matching) isUnchanged(side int, i, scope int32) bool {
	it := &m.outline(side).items[i]
	return i != scope && it.partner != none && !it.is(large) && it.sum == m.outline(1 - side).items[it.partner].sum
}

func (m *Matching) linkable(it *item) bool { return !m.acrossTags || !it.is(flows) }

func (m *Matching) partnerByWords(o int32, scope [2]int32) int32 {
	n := m.partnerByHeading(o, scope)
	if n == none {
		n = m.mutualBest(o, scope)
	}
	// An element whose words all went into a new child has not become that child, nor the other way round.
	if n != none && m.new.items[n].tag != m.old.items[o].tag {
		if holder := m.new.holderLike(n, m.old.items[o].tag); holder != none {
			n = holder
		} else if m.old.holderLike(o, m.new.items[n].tag) != none {
			return none
		}
	}
	if n == none || !m.isOpen(n, scope[newSide]) || !m.mayLink(o, n) || m.leftBehind(o) {
		return none
	}
	return n
}

// holderLike returns the free item around one that has a tag, or none.
func (o *outline) holderLike(i int32, tag uint16) int32 {
	for at := o.items[i].parent; o.items[at].free(); at = o.items[at].parent {
		if o.items[at].tag == tag {
			return at
		}
	}
	return none
}

// isOpen reports whether a new item can still be linked: no caller has the content
// that it is in, and that is not accounted for by an item with the same words.
func (m *Matching) isOpen(n, scope int32) bool {
	owner := m.new.owner(n)
	return owner == scope || !m.isSettled(owner) && !m.isUnchanged(newSide, owner, scope)
}

func (m *Matching) isSettled(n int32) bool {
	it := &m.new.items[n]
	return it.is(absorbed|grouped) || m.old.items[it.partner].is(settled)
}

// mutualBest returns the item that is clearly most like o, if none is more like that than o.
func (m *Matching) mutualBest(o int32, scope [2]int32) int32 {
	best, sure := m.mostAlike(oldSide, o, scope[newSide])
	if !sure || !m.sharesEnough(o, best) {
		return none
	}
	if before, after := &m.old.items[o], &m.new.items[best.index]; before.sum == after.sum && before.name == after.name && m.search.unique {
		return best.index
	}
	back, sure := m.mostAlike(newSide, best.index, scope[oldSide])
	if !sure || !m.old.nested(back.index, o) {
		return none
	}
	if m.old.within(o).holds(back.index) {
		// It is more like a part of o. That has first claim, unless it is more like a part of it.
		if inner, sure := m.mostAlike(oldSide, back.index, scope[newSide]); !sure || !m.new.within(best.index).holds(inner.index) {
			return none
		}
	}
	return best.index
}

// partnerByHeading follows a section's heading, which says more than the
// content: a column stays the same column when all its cards leave.
func (m *Matching) partnerByHeading(o int32, scope [2]int32) int32 {
	const telling = 0.2
	before := &m.old.items[o]
	if o+1 == before.after || !m.old.items[o+1].is(heading) || m.old.items[o+1].weight < telling || m.old.next(o+1) == none {
		return none
	}
	title := m.mutualBest(o+1, scope)
	if title == none {
		return none
	}
	n := title - 1
	if after := &m.new.items[n]; m.new.items[title].parent != n || !after.free() || after.tag != before.tag {
		return none
	}
	return n
}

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
			return lost > 3*kept && !slices.ContainsFunc(m.old.wordsOf(o), func(id wordID) bool { return m.isOnlyIn(o, id) })
		}
	}
	return false
}

// isOnlyIn reports whether the new tree has a word that no old item but this one had, once or more.
func (m *Matching) isOnlyIn(o int32, id wordID) bool {
	e := &m.vocabulary.entries[id]
	return !e.kind.isSmallNumber() && len(m.vocabulary.placesIn(id, oldSide, &m.old.items[o])) == int(e.count[oldSide])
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

// hasLikeSibling reports whether an item of its kind is one of the nearest siblings of an old item.
func (m *Matching) hasLikeSibling(o int32) bool {
	const reach = 4
	it := &m.old.items[o]
	for _, step := range [...]func(int32) int32{m.old.next, m.old.previous} {
		for sibling, left := step(o), reach; sibling != none && left > 0; sibling, left = step(sibling), left-1 {
			if other := &m.old.items[sibling]; it.name == other.name && !other.is(stretch) || it.is(list) && other.is(list) {
				return true
			}
		}
	}
	return false
}

// mayLink reports whether an item that its words found in some place can have gone there.
func (m *Matching) mayLink(o, n int32) bool {
	before, after := &m.old.items[o], &m.new.items[n]
	owner := m.old.owner(o)
	home := m.old.items[owner].partner
	stays := m.new.owner(n) == home
	switch {
	case m.acrossTags && !stays && m.holdsAncestor(n, owner):
		return false // the edits of a nesting that is turned inside out would depend on each other
	case before.is(hasID) && after.is(hasID) && m.old.words[before.first] == m.new.words[after.first]:
		return true
	case before.is(cell), before.after == o+1 && m.onlyNumbers(o):
		return stays && owner == before.parent
	case stays:
		return true
	case before.is(flows) || after.is(flows):
		return false
	}
	// If a card's one status or list is in another card now, and it has a new one, then
	// the content changed places. The elements may have, too.
	const fewWords = 2
	if (before.last-before.first <= fewWords || before.is(list)) && !m.hasLikeSibling(o) && m.hasFreeChild(home, before.tag) {
		if !before.is(list) {
			before.flags |= doubtful
		}
		return false
	}
	return true
}

// holdsAncestor reports whether a new item holds the partner of an old one, or of one around that.
func (m *Matching) holdsAncestor(n, o int32) bool {
	for ; o != none; o = m.old.owner(o) {
		if m.new.within(n).holds(m.old.items[o].partner) {
			return true
		}
	}
	return false
}

// hasFreeChild reports whether one of the first children of a new item is free and has this tag.
func (m *Matching) hasFreeChild(parent int32, tag uint16) bool {
	const reach = 32
	for n, left := parent+1, reach; n < m.new.items[parent].after && left > 0; n, left = m.new.items[n].after, left-1 {
		if m.new.items[n].free() && m.new.items[n].tag == tag {
			return true
		}
	}
	return false
}
