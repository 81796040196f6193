package merge

import (
	"sort"

	"htmlclay/server/merge/tree"
)

// respell returns a result in the bytes of home, wherever the two have the same nodes, and
// moves the passages along. It changes nothing if it, or its conflicts, would then mean something else.
func (s settings) respell(text []byte, conflicts []Conflict, home []byte) (_ []byte, ok bool) {
	respelled, _, err := settings{shadowRoots: s.shadowRoots, prepared: true, oriented: true, displaced: s.displaced}.merge(home, text, home)
	if err != nil {
		return text, false
	}
	reader := s.newReader(home)
	before, after, same := parseBoth(reader, text, respelled)
	if !same {
		return text, false
	}
	offsetOf := func(offset int) int {
		return after.Offset(sort.Search(before.Size(), func(pos int) bool { return before.Offset(pos) >= offset }))
	}
	passages := passagesOf(conflicts)
	moved, done := values(passages), 0
	for i, p := range moved {
		moved[i].From = max(done, offsetOf(p.From))
		done = max(moved[i].From, offsetOf(p.To))
		moved[i].To = done
	}
	if len(passages) > 0 {
		if _, _, same := parseBoth(reader, Replace(text, values(passages)), Replace(respelled, moved)); !same {
			return text, false
		}
	}
	for i, p := range passages {
		*p = moved[i]
	}
	return respelled, true
}

// parseBoth parses two sources, and reports whether they give the same tree.
func parseBoth(reader *tree.Reader, a, b []byte) (first, second *tree.Node, same bool) {
	first, err := reader.Parse(a)
	if err != nil {
		return nil, nil, false
	}
	second, err = reader.Parse(b)
	return first, second, err == nil && first.Hash == second.Hash
}
