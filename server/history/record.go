package history

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

const (
	// maxDepth bounds how many records a read passes through.
	maxDepth = 255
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

// newRecord returns the record for after, without its new bytes, and those bytes as pieces of after.
func newRecord(previous *record, before, after []byte) (record, [][]byte) {
	r := record{checksum: crc32.ChecksumIEEE(after)}
	if previous != nil && previous.depth < maxDepth {
		spans := diff(before, after)
		if pieces := newBytes(spans, after); totalSize(pieces) < len(after)/2 {
			r.depth, r.spans = previous.depth+1, spans
			return r, pieces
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

var errBadRecord = fmt.Errorf("%w: a version is missing or fails its checksum", ErrDamaged)

// parseRecord's result aliases data.
func parseRecord(data []byte) (*record, error) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, errBadRecord
	}
	data, sound := data[:end], true
	next := func() int {
		value, size := binary.Varint(data)
		data, sound = data[max(size, 0):], sound && size > 0
		return int(value)
	}
	r := &record{depth: next(), checksum: uint32(next()), blob: next()}
	count := next()
	r.spans = make([]span, max(min(count, len(data)), 0))
	for i := range r.spans {
		r.spans[i] = span{next(), next()}
	}
	if !sound || count != len(r.spans) {
		return nil, errBadRecord
	}
	r.inline = data
	return r, nil
}

// A want is a part of the content being read that is still to be filled, from this offset of some source.
type want struct {
	into []byte
	from int
}

// split sorts wants of this record's version, which are in order, into those
// of its new bytes and those of its predecessor.
func (r *record) split(wants, own, inherited []want) (_, _ []want) {
	start, freshStart := 0, 0
	for _, s := range r.spans {
		end := start + s.size
		for len(wants) > 0 && wants[0].from < end {
			w := &wants[0]
			part := w.into[:min(len(w.into), end-w.from)]
			if s.from == fresh {
				own = append(own, want{part, freshStart + w.from - start})
			} else {
				inherited = append(inherited, want{part, s.from + w.from - start})
			}
			if w.into, w.from = w.into[len(part):], end; len(w.into) == 0 {
				wants = wants[1:]
			}
		}
		if start = end; s.from == fresh {
			freshStart += s.size
		}
	}
	return own, inherited
}
