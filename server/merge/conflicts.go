package merge

import (
	"bytes"
	"html"
)

// yield decides every conflict their way.
func (m *merger) yield() {
	m.yielding = true
	for _, theirs := range m.lost {
		theirs.dropped = false
		for _, mine := range m.mine.near(theirs.words.Old) {
			if overlap(mine.words.Old, theirs.words.Old) {
				m.won = append(m.won, mine)
			}
		}
	}
	for _, mine := range m.won {
		if mine.dropped {
			continue
		}
		mine.dropped = true
		for _, group := range [...]*[]*edit{mine.phrase, mine.partners} {
			for i := 0; group != nil && i < len(*group); i++ {
				(*group)[i].dropped = true
			}
		}
	}
}

// conflictsBetween makes a conflict of each passage in which the two outcomes
// differ, and one of the two ends of a move.
func conflictsBetween(merged, other []byte) []Conflict {
	var conflicts []Conflict
	moving := map[string]int{}
	for _, p := range Passages(merged, other) {
		mine := merged[p.From:p.To]
		if len(mine) == 0 || len(p.Other) == 0 {
			content := string(bytes.TrimSpace(mine)) + string(bytes.TrimSpace(p.Other))
			if i, ok := moving[content]; ok && (len(conflicts[i].Passages[0].Other) == 0) != (len(p.Other) == 0) {
				conflicts[i].Passages = append(conflicts[i].Passages, p)
				delete(moving, content)
				continue
			}
			moving[content] = len(conflicts)
		}
		conflicts = append(conflicts, Conflict{wordsOf(mine), wordsOf(p.Other), []Passage{p}})
	}
	return conflicts
}

func wordsOf(source []byte) string {
	var text []byte
	for len(source) > 0 && len(text) < 16*longestExcerpt {
		token := firstToken(source)
		if !startsTag(token) {
			text = append(text, token...)
		}
		source = source[len(token):]
	}
	return shorten(html.UnescapeString(string(text)))
}
