package merge

import (
	"bytes"
	"sort"
	"unicode/utf8"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// flat is a stretch of a document as one text, a byte for each position, in
// which tags, comments and the elements that are not taken apart are marks.
type flat struct {
	align.Text
	pos  int
	tags []block
}

// The key of an element that moved differs between the sides, so it lines up with nothing.
const (
	departedKey = iota + 1
	arrivedKey
)

func flatten(root *tree.Node, whole span, moves []match.Link, where func(match.Link) span, moveKey uint64) flat {
	f := flat{pos: whole.From}
	moves = overlapping(moves, where, whole)
	for i, move := range moves {
		f.addUpTo(root, where(move).From, whole)
		f.addMark(block{span: where(move), link: &moves[i]}, moveKey)
	}
	f.addUpTo(root, whole.To, whole)
	return f
}

func (f *flat) addUpTo(root *tree.Node, to int, whole span) {
	for f.pos+len(f.Bytes) < to {
		for leaf := range root.Leaves(f.pos+len(f.Bytes), to) {
			n := leaf.Node
			if leaf.Part == tree.Start && n.End() <= to && (n.HoldsText() || n.Skeleton() || n.Size() > largestReworded) {
				f.addMark(block{Piece: tree.Piece{Node: n}, span: spanOf(n)}, n.Hash)
				break
			}
			switch {
			case leaf.Part == tree.Whole:
				f.addMark(block{Piece: leaf, span: spanOf(n)}, n.Hash)
			case leaf.Part != tree.Characters:
				f.addMark(block{Piece: leaf, span: spanOfPiece(leaf)}, n.TypeHash()+uint64(leaf.Part))
			case leaf.To-leaf.From == whole.Len():
				f.Bytes = leaf.Text()
			default:
				f.Bytes = append(f.Bytes, leaf.Text()...)
			}
		}
	}
}

func (f *flat) addMark(b block, key uint64) {
	f.Bytes, f.Marks, f.tags = append(f.Bytes, align.Mark), append(f.Marks, key), append(f.tags, b)
	for range b.Len() - 1 {
		f.Bytes = append(f.Bytes, align.Padding)
	}
}

func (f flat) slice(s span) []byte { return f.Bytes[s.From:s.To] }

// tagsIn returns the marks in a span of the text.
func (f flat) tagsIn(s span) []block {
	index := func(offset int) int {
		return sort.Search(len(f.tags), func(i int) bool { return f.tags[i].span.From >= f.pos+offset })
	}
	return f.tags[index(s.From):index(s.To)]
}

// hasElement reports whether a span has an element that is not taken apart.
func (f flat) hasElement(s span) bool {
	for _, tag := range f.tagsIn(s) {
		if tag.Len() > 1 {
			return true
		}
	}
	return false
}

// hasUnpaired reports whether a span has one tag of an element and not the other.
func (f flat) hasUnpaired(s span) bool {
	for _, tag := range f.tagsIn(s) {
		if !contains(s.Shifted(f.pos), spanOf(tag.Node)) {
			return true
		}
	}
	return false
}

func isSpacing(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

// isFiller reports whether a span holds only white space and br elements,
// which browsers add and take away as one types.
func (f flat) isFiller(s span) bool {
	for _, tag := range f.tagsIn(s) {
		if tag.Node.Name() != "br" {
			return false
		}
	}
	return len(bytes.Trim(f.slice(s), "\x00 \t\n"+align.NoBreakSpace)) == 0
}

// rewording turns the word changes between two flat texts into edits.
type rewording struct {
	*lister
	before, after flat
	isCode        bool
	done          align.Change // its ends are where the last edit ended
}

func (l *lister) addReworded(c align.Change) {
	r := rewording{
		lister: l,
		before: flatten(l.side.base, c.Old, l.Departed, oldOf, departedKey),
		after:  flatten(l.side.root, c.New, l.Arrived, newOf, arrivedKey),
		isCode: l.link.Kind == match.Edited && l.side.base.At(l.link.Old.From).HoldsCode(),
	}
	r.before.KeepsLines = !r.isCode && keepsLines(lineAround(l.side.base, c.Old))
	r.after.KeepsLines = r.before.KeepsLines
	var changes []align.Change
	if len(r.before.tags)+len(r.after.tags) > 0 || !bytes.Equal(r.before.Bytes, r.after.Bytes) {
		changes = align.Words(r.before.Text, r.after.Text)
	}
	switch {
	case len(changes) == 0:
	case r.isCode:
		slide(r.before, r.after, changes, areLinesOfCode, areMembers)
	case r.before.KeepsLines:
		slide(r.before, r.after, changes, areLines, areElements, areSentences)
	default:
		slide(r.before, r.after, changes, areBrokenLines, areElements, areSentences, areMembers)
	}
	for len(changes) > 0 {
		changes = changes[r.addFirst(changes):]
	}
	r.keepUpTo(c.Old.Len())
}

// addFirst adds the first of some changes, or the first two, and returns how many.
func (r *rewording) addFirst(changes []align.Change) int {
	words := changes[0]
	if r.hasElement(words) {
		r.keepUpTo(words.Old.From)
		r.done = words
		before, after := r.blocksOf(r.absolute(words))
		r.addBlocks(r.absolute(words), before, after)
		return 1
	}
	var keys []align.Change
	count := 1
	if !r.isCode {
		keys, words, count = r.typing(changes)
	}
	breaksWord := r.breaksWord(keys, words)
	for _, change := range keys {
		e := r.addChange(change, words)
		e.typing, e.breaksWord = true, breaksWord
	}
	if keys == nil {
		r.addWords(words)
	}
	return count
}

func (r *rewording) hasElement(c align.Change) bool {
	return r.before.hasElement(c.Old) || r.after.hasElement(c.New)
}

func (r *rewording) absolute(c align.Change) align.Change {
	return align.Change{Old: c.Old.Shifted(r.before.pos), New: c.New.Shifted(r.after.pos)}
}

// keepUpTo keeps what lies between the last edit and an offset in the old text.
func (r *rewording) keepUpTo(offset int) {
	same := span{From: r.done.Old.To, To: offset}
	if same.Len() > 0 {
		e := r.add(unchanged, r.absolute(align.Change{Old: same, New: same.Shifted(r.done.New.To - same.From)}))
		e.tags = len(r.before.tagsIn(same)) > 0
	}
}

func (r *rewording) addChange(change, words align.Change) *edit {
	r.keepUpTo(change.Old.From)
	r.done = change
	e := r.add(reworded, r.absolute(change))
	e.words, e.code = r.absolute(words), r.isCode
	e.spacing = r.before.isFiller(change.Old) && isSpacing(r.after.slice(change.New))
	e.tags = len(r.before.tagsIn(change.Old))+len(r.after.tagsIn(change.New)) > 0
	e.unpaired = r.before.hasUnpaired(change.Old) || r.after.hasUnpaired(change.New)
	return e
}

// addWords adds a change of whole words.
func (r *rewording) addWords(words align.Change) {
	if first, second, ok := r.parted(words); ok {
		r.addWords(first)
		r.addWords(second)
		return
	}
	e := r.addChange(words, words)
	e.typing = e.inserts() || e.deletes() && !e.tags && utf8.RuneCount(r.before.slice(words.Old)) == 1
}

// parted cuts in two a replacement that does two things.
func (r *rewording) parted(c align.Change) (first, second align.Change, ok bool) {
	before, after := r.before.slice(c.Old), r.after.slice(c.New)
	cut := func(old, added int) (first, second align.Change, ok bool) {
		first, second = c, c
		first.Old.To, first.New.To = c.Old.From+old, c.New.From+added
		second.Old.From, second.New.From = first.Old.To, first.New.To
		return first, second, true
	}
	const mark = string(rune(align.Mark))
	switch {
	case len(before) == 0 || len(after) == 0:
	case r.before.isFiller(c.Old) && !isSpacing(after):
		// Typing over filler replaces nothing that anyone wrote.
		return cut(0, len(after))
	case len(r.before.tagsIn(c.Old)) > 0 || !r.after.hasUnpaired(c.New):
	case after[0] == align.Mark:
		// The tags of a new wrapper have nothing to do with the words next to them.
		return cut(0, len(after)-len(bytes.TrimLeft(after, mark)))
	case after[len(after)-1] == align.Mark:
		return cut(len(before), len(bytes.TrimRight(after, mark)))
	}
	return first, second, false
}
