package merge

import (
	"bytes"
	"slices"
	"strings"

	"htmlclay/server/merge/align"
)

// wholeness reports whether a span of a text is some whole sentences, lines or the like.
type wholeness func(f flat, words span) bool

// slide makes each insertion or deletion whole where it can be, in the first sense that is possible. In
// "The new one. The old one." a diff may well find "new one. The " added, inside the old sentence.
func slide(before, after flat, changes []align.Change, senses ...wholeness) {
	for i, c := range changes {
		floor, ceiling := 0, len(before.Bytes)
		if i > 0 {
			floor = changes[i-1].Old.To + 1
		}
		if i+1 < len(changes) {
			ceiling = changes[i+1].Old.From - 1
		}
		room, shift := span{From: floor - c.Old.From, To: ceiling - c.Old.To}, 0
		if c.Old.Len() == 0 {
			shift = shiftToWhole(after, c.New, room, senses)
		} else if c.New.Len() == 0 {
			shift = shiftToWhole(before, c.Old, room, senses)
		}
		changes[i] = align.Change{Old: c.Old.Shifted(shift), New: c.New.Shifted(shift)}
	}
}

// shiftToWhole returns the shift within room that makes some words whole, or 0.
func shiftToWhole(f flat, words, room span, senses []wholeness) int {
	const farthest = 256
	isBlock := func(tag block) bool { return tag.Len() > 1 || !tag.Node.Inline() }
	if slices.ContainsFunc(f.tagsIn(words), isBlock) {
		return 0
	}
	for _, isWhole := range senses {
		if isWhole(f, words) {
			return 0
		}
		for shift := -1; shift >= max(room.From, -farthest, 1-words.Len()) && f.isSame(words.From+shift, words.To+shift); shift-- {
			if isWhole(f, words.Shifted(shift)) {
				return shift
			}
		}
		for shift := 1; shift <= min(room.To, farthest, words.Len()-1) && f.isSame(words.From+shift-1, words.To+shift-1); shift++ {
			if isWhole(f, words.Shifted(shift)) {
				return shift
			}
		}
	}
	return 0
}

// isSame reports whether two offsets have the same byte, or the same kind of tag.
func (f flat) isSame(i, j int) bool {
	if f.Bytes[i] != align.Mark || f.Bytes[j] != align.Mark {
		return f.Bytes[i] == f.Bytes[j]
	}
	a, b := f.tagAt(i), f.tagAt(j)
	return a.link == nil && b.link == nil && a.Part == b.Part && a.Node.SameType(b.Node)
}

func (f flat) tagAt(offset int) block { return f.tagsIn(span{From: offset, To: offset + 1})[0] }

func areSentences(f flat, words span) bool {
	return len(f.tagsIn(words)) == 0 && endsSentence(f.Bytes, words.To)
}

// areBrokenLines is true of lines with a br at one end.
func areBrokenLines(f flat, words span) bool {
	isBreak := func(at int) bool {
		return 0 <= at && at < len(f.Bytes) && f.Bytes[at] == align.Mark && f.tagAt(at).link == nil && f.tagAt(at).Node.Name() == "br"
	}
	return (isBreak(words.To-1) || isBreak(words.From)) && !f.hasUnpaired(words)
}

func areElements(f flat, words span) bool { return len(f.tagsIn(words)) > 0 && !f.hasUnpaired(words) }

func areLines(f flat, words span) bool {
	breaks := func(at int) bool { return at < 0 || at == len(f.Bytes) || f.Bytes[at] == '\n' }
	return (breaks(words.From-1) && breaks(words.To-1) || breaks(words.From) && breaks(words.To)) && !f.hasUnpaired(words)
}

func areLinesOfCode(f flat, words span) bool {
	return areLines(f, words) && bracketsPair(f.slice(words))
}

// areMembers is true of whole members of a list or a block, with the comma or the like at one end.
func areMembers(f flat, words span) bool {
	const ends = ",;}"
	members := bytes.TrimSpace(f.slice(words))
	return len(members) > 0 && (members[0] == ',' || strings.IndexByte(ends, members[len(members)-1]) >= 0) &&
		bracketsPair(members) && !f.hasUnpaired(words)
}

const openers, closers = "{[(", "}])"

func bracketsPair(code []byte) bool {
	depth := 0
	for i := 0; i < len(code) && depth >= 0; i++ {
		if strings.IndexByte(openers, code[i]) >= 0 {
			depth++
		} else if strings.IndexByte(closers, code[i]) >= 0 {
			depth--
		}
	}
	return depth == 0
}

// endsSentence reports whether an offset is right after a sentence, or after the white space that follows one.
func endsSentence(text []byte, at int) bool {
	sentence := bytes.TrimRight(text[:at], " \t\r\n")
	spaceFollows := at == len(text) || text[at] <= ' '
	if spaceBefore := len(sentence) < at; spaceBefore == spaceFollows {
		return false
	}
	return len(sentence) > 0 && bytes.IndexByte([]byte(".!?"), sentence[len(sentence)-1]) >= 0
}
