package merge

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"htmlclay/server/merge/tree"
)

// assembler walks the base and applies the edits that remain.
type assembler struct {
	*merger
	edits []*edit // in the order of the base
	// departures finds, by position, the edit that stands where a moved element was.
	departures map[int]int
	arrived    int
	// emit is given each piece of the result, and whether an edit inserted it.
	emit func(piece tree.Piece, inserted bool)
}

func (m *merger) newAssembler(mine, theirs []*edit, emit func(tree.Piece, bool)) *assembler {
	a := &assembler{merger: m, departures: map[int]int{}, emit: emit}
	for _, e := range slices.Concat(mine, theirs) {
		if e.dropped || e.retag != nil {
			continue
		}
		a.edits = append(a.edits, e)
		if e.move != nil {
			departure := &edit{move: e.move}
			departure.Old = spanOf(e.move.Old)
			a.edits = append(a.edits, departure)
		}
	}
	// At one position come insertions, then a departure, then what is inside it.
	stage := func(e *edit) int {
		switch {
		case e.inserts():
			return 0
		case e.move != nil:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(a.edits, func(x, y *edit) int {
		return cmp.Or(x.Old.From-y.Old.From, stage(x)-stage(y), x.rank-y.rank)
	})
	for i, e := range a.edits {
		if stage(e) == 1 {
			a.departures[e.Old.From] = i
		}
	}
	return a
}

// assemble returns the merged tree.
func (m *merger) assemble() *built {
	for {
		b := newBuilder()
		a := m.newAssembler(m.mine.edits, m.theirs.edits, b.add)
		a.apply(spanOf(m.mine.base), 0)
		if a.arrived == len(a.departures) || !m.dropTheirMoves() {
			return b.root()
		}
	}
}

// dropTheirMoves breaks the loop that results if each side moves an element
// into the one that the other moved. It reports whether there were any.
func (m *merger) dropTheirMoves() (dropped bool) {
	losing := m.theirs
	if m.yielding {
		losing = m.mine
	}
	for _, e := range losing.edits {
		if e.move != nil && !e.dropped {
			m.overrule(e, "")
			dropped = true
		}
	}
	return dropped
}

// mergedText returns a span of plain text with edits applied.
func (m *merger) mergedText(where span, mine, theirs []*edit) []byte {
	var texts [][]byte
	a := m.newAssembler(mine, theirs, func(piece tree.Piece, _ bool) {
		if piece.Part == tree.Characters {
			texts = append(texts, piece.Text())
		}
	})
	where.To++ // past any insertion at the end
	a.apply(where, 0)
	return bytes.Join(texts, nil)
}

// apply emits a span of the base with its edits, which start at index i.
func (a *assembler) apply(where span, i int) {
	for i < len(a.edits) && a.edits[i].Old.From < where.To {
		e := a.edits[i]
		i++
		a.emitKept(span{From: where.From, To: e.Old.From})
		where.From = max(where.From, e.Old.To)
		switch {
		case e.move != nil && e.inserts():
			a.arrived++
			a.apply(spanOf(e.move.Old), a.departures[e.move.Old.Pos()]+1)
		case e.move != nil:
			i += sort.Search(len(a.edits)-i, func(k int) bool { return a.edits[i+k].Old.From >= e.Old.To })
		default:
			for piece := range e.source.Pieces(e.New.From, e.New.To) {
				a.emit(piece, true)
			}
		}
	}
	a.emitKept(where)
}

// emitKept emits a span of the base in their bytes, with my changes to attributes.
func (a *assembler) emitKept(where span) {
	if where.Len() <= 0 {
		return
	}
	for _, e := range a.mine.near(where) {
		if e.retag == nil || !contains(where, e.Old) {
			continue
		}
		a.copyKept(span{From: where.From, To: e.Old.From}, a.theirs, a.mine)
		tag := e.retag.New
		if _, theirs, kept := a.theirs.find(e.Old); kept {
			for piece := range a.theirs.root.Pieces(theirs.From, theirs.To) {
				tag = a.mergeTag(e.retag.Old, tag, piece.Node)
			}
		}
		a.emit(tree.Piece{Node: tag, Part: tree.Start}, false)
		where.From = e.Old.To
	}
	a.copyKept(where, a.theirs, a.mine)
}

// copyKept emits a span of the base, each part from the first side that has it.
func (a *assembler) copyKept(where span, sides ...*side) {
	for where.Len() > 0 && len(sides) > 0 {
		part, own, kept := sides[0].find(where)
		if kept {
			for piece := range sides[0].root.Pieces(own.From, own.To) {
				a.emit(piece, false)
			}
		} else {
			a.copyKept(part, sides[1:]...)
		}
		where.From = part.To
	}
}

// find returns the first part of a span of the base that the side either kept
// or did not keep throughout, and in the first case where the side has it.
func (s *side) find(where span) (part, own span, kept bool) {
	i := sort.Search(len(s.kept), func(i int) bool { return s.kept[i].A+s.kept[i].Len > where.From })
	if i == len(s.kept) {
		return where, own, false
	}
	next := s.kept[i]
	if next.A > where.From {
		return span{From: where.From, To: min(where.To, next.A)}, own, false
	}
	part = span{From: where.From, To: min(where.To, next.A+next.Len)}
	return part, part.Shifted(next.B - next.A), true
}
