package merge

import (
	"maps"
	"slices"
	"sync"
)

// This file checks that an edit among words which many items have stays with the name of its item:
// the nearest words that no other has. It relies on no match, and on no kind of markup.

// named is the item around an edit.
type named struct {
	// anchor is the word that the edit changes or stands beside.
	anchor string
	// gap is the kind of tie between the two.
	gap   int
	names []string
	// where is the item in the base.
	where span
	// isFlat is set if nothing but its name marks where it starts.
	isFlat bool
}

// clashOfName finds an edit that would land in an item of another name.
func (m *merger) clashOfName(e *edit, holder *content) (c clash, found bool) {
	const mostChecked = 4 << 10
	if e.kind != reworded || e.spacing || m.namesChecked > mostChecked || m.base.Hash == m.theirs.root.Hash || holder.sparesAround(e.Old) {
		return c, false
	}
	if e.deletes() && len(m.imageOf(e.Old).spans) == 0 {
		return c, false // they deleted it too
	}
	line := lineAround(m.base, e.Old)
	if m.reversed && !line.Large() && hasLookAlike(line) && !line.Cell() && !m.mine.sparesASibling(line) {
		return c, false // what is done to each item suits any
	}
	m.namesChecked++
	base := streamAround(m.base, e.Old.From)
	item, follows, found := base.namedAt(e)
	theirs := m.theirStreamAt(e, follows)
	// A word that they have twice is no name. A label before it may be.
	isShared := func(word string) bool { return theirs().counts[word] > 1 }
	hasOwnName := func() bool {
		return slices.ContainsFunc(slices.Concat(item.names, base.namesIn(base.block())), func(name string) bool { return !isShared(name) })
	}
	if label, has := base.labelBefore(); has && item.anchor != "" && !hasOwnName() &&
		isShared(item.anchor) && theirs().counts[label.word] == 1 && !theirs().goesWith(theirs().places(label.word)[0], item, base) &&
		base.goesWith(base.places(label.word)[0], item, base) {
		return m.wordClash(union(label.span, e.words.Old)), true
	}
	if !found || item.isFlat && line.Cell() && contains(spanOf(line.Parent), item.where) {
		return c, false // the cells of a row are told apart by their columns
	}
	if !base.isIn(item, base) {
		return c, false
	}
	if !item.isFlat && !e.deletes() && !m.mine.matching.Typed {
		other, found := streamAround(m.mine.root, e.New.From).otherName(item, base)
		both := union(union(item.where, other), e.words.Old)
		if found && slices.ContainsFunc(m.theirs.near(both), func(e *edit) bool { return e.kind != unchanged && !e.spacing }) {
			return m.wordClash(both), true
		}
	}
	if theirs().isIn(item, base) || m.theirs.typedNoOther(item) {
		return c, false
	}
	return m.wordClash(union(item.where, e.words.Old)), true
}

// typedNoOther reports whether the side only put in text, and none that could be another item like this one.
func (s *side) typedNoOther(item named) bool {
	return s.matching.Typed && !slices.ContainsFunc(s.allEdits(), func(e *edit) bool {
		return wordsIn(s.root, e.words.New)[item.anchor] > 0
	})
}

// theirStreamAt returns a way to get their words around an edit, which may follow what they inserted there.
func (m *merger) theirStreamAt(e *edit, follows bool) func() stream {
	return sync.OnceValue(func() stream {
		point := m.theirs.pointAt(e.Old.From)
		if !follows {
			point.pos = point.end()
		}
		return streamAround(m.theirs.root, point.pos)
	})
}

// block returns the terms that no edge of a block parts from the point.
func (s stream) block() span {
	u := span{From: s.point, To: s.point + 1}
	for s.tieAt(u.From)%tiesPerDepth > betweenBlocks {
		u.From--
	}
	for s.tieAt(u.To)%tiesPerDepth > betweenBlocks {
		u.To++
	}
	return u
}

// labelBefore returns the word of the block before the point's, if that is all it has and no other has it.
func (s stream) labelBefore() (label term, found bool) {
	first := s.block().From
	if first == 0 {
		return label, false
	}
	label = s.terms[first-1]
	return label, s.counts[label.word] == 1 && hasLetter(label.word) && s.tieAt(first-1)%tiesPerDepth <= betweenBlocks && s.tieAt(first-1) <= s.tieAt(first)
}

// namedAt returns the item around the point, if it has look-alikes, and whether the point follows its anchor.
func (s stream) namedAt(e *edit) (item named, follows, found bool) {
	// An edit at the end of a line belongs to that line, unless it only takes out the next.
	next := textOf(e.content.side.root, span{From: e.New.To, To: e.New.To + 1})
	goesOn := !e.deletes() || len(next) > 0 && (next[0] == ' ' || isWord(next))
	anchor := s.point + 1
	if follows = e.inserts() && s.tieAt(s.point) == s.tieAt(anchor) || goesOn && s.tieAt(s.point) > s.tieAt(anchor); follows {
		anchor = s.point - 1
	}
	if anchor < 0 || anchor == len(s.terms) || s.tieBetween(anchor, s.point)%tiesPerDepth <= betweenBlocks {
		return item, false, false
	}
	own, ownTie := span{From: min(anchor, s.point), To: max(anchor, s.point) + 1}, s.tieBetween(anchor, s.point)
	item.anchor, item.gap = s.terms[anchor].word, ownTie%tiesPerDepth
	if s.counts[item.anchor] == 1 {
		return item, follows, false
	}
	for len(item.names) == 0 {
		tie := max(s.tieAt(own.From), s.tieAt(own.To))
		if tie < 0 {
			return item, false, false
		}
		wider := s.unit(anchor, min(tie, ownTie))
		if s.wordsOf(wider)[item.anchor] > s.wordsOf(own)[item.anchor] && tie%tiesPerDepth != betweenWords {
			return s.labelled(item, own, wider, tie+1), follows, s.hasLookAlike(item.anchor, own, tie+1, 1)
		}
		own, ownTie, item.names = wider, min(tie, ownTie), s.namesIn(wider)
	}
	item.where = s.spanOf(own)
	return item, follows, s.hasLookAlike(item.anchor, own, ownTie, 0.5)
}

