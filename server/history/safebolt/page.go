package safebolt

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"
)

// These are from bbolt's internal/common. A page is a header, a table of
// entries, and then each entry's key and value with no gaps.
const (
	pageSize         = 4096
	headerSize       = 16 // id (8), kind (2), count (2), further pages (4)
	entrySize        = 16
	bucketHeaderSize = 16 // root page (8), sequence (8); then the page itself if the root is 0

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
	bucketEntry  = 0x01

	maxDepth = 32
)

var native = binary.NativeEndian

// A link leads to a page, and holds what the pages above say that it must be like.
type link struct {
	id     uint64
	inline []byte // the page, if id is 0
	shape  *Shape
	// first is the page's first key, and limit is that of the next page. Either is nil at the bucket's edge.
	first, limit []byte
	sequence     uint64
	depth        int
	// adrift is set below a damaged page, where the limit is not known.
	adrift bool
}

// A page is read only as far as it is looked at, since a value may run over many.
type page struct {
	link
	source *snapshot
	data   []byte
	below  map[int]*page
}

type entry struct {
	key, value, end int // offsets in the page
	flags           uint32
	child           uint64
}

func (p *page) kind() uint16 { return native.Uint16(p.data[8:]) }
func (p *page) count() int   { return int(native.Uint16(p.data[10:])) }
func (p *page) length() int  { return int(native.Uint32(p.data[12:])) + 1 }
func (p *page) isLeaf() bool { return p.kind() == leafPage }

// bytes returns nil for a stretch that can't be read.
func (p *page) bytes(from, to int) []byte {
	if have := len(p.data); to > have {
		if p.id == 0 || to > p.length()*pageSize || !p.source.holds(p.id, p.length()) {
			return nil
		}
		more := slices.Grow(p.data, to-have)[:to]
		if _, err := p.source.file.ReadAt(more[have:], int64(p.id)*pageSize+int64(have)); err != nil {
			return nil
		}
		p.data = more
	}
	return p.data[from:to]
}

// hasTable must be true before entries are read.
func (p *page) hasTable() bool {
	return len(p.data) >= headerSize && native.Uint64(p.data) == p.id &&
		(p.isLeaf() || p.kind() == branchPage && p.id != 0) && p.bytes(0, p.tableEnd()) != nil
}

func (p *page) tableEnd() int { return headerSize + p.count()*entrySize }

func (p *page) entry(i int) (e entry) {
	at := headerSize + i*entrySize
	row := p.data[at : at+entrySize]
	if !p.isLeaf() {
		e.key, e.child = at+int(native.Uint32(row)), native.Uint64(row[8:])
		e.value = e.key + int(native.Uint32(row[4:]))
		e.end = e.value
		return e
	}
	e.flags, e.key = native.Uint32(row), at+int(native.Uint32(row[4:]))
	e.value = e.key + int(native.Uint32(row[8:]))
	e.end = e.value + int(native.Uint32(row[12:]))
	return e
}

// start is where entry i should start, going by the entry before it.
func (p *page) start(i int) int {
	if i == 0 {
		return p.tableEnd()
	}
	return p.entry(i - 1).end
}

func (p *page) key(i int) []byte {
	e := p.entry(i)
	return p.bytes(e.key, e.value)
}

func (p *page) value(i int) []byte {
	e := p.entry(i)
	return p.bytes(e.value, e.end)
}

// leadsOn reports whether entry i has a page below it.
func (p *page) leadsOn(i int) bool { return !p.isLeaf() || p.entry(i).flags == bucketEntry }

// next returns the link to the page below entry i.
func (p *page) next(i int) link {
	if p.isLeaf() {
		shape, _ := p.shape.under(p.key(i))
		value := p.value(i)
		return link{id: native.Uint64(value), sequence: native.Uint64(value[8:]), inline: value[bucketHeaderSize:], shape: shape}
	}
	next := p.link
	next.id, next.first, next.depth = p.entry(i).child, p.key(i), p.depth+1
	if i+1 < p.count() {
		next.limit = p.key(i + 1)
	}
	return next
}

// find returns the last entry whose key is not above this one, or else the first.
func (p *page) find(key []byte) int {
	return max(sort.Search(p.count(), func(i int) bool { return bytes.Compare(p.key(i), key) > 0 })-1, 0)
}

// sound reports whether the page is one that bbolt could have written for its link.
// Pages that it links to are not looked at.
func (p *page) sound() bool {
	return p.hasTable() && p.depth <= maxDepth && p.isPacked() && p.hasItsKeys()
}

func (p *page) isPacked() bool {
	end := p.tableEnd()
	for i := range p.count() {
		e := p.entry(i)
		if e.key != end {
			return false
		}
		end = e.end
	}
	if p.id == 0 {
		return end == len(p.data) && p.length() == 1
	}
	return p.length() == pagesFor(end) && p.source.holds(p.id, p.length())
}

func pagesFor(size int) int { return (size + pageSize - 1) / pageSize }

func (p *page) hasItsKeys() bool {
	gapless := p.isLeaf() && p.shape.Keys >= Consecutive
	var last []byte
	buckets := 0
	for i := range p.count() {
		e := p.entry(i)
		key := p.bytes(e.key, e.value)
		if !p.fits(e, key) || i > 0 && (bytes.Compare(key, last) <= 0 || gapless && Number(key) != Number(last)+1) {
			return false
		}
		last = key
		buckets += int(e.flags)
	}
	switch {
	case last == nil && p.id != 0, buckets < p.shape.requiredBuckets(): // bbolt keeps an empty bucket inline.
		return false
	case p.shape.Keys == Consecutive && p.depth == 0 && last != nil && Number(p.key(0)) != 0:
		return false
	case p.first != nil && !bytes.Equal(p.first, p.key(0)):
		return false
	case p.adrift:
		return true
	case p.limit != nil:
		return bytes.Compare(last, p.limit) < 0 && (!gapless || Number(last)+1 == Number(p.limit))
	}
	return !gapless || p.shape.Keys != Counted || p.source.ends(Number(last), p.sequence)
}

// fits reports whether an entry belongs in a bucket of this shape.
func (p *page) fits(e entry, key []byte) bool {
	inner, allowed := p.shape.under(key)
	if !allowed || !p.isLeaf() {
		return allowed
	}
	if inner == nil {
		return e.flags == 0
	}
	if e.flags != bucketEntry || e.end-e.value < bucketHeaderSize || e.end-e.value > pageSize {
		return false
	}
	value := p.bytes(e.value, e.end)
	if value == nil {
		return false
	}
	if sequence := native.Uint64(value[8:]); inner.Sealed && sequence != 0 && sequence != Seal(key) {
		return false
	}
	if native.Uint64(value) != 0 {
		return len(value) == bucketHeaderSize
	}
	below := page{link: link{shape: inner, sequence: native.Uint64(value[8:])}, source: p.source, data: value[bucketHeaderSize:]}
	return below.sound()
}
