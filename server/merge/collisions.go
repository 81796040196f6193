package merge

import (
	"bytes"
	"slices"

	"htmlclay/server/merge/align"
)

// This file decides whether two edits of the same words can both stand.

// collide reports whether two edits cannot both stand.
func (m *merger) collide(mine, theirs *edit) bool {
	// A key may well join a word that another tab is typing, but a new word stays apart from one that replaced its space.
	if (!m.fresh || !theirs.typing && mine.words.Old == mine.Old) && m.glues(mine, theirs) {
		return true
	}
	a, b := mine.words.Old, theirs.words.Old
	if mine.typing && theirs.typing && (!mine.breaksWord || !theirs.breaksWord || m.resends(mine, theirs)) || mine.spacing || theirs.spacing {
		a, b = mine.Old, theirs.Old
	}
	switch {
	case theirs.kind == unchanged || !overlap(a, b):
		return false
	case mine.spacing:
		return !mine.deletes() || !theirs.deletes() && !theirs.spacing
	case theirs.spacing:
		return false
	case theirs.kind == restructured && theirs.tags && mine.inserts():
		return false // it lies between two deleted siblings
	case mine.deletes() && theirs.deletes() && theirs.kind != departure:
		return mine.unpaired != theirs.unpaired && !contains(mine.Old, theirs.Old) && !contains(theirs.Old, mine.Old)
	case mine.Old == theirs.Old && !mine.deletes() && !theirs.deletes() && !mine.inserts():
		stays := m.unify(mine, theirs, spell(mine), spell(theirs))
		mine.dropped = stays == theirs
		return stays == nil
	}
	return true
}

// glues reports whether two sides' typing would make a word that neither wrote, as 1230 of 12 and 30.
func (m *merger) glues(mine, theirs *edit) bool {
	if mine.kind != reworded || theirs.kind != reworded || mine.code || theirs.New.Len() > largestUnfolded {
		return false
	}
	my, their := spell(mine), spell(theirs)
	if !mine.typing || !theirs.typing {
		return mine.Old != theirs.Old && (mine.Old.To == theirs.Old.From && runTogether(my, their) || theirs.Old.To == mine.Old.From && runTogether(their, my))
	}
	inOneWord := overlap(mine.words.Old, theirs.words.Old) && changesLetters(mine) && changesLetters(theirs) && mine.words.Old.Len() > 0 && theirs.words.Old.Len() > 0
	inNoOrder := mine.Old == theirs.Old && runTogether(my, their) && runTogether(their, my)
	return (inOneWord || inNoOrder) && !m.resends(mine, theirs) && !slices.ContainsFunc(m.mine.near(theirs.Old), func(e *edit) bool { return m.resends(e, theirs) })
}

func changesLetters(e *edit) bool {
	side := e.content.side
	return bytes.ContainsFunc(textOf(side.root, e.New), align.JoinsWord) || e.Old.Len() > 0 && !e.tags && !e.spacing
}

// resends reports whether their typing in a word is an earlier stage of mine, or the same.
func (m *merger) resends(mine, theirs *edit) bool {
	return mine.Old == theirs.Old && m.unify(mine, theirs, spell(mine), spell(theirs)) != nil
}
