// Package align lines up two sequences or two texts, in time that grows
// linearly however much they differ.
package align

import (
	"math/bits"
	"slices"
	"sort"
)

// Match says that Len items from A in one sequence equal those from B in the other.
type Match struct{ A, B, Len int }

// Keys below commonKeys stand for items too ordinary to anchor on, such as spaces.
const commonKeys = 256

// anchorRounds bounds how often gaps are searched for anchors of their own.
const anchorRounds = 4

// Sequences returns ascending matches between two sequences of hashes. It
// anchors on items that each has once. Among look-alikes it prefers a
// replacement to a deletion and an insertion, and puts a lone insertion or
// deletion as late as it can, so that like edits get like answers.
func Sequences(a, b []uint64) []Match {
	s := aligner{a: a, b: b}
	s.align(0, len(a), 0, len(b), anchorRounds)
	return s.slid()
}

type aligner struct {
	a, b    []uint64
	matches []Match
}

func (s *aligner) add(a, b, length int) { s.matches = appendMatch(s.matches, Match{a, b, length}) }

func appendMatch(matches []Match, m Match) []Match {
	if m.Len <= 0 {
		return matches
	}
	if n := len(matches) - 1; n >= 0 && matches[n].A+matches[n].Len == m.A && matches[n].B+matches[n].Len == m.B {
		matches[n].Len += m.Len
		return matches
	}
	return append(matches, m)
}

func (s *aligner) align(a, aEnd, b, bEnd, rounds int) {
	head, tail := Ends(s.a[a:aEnd], s.b[b:bEnd])
	s.add(a, b, head)
	a, aEnd, b, bEnd = a+head, aEnd-tail, b+head, bEnd-tail
	var anchors []Match
	if rounds > 0 {
		anchors = Unique(s.a[a:aEnd], s.b[b:bEnd])
	}
	if len(anchors) == 0 {
		s.editDistance(a, aEnd, b, bEnd)
	} else {
		nextA, nextB := a, b
		for _, anchor := range anchors {
			s.align(nextA, a+anchor.A, nextB, b+anchor.B, rounds-1)
			s.add(a+anchor.A, b+anchor.B, 1)
			nextA, nextB = a+anchor.A+1, b+anchor.B+1
		}
		s.align(nextA, aEnd, nextB, bEnd, rounds-1)
	}
	s.add(aEnd, bEnd, tail)
}

// Ends returns how many items two sequences share at their start and, of the
// rest, at their end.
func Ends[T comparable](a, b []T) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// slid returns the matches with each lone insertion or deletion moved right.
func (s *aligner) slid() []Match {
	var out []Match
	a, b := 0, 0
	for _, m := range s.matches {
		shift := 0
		for (m.A == a) != (m.B == b) && shift < m.Len && s.a[a+shift] == s.b[b+shift] {
			shift++
		}
		out = appendMatch(out, Match{a, b, shift})
		out = appendMatch(out, Match{m.A + shift, m.B + shift, m.Len - shift})
		if shift < m.Len {
			a, b = m.A+m.Len, m.B+m.Len
		} else {
			a, b = a+shift, b+shift
		}
	}
	return out
}

// Unique returns the longest ascending series of the Singles.
func Unique(a, b []uint64) []Match {
	return Ascending(Singles(a, b), func(m Match) int { return m.A })
}

// Singles returns the keys that each sequence has exactly once, as matches of
// length one in the order of b. A zero key never matches.
func Singles(a, b []uint64) (singles []Match) {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	census := takeCensus(a, b)
	for j, key := range b {
		if s := census.find(key); s.a > 0 && s.b > 0 {
			singles = append(singles, Match{int(s.a) - 1, j, 1})
		}
	}
	return singles
}

// Shared returns how many keys of b are in a too. A zero key never is.
func Shared(a, b []uint64) (count int) {
	census := takeCensus(a, nil)
	for _, key := range b {
		if census.find(key).a != 0 {
			count++
		}
	}
	return count
}

// census is a hash table of the keys of one sequence.
type census struct {
	keys  []uint64
	slots []slot
}

// slot holds a key's index in each sequence plus one, negated once the key has come again.
type slot struct{ a, b int32 }

func takeCensus(a, b []uint64) census {
	c := census{a, make([]slot, len(a)+len(a)/2+1)}
	note := func(index *int32, i int) {
		if *index == 0 {
			*index = int32(i + 1)
		} else {
			*index = min(*index, -*index)
		}
	}
	for i, key := range a {
		if key >= commonKeys {
			note(&c.find(key).a, i)
		}
	}
	for j, key := range b {
		if s := c.find(key); s.a != 0 {
			note(&s.b, j)
		}
	}
	return c
}

func (c census) find(key uint64) *slot {
	i, _ := bits.Mul64(key*0x9e3779b97f4a7c15, uint64(len(c.slots)))
	for ; ; i++ {
		if i == uint64(len(c.slots)) {
			i = 0
		}
		if s := &c.slots[i]; s.a == 0 || c.keys[max(s.a, -s.a)-1] == key {
			return s
		}
	}
}

// Ascending returns the longest series of items whose ranks ascend.
func Ascending[T any](items []T, rank func(T) int) []T {
	if slices.IsSortedFunc(items, func(x, y T) int { return rank(x) - rank(y) }) {
		return items
	}
	var ends []int32 // ends[n] is the best last item of a series of n+1
	before := make([]int32, len(items))
	for i, item := range items {
		own := rank(item)
		n := sort.Search(len(ends), func(n int) bool { return rank(items[ends[n]]) > own })
		if n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, 0)
		}
		ends[n] = int32(i)
	}
	series := make([]T, len(ends))
	for n, i := len(ends)-1, ends[len(ends)-1]; n >= 0; n, i = n-1, before[i] {
		series[n] = items[i]
	}
	return series
}
