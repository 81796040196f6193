package history

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
)

const (
	// maxContent is far above the size of any page.
	maxContent = 1 << 30
	// maxInline is the most new bytes that a record holds itself. bbolt rewrites
	// a value whenever a neighbour changes, so more than this goes in a blob.
	maxInline = 1024
)

// A record says how to build a version's content from that of the version numbered one less.
type record struct {
	// depth counts the records back to one that needs no predecessor.
	depth    int
	checksum uint32
	// blob is the id of the blob that holds the new bytes, or 0 when they are inline.
	blob   int
	spans  []span
	inline []byte
}

// maxDepth bounds how many records a read passes through, and how many versions one
// damaged record can take with it. The smaller a page is, the less a whole copy costs.
func maxDepth(size int) int { return min(max(size/1024, 31), 255) }

// newRecord returns the record for after, without its new bytes, and those bytes as pieces of after.
func newRecord(previous *record, before, after []byte) (record, [][]byte) {
	r := record{checksum: crc32.ChecksumIEEE(after)}
	if previous != nil && previous.depth < maxDepth(len(after)) {
		if spans := diff(before, after); storedSize(spans) < len(after)/2 {
			r.depth, r.spans = previous.depth+1, spans
			return r, newBytes(spans, after)
		}
	}
	r.spans = []span{{fresh, len(after)}}
	return r, [][]byte{after}
}

func newBytes(spans []span, content []byte) (pieces [][]byte) {
	for _, s := range spans {
		if s.from == fresh {
			pieces = append(pieces, content[:s.size])
		}
		content = content[s.size:]
	}
	return pieces
}

func totalSize(pieces [][]byte) (size int) {
	for _, piece := range pieces {
		size += len(piece)
	}
	return size
}

func (r *record) size() (size int) {
	for _, s := range r.spans {
		size += s.size
	}
	return size
}

func (r *record) freshSize() int { return freshSize(r.spans) }

func (r *record) describes(content []byte) bool {
	return len(content) == r.size() && crc32.ChecksumIEEE(content) == r.checksum
}

// marshal writes varints, the inline bytes, and a checksum of both, since bbolt keeps none.
func (r *record) marshal() (data []byte) {
	for _, n := range []int64{int64(r.depth), int64(r.checksum), int64(r.blob), int64(len(r.spans))} {
		data = binary.AppendVarint(data, n)
	}
	for _, s := range r.spans {
		data = binary.AppendVarint(binary.AppendVarint(data, int64(s.from)), int64(s.size))
	}
	data = append(data, r.inline...)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func (f *file) record(number int) (*record, error) {
	return parseRecord(f.records.Get(key(number)), f.findings)
}

// parseRecord's result aliases data.
func parseRecord(data []byte, found *findings) (*record, error) {
	end := len(data) - crc32.Size
	if end <= 0 {
		return nil, ErrDamaged
	}
	data = found.mend(data[:end], binary.BigEndian.Uint32(data[end:]))
	sound := true
	next := func() int {
		value, size := binary.Varint(data)
		data, sound = data[max(size, 0):], sound && size > 0
		return int(value)
	}
	r := &record{depth: next(), checksum: uint32(next()), blob: next()}
	count, size := next(), 0
	r.spans = make([]span, max(min(count, len(data)), 0))
	for i := range r.spans {
		s := span{next(), next()}
		r.spans[i], size = s, size+s.size
		sound = sound && s.from >= fresh && s.size >= 0 && max(s.from, s.size, size) <= maxContent
	}
	if !sound || count != len(r.spans) || r.blob == 0 && len(data) != r.freshSize() {
		return nil, ErrDamaged
	}
	r.inline = data
	return r, nil
}

// A want is a part of the content being read that is still to be filled, from this offset of some source.
type want struct {
	into []byte
	from int
}

// split sorts wants of this record's version into those of its new bytes and those of its predecessor.
func (r *record) split(wants, own, inherited []want) (_, _ []want) {
	// Span i ends at ends[i], and sources[i] is where it starts in the new bytes or the predecessor.
	ends, sources := make([]int, len(r.spans)), make([]int, len(r.spans))
	end, freshEnd := 0, 0
	for i, s := range r.spans {
		end += s.size
		ends[i], sources[i] = end, s.from
		if s.from == fresh {
			sources[i] = freshEnd
			freshEnd += s.size
		}
	}
	i := 0
	for _, w := range wants {
		for len(w.into) > 0 && w.from < end {
			if w.from >= ends[i] || w.from < ends[i]-r.spans[i].size {
				i, _ = slices.BinarySearch(ends, w.from+1)
			}
			size := min(len(w.into), ends[i]-w.from)
			part := want{w.into[:size], sources[i] + w.from - (ends[i] - r.spans[i].size)}
			if r.spans[i].from == fresh {
				own = append(own, part)
			} else {
				inherited = append(inherited, part)
			}
			w = want{w.into[size:], ends[i]}
		}
	}
	return own, inherited
}
