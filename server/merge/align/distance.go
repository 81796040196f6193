package align

import "slices"

// maxEdits is how many edits ahead the search looks before it settles for the
// path that got furthest. The cost per item is proportional to it.
const maxEdits = 64

// editDistance matches by the fewest insertions, deletions and replacements
// (Ukkonen's diagonal search).
func (s *aligner) editDistance(a, aEnd, b, bEnd int) {
	var search search
	for a < aEnd && b < bEnd {
		search.a, search.b, search.reach = s.a[a:aEnd], s.b[b:bEnd], search.reach[:0]
		edits, diagonal := search.run()
		for _, m := range search.path(edits, diagonal) {
			s.add(a+m.A, b+m.B, m.Len)
		}
		reached := search.at(edits, diagonal)
		a, b = a+reached, b+reached+diagonal
	}
}

// search records, for each number of edits and each diagonal (the index in b
// less the index in a), the furthest index reached in a.
type search struct {
	a, b  []uint64
	reach []int32
}

const unreached = -1 << 30

func (s *search) at(edits, diagonal int) int {
	if diagonal < -edits || diagonal > edits {
		return unreached
	}
	return int(s.reach[edits*edits+edits+diagonal])
}

// step returns where the last edit lands on a diagonal, and the diagonal it left.
func (s *search) step(edits, diagonal int) (index, from int) {
	if edits == 0 {
		return 0, 0
	}
	index, limit := unreached, min(len(s.a), len(s.b)-diagonal)
	if replaced := s.at(edits-1, diagonal) + 1; replaced <= limit {
		index, from = replaced, diagonal
	}
	if deleted := s.at(edits-1, diagonal+1) + 1; deleted > index && deleted <= limit {
		index, from = deleted, diagonal+1
	}
	if inserted := s.at(edits-1, diagonal-1); inserted > index && inserted <= limit {
		index, from = inserted, diagonal-1
	}
	return index, from
}

func (s *search) run() (edits, diagonal int) {
	goal, furthest := len(s.b)-len(s.a), 0
	for d := 0; d <= maxEdits; d++ {
		for k := -d; k <= d; k++ {
			i, _ := s.step(d, k)
			if i < 0 {
				s.reach = append(s.reach, unreached)
				continue
			}
			for i < len(s.a) && i+k < len(s.b) && s.a[i] == s.b[i+k] {
				i++
			}
			s.reach = append(s.reach, int32(i))
			if k == goal && i == len(s.a) {
				return d, k
			}
			if 2*i+k > furthest {
				furthest, edits, diagonal = 2*i+k, d, k
			}
		}
	}
	return edits, diagonal
}

func (s *search) path(edits, diagonal int) []Match {
	var matches []Match
	for ; edits >= 0; edits-- {
		start, from := s.step(edits, diagonal)
		matches = appendMatch(matches, Match{start, start + diagonal, s.at(edits, diagonal) - start})
		diagonal = from
	}
	slices.Reverse(matches)
	return matches
}
