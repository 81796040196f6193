package safebolt

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
)

// A rescue is one walk over a commit that may be damaged.
type rescue struct {
	*snapshot
	keep  func(find)
	taken claims
	// A doubtful link is one still to be looked into, and a broken one is beyond repair.
	doubtful, broken []place
	takenTwice       bool
	gaps             []Path
}

type place struct {
	link
	bucket Path
}

// rescue reads all sound pages first, so that a wrong link can't take what belongs elsewhere.
func (s *snapshot) rescue(layout *Shape, keep func(find)) Gaps {
	r := rescue{snapshot: s, keep: keep, taken: make(claims, s.pages)}
	r.follow(place{link: link{id: s.header.root(), shape: layout}})
	r.repairAll()
	r.adoptOrphans()
	r.repairAll()
	return Gaps{Buckets: r.gaps, Anywhere: r.crossed()}
}

// crossed reports whether a link seems to have led to a sound page that was not its own.
// Any bucket may then be short: the page is taken twice, or the right one is left over.
func (r *rescue) crossed() bool {
	if len(r.broken) > 0 || r.free == nil {
		return r.takenTwice
	}
	for id := range r.orphans() {
		if p := r.read(link{id: id}); p.hasTable() && !p.isLeaf() { // A damaged free list may leave an old leaf over.
			return true
		}
	}
	return false
}

// orphans yields the pages that are in use but that nothing has led to.
// Without the free list, pages that are out of date are among them.
func (r *rescue) orphans() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for id := uint64(2); id < r.pages; id++ {
			if !r.taken[id] && !r.isFree(id) && !yield(id) {
				return
			}
		}
	}
}

func (r *rescue) repairAll() {
	for len(r.doubtful) > 0 {
		at := r.doubtful[0]
		r.doubtful = r.doubtful[1:]
		r.repair(at)
	}
}

func (r *rescue) follow(at place) {
	if p, err := r.load(at.link); err == nil && r.available(p) {
		r.takeAll(p, at.bucket)
	} else {
		r.doubtful = append(r.doubtful, at)
	}
}

func (r *rescue) available(p *page) bool { return p.id == 0 || r.taken.open(p.id, p.length()) }

func (r *rescue) takeAll(p *page, bucket Path) {
	if p.id != 0 {
		r.taken.take(p.id, p.length())
	}
	for i := range p.count() {
		r.takeEntry(p, i, bucket)
	}
}

func (r *rescue) takeEntry(p *page, i int, bucket Path) {
	if !p.leadsOn(i) {
		if value := p.value(i); value != nil {
			r.keep(find{bucket: bucket, key: p.key(i), value: value})
		} else {
			r.gaps = append(r.gaps, bucket)
		}
		return
	}
	next := p.next(i)
	if p.isLeaf() {
		bucket = append(slices.Clip(bucket), p.key(i))
		r.keep(find{bucket: bucket, sequence: next.sequence})
	}
	r.follow(place{next, bucket})
}

// repair undoes one flipped bit in a page. Failing that, it takes the entries that are whole.
func (r *rescue) repair(at place) {
	p := r.read(at.link)
	mended := func() bool { return p.sound() && r.available(p) && p.endsInZeros() && p.linksInRange() }
	if p.id != 0 && p.data != nil && !p.sound() && flipUntil(pageSize, func() []byte { return p.data }, mended) {
		r.takeAll(p, at.bucket)
		return
	}
	r.gaps = append(r.gaps, at.bucket)
	r.broken = append(r.broken, at)
	r.takenTwice = r.takenTwice || p.sound() && !r.available(p)
	switch {
	case p.sound() && r.available(p): // It is listed as free, but the list may be what is wrong.
		r.takeAll(p, at.bucket)
	case p.hasTable() && p.depth <= maxDepth && !r.isFree(p.id) && (p.id == 0 || r.taken.take(p.id, 1)):
		p.adrift = true
		for i := range p.count() {
			if p.isWhole(i) {
				r.takeEntry(p, i, at.bucket)
			}
		}
	}
}

// adoptOrphans takes the leaves from below a broken link, if there is no doubt in which bucket.
func (r *rescue) adoptOrphans() {
	homes := map[string]place{}
	for _, at := range r.broken {
		homes[fmt.Sprint(at.bucket)] = at
	}
	for _, home := range homes {
		// Sealed keys tell where they belong.
		if sealed := home.shape.Each != nil && home.shape.Each.Sealed; !sealed && len(homes) > 1 {
			continue
		}
		if r.free == nil && !home.shape.WriteOnce {
			continue
		}
		for id := range r.orphans() {
			if p := r.read(link{id: id, shape: home.shape, depth: 1, adrift: true}); p.sound() && p.isLeaf() && r.available(p) {
				r.takeAll(p, home.bucket)
			}
		}
	}
}

// endsInZeros tells a page of the right size from one whose last value was cut short.
func (p *page) endsInZeros() bool {
	rest := p.bytes(p.start(p.count()), p.length()*pageSize)
	return rest != nil && len(bytes.Trim(rest, "\x00")) == 0
}

func (p *page) linksInRange() bool {
	for i := range p.count() {
		if p.leadsOn(i) && p.next(i).id >= p.source.pages {
			return false
		}
	}
	return true
}

// isWhole reports whether an entry of a damaged page agrees with one of its neighbours.
func (p *page) isWhole(i int) bool {
	e := p.entry(i)
	isLast := i+1 == p.count()
	if e.key != p.start(i) && (isLast || e.end != p.entry(i+1).key) || !p.fits(e, p.key(i)) {
		return false
	}
	if !p.isLeaf() || p.shape.Keys < Consecutive || p.count() == 1 {
		return true
	}
	number := Number(p.key(i))
	return i > 0 && Number(p.key(i-1)) == number-1 || !isLast && Number(p.key(i+1)) == number+1
}
