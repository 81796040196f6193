package safebolt

import (
	"bytes"
	"cmp"
	"os"
	"slices"
)

// A Path names a bucket by the keys that lead to it.
type Path [][]byte

// Gaps are the buckets of which a salvage could not read all.
type Gaps []Path

// Touch reports whether a bucket is one of them, or lies in one.
func (gaps Gaps) Touch(bucket ...[]byte) bool {
	return slices.ContainsFunc(gaps, func(gap Path) bool {
		return len(gap) <= len(bucket) && slices.EqualFunc(gap, bucket[:len(gap)], bytes.Equal)
	})
}

// A find is a value, or a bucket with its sequence if the key is nil.
type find struct {
	bucket     Path
	sequence   uint64
	key, value []byte
}

// salvage passes keep all that can be read of the last commit. Where that has
// gaps, the commit before it follows, since it has its own copies of some pages.
func salvage(file *os.File, layout *Shape, keep func(find)) (Gaps, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	commits, certain := lastCommits(file, uint64(info.Size()/pageSize), layout)
	gaps := Gaps{nil}
	if len(commits) > 0 {
		gaps = commits[0].rescue(layout, keep)
	}
	if len(commits) > 1 && len(gaps) > 0 {
		commits[1].rescue(layout, func(found find) {
			if gaps.Touch(found.bucket...) {
				keep(found)
			}
		})
	}
	if !certain {
		gaps = append(gaps, nil)
	}
	return gaps, nil
}

// lastCommits returns the newest first. It is not certain of them if a header is beyond repair.
func lastCommits(file *os.File, pages uint64, layout *Shape) (commits []*snapshot, certain bool) {
	for _, h := range readHeaders(file) {
		if h.valid() || flipUntil(len(h), func() []byte { return h }, h.valid) {
			s := &snapshot{file: file, header: h, pages: min(pages, h.pages()), salvaging: true}
			s.readFreelist() // Without it, a page that is out of date may pass for a current one.
			commits = append(commits, s)
		}
	}
	slices.SortFunc(commits, func(a, b *snapshot) int { return cmp.Compare(b.header.commit(), a.header.commit()) })
	if len(commits) == 2 {
		return commits, true
	}
	return fullestFirst(append(commits, strayRoots(file, pages, layout)...), layout), false
}

// strayRoots searches the file for the top pages of commits.
func strayRoots(file *os.File, pages uint64, layout *Shape) (commits []*snapshot) {
	const enough = 16
	whole := snapshot{file: file, pages: pages, salvaging: true}
	for id := uint64(2); id < pages && len(commits) < enough; id++ {
		if whole.read(link{id: id, shape: layout}).sound() {
			s := whole
			s.header = make(header, headerLength)
			native.PutUint64(s.header[16:], id)
			commits = append(commits, &s)
		}
	}
	return commits
}

// fullestFirst guesses which commit is the last: it has no gaps, and most often the most values.
func fullestFirst(commits []*snapshot, layout *Shape) []*snapshot {
	gaps, finds := map[*snapshot]int{}, map[*snapshot]int{}
	for _, s := range commits {
		gaps[s] = len(s.rescue(layout, func(find) { finds[s]++ }))
	}
	slices.SortStableFunc(commits, func(a, b *snapshot) int {
		return cmp.Or(cmp.Compare(gaps[a], gaps[b]), cmp.Compare(finds[b], finds[a]))
	})
	return commits
}

// flipUntil looks for the one bit of the first size bytes whose flipping makes
// them right, and leaves it flipped. The bytes may move between tries.
func flipUntil(size int, data func() []byte, right func() bool) bool {
	for bit := range 8 * size {
		data()[bit/8] ^= 1 << (bit % 8)
		if right() {
			return true
		}
		data()[bit/8] ^= 1 << (bit % 8)
	}
	return false
}

// A rescue is one walk over a commit that may be damaged.
type rescue struct {
	*snapshot
	keep     func(find)
	taken    claims
	doubtful []place
	gaps     Gaps
}

type place struct {
	link
	bucket Path
}

// rescue reads all sound pages first. Those left over are then the candidates for each broken link.
func (s *snapshot) rescue(layout *Shape, keep func(find)) Gaps {
	r := rescue{snapshot: s, keep: keep, taken: make(claims, s.pages)}
	r.follow(place{link: link{id: s.header.root(), shape: layout}})
	for len(r.doubtful) > 0 {
		at := r.doubtful[0]
		r.doubtful = r.doubtful[1:]
		r.repair(at)
	}
	return r.gaps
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

// repair undoes one flipped bit in a page or in the link to it. Failing that, it takes the entries that are whole.
func (r *rescue) repair(at place) {
	p := r.read(at.link)
	mended := func() bool { return p.sound() && r.available(p) && p.endsInZeros() && p.linksInRange() }
	if p.id != 0 && p.data != nil && !p.sound() && flipUntil(pageSize, func() []byte { return p.data }, mended) {
		r.takeAll(p, at.bucket)
		return
	}
	r.gaps = append(r.gaps, at.bucket)
	if meant := r.meant(at.link); meant != nil {
		r.takeAll(meant, at.bucket)
	} else if p.hasTable() && p.depth <= maxDepth && !r.isFree(p.id) && (p.id == 0 || r.taken.take(p.id, 1)) {
		p.adrift = true
		for i := range p.count() {
			if p.isWhole(i) {
				r.takeEntry(p, i, at.bucket)
			}
		}
	}
}

// meant returns the page that a link would lead to if one bit of it, or of the free list, were flipped.
func (r *rescue) meant(l link) (best *page) {
	consider := func(p *page) {
		// A leaf may be just a part of the branch that was meant.
		if p.id != 0 && p.sound() && r.available(p) && (best == nil || best.isLeaf() && !p.isLeaf()) {
			best = p
		}
	}
	if p := r.read(l); p.hasTable() && !p.sound() && r.available(p) && !r.isFree(p.id) {
		return nil // The link leads to a page that nothing else claims, so the fault is in there.
	}
	for bit := range 64 {
		other := l
		if other.id ^= 1 << bit; !r.isFree(other.id) {
			consider(r.read(other))
		}
	}
	consider(r.read(l))
	return best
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
