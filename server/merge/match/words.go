package match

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
				if next := m.old.next(o); next != none && !it.is(inline) && m.mayFollow(o, next) {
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
	first := leader
	for o := m.old.next(leader); o != none && m.old.items[o].free() && m.mayFollow(first, o); o = m.old.next(o) {
		n := m.followerOf(m.old.items[leader].partner, o, scopeNew)
		if n == none {
			return
		}
		m.link(o, n)
		leader = o
	}
}

// mayFollow reports whether an old item may belong to an earlier sibling: it is of another
// kind or, as in a grid, has no words of its own and none of the other's.
func (m *Matching) mayFollow(leader, o int32) bool {
	first, it := &m.old.items[leader], &m.old.items[o]
	if first.name != it.name {
		return true
	}
	if it.is(row|cell|stretch|holdsBlocks) || it.weight > first.weight/2 || it.last-it.first > fewWords {
		return false
	}
	isNamed := func(i int32) bool {
		lost, kept := m.ownWords(i)
		return lost+kept > 0 || m.old.items[i].is(stretch)
	}
	if start := it.parent + 1; m.old.items[start].last-m.old.items[start].first <= fewWords && !isNamed(start) {
		return false // the names come last
	}
	return !isNamed(o) && m.likenessOf(m.old.wordsOf(leader), m.old.wordsOf(o)) == 0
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
			if next := m.new.next(n); next != none && m.new.items[next].sum == after.sum && m.new.items[next].name == before.name && after.name != before.name {
				n = next // the wrapper quotes it
			} else {
				n++
			}
			continue
		}
		if m.new.holdsAnyLink(n) || found != none && after.parent != m.new.items[found].parent {
			break
		}
		if like := m.likeness(o, n) - tagCost(before, after)/4; like > bar && before.is(holdsText) == after.is(holdsText) && m.linkable(after) && m.isOpen(n, scopeNew) {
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
	if n != none && m.new.items[n].is(holdsBlocks) && !m.old.items[o].is(holdsBlocks) {
		if inner := m.search.nearest[newSide]; m.new.within(n).holds(inner) && m.new.items[inner].free() && m.isListOf(n, inner) {
			n = inner
		}
	}
	// An element whose words all went into a new child has not become that child, nor the other way round.
	if n != none && m.new.items[n].tag != m.old.items[o].tag {
		if holder := m.new.holderLike(n, &m.old.items[o]); holder != none && !m.isListOf(holder, n) {
			n = holder
		} else if m.old.holderLike(o, &m.new.items[n]) != none {
			return none
		}
	}
	if n == none || m.old.items[o].is(holdsText) != m.new.items[n].is(holdsText) || !m.isOpen(n, scope[newSide]) || !m.mayLink(o, n) || m.leftBehind(o) {
		return none
	}
	return n
}

// holderLike returns the free item around one that has the tag of another, or none.
// One further in comes first if it may only have got an id.
func (o *outline) holderLike(i int32, other *item) int32 {
	named := int32(none)
	for at := i; at == i || o.items[at].free(); at = o.items[at].parent {
		switch it := &o.items[at]; {
		case it.tag == other.tag && named != none:
			return named
		case it.tag == other.tag:
			return at
		case it.name == other.name && it.class == other.class && it.is(hasID) && !other.is(hasID):
			named = at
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
	if o+1 == before.after || !m.old.items[o+1].is(heading) || m.old.items[o+1].weight < telling || m.old.next(o+1) == none && before.class == 0 {
		return none
	}
	title := m.mutualBest(o+1, scope)
	if title == none {
		return none
	}
	// The heading comes first in it, maybe inside a new header.
	for n := title - 1; n >= title-2 && m.new.items[n+1].parent == n && m.new.items[n].free(); n-- {
		if after := &m.new.items[n]; after.tag == before.tag && n == title-1 || after.class != 0 && after.class == before.class {
			return n
		}
	}
	return none
}
