package safebolt

import (
	"bytes"
	"cmp"
	"os"
	"slices"
)

// A Path names a bucket by the keys that lead to it.
type Path [][]byte

// Gaps are what a salvage could not read.
type Gaps struct {
	// Buckets may each lack something.
	Buckets []Path
	// LastCommit is set if the commit that was read may not be the last.
	LastCommit bool
	// Anywhere is set if any bucket may lack something, although it seemed whole.
	Anywhere bool
}

// Touch reports whether a bucket is one of Buckets, or lies in one.
func (gaps Gaps) Touch(bucket ...[]byte) bool {
	return slices.ContainsFunc(gaps.Buckets, func(gap Path) bool {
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
		return Gaps{}, err
	}
	commits, certain := lastCommits(file, uint64(info.Size()/pageSize), layout)
	var gaps Gaps
	if len(commits) > 0 {
		gaps = commits[0].rescue(layout, keep)
	}
	if certain && len(gaps.Buckets) > 0 {
		older := commits[1].rescue(layout, func(found find) {
			if gaps.Touch(found.bucket...) {
				keep(found)
			}
		})
		for _, bucket := range older.Buckets {
			if gaps.Touch(bucket...) {
				gaps.Buckets = append(gaps.Buckets, bucket)
			}
		}
	}
	gaps.LastCommit = !certain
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
		gaps[s] = len(s.rescue(layout, func(find) { finds[s]++ }).Buckets)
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
