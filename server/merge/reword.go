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
	for _, words := range align.Words(r.before.Text, r.after.Text) {
		keystrokes := []align.Change(nil)
		if words.Old.Len() > 0 && words.New.Len() > 0 && !parent.Old.HoldsCode() {
			keystrokes = r.keystrokes(words)
		}
		for _, change := range keystrokes {
			r.add(change, words).typing = true
		}
		if keystrokes == nil {
			r.addWords(words)
		}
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

const (
	// mostBackspaces is the most letters that can go from a word without it
	// counting as replaced.
	mostBackspaces = 2
	// longestWords is the most bytes of a change that are searched for typing.
	longestWords = 4 << 10
)

// keystrokes explains a change of words as typing inside them, if it can:
// letters added or a few deleted, and tags put in or taken out.
func (r *rewording) keystrokes(words align.Change) []align.Change {
	before, after := r.before.slice(words.Old), r.after.slice(words.New)
	mark := []byte{align.Mark}
	a, b := bytes.ReplaceAll(before, mark, nil), bytes.ReplaceAll(after, mark, nil)
	if len(a) == 0 || len(b) == 0 || len(a) > longestWords || !utf8.Valid(a) || !utf8.Valid(b) {
		return nil
	}
	runes := bytes.Runes(a)
	first, last := align.Ends(runes, bytes.Runes(b))
	head, tail := len(string(runes[:first])), len(string(runes[len(runes)-last:]))
	var letters []align.Match
	switch inside := bytes.Index(b, a); {
	case head+tail == len(a), head+tail == len(b) && utf8.RuneCount(a[head:len(a)-tail]) <= mostBackspaces:
		letters = []align.Match{{Len: head}, {A: len(a) - tail, B: len(b) - tail, Len: tail}}
	case inside >= 0:
		letters = []align.Match{{B: inside, Len: len(a)}}
	default:
		return nil
	}
	changes := align.Gaps(aroundMarks(before, after, letters), len(before), len(after))
	for i, c := range changes {
		changes[i] = align.Change{Old: c.Old.Shifted(words.Old.From), New: c.New.Shifted(words.New.From)}
	}
	return changes
}

// aroundMarks turns matches between two texts without their marks into
// matches between the texts.
func aroundMarks(a, b []byte, letters []align.Match) (matches []align.Match) {
	offsets := func(text []byte) (list []int) {
		for i, c := range text {
			if c != align.Mark {
				list = append(list, i)
			}
		}
		return list
	}
	inA, inB := offsets(a), offsets(b)
	for _, m := range letters {
		for k := range m.Len {
			matches = append(matches, align.Match{A: inA[m.A+k], B: inB[m.B+k], Len: 1})
		}
	}
	return matches
}
