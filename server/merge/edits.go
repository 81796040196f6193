package merge

import (
	"math"
	"slices"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

type editKind uint8

const (
	unchanged editKind = iota
	// reworded changes words, and any tags among them.
	reworded
	// restructured inserts or deletes one node, or one tag of a wrapper.
	restructured
	// A departure and an arrival are the two ends of a move.
	departure
	arrival
	// retagged changes the name or the attributes of the element that starts at Old.
	retagged
)

// edit replaces the positions Old of the base by the positions New of a side.
type edit struct {
	align.Change
	// words is the change widened to whole words.
	words   align.Change
	content *content
	// link is the element that moved.
	link *match.Link

	kind editKind
	// typing is an insertion or a backspace, which can share a word with another.
	typing bool
	// breaksWord is typing of several words into the middle of one. Its letters may be there by chance.
	breaksWord bool
	// spacing changes white space only, and gives way without a conflict.
	spacing bool
	// code is an edit in a script or a style.
	code bool
	// tags is set if it adds or removes any, and unpaired if one lacks its other half.
	tags, unpaired bool

	// dropped is set on an edit of mine that theirs has already, or that a clash covers.
	dropped bool
	// covered is set in the second case.
	covered bool
}

func (e *edit) inserts() bool { return e.Old.Len() == 0 }
func (e *edit) deletes() bool { return e.New.Len() == 0 }

// reorders reports whether an edit is one of several moves among the same siblings.
func (e *edit) reorders() bool {
	return e.kind == arrival && !e.link.Rehomed && len(e.content.Arrived) > 1
}

// allEdits lists all of a side's edits, in the order of the base.
func (s *side) allEdits() []*edit { return s.top.appendEdits(nil, math.MaxInt) }

// appendEdits stops soon after it has enough.
func (c *content) appendEdits(edits []*edit, enough int) []*edit {
	if c.link.Kind == match.Equal {
		return edits
	}
	if c.link.Kind == match.Edited {
		edits = c.appendRetag(edits, c.side.base.At(c.link.Old.From), c.side.root.At(c.link.New.From))
	}
	for i := 0; i <= len(c.Kept) && len(edits) < enough; i++ {
		for _, e := range c.gap(i) {
			if e.kind == unchanged {
				edits = c.appendRetags(edits, e)
			} else if e.kind != departure {
				edits = append(edits, e)
			}
			for _, l := range overlapping(c.Departed, oldOf, e.Old) {
				if l.Kind != match.Equal && len(edits) < enough {
					edits = c.enter(l, true).appendEdits(edits, enough)
				}
			}
		}
		if i < len(c.Kept) && c.Kept[i].Kind != match.Equal {
			edits = c.enter(c.Kept[i], false).appendEdits(edits, enough)
		}
	}
	return edits
}

func (c *content) appendRetag(edits []*edit, before, after *tree.Node) []*edit {
	if before.TagHash == after.TagHash {
		return edits
	}
	change := align.Change{Old: startTag(before), New: startTag(after)}
	return append(edits, &edit{Change: change, words: change, content: c, kind: retagged})
}

// appendRetags adds the changes to the attributes of the tags that lined up among words.
func (c *content) appendRetags(edits []*edit, same *edit) []*edit {
	if !same.tags {
		return edits
	}
	for leaf := range c.side.base.Leaves(same.Old.From, same.Old.To) {
		if leaf.Part == tree.Start {
			edits = c.appendRetag(edits, leaf.Node, c.side.root.At(leaf.Pos()+same.New.From-same.Old.From))
		}
	}
	return edits
}

// lister lists the edits of a gap.
type lister struct {
	*content
	edits []*edit
}

func (c *content) editsOf(gap align.Change) []*edit {
	l := lister{content: c}
	if gap.Old.Len()+gap.New.Len() > 0 {
		before, after := l.blocksOf(gap)
		if l.readsAsText(gap, before, after) {
			l.addReworded(gap)
		} else {
			l.addAroundEqual(gap, before, after)
		}
	}
	return l.edits
}

func (l *lister) add(kind editKind, change align.Change) *edit {
	e := &edit{Change: change, words: change, content: l.content, kind: kind}
	l.edits = append(l.edits, e)
	return e
}

// block is a piece of a gap, or an element that moved.
type block struct {
	tree.Piece
	span
	link *match.Link
}

func (b block) isText() bool { return b.link == nil && b.Part == tree.Characters }

func (b block) isBlank() bool { return b.isText() && isSpacing(b.Text()) }

func spanOfPiece(p tree.Piece) span {
	switch p.Part {
	case tree.Whole:
		return spanOf(p.Node)
	case tree.Characters:
		return span{From: p.Pos(), To: p.Node.Pos() + p.To}
	}
	return span{From: p.Pos(), To: p.Pos() + 1}
}

func (l *lister) blocksOf(c align.Change) (before, after []block) {
	return blocksIn(l.side.base, c.Old, l.Departed, oldOf), blocksIn(l.side.root, c.New, l.Arrived, newOf)
}

// largestUnfolded is the size of the largest gap whose runs are taken apart.
const largestUnfolded = 256 << 10

func blocksIn(root *tree.Node, whole span, moves []match.Link, where func(match.Link) span) (blocks []block) {
	done := whole.From
	addUpTo := func(to int) {
		for piece := range root.Pieces(done, to) {
			if piece.Node.Kind != tree.Run || whole.Len() > largestUnfolded {
				blocks = append(blocks, block{Piece: piece, span: spanOfPiece(piece)})
				continue
			}
			for n := range piece.Node.Unfolded() {
				for member := range n.Pieces(n.Pos(), n.End()) {
					blocks = append(blocks, block{Piece: member, span: spanOf(n)})
				}
			}
		}
	}
	moves = overlapping(moves, where, whole)
	for i := range moves {
		addUpTo(where(moves[i]).From)
		blocks, done = append(blocks, block{span: where(moves[i]), link: &moves[i]}), where(moves[i]).To
	}
	addUpTo(whole.To)
	return blocks
}

// largestReworded is the size of the largest stretch of elements that is taken apart into words.
const largestReworded = 64 << 10

// readsAsText reports whether a gap is best compared word by word, with its tags as words.
func (l *lister) readsAsText(gap align.Change, before, after []block) bool {
	isWords := func(b block) bool { return b.isText() && !b.isBlank() }
	isComment := func(b block) bool { return b.link == nil && b.Node.Kind == tree.Comment }
	isWhole := func(b block) bool { return b.link == nil && b.Part == tree.Whole }
	either := func(is func(block) bool) bool {
		return slices.ContainsFunc(before, is) || slices.ContainsFunc(after, is)
	}
	both := func(is func(block) bool) bool {
		return slices.ContainsFunc(before, is) && slices.ContainsFunc(after, is)
	}
	switch {
	case len(before) == 0 || len(after) == 0:
		return len(before)+len(after) == 1 && either(isWords)
	case max(gap.Old.Len(), gap.New.Len()) > largestReworded && (len(before) > 1 || len(after) > 1 || either(isWhole)):
		return either(isWords) && max(len(before), len(after)) > 2 && !either(func(b block) bool { return !b.isText() && b.Len() > largestReworded })
	case l.link.Kind == match.Group, either(isWords):
		return true
	}
	isElement := func(b block) bool { return isWhole(b) && !isComment(b) }
	if both(isComment) && !either(isElement) {
		return true
	}
	// The same words in other elements, as when a paragraph becomes a list.
	isLinked := func(b block) bool { return b.link != nil }
	isNamed := func(b block) bool { return isElement(b) && b.Node.ID() != 0 }
	return both(isElement) && !either(isLinked) && !both(isNamed) &&
		likeness(wordsIn(l.side.base, gap.Old), wordsIn(l.side.root, gap.New)) > 0.75
}

// addAroundEqual keeps the equal nodes that have no links, such as line breaks and comments.
func (l *lister) addAroundEqual(c align.Change, before, after []block) {
	wholes := func(blocks []block) (hashes []uint64, indexes []int) {
		for i, b := range blocks {
			if b.link == nil && b.Part == tree.Whole {
				hashes, indexes = append(hashes, b.Node.Hash), append(indexes, i)
			}
		}
		return hashes, indexes
	}
	oldHashes, oldIndexes := wholes(before)
	newHashes, newIndexes := wholes(after)
	i, j := 0, 0
	for _, m := range align.Sequences(oldHashes, newHashes) {
		for k := range m.Len {
			a, b := oldIndexes[m.A+k], newIndexes[m.B+k]
			same := align.Change{Old: before[a].span, New: after[b].span}
			l.addRestructured(align.Change{Old: span{From: c.Old.From, To: same.Old.From}, New: span{From: c.New.From, To: same.New.From}}, before[i:a], after[j:b])
			l.add(unchanged, same)
			c.Old.From, c.New.From, i, j = same.Old.To, same.New.To, a+1, b+1
		}
	}
	l.addRestructured(c, before[i:], after[j:])
}

// addRestructured adds an edit for each block, so that a conflict over one leaves the others alone.
func (l *lister) addRestructured(c align.Change, before, after []block) {
	if len(before) > 0 && len(after) > 0 && before[0].isText() && after[0].isText() {
		l.addReworded(align.Change{Old: before[0].span, New: after[0].span})
		c.Old.From, c.New.From = before[0].span.To, after[0].span.To
		before, after = before[1:], after[1:]
	}
	i, j := len(before)-1, len(after)-1
	if i < 0 || j < 0 || !before[i].isText() || !after[j].isText() {
		l.addBlocks(c, before, after)
		return
	}
	c.Old.To, c.New.To = before[i].span.From, after[j].span.From
	l.addBlocks(c, before[:i], after[:j])
	l.addReworded(align.Change{Old: before[i].span, New: after[j].span})
}

func (l *lister) addBlocks(c align.Change, before, after []block) {
	for i := 0; i < len(after); i++ {
		b := after[i]
		if b.link == nil && b.Part == tree.Whole && i+1 < len(after) && after[i+1].isBlank() {
			i++
			b.span.To = after[i].span.To
		}
		e := l.addBlock(align.Change{Old: at(c.Old.From), New: b.span}, b, arrival)
		e.typing = true
		e.unpaired = e.unpaired && !contains(c.New, spanOf(b.Node))
	}
	done := 0
	for _, b := range before {
		if b.span.From < done {
			continue
		}
		if b.link == nil && b.Part == tree.Start && l.side.wholeDeletions && contains(c.Old, spanOf(b.Node)) {
			b.span, b.Part = spanOf(b.Node), tree.Whole
		}
		l.addBlock(align.Change{Old: b.span, New: at(c.New.To)}, b, departure)
		done = b.span.To
	}
}

func (l *lister) addBlock(change align.Change, b block, move editKind) *edit {
	e := l.add(restructured, change)
	if b.link != nil {
		e.kind, e.link, e.tags = move, b.link, true
		return e
	}
	e.spacing, e.tags = b.isBlank(), !b.isText()
	e.unpaired = b.Part == tree.Start || b.Part == tree.End
	return e
}
