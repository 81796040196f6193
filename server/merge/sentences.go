package merge

import (
	"bytes"

	"htmlclay/server/merge/align"
)

// slideToSentences makes each insertion or deletion a whole sentence where it can be one. In
// "The new one. The old one." a diff may well find "new one. The " added, inside the old sentence.
func slideToSentences(before, after []byte, changes []align.Change) {
	for i, c := range changes {
		floor, ceiling := 0, len(before)
		if i > 0 {
			floor = changes[i-1].Old.To + 1
		}
		if i+1 < len(changes) {
			ceiling = changes[i+1].Old.From - 1
		}
		room, shift := span{From: floor - c.Old.From, To: ceiling - c.Old.To}, 0
		if c.Old.Len() == 0 {
			shift = shiftToSentence(after, c.New, room)
		} else if c.New.Len() == 0 {
			shift = shiftToSentence(before, c.Old, room)
		}
		changes[i] = align.Change{Old: c.Old.Shifted(shift), New: c.New.Shifted(shift)}
	}
}

// shiftToSentence returns the shift within room that makes some words end with a sentence, or 0.
func shiftToSentence(text []byte, words, room span) int {
	const farthest = 256
	if endsSentence(text, words.To) || bytes.IndexByte(text[words.From:words.To], align.Mark) >= 0 {
		return 0
	}
	for shift := -1; shift >= max(room.From, -farthest, 1-words.Len()) && text[words.From+shift] == text[words.To+shift]; shift-- {
		if endsSentence(text, words.To+shift) {
			return shift
		}
	}
	for shift := 1; shift <= min(room.To, farthest, words.Len()-1) && text[words.From+shift-1] == text[words.To+shift-1]; shift++ {
		if endsSentence(text, words.To+shift) {
			return shift
		}
	}
	return 0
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
