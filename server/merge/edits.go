package merge

import (
	"cmp"
	"slices"
	"sort"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

type span = align.Span

// edit replaces the positions Old of the base by the positions New of a side.
type edit struct {
	align.Change
	// words is the change widened to whole words.
	words align.Change
	// source is the root that New refers to.
	source *tree.Node

	// retag is set if only the attributes of the start tag at Old changed.
	retag *match.Pair
	// move is set if the edit inserts an element that moved here.
	move *match.Pair

	// typing is an insertion or a backspace, which can share a word with another.
	typing bool
	// spacing changes white space only, and gives way without a conflict.
	spacing bool
	// code is an edit in a script or a style.
	code        bool
	deletesTags bool

	// partners need each other for their tags to pair up, and phrase are
	// replaced words in a row. Both include this edit.
	partners, phrase *[]*edit

	dropped bool
	// rank orders the insertions at one position.
	rank int
}

func (e *edit) inserts() bool { return e.Old.Len() == 0 }
func (e *edit) deletes() bool { return e.New.Len() == 0 }

// side is what one side did to the base.
type side struct {
	base, root *tree.Node
	other      *side         // nil for the one that is compared first
	edits      []*edit       // ascending, and not overlapping
	kept       []align.Match // from positions in the base to the side's own, ascending
	scripts    map[int]*match.Pair
	// departures and arrivals are the moves, by old and by new position.
	departures, arrivals []*match.Pair
}

func spanOf(nodes ...*tree.Node) span {
	return span{From: nodes[0].Pos(), To: nodes[len(nodes)-1].End()}
}

func at(pos int) span { return span{From: pos, To: pos} }

func byOld(a, b *edit) int { return cmp.Or(a.Old.From-b.Old.From, a.Old.To-b.Old.To) }

// compare lists a side's edits. Given the other side, it goes into detail only
// where that one made changes too.
func compare(base, root *tree.Node, other *side) *side {
	matched := match.Words(base, root)
	s := &side{base: base, root: root, other: other, scripts: map[int]*match.Pair{}}
	s.departures = slices.SortedFunc(slices.Values(matched.Moves), func(a, b *match.Pair) int { return a.Old.Pos() - b.Old.Pos() })
	s.arrivals = slices.SortedFunc(slices.Values(matched.Moves), func(a, b *match.Pair) int { return a.New.Pos() - b.New.Pos() })
	s.addPair(matched.Root)
	for _, move := range matched.Moves {
		s.addPair(move)
	}
	slices.SortStableFunc(s.edits, byOld)
	slices.SortFunc(s.kept, func(a, b align.Match) int { return a.A - b.A })
	return s
}

func (s *side) add(before, after span) *edit {
	change := align.Change{Old: before, New: after}
	e := &edit{Change: change, words: change, source: s.root}
	s.edits = append(s.edits, e)
	return e
}

func (s *side) keep(before span, after int) {
	last := len(s.kept) - 1
	switch {
	case before.Len() == 0:
	case last >= 0 && s.kept[last].A+s.kept[last].Len == before.From && s.kept[last].B+s.kept[last].Len == after:
		s.kept[last].Len += before.Len()
	default:
		s.kept = append(s.kept, align.Match{A: before.From, B: after, Len: before.Len()})
	}
}

func startTag(n *tree.Node) span { return span{From: n.Pos(), To: n.Pos() + 1} }

func (s *side) addRetag(before, after *tree.Node) {
	if before.TagHash != after.TagHash {
		s.add(startTag(before), startTag(after)).retag = &match.Pair{Old: before, New: after}
	}
}

func (s *side) addPair(p *match.Pair) {
	switch {
	case p.Old.Hash == p.New.Hash:
		s.keep(spanOf(p.Old), p.New.Pos())
		return
	case p.Old.Kind == tree.Comment || s.uncontested(p):
		s.add(spanOf(p.Old), spanOf(p.New))
		return
	}
	s.keep(startTag(p.Old), p.New.Pos())
	s.addRetag(p.Old, p.New)
	first, pos := len(s.edits), p.Old.Pos()+1
	for _, step := range p.Steps {
		switch step.Kind {
		case match.Same:
			s.keep(spanOf(step.Old...), step.New[0].Pos())
		case match.Edited:
			s.addPair(step.Pair)
		case match.Reworded:
			s.addReworded(spanOf(step.Old...), spanOf(step.New...), p)
		case match.Replaced:
			s.addReplaced(step, pos)
		}
		if len(step.Old) > 0 {
			pos = spanOf(step.Old...).To
		}
	}
	s.keep(span{From: pos, To: pos + 1}, p.New.End()-1)
	if p.Old.HoldsCode() || p.Old.Name() == "style" {
		s.scripts[p.Old.Pos()] = p
		for _, e := range s.edits[first:] {
			e.code = true
		}
	}
}

// uncontested reports whether an element can be taken from this side whole:
// the other side left it alone, and nothing moved in or out, nor did it move.
func (s *side) uncontested(p *match.Pair) bool {
	before := spanOf(p.Old)
	return s.other != nil && len(s.other.near(before)) == 0 && firstIn(before, s.other.departures, origin) == nil &&
		firstIn(before, s.departures, origin) == nil && firstIn(spanOf(p.New), s.arrivals, destination) == nil
}

// addReplaced adds an edit for each node, so that a conflict over one leaves
// the others alone. Moved elements are cut out of them.
func (s *side) addReplaced(step match.Step, pos int) {
	for i := 0; i < len(step.New); i++ {
		n, added := step.New[i], spanOf(step.New[i])
		if n.Kind == tree.Element && i+1 < len(step.New) && step.New[i+1].Blank() {
			i++
			added.To = step.New[i].End()
		}
		partners := new([]*edit)
		cut(added, s.arrivals, destination, func(part span, move *match.Pair) {
			e := s.add(at(pos), part)
			e.move, e.typing, e.spacing = move, true, n.Blank() || part.From == n.End()
			if move == nil && !e.spacing && part != added {
				e.join(partners)
			}
		})
	}
	for _, n := range step.Old {
		partners := new([]*edit)
		cut(spanOf(n), s.departures, origin, func(part span, move *match.Pair) {
			if move != nil {
				return
			}
			e := s.add(part, span{})
			e.spacing, e.deletesTags = n.Blank(), n.Kind != tree.Text
			if part != spanOf(n) {
				e.join(partners)
			}
		})
	}
}

func (e *edit) join(partners *[]*edit) {
	*partners = append(*partners, e)
	e.partners = partners
}

func origin(move *match.Pair) span      { return spanOf(move.Old) }
func destination(move *match.Pair) span { return spanOf(move.New) }

// firstIn returns the first of the moves, which ascend by where, in a span, or nil.
func firstIn(whole span, moves []*match.Pair, where func(*match.Pair) span) *match.Pair {
	i := sort.Search(len(moves), func(i int) bool { return where(moves[i]).From >= whole.From })
	if i == len(moves) || where(moves[i]).From >= whole.To {
		return nil
	}
	return moves[i]
}

// cut splits whole around the outermost moves in it.
func cut(whole span, moves []*match.Pair, where func(*match.Pair) span, yield func(span, *match.Pair)) {
	for whole.Len() > 0 {
		move := firstIn(whole, moves, where)
		if move == nil {
			yield(whole, nil)
			return
		}
		moved := where(move)
		if moved.From > whole.From {
			yield(span{From: whole.From, To: moved.From}, nil)
		}
		yield(moved, move)
		whole.From = moved.To
	}
}

// near returns the edits whose words overlap or touch a span.
func (s *side) near(where span) []*edit {
	from := sort.Search(len(s.edits), func(i int) bool { return s.edits[i].words.Old.To >= where.From })
	to := sort.Search(len(s.edits), func(i int) bool { return s.edits[i].words.Old.From > where.To })
	return s.edits[from:max(from, to)]
}

// within returns the edits inside a span.
func (s *side) within(where span) []*edit {
	return slices.DeleteFunc(slices.Clone(s.near(where)), func(e *edit) bool { return !contains(where, e.Old) })
}
