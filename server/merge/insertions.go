package merge

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// resolveInsertions handles the places where both sides insert. Both stay,
// except that what both inserted counts once.
func (m *merger) resolveInsertions() {
	for edits := m.mine.edits; len(edits) > 0; {
		place, count := at(edits[0].Old.From), 0
		for count < len(edits) && edits[count].Old == place {
			count++
		}
		if count > 0 {
			m.interleave(edits[:count], m.theirs.within(place))
		}
		edits = edits[max(count, 1):]
	}
}

// lookahead is how many of my insertions each of theirs is compared with.
const lookahead = 16

// interleave ranks the insertions at one place.
func (m *merger) interleave(mine, theirs []*edit) {
	if len(theirs) == 0 {
		return
	}
	spellings := make([]spelling, len(mine))
	for i, e := range mine {
		spellings[i] = spell(e)
	}
	var order, waiting []*edit
	next := 0
	for _, e := range theirs {
		spelled, twin := spell(e), next
		end := min(len(mine), next+lookahead)
		for twin < end && (m.fresh || !unify(mine[twin], e, spellings[twin], spelled)) {
			twin++
		}
		if twin == end {
			waiting = append(waiting, e)
			continue
		}
		order = append(append(append(order, mine[next:twin]...), waiting...), mine[twin])
		next, waiting = twin+1, nil
	}
	rest := slices.Concat(mine[next:], waiting)
	if next < len(mine) && len(waiting) > 0 {
		myFirst, myLast, theirFirst := spellings[next], spellings[len(mine)-1], spell(waiting[0])
		fuses := runTogether(myLast, theirFirst) && !runTogether(spell(waiting[len(waiting)-1]), myFirst)
		if fuses || myFirst.startsBlock && !theirFirst.startsBlock && !waiting[0].spacing {
			rest = slices.Concat(waiting, mine[next:])
		}
	}
	for rank, e := range append(order, rest...) {
		e.rank = rank
	}
}

// spelling is what an edit inserts, in a form to compare. A tag is its hash
// between two marks.
type spelling struct {
	text []byte
	// typed is the length without the end tags and filler that lie beyond the caret.
	typed int
	// startsBlock is set if it begins with the tag of a block, which ends the line.
	startsBlock bool
}

func spell(e *edit) spelling {
	var s spelling
	for leaf := range e.source.Leaves(e.New.From, e.New.To) {
		if leaf.Part == tree.Characters {
			text := bytes.ReplaceAll(leaf.Text(), []byte(align.NoBreakSpace), []byte(" "))
			if words := tree.TrimSpaceRight(text); len(words) > 0 {
				s.typed = len(s.text) + len(words)
			}
			s.text = append(s.text, text...)
			continue
		}
		s.startsBlock = s.startsBlock || len(s.text) == 0 && !leaf.Node.Inline()
		key := leaf.Node.Hash
		switch leaf.Part {
		case tree.Start:
			key = leaf.Node.TagHash
		case tree.End:
			key = leaf.Node.TypeHash()
		}
		s.text = append(strconv.AppendUint(append(s.text, align.Mark), key, 36), align.Mark)
		if leaf.Part != tree.End && leaf.Node.Name() != "br" {
			s.typed = len(s.text)
		}
	}
	return s
}

// leadsTo reports whether more typing could have made later out of s.
func (s spelling) leadsTo(later spelling) bool {
	if s.typed == 0 {
		return bytes.HasPrefix(later.text, s.text)
	}
	return bytes.HasPrefix(later.text, s.text[:s.typed])
}

// holds reports whether s has all of other as whole words, and more than a keystroke of them.
func (s spelling) holds(other spelling) bool {
	const fewestLetters = 3
	words := bytes.TrimSpace(other.text)
	before, after, found := bytes.Cut(s.text, words)
	return found && utf8.RuneCount(words) >= fewestLetters &&
		!runTogether(spelling{text: before}, spelling{text: words}) && !runTogether(spelling{text: words}, spelling{text: after})
}

// runTogether reports whether one after the other would fuse two words.
func runTogether(a, b spelling) bool {
	last, _ := utf8.DecodeLastRune(a.text)
	first, _ := utf8.DecodeRune(b.text)
	return align.JoinsWord(last) && align.JoinsWord(first)
}

// unify makes one edit of two at the same place if one is an earlier stage of
// the other, and reports whether it did.
func unify(mine, theirs *edit, my, their spelling) bool {
	if mine.move != nil || theirs.move != nil {
		return false
	}
	equal, paired := bytes.Equal(my.text, their.text), mine.partners != nil || theirs.partners != nil
	switch {
	case equal && mine.New.Len() == theirs.New.Len():
		mine.source, mine.New, mine.words.New = theirs.source, theirs.New, theirs.words.New
	case equal:
	case mine.code || paired:
		return false
	case their.leadsTo(my):
	case mine.inserts() && my.leadsTo(their) && their.holds(spelling{text: my.text[:my.typed]}):
		mine.source, mine.New, mine.words.New = theirs.source, theirs.New, theirs.words.New
	default:
		return false
	}
	theirs.dropped = true
	return true
}
