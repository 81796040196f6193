package match

// This file decides whether an element went where its words are, or only its content did.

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
	case before.is(flows) || after.is(flows), m.isFrame(o, n):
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

// isFrame reports whether the parent that an item would leave, and the one that it would join, each hold
// just one element before and after, with its tag. Those stay, as editable regions do, whatever their content does.
func (m *Matching) isFrame(o, n int32) bool {
	tag := m.old.items[o].tag
	framed := func(before, after int32) bool {
		return before != none && after != none && m.old.holdsOnly(before, tag) && m.new.holdsOnly(after, tag)
	}
	left, joined := m.old.items[o].parent, m.new.items[n].parent
	return m.old.items[o].is(holdsBlocks) && !m.old.items[o].is(row) &&
		framed(left, m.old.items[left].partner) && framed(m.new.items[joined].partner, joined)
}

// holdsOnly reports whether an item has one child, with this tag.
func (o *outline) holdsOnly(i int32, tag uint16) bool {
	return !o.within(i).empty() && o.items[i+1].tag == tag && o.next(i+1) == none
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
