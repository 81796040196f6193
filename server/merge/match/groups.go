package match

import "slices"

// group is the paragraphs on each side of a split or a join.
type group struct{ old, new extent }

const (
	// mostParts bounds the paragraphs that one is followed into.
	mostParts = 32
	// largestPart is the size of the largest paragraph that is followed.
	largestPart = 32 << 10
)

// growGroups extends the links of paragraphs over the neighbours that some of
// their words went to or came from.
func (m *Matching) growGroups(scopeOld, scopeNew int32) {
	for o := scopeOld + 1; o < m.old.items[scopeOld].after; {
		it := &m.old.items[o]
		if it.free() {
			o++
			continue
		}
		if n := it.partner; n != none && it.sum != m.new.items[n].sum && m.new.owner(n) == scopeNew {
			m.growGroup(o, n)
		}
		o = it.after
	}
}

func (m *Matching) growGroup(o, n int32) {
	if !m.old.items[o].isParagraph() || !m.new.items[n].isParagraph() {
		return
	}
	alone := group{m.old.whole(o), m.new.whole(n)}
	g := alone
	for range mostParts {
		if !m.grow(newSide, &g.new, m.old.wordsIn(g.old)) && !m.grow(oldSide, &g.old, m.new.wordsIn(g.new)) {
			break
		}
	}
	if g == alone {
		return
	}
	m.groups[o] = g
	m.old.items[o].flags = m.old.items[o].flags&^byPlace | grouped
	m.new.items[n].flags |= grouped
	// An inline element may have been split too.
	for i := g.old.from; i < g.old.to; i++ {
		if it := &m.old.items[i]; it.is(inline) && it.partner != none && i != o {
			m.unlink(i)
		}
	}
}

// isParagraph reports whether an item holds running text. Cards that move between columns do not split the columns.
func (it *item) isParagraph() bool {
	return (!it.is(holdsBlocks) || it.is(ownsWords)) && !it.is(holdsText|stretch|large) && it.end-it.pos <= largestPart
}

func (o *outline) wordsIn(e extent) []wordID {
	return o.words[o.items[e.from].first:o.items[o.lastIn(e)].last]
}

// grow extends some members by a neighbour that has words of the other side
// which they lack, past any empty lines. It reports whether there was one.
func (m *Matching) grow(side int, members *extent, other []wordID) bool {
	t := m.outline(side)
	for _, way := range [...]struct {
		start int32
		step  func(int32) int32
	}{{t.lastIn(*members), t.next}, {members.from, t.previous}} {
		next := way.step(way.start)
		for passed := 0; passed < mostParts && next != none && m.joinable(side, next) && t.items[next].sum == 0; passed++ {
			next = way.step(next)
		}
		if next == none || !m.joinable(side, next) || !m.completes(t.wordsOf(next), t.wordsIn(*members), other) {
			continue
		}
		for i := way.start; i != next; {
			i = way.step(i)
			m.absorb(side, i)
		}
		*members = extent{min(members.from, next), max(members.to, t.items[next].after)}
		return true
	}
	return false
}

// joinable reports whether an item is a paragraph with no link, or a weak one.
func (m *Matching) joinable(side int, i int32) bool {
	it := &m.outline(side).items[i]
	if it.partner != none && side == newSide {
		i = it.partner
	}
	return it.isParagraph() && !it.is(absorbed|grouped) && (it.partner == none || m.old.items[i].is(byPlace))
}

func (m *Matching) absorb(side int, i int32) {
	it := &m.outline(side).items[i]
	switch {
	case it.partner == none:
	case side == oldSide:
		m.unlink(i)
	default:
		m.unlink(it.partner)
	}
	it.flags |= absorbed
}

// completes reports whether part supplies much of what rest lacks of whole.
func (m *Matching) completes(part, rest, whole []wordID) bool {
	v := &m.vocabulary
	if letters := v.lettersOf(part); letters != 0 && letters+v.lettersOf(rest) == v.lettersOf(whole) {
		return true
	}
	both := slices.Concat(rest, part)
	m.hold(whole)
	had, hadCount := m.overlap(rest)
	has, hasCount := m.overlap(both)
	m.release(whole)
	supplied, count := has-had, hasCount-hadCount
	const rare, lookAlike = 0.5, 0.5
	return count > 0 && (2*count >= len(part) && 2*supplied >= v.sharedWeight(part) ||
		2*count > len(whole)-hadCount && (count > 1 || supplied >= rare) && m.likenessOf(part, rest) < lookAlike)
}
