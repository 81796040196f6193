package merge

import (
	"slices"

	"htmlclay/server/merge/tree"
)

// insertion is one of my insertions, and the positions of theirs that it takes.
type insertion struct {
	*edit
	at span
	// replaces is set if those are an earlier stage of it.
	replaces bool
	// shared is set if it comes with or after something that both inserted.
	shared bool
}

// addInsertions adds my insertions at one point of the base.
func (p *plan) addInsertions(edits []*edit) {
	pos := edits[0].Old.From
	point := p.theirs.pointAt(pos)
	insertions := p.interleave(edits, point)
	var place *placement
	for i, in := range insertions {
		s := &splice{at: in.at, origin: in.Old, order: in.New.From}
		if in.kind == reworded {
			s.parts = p.splitAt(in.edit, in.at.From)
			if i == 0 && in.at.From == point.pos {
				s.parts = append(p.trimmedSpace(in.edit, false), s.parts...)
			}
			if i == len(insertions)-1 && len(point.insertions) == 0 {
				s.parts = append(s.parts, p.trimmedSpace(in.edit, true)...)
			}
			if within := point.within; within != nil && within.spacing && i == len(insertions)-1 {
				s.parts = append(s.parts, partsOf(p.base, span{From: pos, To: within.Old.To})...)
			}
			p.add(s)
			continue
		}
		if wrapper := p.mine.root.At(in.New.From); in.unpaired && wrapper.Pos() == in.New.From {
			place = new(p.beforeSibling(pos, in.at.From))
		} else if place == nil {
			place = new(p.amongSiblings(pos, in.at.From))
		}
		if place.moved && !in.replaces && !in.shared && (in.at.From == point.pos || place.siblingMoved) {
			s.at = at(place.pos)
		}
		p.addBlock(in.edit, s, place)
	}
}

// trimmedSpace returns the space before or after a new word of mine, if they deleted it, alone or with
// other words. Without it two words would be one.
func (p *plan) trimmedSpace(mine *edit, after bool) []part {
	for _, e := range p.theirs.near(mine.Old) {
		space, beyond, touches := span{From: e.Old.To - 1, To: e.Old.To}, span{From: e.Old.From - 1, To: e.Old.From}, e.Old.To == mine.Old.From
		if after {
			space, beyond, touches = span{From: e.Old.From, To: e.Old.From + 1}, span{From: e.Old.To, To: e.Old.To + 1}, e.Old.From == mine.Old.From
		}
		if e.spacing {
			space = e.Old
		}
		if !touches || e.inserts() || !e.deletes() || e.tags || !e.spacing && (e.kind != reworded || !isBlank(p.base, space)) {
			continue
		}
		next := spelling{text: textOf(p.base, beyond)}
		if after && runTogether(spell(mine), next) || !after && runTogether(next, spell(mine)) {
			return partsOf(p.base, space)
		}
	}
	return nil
}

func (p *plan) addBlock(e *edit, s *splice, place *placement) {
	switch {
	case e.unpaired:
		s.parts = partsOf(p.mine.root, e.New)
		p.checkWrapper(s.parts[0], opening{e.Old.From, s.at.From})
	case e.kind != arrival:
		s.parts = place.adopt(partsOf(p.mine.root, e.New))
	case p.restored[e.link.Old] != nil:
		restored := p.restored[e.link.Old]
		s.parts, s.dispute, s.origin = place.adopt(restored.parts), restored.dispute, union(e.Old, e.link.Old)
	case p.cuts[e.link.Old] == nil:
		p.fault(union(e.Old, e.link.Old))
	default:
		cut := p.cuts[e.link.Old]
		s.parts, s.dispute, s.origin = []part{{cut: cut}}, cut.dispute, cut.origin
		if isBlank(p.theirs.root, span{From: min(s.at.From, cut.at.To), To: max(s.at.From, cut.at.From)}) {
			s.dispute, cut.dispute = nil, nil // they put it here too
		}
	}
	p.add(s)
}

// lookahead is how many of my insertions each of theirs is compared with.
const lookahead = 16

// interleave orders both sides' insertions at one point, and returns those of
// mine that stay. What both inserted counts once.
func (p *plan) interleave(mine []*edit, point point) (placed []insertion) {
	shared := false
	put := func(edits []*edit, pos int) {
		for _, e := range edits {
			placed = append(placed, insertion{edit: e, at: at(pos), shared: shared})
		}
	}
	theirs, pos := point.insertions, point.pos
	if len(theirs) == 0 {
		put(mine, pos)
		return placed
	}
	spellings := make([]spelling, len(mine))
	for i, e := range mine {
		spellings[i] = spell(e)
	}
	next, waiting := 0, 0
	for k, e := range theirs {
		if next == len(mine) || e.New.Len() > largestUnfolded {
			continue
		}
		spelled := spell(e)
		for twin := next; twin < min(len(mine), next+lookahead); twin++ {
			stays := p.unify(mine[twin], e, spellings[twin], spelled)
			if stays == nil || e.spacing && k > waiting {
				continue
			}
			shared = shared || !e.spacing
			put(mine[next:twin], pos)
			if stays != e {
				placed = append(placed, insertion{edit: mine[twin], at: e.New, replaces: true})
			}
			next, waiting, pos = twin+1, k+1, e.New.To
			break
		}
	}
	if next < len(mine) && waiting < len(theirs) && p.goAfter(mine[next:], theirs[waiting:]) {
		pos = point.end()
	}
	put(mine[next:], pos)
	return placed
}

