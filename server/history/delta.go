package history

import "bytes"

// A span takes the next size bytes of a version from its predecessor, at offset
// from, or else from the version's own new bytes.
type span struct{ from, size int }

// fresh is the from of a span of new bytes.
const fresh = -1

const (
	// maxSplits bounds the search, and a delta to about a thousand changed places.
	maxSplits = 10
	// minShared is the least that is worth a span of its own.
	minShared = 24
)

// diff describes after in terms of before. For a few small changes it costs one
// comparison of the two, and no memory beyond its result.
func diff(before, after []byte) []span {
	var d differ
	d.compare(before, after, 0, maxSplits)
	return findMoves(d.spans, before, after)
}

func freshSize(spans []span) (size int) {
	for _, s := range spans {
		if s.from == fresh {
			size += s.size
		}
	}
	return size
}

// storedSize is about how many bytes spans and their new bytes take.
func storedSize(spans []span) int { return freshSize(spans) + 6*len(spans) }

// ascending reports whether spans never go back in the predecessor, as the first format requires.
func ascending(spans []span) bool {
	end := 0
	for _, s := range spans {
		if s.from == fresh {
			continue
		}
		if s.from < end {
			return false
		}
		end = s.from + s.size
	}
	return true
}

type differ struct{ spans []span }

// compare trims what both ends share, then splits the rest at a stretch that both have.
// The offset is where before starts in the whole predecessor.
func (d *differ) compare(before, after []byte, offset, splits int) {
	head := sharedHead(before, after)
	d.add(offset, head)
	before, after, offset = before[head:], after[head:], offset+head
	tail := sharedTail(before, after)
	before, after = before[:len(before)-tail], after[:len(after)-tail]
	if i, j, found := findAnchor(before, after, splits); found {
		d.compare(before[:i], after[:j], offset, splits-1)
		d.compare(before[i:], after[j:], offset+i, splits-1)
	} else {
		d.add(fresh, len(after))
	}
	d.add(offset+len(before), tail)
}

func (d *differ) add(from, size int) {
	if size == 0 {
		return
	}
	if n := len(d.spans); n > 0 {
		last := &d.spans[n-1]
		if last.from == fresh && from == fresh || last.from != fresh && last.from+last.size == from {
			last.size += size
			return
		}
	}
	d.spans = append(d.spans, span{from, size})
}

// findAnchor looks for a stretch at after[j:] that is also at before[i:]. Long
// stretches go first and the nearest match wins, as pages repeat themselves.
func findAnchor(before, after []byte, splits int) (i, j int, found bool) {
	if splits == 0 {
		return 0, 0, false
	}
	reach := max(len(before)-len(after), len(after)-len(before)) + len(before)/64 + 256
	for _, size := range []int{1024, 128, minShared} {
		if min(len(before), len(after)) < size {
			continue
		}
		for _, eighths := range []int{4, 2, 6, 1, 7} {
			j = (len(after) - size) / 8 * eighths
			if i, found = nearest(before, after[j:j+size], (len(before)-size)/8*eighths, reach); found {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// nearest finds the match closest to the offset around, at most reach away.
func nearest(text, stretch []byte, around, reach int) (at int, found bool) {
	if i := bytes.Index(text[around:min(around+reach+len(stretch), len(text))], stretch); i >= 0 {
		at, found, reach = around+i, true, i
	}
	start := max(around-reach, 0)
	if i := bytes.LastIndex(text[start:around+len(stretch)], stretch); i >= 0 {
		return start + i, true
	}
	return at, found
}

// compareBlock is how much sharedHead and sharedTail hand to the vectorised bytes.Equal.
const compareBlock = 512

func sharedHead(a, b []byte) (n int) {
	limit := min(len(a), len(b))
	for n+compareBlock <= limit && bytes.Equal(a[n:n+compareBlock], b[n:n+compareBlock]) {
		n += compareBlock
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func sharedTail(a, b []byte) int {
	limit := min(len(a), len(b))
	a, b = a[len(a)-limit:], b[len(b)-limit:]
	at := limit
	for at >= compareBlock && bytes.Equal(a[at-compareBlock:at], b[at-compareBlock:at]) {
		at -= compareBlock
	}
	for at > 0 && a[at-1] == b[at-1] {
		at--
	}
	return limit - at
}
