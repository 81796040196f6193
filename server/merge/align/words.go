package align

import (
	"bytes"
	"hash/maphash"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Span is a range of offsets.
type Span struct{ From, To int }

// Len is the length of the span.
func (s Span) Len() int { return s.To - s.From }

// Shifted returns the span moved by an offset.
func (s Span) Shifted(by int) Span { return Span{s.From + by, s.To + by} }

// Change says that the bytes Old of one text became the bytes New of the other.
type Change struct{ Old, New Span }

// Through returns one change that reaches from the start of c to the end of a later one.
func (c Change) Through(last Change) Change {
	return Change{Span{c.Old.From, last.Old.To}, Span{c.New.From, last.New.To}}
}

// Mark stands in a Text for something that is not text, such as a tag.
const Mark = 0

// Padding follows a Mark that stands for more than one position.
const Padding = 0xff

// Text is a text in which each Mark byte has a key, if any has.
type Text struct {
	Bytes []byte
	Marks []uint64
	// KeepsLines is set if a newline is more than a space.
	KeepsLines bool
}

// NoBreakSpace is what browsers put for a typed space that would not show.
const NoBreakSpace = "\u00a0"

var seed = maphash.MakeSeed()

// Words returns ascending changes of whole words that turn a into b. White
// space lines up with other white space, and then makes a change of its own.
func Words(a, b Text) []Change {
	var stretches []Match
	if len(a.Marks)+len(b.Marks) == 0 && len(a.Bytes)+len(b.Bytes) > longText {
		stretches = wholeWords(a.Bytes, b.Bytes, Stretches(a.Bytes, b.Bytes))
		stretches = withLandmarks(a.Bytes, b.Bytes, stretches)
	}
	breaksLine := func(c Change) bool {
		return slices.Contains(a.Bytes[c.Old.From:c.Old.To], '\n') || slices.Contains(b.Bytes[c.New.From:c.New.To], '\n')
	}
	var changes []Change
	l := liners.Get().(*liner)
	defer liners.Put(l)
	for _, gap := range Gaps(stretches, len(a.Bytes), len(b.Bytes)) {
		if min(gap.Old.Len(), gap.New.Len()) == 0 || gap.Old.Len()+gap.New.Len() > longestGap {
			changes = append(changes, gap)
			continue
		}
		done := len(changes)
		changes = l.appendChanges(changes, a, b, gap, firstWordOrMark)
		// Lines that are wrapped anew must not pull their words out of line.
		if slices.ContainsFunc(changes[done:], breaksLine) {
			changes = l.appendChanges(changes[:done], a, b, gap, firstWordOrIndent)
		}
	}
	return changes
}

// firstWordOrMark takes a Mark together with its Padding.
func firstWordOrMark(text []byte) []byte {
	if text[0] != Mark {
		return FirstWord(text)
	}
	length := 1
	for length < len(text) && text[length] == Padding {
		length++
	}
	return text[:length]
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// firstWordOrIndent also takes all the white space in a row as one word.
func firstWordOrIndent(text []byte) []byte {
	length := 0
	for length < len(text) && isSpace(text[length]) {
		length++
	}
	if length == 0 {
		return firstWordOrMark(text)
	}
	return text[:length]
}

// Tokens returns the changes within a gap between two texts, which first cuts into tokens.
func Tokens(a, b []byte, gap Change, first func([]byte) []byte) []Change {
	if gap.Old.Len()+gap.New.Len() > longestGap {
		return []Change{gap}
	}
	return new(liner).appendChanges(nil, Text{Bytes: a}, Text{Bytes: b}, gap, first)
}

// Gaps returns what the matches leave over of two sequences of these lengths.
func Gaps(matches []Match, aLen, bLen int) []Change {
	var gaps []Change
	a, b := 0, 0
	for _, m := range append(slices.Clip(matches), Match{aLen, bLen, 0}) {
		if m.A > a || m.B > b {
			gaps = append(gaps, Change{Span{a, m.A}, Span{b, m.B}})
		}
		a, b = m.A+m.Len, m.B+m.Len
	}
	return gaps
}

// words holds the key of each word, and where each starts and the last one ends.
type words struct {
	keys   []uint64
	starts []int32
}

func (w words) span(from, to int) Span { return Span{int(w.starts[from]), int(w.starts[to])} }

func (w *words) split(text Text, within Span, first func([]byte) []byte) {
	guess := within.Len()/2 + 4
	w.keys, w.starts = slices.Grow(w.keys[:0], guess), slices.Grow(w.starts[:0], guess)
	for at := within.From; at < within.To; {
		word := first(text.Bytes[at:within.To])
		key := Key(word)
		if word[0] == Mark && len(text.Marks) > 0 {
			key, text.Marks = text.Marks[0], text.Marks[1:]
		}
		if key == ' ' && text.KeepsLines && slices.Contains(word, '\n') {
			key = '\n'
		}
		w.keys, w.starts = append(w.keys, key), append(w.starts, int32(at))
		at += len(word)
	}
	w.starts = append(w.starts, int32(within.To))
}

// liner lines up one gap after another in the same memory.
type liner struct{ a, b words }

var liners = sync.Pool{New: func() any { return new(liner) }}

func (l *liner) appendChanges(changes []Change, a, b Text, gap Change, first func([]byte) []byte) []Change {
	l.a.split(a, gap.Old, first)
	l.b.split(b, gap.New, first)
	i, j := 0, 0
	for _, m := range append(Sequences(l.a.keys, l.b.keys), Match{len(l.a.keys), len(l.b.keys), 0}) {
		if m.A > i || m.B > j {
			changes = append(changes, Change{l.a.span(i, m.A), l.b.span(j, m.B)})
		}
		for i, j = m.A, m.B; i < m.A+m.Len; i, j = i+1, j+1 {
			c := Change{l.a.span(i, i+1), l.b.span(j, j+1)}
			if c.Old.Len() != c.New.Len() || (l.a.keys[i] == ' ' || l.a.keys[i] == '\n') && !bytes.Equal(a.Bytes[c.Old.From:c.Old.To], b.Bytes[c.New.From:c.New.To]) {
				changes = append(changes, respaced(a.Bytes, b.Bytes, c))
			}
		}
	}
	return changes
}

// respaced narrows a change of white space to the bytes that differ.
func respaced(a, b []byte, c Change) Change {
	if !isSpace(a[c.Old.From]) || !isSpace(b[c.New.From]) {
		return c
	}
	head, tail := Ends(a[c.Old.From:c.Old.To], b[c.New.From:c.New.To])
	return Change{Span{c.Old.From + head, c.Old.To - tail}, Span{c.New.From + head, c.New.To - tail}}
}

// Key returns the hash by which a word is compared.
func Key(word []byte) uint64 {
	switch {
	case isSpace(word[0]), string(word) == NoBreakSpace:
		return ' '
	case len(word) == 1 && !isWordByte(word[0]):
		return uint64(word[0])
	}
	return maphash.Bytes(seed, word) | commonKeys
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' }

// unspaced are the scripts in which each character counts as a word.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// JoinsWord reports whether a character forms one word with its like.
func JoinsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isWordByte(byte(r))
	}
	return !unicode.In(r, unspaced...) && (unicode.IsLetter(r) || unicode.IsNumber(r))
}

const zeroWidthJoiner = '\u200d'

// modifies reports whether a character is part of the one before it.
func modifies(r rune) bool {
	const lightSkin, darkSkin = '\U0001F3FB', '\U0001F3FF'
	return r == zeroWidthJoiner || lightSkin <= r && r <= darkSkin || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// FirstWord returns the word that a text starts with: a series of letters and
// digits, or else one character.
func FirstWord(text []byte) []byte {
	previous, at := utf8.DecodeRune(text)
	joins := JoinsWord(previous)
	if !joins && previous <= '\u00a0' {
		return text[:at]
	}
	for at < len(text) {
		if c := text[at]; c < utf8.RuneSelf {
			decimalPoint := c == '.' && isDigit(text[at-1]) && at+1 < len(text) && isDigit(text[at+1])
			if !joins || !isWordByte(c) && !decimalPoint {
				break
			}
			at++
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		if continues := joins && JoinsWord(r) || !joins && previous == zeroWidthJoiner || modifies(r); !continues {
			break
		}
		previous, at = r, at+size
	}
	return text[:at]
}
