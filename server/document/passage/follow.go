package passage

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"htmlclay/server/merge"
	"htmlclay/server/merge/align"
)

// Edit is a change of a text.
type Edit struct {
	before, after []byte
	// changes are as short as they can be, so that a keystroke is one character.
	changes []align.Change
	// moves is set if words have moved. The changes then say little about what became of a place.
	moves bool
	// Fresh is set if all that it adds is newly typed. People use their words again, so that is no copy of another version.
	Fresh bool
}

// NewEdit compares two texts.
func NewEdit(before, after []byte) Edit {
	e, shift := Edit{before: before, after: after}, 0
	for _, p := range merge.Passages(before, after) {
		for _, c := range align.Words(align.Text{Bytes: before[p.From:p.To]}, align.Text{Bytes: p.Other}) {
			c = align.Change{Old: c.Old.Shifted(p.From), New: c.New.Shifted(p.From + shift)}
			e.changes = append(e.changes, c)
		}
		shift += len(p.Other) - (p.To - p.From)
	}
	removed := map[string]int{}
	for i, c := range e.changes {
		for word := range longWords(before[c.Old.From:c.Old.To]) {
			removed[string(word)] = i
		}
	}
	for i, c := range e.changes {
		for word := range longWords(after[c.New.From:c.New.To]) {
			from, isRemoved := removed[string(word)]
			e.moves = e.moves || isRemoved && from != i
		}
	}
	return e
}

// near is the most white space that may part a change from a passage that it touches.
const near = 32

// isKey reports whether one key could have made a change: a character, or a space that has become hard.
func isKey(removed, added []byte) bool {
	head, tail := align.Ends(removed, added)
	typed := added[head : len(added)-tail]
	return len(typed) <= utf8.UTFMax || isBlank(typed)
}

// Typing says what becomes of a passage when the person types at it.
type Typing int

// The ways.
const (
	NotTyped Typing = iota
	Grows           // it takes in what is typed in it or at its ends
	Stays           // if it is empty, it stays before what is typed there
)

// Follow returns the passages as they lie after the edit.
func (e Edit) Follow(passages []merge.Passage, typing Typing) []merge.Passage {
	followed := make([]merge.Passage, len(passages))
	for i, p := range passages {
		var ok bool
		if followed[i], ok = e.shift(p, typing); !ok || e.moves && e.changesLineOf(p) || i > 0 && e.joins(passages[i-1], p) {
			how := merge.Again
			if e.Fresh {
				how = merge.Fresh
			}
			return Clone(rebase(how, e.before, merge.Replace(e.before, passages), e.after))
		}
	}
	return followed
}

// changesLineOf reports whether some change has no tag between it and the passage.
func (e Edit) changesLineOf(p merge.Passage) bool {
	from, to := bytes.LastIndexByte(e.before[:p.From], '>')+1, len(e.before)
	if tag := bytes.IndexByte(e.before[p.To:], '<'); tag >= 0 {
		to = p.To + tag
	}
	return slices.ContainsFunc(e.changes, func(c align.Change) bool { return c.Old.From <= to && from <= c.Old.To })
}

// joins reports whether one change touches both passages.
func (e Edit) joins(a, b merge.Passage) bool {
	return slices.ContainsFunc(e.changes, func(c align.Change) bool { return e.touches(c, a) && e.touches(c, b) })
}

// shift follows a passage through the changes that leave it alone, and through typing.
func (e Edit) shift(p merge.Passage, typing Typing) (_ merge.Passage, ok bool) {
	if typing == Stays && isBlank(e.before[p.From:p.To]) && len(p.Other) > 0 && isBlank(p.Other[:1]) {
		p.To = p.From // the space stays, to part the offered words from what is typed after it
	}
	from, to := p.From, p.To // in the old text, with the changes that it takes in
	before, inside := 0, 0   // how much the text has grown there
	for _, c := range e.changes {
		removed, added := e.before[c.Old.From:c.Old.To], e.after[c.New.From:c.New.To]
		growth := len(added) - len(removed)
		isText := !bytes.ContainsAny(removed, "<>") && !bytes.ContainsAny(added, "<>")
		touches := e.touches(c, p)
		isKeys := typing != NotTyped && isText && (e.Fresh && !touches || isKey(removed, added))
		// A key that crossed the write brings the words back, since it is merged with all of them.
		isBack := typing == Stays && c.Old.From == p.From && c.Old.To == p.From && bytes.HasPrefix(added, p.Other)
		repeated := !isKeys && !isBack && repeats(added, p)
		switch {
		case touches && typing == Stays && isText && p.From == p.To && c.Old.From >= p.From && !repeated && !e.isAstray(p):
		case touches && typing == Grows && isText:
			from, to, inside = min(from, c.Old.From), max(to, c.Old.To), inside+growth
		case touches, repeated:
			return p, false
		case c.Old.To <= p.From:
			before += growth
		}
	}
	if from < p.From || to > p.To {
		p.Other = slices.Concat(e.before[from:p.From], p.Other, e.before[p.To:to])
	}
	p.From, p.To = from+before, to+before+inside
	if typing == Stays && from == to && bytes.HasPrefix(e.after[p.From:], p.Other) && !bytes.HasPrefix(e.before[from:], p.Other) {
		p.To += len(p.Other) // the person has typed it again
	}
	return p, true
}

// touches reports whether a change is in a passage or at its ends. An insertion or a change of
// white space may also be a space away, since a diff can't tell on which side of it that was typed.
func (e Edit) touches(c align.Change, p merge.Passage) bool {
	between := e.before[min(c.Old.To, p.To):max(min(c.Old.To, p.To), c.Old.From, p.From)]
	if c.Old.From < p.To && p.From < c.Old.To {
		return true
	}
	if len(between) > near || !isBlank(between) {
		return false
	}
	return len(between) == 0 || isBlank(e.before[c.Old.From:c.Old.To])
}

// isAstray reports whether an offered insertion brings a space to a place that has one. What is typed
// there can't be the rest of its last word.
func (e Edit) isAstray(p merge.Passage) bool {
	return p.From > 0 && len(p.Other) > 0 && isBlank(e.before[p.From-1:p.From]) && isBlank(p.Other[:1])
}

func partsWords(r rune) bool { return !align.JoinsWord(r) }

// repeats reports whether a change brings words that the passage's other version has too.
func repeats(added []byte, p merge.Passage) bool {
	return slices.ContainsFunc(bytes.FieldsFunc(added, partsWords), func(word []byte) bool { return len(word) > 3 && bytes.Contains(p.Other, word) })
}
