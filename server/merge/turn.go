package merge

import (
	"runtime"
	"slices"

	"htmlclay/server/merge/tree"
)

// A small edit is carried into a rewrite far more surely than a rewrite onto a
// small edit. So if the rewrite is mine, the sides change places, and the result
// is turned back.

func (m *merger) shouldTurn() bool {
	if m.base.Hash == m.theirs.root.Hash {
		return false
	}
	// To put all of a list into other markup takes only two edits.
	if m.mineIsTheRewrite() {
		return !m.theyMovedWhatIDeleted() || m.reverse().theyMovedWhatIDeleted()
	}
	return m.reverse().theyMovedWhatIDeleted()
}

// theyMovedWhatIDeleted reports whether I made few edits, and they have the words of a deletion among them elsewhere.
func (m *merger) theyMovedWhatIDeleted() bool {
	const few = 16
	takesOut := func(e *edit) bool { return !e.inserts() && !e.typing && !e.spacing && e.kind != retagged }
	if !slices.ContainsFunc(m.theirs.top.appendEdits(nil, few), takesOut) {
		return false
	}
	mine := m.mine.top.appendEdits(nil, few)
	return len(mine) < few && slices.ContainsFunc(mine, func(e *edit) bool {
		return takesOut(e) && e.deletes() && len(m.straysOf(e.Old, m.imageOf(e.Old).spans)) > 0
	})
}

// mineIsTheRewrite reports whether I changed more than they did, and more than a key does.
func (m *merger) mineIsTheRewrite() bool {
	const fewEdits = 2
	for enough := 16; ; enough *= 4 {
		mine, hasMore := m.mine.extent(enough)
		if mine <= fewEdits {
			return false
		}
		theirs, haveMore := m.theirs.extent(enough)
		if !hasMore || !haveMore {
			return !haveMore && mine > theirs || hasMore
		}
	}
}

// reverse returns a merger that holds their edits against my version.
func (m *merger) reverse() *merger {
	return &merger{settings: m.settings, base: m.base, mine: m.theirs, theirs: m.mine, reversed: true, answers: newAnswers()}
}

// extent counts a side's edits, but not far beyond enough.
func (s *side) extent(enough int) (count int, hasMore bool) {
	edits := s.top.appendEdits(nil, enough)
	return len(edits), len(edits) >= enough
}

// turn carries their edits over to my version, which uses the merger up. It fails if the result cannot be written in their bytes.
func (m *merger) turn(reader *tree.Reader, mine, theirs []byte) (merged []byte, conflicts []Conflict, ok bool) {
	s := m.settings
	s.oriented, s.turned = true, true
	isHuge := m.mine.matching.Changed() > hugeChange
	*m = *s.newMerger(newSide(m.base, m.theirs.root, m.theirs.matching), newSide(m.base, m.mine.root, m.mine.matching))
	merged, conflicts, err := m.carryOver(reader, mine)
	if err != nil {
		return nil, nil, false
	}
	for i, c := range conflicts {
		conflicts[i].Mine, conflicts[i].Theirs = c.Theirs, c.Mine
	}
	merged = decideAll(merged, conflicts)
	if *m = (merger{}); isHuge {
		runtime.GC() // or the next matching would come on top of this one
	}
	merged, ok = s.respell(merged, conflicts, theirs)
	return merged, conflicts, ok
}

// decideAll takes the other side of every conflict, and leaves them offering the side that they had.
func decideAll(text []byte, conflicts []Conflict) []byte {
	if len(conflicts) == 0 {
		return text
	}
	passages := passagesOf(conflicts)
	decided, shift := Replace(text, values(passages)), 0
	for _, p := range passages {
		from := p.From + shift
		shift += len(p.Other) - (p.To - p.From)
		*p = Passage{from, from + len(p.Other), slices.Clone(text[p.From:p.To])}
	}
	return decided
}

// passagesOf returns the passages of all conflicts, ascending.
func passagesOf(conflicts []Conflict) (passages []*Passage) {
	for _, c := range conflicts {
		for i := range c.Passages {
			passages = append(passages, &c.Passages[i])
		}
	}
	slices.SortStableFunc(passages, func(a, b *Passage) int { return a.From + a.To - b.From - b.To })
	return passages
}

func values(passages []*Passage) (list []Passage) {
	for _, p := range passages {
		list = append(list, *p)
	}
	return list
}
