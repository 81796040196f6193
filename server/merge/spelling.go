package merge

import (
	"bytes"
	"regexp"
	"strconv"
	"unicode/utf8"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// spelling is what an edit inserts, in a form to compare. A tag is its hash
// between two marks.
type spelling struct {
	text []byte
	// typed is the length without the end tags and filler that lie beyond the caret.
	typed int
	// depth is how many more elements it opens than it closes.
	depth int
	// startsBlock is set if it begins with the tag of a block, which ends the line.
	startsBlock bool
	// startsLine and endsLine are set if it has a line break at that end, or starts by ending a sentence.
	startsLine, endsLine bool
}

var newSentence = regexp.MustCompile(`^[.!?] \S`)

func spell(e *edit) spelling {
	if e.kind == arrival {
		return spelling{text: []byte{align.Mark}, typed: 1, startsBlock: !e.content.side.root.At(e.New.From).Inline()}
	}
	return spellSpan(e.content.side.root, e.New)
}

func spellSpan(root *tree.Node, where span) spelling {
	var s spelling
	for leaf := range root.Leaves(where.From, where.To) {
		breaks := func(end func([]byte, []byte) bool) bool {
			return leaf.Node.Name() == "br" || leaf.Part == tree.Characters && end(leaf.Text(), []byte("\n")) && keepsLines(leaf.Node.Parent)
		}
		if len(s.text) == 0 {
			s.startsLine = breaks(bytes.HasPrefix) || leaf.Part == tree.Characters && newSentence.Match(leaf.Text())
		}
		s.endsLine = breaks(bytes.HasSuffix)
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
			s.depth++
		case tree.End:
			key = leaf.Node.TypeHash()
			s.depth--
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

// unify returns the one that stays of two edits at the same place, if one is
// the other or an earlier stage of it, and else nil.
func (m *merger) unify(mine, theirs *edit, my, their spelling) *edit {
	if mine.kind == arrival || theirs.kind == arrival {
		return nil
	}
	if m.turned {
		mine, theirs, my, their = theirs, mine, their, my
	}
	equal := bytes.Equal(my.text, their.text)
	switch {
	case m.fresh && (!equal || mine.inserts() && my.depth == 0):
		return nil
	case equal && mine.New.Len() == theirs.New.Len():
		return theirs
	case equal:
		return mine
	case mine.code || my.depth != 0 || their.depth != 0:
		return nil
	case their.leadsTo(my):
		return mine
	case mine.inserts() && my.leadsTo(their) && their.holds(spelling{text: my.text[:my.typed]}):
		return theirs
	}
	return nil
}
