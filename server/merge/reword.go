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
// which tags and comments are marks.
type flat struct {
	align.Text
	pos  int
	tags []tree.Piece
}

func flatten(within *tree.Node, where span) flat {
	f := flat{pos: where.From}
	for leaf := range within.Leaves(where.From, where.To) {
		switch {
		case leaf.Part != tree.Characters:
			key := leaf.Node.Hash
			if leaf.Part != tree.Whole {
				key = leaf.Node.TypeHash() + uint64(leaf.Part)
			}
			f.Bytes, f.Marks, f.tags = append(f.Bytes, align.Mark), append(f.Marks, key), append(f.tags, leaf)
		case leaf.To-leaf.From == where.Len():
			f.Bytes = leaf.Text()
		default:
			f.Bytes = append(f.Bytes, leaf.Text()...)
		}
	}
	return f
}

func (f flat) slice(s span) []byte { return f.Bytes[s.From:s.To] }

// tagsIn returns the tags in a span of the text.
func (f flat) tagsIn(s span) []tree.Piece {
	index := func(offset int) int {
		return sort.Search(len(f.tags), func(i int) bool { return f.tags[i].Pos() >= f.pos+offset })
	}
	return f.tags[index(s.From):index(s.To)]
}

// depth returns how many more elements a span opens than it closes.
func (f flat) depth(s span) (depth int) {
	for _, tag := range f.tagsIn(s) {
		switch tag.Part {
		case tree.Start:
			depth++
		case tree.End:
			depth--
		}
	}
	return depth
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
	*side
	before, after flat
	done          align.Change // its ends are where the last edit ended
	// partners are the edits since the tags of both texts last paired up.
	partners           *[]*edit
	oldDepth, newDepth int
	last               *edit
}

func (s *side) addReworded(before, after span, parent *match.Pair) {
	r := rewording{side: s, before: flatten(parent.Old, before), after: flatten(parent.New, after)}
	for changes := align.Words(r.before.Text, r.after.Text); len(changes) > 0; {
		words, count := changes[0], 1
		var keys []align.Change
		if !parent.Old.HoldsCode() {
			keys, words, count = r.typing(changes)
		}
		for _, change := range keys {
			r.add(change, words).typing = true
		}
		if keys == nil {
			r.addWords(words)
		}
		changes = changes[count:]
	}
	r.keepUpTo(before.Len())
}

// keepUpTo keeps what lies between the last edit and an offset in the old text.
func (r *rewording) keepUpTo(offset int) {
	same := span{From: r.done.Old.To, To: offset}
	r.keep(same.Shifted(r.before.pos), r.after.pos+r.done.New.To)
	afterTags := r.after.tagsIn(same.Shifted(r.done.New.To - same.From))
	for i, tag := range r.before.tagsIn(same) {
		if tag.Part == tree.Start {
			r.addRetag(tag.Node, afterTags[i].Node)
		}
	}
}

func (r *rewording) add(change, words align.Change) *edit {
	r.keepUpTo(change.Old.From)
	r.done = change
	e := r.side.add(change.Old.Shifted(r.before.pos), change.New.Shifted(r.after.pos))
	e.words = align.Change{Old: words.Old.Shifted(r.before.pos), New: words.New.Shifted(r.after.pos)}
	e.spacing = r.before.isFiller(change.Old) && isSpacing(r.after.slice(change.New))
	e.deletesTags = len(r.before.tagsIn(change.Old)) > 0

	oldDepth, newDepth := r.before.depth(change.Old), r.after.depth(change.New)
	if oldDepth != 0 || newDepth != 0 {
		if r.oldDepth == 0 && r.newDepth == 0 {
			r.partners = new([]*edit)
		}
		e.join(r.partners)
		r.oldDepth, r.newDepth = r.oldDepth+oldDepth, r.newDepth+newDepth
	}
	return e
}

// addWords adds a change of whole words.
func (r *rewording) addWords(words align.Change) {
	if words.Old.Len() > 0 && words.New.Len() > 0 && r.before.isFiller(words.Old) && !isSpacing(r.after.slice(words.New)) {
		// Typing over filler replaces nothing that anyone wrote.
		r.addWords(align.Change{Old: at(words.Old.From), New: words.New})
		r.addWords(align.Change{Old: words.Old, New: at(words.New.To)})
		return
	}
	e := r.add(words, words)
	e.typing = e.inserts() || e.deletes() && !e.deletesTags && utf8.RuneCount(r.before.slice(words.Old)) == 1
	if e.typing || e.spacing || e.deletesTags {
		return
	}
	if r.last != nil && isSpacing(r.before.slice(span{From: r.last.Old.To - r.before.pos, To: words.Old.From})) {
		if r.last.phrase == nil {
			r.last.phrase = &[]*edit{r.last}
		}
		e.phrase = r.last.phrase
		*e.phrase = append(*e.phrase, e)
	}
	r.last = e
}
