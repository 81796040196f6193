package align

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"
)

// longText is the length from which skipping equal stretches pays.
const longText = 4 << 10

// Stretches returns ascending stretches of equal bytes. It is fast on long
// texts, and misses stretches of less than about a kilobyte between changes.
func Stretches(a, b []byte) []Match {
	head, tail := byteEnds(a, b)
	aEnd, bEnd := len(a)-tail, len(b)-tail
	matches := appendMatch(nil, Match{0, 0, head})
	if min(aEnd, bEnd)-head > longText {
		x, y := chunks(a, Span{head, aEnd}), chunks(b, Span{head, bEnd})
		i, j := head, head
		for _, m := range Unique(x.keys, y.keys) {
			before, after := x.span(m.A, m.A+1), y.span(m.B, m.B+1)
			matches = appendEnds(matches, a, b, Span{i, before.From}, Span{j, after.From})
			matches = appendMatch(matches, Match{before.From, after.From, before.Len()})
			i, j = before.To, after.To
		}
		matches = appendEnds(matches, a, b, Span{i, aEnd}, Span{j, bEnd})
	}
	return appendMatch(matches, Match{aEnd, bEnd, tail})
}

func appendEnds(matches []Match, a, b []byte, inA, inB Span) []Match {
	head, tail := byteEnds(a[inA.From:inA.To], b[inB.From:inB.To])
	matches = appendMatch(matches, Match{inA.From, inB.From, head})
	return appendMatch(matches, Match{inA.To - tail, inB.To - tail, tail})
}

// byteEnds is Ends at the speed of memory.
func byteEnds(a, b []byte) (head, tail int) {
	const block = 256
	for min(len(a), len(b)) >= block && bytes.Equal(a[:block], b[:block]) {
		a, b, head = a[block:], b[block:], head+block
	}
	rest, _ := Ends(a[:min(block, len(a))], b[:min(block, len(b))])
	a, b = a[rest:], b[rest:]
	for min(len(a), len(b)) >= block && bytes.Equal(a[len(a)-block:], b[len(b)-block:]) {
		a, b, tail = a[:len(a)-block], b[:len(b)-block], tail+block
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b, tail = a[:len(a)-1], b[:len(b)-1], tail+1
	}
	return head + rest, tail
}

// chunks cuts a text where a rolling hash says so, which is at the same
// places in any text with the same content.
func chunks(text []byte, within Span) words {
	const shortest, usualBits = 32, 8
	w := words{starts: []int32{int32(within.From)}}
	var rolling uint64
	start := within.From
	for at := start; at < within.To; at++ {
		rolling = rolling<<1 + (uint64(text[at])+1)*0x9e3779b97f4a7c15
		if rolling>>(64-usualBits) == 0 && at-start >= shortest {
			w.keys = append(w.keys, maphash.Bytes(seed, text[start:at]))
			w.starts = append(w.starts, int32(at))
			start = at
		}
	}
	return w
}

// startsWord reports whether a word begins at this byte whatever comes before:
// at white space, most punctuation, and Chinese or Japanese characters.
func startsWord(c byte) bool {
	return c <= ' ' || 0xe3 <= c && c <= 0xe9 || strings.IndexByte(`<>,;:"'/()[]{}=+-`, c) >= 0
}

// wholeWords shrinks stretches until they start and end between words.
func wholeWords(a, b []byte, stretches []Match) []Match {
	var whole []Match
	for _, m := range stretches {
		for m.A+m.B > 0 && m.Len > 0 && !startsWord(a[m.A]) {
			m = Match{m.A + 1, m.B + 1, m.Len - 1}
		}
		if m.A+m.Len < len(a) || m.B+m.Len < len(b) {
			for m.Len--; m.Len > 0 && !startsWord(a[m.A+m.Len]); {
				m.Len--
			}
		}
		whole = appendMatch(whole, m)
	}
	return whole
}

const (
	// longGap is the length from which a gap is first cut at landmarks.
	longGap = 256 << 10
	// longestGap is the most bytes that are lined up word by word. More than
	// that with no landmark in common are one change.
	longestGap = 2 << 20
)

// withLandmarks adds to some stretches the rare words that cut the long gaps between them.
func withLandmarks(a, b []byte, stretches []Match) []Match {
	count := len(stretches)
	for _, gap := range Gaps(stretches, len(a), len(b)) {
		if min(gap.Old.Len(), gap.New.Len()) < longGap {
			continue
		}
		x, y := sampleWords(a, gap.Old), sampleWords(b, gap.New)
		for _, m := range Unique(x.keys, y.keys) {
			from := int(x.starts[m.A])
			stretches = append(stretches, Match{from, int(y.starts[m.B]), len(FirstWord(a[from:gap.Old.To]))})
		}
	}
	if len(stretches) > count {
		slices.SortFunc(stretches, func(x, y Match) int { return x.A - y.A })
	}
	return stretches
}

// sampleWords picks some of a text's words by their hashes, so the same ones of any text.
func sampleWords(text []byte, within Span) (w words) {
	const shortest, oneIn = 4, 32
	for at := within.From; at < within.To; {
		if c := text[at]; c < utf8.RuneSelf && !isWordByte(c) {
			at++
			continue
		}
		word := FirstWord(text[at:within.To])
		if len(word) >= shortest {
			if key := Key(word); key%oneIn == 0 {
				w.keys, w.starts = append(w.keys, key), append(w.starts, int32(at))
			}
		}
		at += len(word)
	}
	return w
}