// labelled names a unit that has no name by the units before it in a list, back to one that has the anchor too.
// The first item of the list is no longer than the second.
func (s stream) labelled(item named, own, list span, tie int) named {
	if item.isFlat = true; s.endsWithName(list, tie, s) {
		flip := func(u span) span { return span{From: len(s.terms) - u.To, To: len(s.terms) - u.From} }
		s, own, list = s.backwards(), flip(own), flip(list)
	}
	for next := own; own.From > list.From; {
		if next.To < list.To {
			if next = s.unit(next.To, tie); s.wordsOf(next)[item.anchor] > 0 && len(item.names) > 0 {
				break
			}
		}
		previous := s.unit(own.From-1, tie)
		if s.wordsOf(previous)[item.anchor] > 0 || len(item.names) > 0 && len(s.namesIn(previous)) == 0 {
			break
		}
		if own.From = previous.From; len(s.namesIn(previous)) > 0 {
			item.names, item.where = append(item.names, s.namesIn(previous)...), s.spanOf(own)
		}
	}
	return item
}

func (s stream) spanOf(u span) span { return union(s.terms[u.From].span, s.terms[u.To-1].span) }

// namesIn returns the words of a unit that come once. Numbers count only if there is nothing else.
func (s stream) namesIn(u span) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(s.wordsOf(u))), func(word string) bool { return s.counts[word] > 1 })
	if slices.ContainsFunc(names, hasLetter) {
		return slices.DeleteFunc(names, func(word string) bool { return !hasLetter(word) })
	}
	return names
}

// hasLookAlike reports whether another unit with the anchor is at least so much like one.
func (s stream) hasLookAlike(anchor string, own span, tie int, least float64) bool {
	words, done := s.wordsOf(own), 0
	for _, i := range s.places(anchor) {
		if i >= done && (i < own.From || i >= own.To) {
			other := s.unit(i, tie)
			if done = other.To; likeness(words, s.wordsOf(other)) >= least {
				return true
			}
		}
	}
	return false
}

// otherName returns where the base has the name that the point is with, if that is not the item's. A diff
// may take an edit of the item after a deleted one for an edit of the deleted one.
func (s stream) otherName(item named, base stream) (where span, found bool) {
	isOwn := func(name string) bool { return s.counts[name] > 0 }
	if slices.ContainsFunc(item.names, isOwn) {
		return where, false
	}
	for unit := range s.unitsAround(max(s.tieAt(s.point), s.tieAt(s.point+1), 0)) {
		if s.spanOf(unit).Len() > 2*item.where.Len() {
			break
		}
		for _, t := range s.terms[unit.From:unit.To] {
			if base.counts[t.word] == 1 && hasLetter(t.word) {
				return base.terms[base.places(t.word)[0]].span, true
			}
		}
	}
	return where, false
}

// isIn reports whether the point may be in an item of the base.
func (s stream) isIn(item named, base stream) bool {
	with, against := 0, 0
	isSingle := func(name string) bool { return s.counts[name] == 1 }
	hasSingle := slices.ContainsFunc(item.names, isSingle)
	for _, name := range item.names {
		if hasSingle && !isSingle(name) {
			continue
		}
		if slices.ContainsFunc(s.places(name), func(i int) bool { return s.goesWith(i, item, base) }) {
			with++
		} else if s.counts[name] > 0 {
			against++
		}
	}
	if with+against > 0 {
		return against == 0 || with > 0 && !item.isFlat
	}
	isRetyped := func(name string) bool { return isTypedInto(name, base.counts, s.counts) }
	return !slices.ContainsFunc(item.names, hasLetter) || slices.ContainsFunc(item.names, isRetyped)
}

// goesWith reports whether no other anchor has a better claim to the name at an index than the point has.
func (s stream) goesWith(name int, item named, base stream) bool {
	tie := s.tieBetween(name, s.point)
	if tie%tiesPerDepth <= betweenBlocks && s.endsWithName(s.unit(name, tie), tie+1, base) {
		s, name = s.backwards(), len(s.terms)-1-name
	}
	anchors := s.places(item.anchor)
	others := slices.DeleteFunc(slices.Clone(anchors), func(i int) bool {
		return (i == s.point-1 || i == s.point+1) && s.tieBetween(i, s.point)%tiesPerDepth >= item.gap
	})
	return !slices.ContainsFunc(others, func(other int) bool {
		if len(others) == len(anchors) && name < other && s.isSoonAfter(name, other, base) {
			return true // the anchor is still with the name, and the point is not with the anchor
		}
		// In a list that nothing divides into items, a name comes first, unless the list ends with one.
		isNext := name < other && (other < s.point || s.point < name)
		claim := s.tieBetween(name, other)
		return claim > tie || claim == tie && tie%tiesPerDepth != betweenWords && isNext
	})
}

// isSoonAfter reports whether a term follows a name before any other does, and about as soon as the item ended.
func (s stream) isSoonAfter(name, other int, base stream) bool {
	const spare = 2
	isName := func(t term) bool { return t.word != "" && base.counts[t.word] == 1 }
	was := base.places(s.terms[name].word)[0]
	return was < base.point && other-name <= base.point-was+spare && !slices.ContainsFunc(s.terms[name+1:other], isName)
}
