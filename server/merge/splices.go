package merge

import (
	"slices"

	"htmlclay/server/merge/tree"
)

// This file turns my edits and the clashes into splices of their version.

// splice replaces some positions of theirs.
type splice struct {
	at    span
	parts []part
	// origin is the stretch of the base that it comes from.
	origin span
	// order ranks the insertions at one position.
	order int
	// isCut is set if the positions go elsewhere, as the part of another splice.
	isCut bool
	// inWord is set if a conflict has the splice for some letters of a word.
	inWord bool
	// dispute is set if the splice is part of a conflict.
	dispute *dispute
	// other, if set, is what they would have in its place, when that is not what they wrote.
	other []byte
	index int
	// uses counts how often it was applied or, if it is a cut, pasted.
	uses int
	// offered is set once the conflict that it is part of has what it takes out.
	offered bool
}

// part is a piece of either side, or a cut.
type part struct {
	tree.Piece
	cut *splice
}

func partsOf(root *tree.Node, where span) (parts []part) {
	for piece := range root.Pieces(where.From, where.To) {
		parts = append(parts, part{Piece: piece})
	}
	return parts
}

// plan is the splices that make the merged tree.
type plan struct {
	*merger
	splices []*splice
	// cuts are the elements that I moved, by their positions in the base.
	cuts map[span]*splice
	// holes are the positions of the cuts in theirs and in the base, ascending.
	holes, baseHoles []span
	// arrivals are the moves that are not dropped, by their position in mine.
	arrivals []*edit
	// restored are the clashes over an element that I moved, which go where it arrives.
	restored map[span]*splice
	// pasted are the arrivals that are part of a clash.
	pasted map[*edit]bool
	// opened are the wrappers of mine whose end has not been placed yet.
	opened map[*tree.Node]opening
	// faults are stretches of the base whose edits could not be carried over.
	faults []span
}

func (m *merger) newPlan() *plan {
	p := &plan{merger: m, cuts: map[span]*splice{}, restored: map[span]*splice{}, pasted: map[*edit]bool{}, opened: map[*tree.Node]opening{}}
	p.addCuts()
	for _, c := range m.clashes {
		p.addClash(c)
	}
	for _, c := range m.claims {
		p.add(&splice{at: c.at, parts: partsOf(m.mine.root, c.line.Inner().New), origin: c.line.Old})
	}
	edits := slices.DeleteFunc(slices.Clone(m.edits), func(e *edit) bool { return e.dropped || p.pasted[e] })
	inWord := map[span][]*splice{}
	for len(edits) > 0 {
		e, count, done := edits[0], 1, len(p.splices)
		switch {
		case e.kind == retagged:
			p.addRetag(e)
		case e.inserts():
			for count < len(edits) && edits[count].Old == e.Old {
				count++
			}
			p.addInsertions(edits[:count])
		case e.kind == restructured && e.tags && !e.unpaired:
			p.addDeletion(e)
		default:
			p.addReplacement(e)
		}
		if word := edits[count-1].words.Old; e.kind == reworded && word != e.Old {
			inWord[word] = append(inWord[word], p.splices[done:]...)
		}
		edits = edits[count:]
	}
	p.checkLeftovers()
	p.joinLooseMoves()
	p.checkKeptWords()
	if !m.fresh {
		p.removeEchoes()
	}
	for _, keys := range inWord {
		decideTogether(keys)
	}
	return p
}

// decideTogether puts all of some splices in the conflict of any, so that no decision leaves half a word.
func decideTogether(splices []*splice) {
	if i := slices.IndexFunc(splices, func(s *splice) bool { return s.dispute != nil }); i >= 0 {
		for _, s := range splices {
			s.dispute, s.inWord = splices[i].dispute.join(s.dispute), true
		}
	}
}

func (p *plan) add(s *splice) *splice {
	p.splices = append(p.splices, s)
	return s
}

func (p *plan) addCuts() {
	clashing := map[span]bool{}
	for _, c := range p.clashes {
		clashing[c.Old] = c.edges == noEdges
	}
	for _, e := range p.edits {
		if e.kind != arrival || e.dropped {
			continue
		}
		p.arrivals = append(p.arrivals, e)
		p.baseHoles = append(p.baseHoles, e.link.Old)
		theirs, found := p.theirs.counterpartOf(e.link.Old)
		if !found || clashing[e.link.Old] {
			continue
		}
		cut := p.add(&splice{at: theirs.withWrappers(), origin: union(e.Old, e.link.Old), isCut: true})
		if !e.link.Rehomed && !theirs.moved {
			cut.at = p.theirs.withNewFollowers(cut.at)
		}
		if theirs.moved {
			cut.dispute = &dispute{}
		}
		p.cuts[e.link.Old], p.holes = cut, append(p.holes, cut.at)
	}
	slices.SortFunc(p.arrivals, func(a, b *edit) int { return a.New.From - b.New.From })
	slices.SortFunc(p.holes, compareSpans)
	slices.SortFunc(p.baseHoles, compareSpans)
}

// compareSpans puts outer spans before those in them.
func compareSpans(a, b span) int {
	if a.From != b.From {
		return a.From - b.From
	}
	return b.To - a.To
}

