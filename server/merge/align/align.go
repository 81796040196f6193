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

// Unique returns the longest ascending series of keys that each sequence has
// exactly once, as matches of length one. A zero key never matches.
func Unique(a, b []uint64) []Match {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	// A slot holds an index plus one, negated once the key has come again.
	type slot struct{ a, b int32 }
	table := make([]slot, 2<<bits.Len(uint(len(a))))
	find := func(key uint64) *slot {
		for i := key * 0x9e3779b97f4a7c15 >> 32; ; i++ {
			if s := &table[i&uint64(len(table)-1)]; s.a == 0 || a[max(s.a, -s.a)-1] == key {
				return s
			}
		}
	}
	note := func(index *int32, i int) {
		if *index == 0 {
			*index = int32(i + 1)
		} else {
			*index = min(*index, -*index)
		}
	}
	for i, key := range a {
		if key >= commonKeys {
			note(&find(key).a, i)
		}
	}
	for j, key := range b {
		if s := find(key); s.a > 0 {
			note(&s.b, j)
		}
	}
	var shared []Match
	for j, key := range b {
		if s := find(key); s.b > 0 {
			shared = append(shared, Match{int(s.a) - 1, j, 1})
		}
	}
	return longestAscending(shared)
}

// longestAscending takes matches in order of B and keeps the most that ascend in A.
func longestAscending(matches []Match) []Match {
	if slices.IsSortedFunc(matches, func(x, y Match) int { return x.A - y.A }) {
		return matches
	}
	var ends []int // ends[n] is the best last match of a series of n+1
	before := make([]int, len(matches))
	for i, m := range matches {
		n := sort.Search(len(ends), func(n int) bool { return matches[ends[n]].A > m.A })
		if n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	series := make([]Match, len(ends))
	for n, i := len(ends)-1, ends[len(ends)-1]; n >= 0; n, i = n-1, before[i] {
		series[n] = matches[i]
	}
	return series
}
