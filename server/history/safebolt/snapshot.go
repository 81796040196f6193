package safebolt

import (
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"os"
	"slices"
	"sort"
)

// A header is one of the two that start the file. Commits write to them in turn.
type header []byte

const (
	headerLength = 64
	magic        = 0xED0CDAED
)

func readHeaders(file *os.File) (both [2]header) {
	for i := range both {
		both[i] = make(header, headerLength)
		_, _ = file.ReadAt(both[i], int64(i*pageSize+headerSize)) // What can't be read is not valid.
	}
	return both
}

func (h header) root() uint64     { return native.Uint64(h[16:]) }
func (h header) freelist() uint64 { return native.Uint64(h[32:]) }
func (h header) pages() uint64    { return native.Uint64(h[40:]) }
func (h header) commit() uint64   { return native.Uint64(h[48:]) }

func (h header) valid() bool {
	sum := fnv.New64a()
	_, _ = sum.Write(h[:56])
	return native.Uint32(h) == magic && native.Uint32(h[8:]) == pageSize && native.Uint64(h[56:]) == sum.Sum64()
}

// A snapshot reads the file as of one commit.
type snapshot struct {
	file   *os.File
	header header
	pages  uint64
	free   []byte // page ids, in order
	// freelistLength is how many pages the free list takes.
	freelistLength int
	salvaging      bool
	root           *page
	buffers        *buffers
}

// buffers are enough pages for a save, which uses the same ones each time.
type buffers struct {
	pages [24][pageSize]byte
	used  int
}

func (b *buffers) next() []byte {
	if b == nil || b.used == len(b.pages) {
		return make([]byte, pageSize)
	}
	b.used++
	return b.pages[b.used-1][:]
}

func damageAt(id uint64) error { return fmt.Errorf("%w at page %d", ErrBroken, id) }

// newest reads the last commit's header and free list.
func newest(file *os.File, buffers *buffers) (*snapshot, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	both := readHeaders(file)
	if !both[0].valid() || !both[1].valid() { // bbolt would fall back to the other without a word.
		return nil, fmt.Errorf("%w in its header", ErrBroken)
	}
	s := &snapshot{file: file, header: both[0], buffers: buffers}
	if both[1].commit() > both[0].commit() {
		s.header = both[1]
	}
	if s.pages = s.header.pages(); s.pages > uint64(info.Size()/pageSize) {
		return nil, fmt.Errorf("%w: the file is cut off", ErrBroken)
	}
	if !s.readFreelist() {
		return nil, damageAt(s.header.freelist())
	}
	return s, nil
}

func (s *snapshot) readFreelist() bool {
	p := s.read(link{id: s.header.freelist()})
	if len(p.data) < pageSize || native.Uint64(p.data) != p.id || p.kind() != freelistPage {
		return false
	}
	start, count := headerSize, uint64(p.count())
	if count == 0xFFFF {
		start, count = start+8, native.Uint64(p.data[start:])
	}
	if count > s.pages {
		return false
	}
	// bbolt sizes the list before it takes the list's own pages out of it.
	end := start + 8*int(count)
	if p.length() > (end+8+8*p.length())/pageSize+1 {
		return false
	}
	s.free, s.freelistLength = p.bytes(start, end), p.length()
	return s.free != nil
}

// fingerprint tells commits apart, and changes if the free list is damaged.
func (s *snapshot) fingerprint() string {
	return string(native.AppendUint32(s.header[48:headerLength:headerLength], crc32.ChecksumIEEE(s.free)))
}

func (s *snapshot) freeID(i int) uint64 { return native.Uint64(s.free[8*i:]) }

func (s *snapshot) isFree(id uint64) bool {
	count := len(s.free) / 8
	i := sort.Search(count, func(i int) bool { return s.freeID(i) >= id })
	return i < count && s.freeID(i) == id
}

func (s *snapshot) holds(id uint64, length int) bool {
	return id >= 2 && id < s.pages && uint64(length) <= s.pages-id
}

// ends reports whether last can be the last key of a Counted bucket. A salvage
// trusts a run of keys over the sequence.
func (s *snapshot) ends(last int, sequence uint64) bool {
	return uint64(last) == sequence || s.salvaging && uint64(last) < sequence
}

// read checks nothing. A page that can't be read has no data.
func (s *snapshot) read(l link) *page {
	p := &page{link: l, source: s}
	if l.id == 0 {
		p.data = l.inline
	} else if s.holds(l.id, 1) {
		data := s.buffers.next()
		if _, err := s.file.ReadAt(data, int64(l.id)*pageSize); err == nil {
			p.data = data
		}
	}
	return p
}

func (s *snapshot) load(l link) (*page, error) {
	p := s.read(l)
	if !p.sound() || s.isFree(l.id) {
		return nil, damageAt(l.id)
	}
	return p, nil
}

// child loads the page below entry i. All but long ones are kept for the next time.
func (p *page) child(i int) (*page, error) {
	if child := p.below[i]; child != nil {
		return child, nil
	}
	child, err := p.source.load(p.next(i))
	if err == nil && child.length() == 1 {
		if p.below == nil {
			p.below = map[int]*page{}
		}
		p.below[i] = child
	}
	return child, err
}

// claims has a mark for each page that is accounted for.
type claims []bool

// take marks a run of pages, unless one of them is marked already.
func (c claims) take(id uint64, length int) bool {
	if !c.open(id, length) {
		return false
	}
	for i := range length {
		c[int(id)+i] = true
	}
	return true
}

func (c claims) open(id uint64, length int) bool {
	if id >= uint64(len(c)) || length > len(c)-int(id) {
		return false
	}
	return !slices.Contains(c[id:][:length], true)
}

// verify checks every page, and that each is either free or in use just once.
func (s *snapshot) verify(layout *Shape) error {
	taken := make(claims, s.pages)
	taken.take(0, 2)
	taken.take(s.header.freelist(), s.freelistLength)
	for i := range len(s.free) / 8 {
		if !taken.take(s.freeID(i), 1) || i > 0 && s.freeID(i) < s.freeID(i-1) {
			return damageAt(s.header.freelist())
		}
	}
	err := s.walk(link{id: s.header.root(), shape: layout}, func(p *page) bool { return taken.take(p.id, p.length()) })
	if stray := slices.Index(taken, false); err == nil && stray >= 0 {
		return damageAt(uint64(stray))
	}
	return err
}

// walk checks the page at a link and all below it, and asks accept about those that aren't inline.
func (s *snapshot) walk(l link, accept func(*page) bool) error {
	if l.id == 0 && l.depth == 0 && len(l.inline) > 0 {
		return nil // It was checked with the page that holds it.
	}
	p, err := s.load(l)
	if err != nil {
		return err
	}
	if !accept(p) {
		return damageAt(l.id)
	}
	for i := range p.count() {
		if !p.leadsOn(i) {
			continue
		}
		if err := s.walk(p.next(i), accept); err != nil {
			return err
		}
	}
	return nil
}