// holesIn returns the outermost of some ascending spans that lie in others.
func holesIn(holes, spans []span) (found []span) {
	for _, s := range spans {
		i, _ := slices.BinarySearchFunc(holes, s, compareSpans)
		for ; i < len(holes) && holes[i].From < s.To; i++ {
			if holes[i].To <= s.To && (len(found) == 0 || found[len(found)-1].To <= holes[i].From) {
				found = append(found, holes[i])
			}
		}
	}
	return found
}

// erase adds splices that take out some spans of theirs, and returns them.
// An element that I moved out of them is left to its cut.
func (p *plan) erase(spans []span, origin span, d *dispute) (erased []*splice) {
	for _, s := range spans {
		if holes := holesIn(p.holes, []span{s}); len(holes) != 1 || holes[0] != s || p.isCutOf(origin, s) {
			erased = append(erased, p.add(&splice{at: s, origin: origin, dispute: d}))
		}
	}
	return erased
}

func (p *plan) isCutOf(element, where span) bool {
	cut := p.cuts[element]
	return cut != nil && cut.at == where
}

// addReplacement replaces or deletes words, or the tags of a wrapper.
func (p *plan) addReplacement(e *edit) {
	spans := p.imageOf(e.Old).spans
	if e.kind == restructured && e.spacing && len(spans) == 1 && partsWords(p.theirs.root, spans[0]) {
		return // it was between two blocks, which they joined
	}
	first, last := p.theirs.pointAt(e.Old.From), p.theirs.pointAt(e.Old.To)
	parts := p.splitAt(e, first.end())
	if within := last.within; within != nil && within == first.within && len(parts) > 0 {
		parts = append(parts, partsOf(p.base, span{From: e.Old.To, To: within.Old.To})...)
	}
	if erased := p.erase(spans, e.Old, nil); len(erased) > 0 {
		erased[0].parts = parts
	} else if len(parts) > 0 {
		p.add(&splice{at: at(first.end()), parts: parts, origin: e.Old, order: e.New.From})
	}
}

// addClash puts my version of a stretch in the place of all that they made of it.
func (p *plan) addClash(c clash) {
	d := &dispute{moot: c.moot}
	home := p.theirs.rangeOf(c)
	spans := p.imageOf(c.Old).spans
	if c.edges != noEdges {
		first, last := p.theirs.pointAt(c.Old.From), p.theirs.pointAt(c.Old.To)
		for _, e := range slices.Concat(first.insertions, last.insertions) {
			if e.kind != arrival && contains(home, e.New) {
				spans = append(spans, e.New)
			}
		}
	}
	for _, stray := range p.straysOf(c.Old, united(slices.Clone(spans))) {
		// To take some words out of a script would break it.
		if !isInCode(p.theirs.root, stray) {
			spans = append(spans, stray)
		} else if isInCode(p.base, c.Old) {
			p.fault(c.Old)
		}
	}
	spans = united(spans)
	erased := p.erase(withoutLoneTags(p.theirs.root, spans), c.Old, d)
	s := &splice{at: at(home.From), parts: p.myVersion(c, d), origin: c.Old, order: c.New.From, dispute: d}
	if move := p.moves[c.Old]; move != nil && !move.dropped && c.edges == noEdges {
		p.restored[c.Old] = s
		return
	}
	if theirs, found := p.theirs.counterpartOf(c.Old); found && c.edges == noEdges {
		s.parts = placement{plan: p, sibling: p.base.At(c.Old.From), theirs: p.theirs.root.At(theirs.New.From)}.adopt(s.parts)
	} else if twin, found := p.theirs.matching.Twin(c.Old); found && c.edges == noEdges {
		home, s.at = twin, at(twin.From)
		s.parts = placement{plan: p, sibling: p.base.At(c.Old.From), theirs: p.theirs.root.At(twin.From)}.adopt(s.parts)
	} else if c.edges == noEdges {
		place := p.amongSiblings(c.Old.From, home.From)
		s.at, s.parts = at(place.pos), place.adopt(s.parts)
	}
	for _, other := range erased {
		if other.at.From <= home.From && home.From < other.at.To {
			other.parts = s.parts
			return
		}
	}
	p.add(s)
}

// myVersion returns my side of a clash. What I moved into it from elsewhere is still taken from theirs.
func (p *plan) myVersion(c clash, d *dispute) (parts []part) {
	done := c.New.From
	first, _ := slices.BinarySearchFunc(p.arrivals, done, func(e *edit, pos int) int { return e.New.From - pos })
	for _, e := range p.arrivals[first:] {
		if e.New.From >= c.New.To {
			break
		}
		cut := p.cuts[e.link.Old]
		if e.New.From < done || e.New.To > c.New.To || contains(e.link.Old, c.Old) {
			continue
		}
		p.pasted[e] = true
		if cut == nil {
			continue
		}
		parts = append(append(parts, partsOf(p.mine.root, span{From: done, To: e.New.From})...), part{cut: cut})
		cut.dispute, done = d.join(cut.dispute), e.New.To
	}
	return append(parts, partsOf(p.mine.root, span{From: done, To: c.New.To})...)
}
