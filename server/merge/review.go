package merge

import (
	"maps"
	"slices"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// This file holds each of my edits against what they did at the same place.

// review drops my edits that are not needed, and notes a clash for those that cannot be carried over.
func (m *merger) review() {
	m.claimEmptyLines()
	covered := span{}
	var passed *edit
	for _, e := range m.edits {
		if e.dropped || inside(covered, e.Old) || passed != nil && e.kind != reworded && e.Old == passed.Old {
			continue
		}
		switch c, found := m.clashOf(e); {
		case !found && e.inserts() && e.kind != reworded:
			passed = e // and so do the other blocks that I put there
		case !found:
		case e.spacing:
			e.dropped = true
		default:
			m.clashes = append(m.clashes, c)
			if c.edges == wordEdges {
				covered = c.Old
			}
		}
	}
	for _, e := range m.edits {
		if e.kind == arrival && !e.dropped {
			m.reviewMove(e)
		}
	}
	m.reviewTheirs()
}

func (m *merger) clashOf(e *edit) (c clash, found bool) {
	holder := m.theirs.holder(e.Old)
	c, found = m.collisionOf(e, holder)
	// If we both rewrote the words that tell an item apart, those are the conflict.
	inWords := found && c.edges == wordEdges
	if !inWords {
		if c, found := m.clashOfLabel(e, holder); found {
			return c, true
		}
	}
	if doubted := holder.outermostDoubted(); doubted != nil && !m.leaves(e, doubted.link.Old) && (!inWords || m.isReplacedBeyond(doubted, c)) {
		return m.clashAround(e, doubted.link.Old), true
	}
	if inWords {
		return c, true
	}
	if doubted := e.content.outermostDoubted(); doubted != nil && m.theyAddTo(doubted) {
		return m.clashAround(e, doubted.link.Old), true
	}
	if line := m.linedUpWithAnother(e, holder); line != nil && !found {
		return m.elementClash(spanOf(line)), true
	}
	if found {
		return c, true
	}
	return firstClash(e, holder, m.clashOfReplaced, m.clashOfSection, m.clashOfColumns, m.clashOfDissolved, m.clashOfName, m.clashOfChance)
}

// isReplacedBeyond reports whether a clash of words leaves out part of what made an item into another.
func (m *merger) isReplacedBeyond(item *content, c clash) bool {
	return item.link.Doubtful || m.theyEditIn(m.base.At(item.link.Old.From), func(e *edit) bool {
		return e.kind == reworded && !e.spacing && !e.inserts() && (e.Old.To < c.Old.From || c.Old.To < e.Old.From)
	})
}

func firstClash(e *edit, holder *content, checks ...func(*edit, *content) (clash, bool)) (c clash, found bool) {
	for _, check := range checks {
		if c, found = check(e, holder); found {
			break
		}
	}
	return c, found
}

// clashAround is an elementClash that also covers an edit of the element's own tag.
func (m *merger) clashAround(e *edit, element span) clash {
	if c := m.elementClash(element); contains(c.Old, e.Old) {
		return c
	}
	return clash{Change: changeOf(element)}
}

// clashOfReplaced finds a change to the tag of an element that is another one in their version.
func (m *merger) clashOfReplaced(e *edit, holder *content) (c clash, found bool) {
	if e.kind != retagged || holder.link.Kind == match.Equal {
		return c, false
	}
	before, theirs := m.base.At(e.Old.From), m.theirs.tagAt(e.Old)
	if theirs == nil || holder.link.Old == spanOf(before) && !before.Inline() && !before.Cell() || m.reversed && !m.mine.sparesASibling(before) {
		return c, false
	}
	link := match.Link{Change: align.Change{Old: spanOf(before), New: spanOf(theirs)}, Kind: match.Edited}
	return clash{Change: changeOf(link.Old)}, before.Hash != theirs.Hash && holder.link.Kind != match.Group && m.theirs.becameAnother(link)
}

// reviewTheirs notes a clash for each edit of theirs in an item that I gave another label or name.
// A key does not do that, and a rewrite of theirs is meant for any item.
func (m *merger) reviewTheirs() {
	const few = 64
	if m.fresh && len(m.edits) == 1 || m.base.Hash == m.theirs.root.Hash {
		return
	}
	edits := m.theirs.top.appendEdits(nil, few)
	if len(edits) >= few {
		return
	}
	r := m.reverse()
	for _, e := range edits {
		if e.spacing || e.kind == arrival || e.unpaired {
			continue
		}
		if c, found := firstClash(e, m.mine.holder(e.Old), r.clashOfReordering, r.clashOfLabel, r.clashOfReplaced, r.clashOfSection, r.clashOfColumns, r.clashOfDissolved, r.clashOfName, r.clashOfChance); found {
			m.clashes = append(m.clashes, c)
		}
	}
}

// collisionOf holds an edit against theirs at the same place.
func (m *merger) collisionOf(e *edit, holder *content) (c clash, found bool) {
	near := holder.appendNear(nil, e.words.Old)
	for _, theirs := range near {
		if dead := m.deadElement(e, theirs); dead != nil {
			return clash{Change: changeOf(spanOf(dead))}, true
		}
	}
	switch {
	case e.kind == retagged:
		return m.clashOfRetag(e)
	case e.kind == restructured && e.deletes() && e.tags && !e.unpaired:
		return clash{}, false // see addDeletion
	}
	c, found = m.clashOfReordering(e, holder)
	for _, theirs := range near {
		// Code that was reordered is one conflict, since its words make no sense alone.
		if (!found || !e.code) && m.collide(e, theirs) || !found && m.losesItsWords(e, theirs) {
			return m.wordClash(union(e.words.Old, theirs.words.Old)), true
		}
	}
	if !e.inserts() && len(near) > 0 && len(m.straysOf(e.Old, m.imageOf(e.Old).spans)) > 0 {
		return m.wordClash(e.words.Old), true
	}
	return c, found
}

// leaves reports whether an edit is in an element that I moved out of a span of the base.
func (m *merger) leaves(e *edit, where span) bool {
	moved := e.content.innermostMoved()
	return moved != nil && moved.link.Old != where && contains(where, moved.link.Old)
}

func (c *content) innermostMoved() *content {
	for c != nil && !c.moved {
		c = c.parent
	}
	return c
}

// theyAddTo reports whether they added words to an element that I may have made into another.
// One that keeps any of its words is still the same if a key changed it, or if they added to all of its kind.
func (m *merger) theyAddTo(mine *content) bool {
	adds, known := m.addedTo[mine]
	if !known {
		theirs, found := m.theirs.counterpartOf(mine.link.Old)
		if found && theirs.Kind != match.Equal {
			had, my, their := contentIn(m.base, theirs.Old), contentIn(m.mine.root, mine.link.New), contentIn(m.theirs.root, theirs.New)
			common := bag{}
			for sibling := range likeSiblings(m.theirs.root.At(theirs.New.From)) {
				maps.Copy(common, wordsIn(sibling, spanOf(sibling)))
			}
			// What they add to each item suits any.
			maps.DeleteFunc(their, func(word string, _ int) bool {
				return common[word] > 0 || !hasLetter(word)
			})
			before := m.base.At(theirs.Old.From)
			marks := theirs.Kind == match.Edited && singlesOut(before, m.theirs.root.At(theirs.New.From))
			isAnother := mine.link.Doubtful || len(my) > 0 && likeness(had, my) == 0
			edits := marks || m.theyEditIn(before, func(e *edit) bool { return !e.spacing })
			isRemark := func(e *edit) bool {
				return e.kind == reworded && !e.tags && (e.inserts() || len(had) < fewWords) && their.shares(wordsIn(m.theirs.root, e.New)) > 0
			}
			adds = m.rearranges || isAnother && (marks || !had.covers(their)) || !m.fresh && (edits && m.theirs.sparesASibling(before) || m.theyEditIn(before, isRemark))
		}
		m.addedTo[mine] = adds
	}
	return adds
}

// theyEditIn reports whether they made some kind of edit in the content of an element.
func (m *merger) theyEditIn(n *tree.Node, isWanted func(*edit) bool) bool {
	return slices.ContainsFunc(m.theirs.near(innerOf(n)), func(e *edit) bool {
		return e.kind != unchanged && contains(innerOf(n), e.Old) && isWanted(e)
	})
}

// sparesASibling reports whether the side left one of the nearest elements of its kind as it was.
func (s *side) sparesASibling(n *tree.Node) bool {
	for sibling := range likeSiblings(n) {
		if own, found := s.counterpartOf(spanOf(sibling)); found && own.Kind == match.Equal {
			return true
		}
	}
	return false
}

// deadElement returns the outermost element around an edit of mine that one of theirs deletes.
func (m *merger) deadElement(mine, theirs *edit) (dead *tree.Node) {
	if theirs.kind != restructured && theirs.kind != reworded || !theirs.tags || !inside(theirs.Old, mine.Old) {
		return nil
	}
	limit := theirs.Old
	if moved := mine.content.innermostMoved(); moved != nil && contains(limit, moved.link.Old) {
		limit = moved.link.Old
	}
	n := m.base.Around(mine.Old.From, mine.Old.To)
	if mine.kind == retagged {
		n = m.base.At(mine.Old.From)
	}
	for ; n != nil && contains(limit, spanOf(n)); n = n.Parent {
		dead = n
	}
	if theirs.kind == reworded && dead != nil && dead.Inline() {
		return nil // it is part of a phrase
	}
	if dead != nil && mine.deletes() && theirs.deletes() && !mine.spacing && !hasTwin(dead) && len(m.straysOf(mine.Old, nil)) == 0 &&
		!m.theirs.matching.HasLookAlike(spanOf(dead)) {
		return nil // they deleted it too, and have nothing that may be it
	}
	return dead
}

func (m *merger) clashOfRetag(e *edit) (c clash, found bool) {
	before, mine := m.base.At(e.Old.From), m.mine.root.At(e.New.From)
	theirs := m.theirs.tagAt(e.Old)
	whole := clash{Change: changeOf(spanOf(before))}
	if theirs == nil {
		return whole, true
	}
	if mine.SameType(before) || mine.SameType(theirs) {
		return c, false
	}
	if !theirs.SameType(before) || m.theirs.tagAt(endTag(before)) == nil {
		return whole, true
	}
	// A row that they added has no place in a table that I made into something else.
	addsBound := func(e *edit) bool {
		if e.kind != restructured || e.deletes() || !inside(spanOf(before), e.Old) {
			return false
		}
		added := m.theirs.root.At(e.New.From)
		return added.Parent == theirs && added.TablePart()
	}
	return whole, before.TablePart() && !mine.TablePart() && slices.ContainsFunc(m.theirs.near(spanOf(before)), addsBound)
}

// reviewMove drops a move that they made too, and notes a clash if they have no element to move.
func (m *merger) reviewMove(e *edit) {
	theirs, found := m.theirs.counterpartOf(e.link.Old)
	same := func(other *edit) bool { return other.kind == arrival && other.link.Old == e.link.Old }
	if found && theirs.moved && slices.ContainsFunc(m.theirs.pointAt(e.Old.From).insertions, same) {
		e.dropped = true
	} else if !found || theirs.Doubtful || theirs.Old != e.link.Old {
		m.clashes = append(m.clashes, clash{Change: changeOf(e.link.Old)})
	}
}
