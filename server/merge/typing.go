package merge

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"htmlclay/server/merge/align"
)

// This file tells typing inside a word, which two people can do at once, from
// replacing the word, which they cannot.

const (
	// mostBackspaces is the most letters that can go from a word without it
	// counting as replaced, and mostCarets the most places where letters can come.
	mostBackspaces = 2
	mostCarets     = 3
	// longestWords is the most bytes of a change that are searched for typing.
	longestWords = 4 << 10
)

// typing explains the first count changes, which together make words, as
// keystrokes. If it cannot, keys is nil and words is the first change.
func (r *rewording) typing(changes []align.Change) (keys []align.Change, words align.Change, count int) {
	words = changes[0]
	keys = r.keystrokes(words, mostBackspaces)
	deletes := func(c align.Change) bool { return c.Old.Len() > 0 }
	if len(changes) == 1 || keys != nil && !slices.ContainsFunc(keys, deletes) {
		return keys, words, 1
	}
	// A space typed into a word may have been lined up with the space after the word.
	next := changes[1]
	if deletes(words) != deletes(next) && !r.hasElement(next) && isSpacing(r.before.slice(span{From: words.Old.To, To: next.Old.From})) {
		both := words.Through(next)
		if joint := r.keystrokes(both, 0); joint != nil && !slices.ContainsFunc(joint, deletes) {
			return joint, both, 2
		}
	}
	return keys, words, 1
}

// breaksWord reports whether some keystrokes are more than a few, with a space among them and one inside a word.
func (r *rewording) breaksWord(keys []align.Change, words align.Change) bool {
	const few = 3
	typed, spaced, within := 0, false, false
	for _, key := range keys {
		text := r.after.slice(key.New)
		typed += utf8.RuneCount(text) - bytes.Count(text, []byte{align.Mark})
		spaced = spaced || bytes.IndexByte(text, ' ') >= 0
		within = within || inside(words.Old, key.Old)
	}
	return typed > few && spaced && within
}

// keystrokes returns the letters added or deleted in a change of words, and
// the tags put in or taken out, or nil if the words were replaced.
func (r *rewording) keystrokes(words align.Change, backspaces int) []align.Change {
	before, after := r.before.slice(words.Old), r.after.slice(words.New)
	if len(before) == 0 || len(after) == 0 || len(before) > longestWords || len(after) > longestWords {
		return nil
	}
	a, b := lettersOf(before), lettersOf(after)
	kept := keptLetters(a.runes, b.runes, backspaces)
	if kept == nil {
		return nil
	}
	var same []align.Match
	for _, m := range kept {
		for k := range m.Len {
			from, to := a.offsets[m.A+k], b.offsets[m.B+k]
			_, size := utf8.DecodeRune(before[from:])
			if bytes.HasPrefix(after[to:], before[from:from+size]) {
				same = append(same, align.Match{A: from, B: to, Len: size})
			}
		}
	}
	changes := align.Gaps(same, len(before), len(after))
	for i, c := range changes {
		changes[i] = align.Change{Old: c.Old.Shifted(words.Old.From), New: c.New.Shifted(words.New.From)}
	}
	return changes
}

// letters are the characters of a flat text but for its tags, and where each is.
type letters struct {
	runes   []rune
	offsets []int
}

func lettersOf(text []byte) letters {
	l := letters{make([]rune, 0, len(text)), make([]int, 0, len(text))}
	for offset, r := range string(text) {
		if r != align.Mark {
			l.runes, l.offsets = append(l.runes, r), append(l.offsets, offset)
		}
	}
	return l
}

// keptLetters returns the letters of a that b still has, if b could come from
// a by a few backspaces or by typing in a few places.
func keptLetters(a, b []rune, backspaces int) []align.Match {
	head, tail := align.Ends(a, b)
	if len(a) == 0 || len(b) == 0 || len(a)-len(b) > backspaces || len(a) > len(b) && head+tail < len(b) {
		return nil
	}
	kept := []align.Match{{Len: head}}
	next, carets := head, 1
	for i := head; i < len(a)-tail && len(a) <= len(b); i++ {
		skipped := slices.Index(b[next:len(b)-tail], a[i])
		if skipped > 0 {
			carets++
		}
		if skipped < 0 || carets > mostCarets {
			return nil
		}
		kept = append(kept, align.Match{A: i, B: next + skipped, Len: 1})
		next += skipped + 1
	}
	return append(kept, align.Match{A: len(a) - tail, B: len(b) - tail, Len: tail})
}