// goAfter reports whether my insertions read better after theirs than before.
func (p *plan) goAfter(mine, theirs []*edit) bool {
	pos := mine[0].Old.From
	myFirst, myLast := spell(mine[0]), spell(mine[len(mine)-1])
	if theirs[0].New.Len() > largestUnfolded || theirs[len(theirs)-1].New.Len() > largestUnfolded {
		return false
	}
	theirFirst, theirLast := spell(theirs[0]), spell(theirs[len(theirs)-1])
	if slices.ContainsFunc(mine, (*edit).reorders) && theirFirst.startsBlock {
		// What they added stays with the element before it.
		return !slices.ContainsFunc(theirs, func(e *edit) bool { return e.kind == arrival || e.unpaired || p.theirs.root.At(e.New.From).Heading() })
	}
	if myFirst.startsBlock && theirFirst.startsBlock && startsSection(mine[0]) && !startsSection(theirs[0]) && theirFirst.depth == 0 {
		return true // theirs belong under the heading before
	}
	if myFirst.startsBlock {
		return !theirFirst.startsBlock && !theirs[0].spacing && theirFirst.depth >= 0
	}
	if !theirFirst.startsBlock && myFirst.typed > 0 && theirFirst.typed > 0 {
		// Words that one side added to a line stay on it when the other adds a line.
		if myFirst.startsLine != theirFirst.startsLine {
			return myFirst.startsLine
		}
		if myLast.endsLine != theirLast.endsLine {
			return theirLast.endsLine
		}
	}
	if myFirst.depth > 0 && theirFirst.depth == 0 && theirLast.depth == 0 {
		return true // a format of mine starts at the words that I gave it to
	}
	if my, their := startsWord(mine[len(mine)-1], myLast), startsWord(theirs[len(theirs)-1], theirLast); my != their {
		return my
	}
	if my, their := endsWord(mine[0], myFirst), endsWord(theirs[0], theirFirst); my != their {
		return their
	}
	// At the start of a line, mine stay next to the words that I put them before.
	if after := p.base.At(pos); startsLine(p.base, pos) && myFirst.depth >= 0 && (after.Kind == tree.Text || after.Pos() == pos && after.Inline() && !after.Void()) {
		return true
	}
	if before, after := runTogether(myLast, theirFirst), runTogether(theirLast, myFirst); before != after {
		return before
	}
	return p.turned && !mine[0].tags && !theirs[0].tags && !theirs[0].spacing
}

func startsSection(e *edit) bool { return e.content.side.root.At(e.New.From).Heading() }

// startsWord reports whether an insertion ends in letters that belong to the word after it.
func startsWord(e *edit, s spelling) bool {
	return e.words.Old.To > e.Old.To && runTogether(s, spelling{text: textOf(e.content.side.base, span{From: e.Old.To, To: e.words.Old.To})})
}

// endsWord reports whether an insertion starts with letters that belong to the word before it.
func endsWord(e *edit, s spelling) bool {
	return e.words.Old.From < e.Old.From && runTogether(spelling{text: textOf(e.content.side.base, span{From: e.words.Old.From, To: e.Old.From})}, s)
}

// startsLine reports whether no words come before a position in its element, or since a line break.
func startsLine(root *tree.Node, pos int) bool {
	const reach = 256
	starts := false
	for leaf := range root.Leaves(pos-reach, pos) {
		switch {
		case leaf.Part == tree.Characters:
			starts = starts && isSpacing(leaf.Text())
		case leaf.Part == tree.Start && leaf.Node.End() > pos, leaf.Node.Kind == tree.Element && (!leaf.Node.Inline() || leaf.Node.Name() == "br"):
			starts = true
		}
	}
	return starts
}

// splitAt returns what an edit among words inserts. If it splits a block, it
// also splits those that they put inside that block around the position.
func (p *plan) splitAt(e *edit, pos int) []part {
	parts := partsOf(p.mine.root, e.New)
	isBlockTag := func(tag tree.Part) func(part) bool {
		return func(each part) bool { return each.Part == tag && !each.Node.Inline() && !each.Node.Void() }
	}
	first := slices.IndexFunc(parts, isBlockTag(tree.End))
	if first < 0 {
		return parts
	}
	last := len(parts) - 1
	for last > first && !isBlockTag(tree.Start)(parts[last]) {
		last--
	}
	block := lineAround(p.base, at(e.Old.From))
	theirs := p.theirs.tagAt(startTag(block))
	if last == first || theirs == nil || !inside(spanOf(theirs), at(pos)) {
		return parts
	}
	var ends, starts []part
	for n := p.theirs.root.Around(pos, pos); n.Pos() != theirs.Pos(); n = n.Parent {
		if !n.Inline() {
			ends = append(ends, part{Piece: tree.Piece{Node: n, Part: tree.End}})
			starts = append(starts, part{Piece: tree.Piece{Node: n, Part: tree.Start}})
		}
	}
	slices.Reverse(starts)
	place := placement{plan: p, sibling: block, theirs: theirs}
	return slices.Concat(parts[:first], ends, place.adopt(parts[first:last+1]), starts, parts[last+1:])
}
