package merge

import (
	"cmp"
	"slices"
	"sort"

	"htmlclay/server/merge/tree"
)

// assembler walks their version and applies the splices.
type assembler struct {
	*plan
	out *builder
	// passages are those of the conflicts, in order, and open is the one being made.
	passages []*disputed
	open     *disputed
	// fromMine are the pieces of my version that it has emitted.
	fromMine []taken
	// theirWay leaves out the splices of conflicts, to make their side of a passage.
	theirWay bool
	// within are the cuts that are being pasted.
	within map[*splice]bool
}

type taken struct {
	span
	by *splice
}

// sortSplices puts at one position first the insertions, then outer splices before those in them.
func (p *plan) sortSplices() {
	stage := func(s *splice) int {
		switch {
		case s.at.Len() == 0:
			return 0
		case s.isCut:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(p.splices, func(x, y *splice) int {
		return cmp.Or(x.at.From-y.at.From, min(1, stage(x))-min(1, stage(y)), y.at.To-x.at.To, stage(x)-stage(y), x.order-y.order)
	})
	for i, s := range p.splices {
		s.index = i
	}
}

func (p *plan) newAssembler(theirWay bool) *assembler {
	return &assembler{plan: p, out: newBuilder(), theirWay: theirWay, within: map[*splice]bool{}}
}

// firstFrom returns the index of the first splice at or after a position.
func (p *plan) firstFrom(pos int) int {
	return sort.Search(len(p.splices), func(i int) bool { return p.splices[i].at.From >= pos })
}

// apply emits a span of theirs with its splices, which start at index i.
func (a *assembler) apply(where span, i int) {
	for i < len(a.splices) && a.splices[i].at.From < where.To {
		s := a.splices[i]
		i++
		if a.theirWay && s.dispute != nil && s.other == nil {
			s.offered = true
			continue
		}
		if s.at.From < where.From || s.at.To > where.To {
			a.fault(s.origin)
			continue
		}
		a.emit(span{From: where.From, To: s.at.From})
		where.From = s.at.To
		next := max(i, a.firstFrom(s.at.To))
		a.applyOne(s, a.splices[i:next])
		i = next
	}
	a.emit(where)
}

// applyOne emits the parts of a splice. The nested splices lie in what it takes out.
func (a *assembler) applyOne(s *splice, nested []*splice) {
	if !a.theirWay && !s.isCut {
		s.uses++
	}
	if a.theirWay && s.other != nil {
		s.offered = true
		a.out.add(tree.Piece{Node: s.parts[0].Node.WithTag(s.other), Part: tree.Start})
		return
	}
	a.inPassageOf(s, func() {
		for _, p := range s.parts {
			if p.cut != nil {
				a.paste(p.cut)
				continue
			}
			a.out.add(p.Piece)
			if p.Node.SameDocument(a.mine.root) {
				a.fromMine = append(a.fromMine, taken{spanOfPiece(p.Piece), s})
			}
		}
	})
	done := s.at.From
	for _, inner := range nested {
		switch {
		case inner.at.To > s.at.To:
			a.fault(union(s.origin, inner.origin))
		case inner.at.From < done || s.isCut && s.dispute == nil || a.theirWay:
		case inner.dispute == nil:
			done = max(done, inner.at.To)
		case s.dispute != nil:
			inner.dispute.join(s.dispute)
		case len(inner.parts) == 0:
			a.inPassageOf(inner, func() {})
			done = inner.at.To
		}
	}
}

func (a *assembler) paste(cut *splice) {
	if a.within[cut] {
		a.fault(cut.origin)
		return
	}
	if !a.theirWay {
		cut.uses++
	}
	a.within[cut] = true
	a.apply(cut.at, cut.index+1)
	delete(a.within, cut)
}

func (a *assembler) emit(where span) {
	for piece := range a.theirs.root.Pieces(where.From, where.To) {
		a.out.add(piece)
	}
}

// inPassageOf marks what emit adds as a passage, if the splice is part of a
// conflict. A conflict inside the passage of another becomes part of that one.
func (a *assembler) inPassageOf(s *splice, emit func()) {
	if s.dispute == nil || a.open != nil {
		if s.dispute != nil {
			s.dispute.join(a.open.dispute)
		}
		emit()
		return
	}
	passage := &disputed{dispute: s.dispute, other: a.theirSide(s), inWord: s.inWord}
	a.passages, a.open = append(a.passages, passage), passage
	a.out.mark(&passage.from, true)
	emit()
	a.out.mark(&passage.to, false)
	a.open = nil
}

// theirSide returns what a splice takes out, with those of my edits that are in no conflict.
func (a *assembler) theirSide(s *splice) []byte {
	s.offered = true
	if s.other != nil || s.at.Len() == 0 {
		return s.other
	}
	other := a.newAssembler(true)
	other.within[s] = true
	other.apply(s.at, s.index+1)
	other.out.holder().fit(a.out.parent())
	return renderFragment(other.out.holder(), a.theirs.root)
}
