package history

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	// minMoved is the least that moves must save. Below it, they aren't worth the search or the second format.
	minMoved = 1024
	// window is how many bytes are looked up at a time, and so the shortest run that is found.
	window = 32
	// maxMarks bounds the index to 4 MB. In a larger text, the marks lie further apart.
	maxMarks = 1 << 19
	// maxRetake is how far a run may reach back over the spans before it.
	maxRetake = 4096
)

// findMoves looks for the new bytes of spans among the bytes of before that they
// leave out. It costs nothing unless a version both adds and drops a good deal.
func findMoves(spans []span, before, after []byte) []span {
	added := freshSize(spans)
	if added < minMoved || len(before)-(len(after)-added) < minMoved {
		return spans
	}
	m := mover{before: before}
	m.index(dropped(spans, len(before)))
	at := 0
	for _, s := range spans {
		if s.from == fresh {
			m.cover(after[at : at+s.size])
		} else {
			m.add(s.from, s.size)
		}
		at += s.size
	}
	if storedSize(m.spans)+minMoved > storedSize(spans) {
		return spans
	}
	return m.spans
}

// dropped returns the stretches of a text that ascending spans pass over.
func dropped(spans []span, size int) (gaps []span) {
	at := 0
	for _, s := range append(slices.Clip(spans), span{from: size}) {
		if s.from != fresh {
			gaps = append(gaps, span{at, s.from - at})
			at = s.from + s.size
		}
	}
	return gaps
}

type mover struct {
	differ
	before []byte
	// marks maps the hash of a window to its offset in before. The low bits of the
	// hash are kept with it, so that most misses cost no look at before.
	marks  []mark
	stride int
}

type mark struct{ at, check uint32 }

func (m *mover) index(gaps []span) {
	size := 0
	for _, gap := range gaps {
		size += gap.size
	}
	m.stride = max(window/2, size/maxMarks+1)
	m.marks = make([]mark, min(2*size/m.stride+1, maxMarks))
	for _, gap := range gaps {
		for at := gap.from; at+window <= gap.from+gap.size; at += m.stride {
			slot, check := m.slot(m.before[at:])
			*slot = mark{uint32(at), check}
		}
	}
}

func (m *mover) slot(text []byte) (_ *mark, check uint32) {
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(text[8*i:]) }
	high1, low1 := bits.Mul64(word(0)^0x9E3779B97F4A7C15, word(1)^0xC2B2AE3D27D4EB4F)
	high2, low2 := bits.Mul64(word(2)^0xA0761D6478BD642F, word(3)^0xE7037ED1A0B428DB)
	hash := high1 ^ low1 ^ high2 ^ low2
	return &m.marks[hash>>32*uint64(len(m.marks))>>32], uint32(hash) | 1
}

// cover adds the spans for a stretch that the plain comparison took for new.
func (m *mover) cover(text []byte) {
	covered, misses := 0, 0
	for at := 0; at+window <= len(text); {
		slot, check := m.slot(text[at:])
		from, size := int(slot.at), 0
		if slot.check == check {
			size = sharedHead(m.before[from:], text[at:])
		}
		if size < window {
			// Text that is really new is crossed in ever longer leaps, each after a mark's worth of tries.
			at++
			if misses++; misses%m.stride == 0 {
				at += min(misses/m.stride/16, 32) * m.stride
			}
			continue
		}
		back := sharedTail(m.before[:from], text[max(covered-maxRetake, 0):at])
		start := at - back
		m.add(fresh, max(start-covered, 0))
		m.drop(max(covered-start, 0))
		m.add(from-back, back+size)
		// What sets a row apart from its like may start in this run, so the next try overlaps it.
		covered, misses = at+size, 0
		at = covered - window + 1
	}
	m.add(fresh, len(text)-covered)
}

// drop takes back the last bytes that were added.
func (m *mover) drop(size int) {
	for size > 0 {
		last := &m.spans[len(m.spans)-1]
		cut := min(size, last.size)
		size -= cut
		if last.size -= cut; last.size == 0 {
			m.spans = m.spans[:len(m.spans)-1]
		}
	}
}
