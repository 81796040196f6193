package guess

import (
	"bytes"
	"slices"

	"htmlclay/server/merge"
)

// overlap tells how a write's own changes lie to the changes that it lacks.
type overlap struct {
	// apart counts those of the lacking changes that the write has nothing at.
	lacking, apart int
	// similar is set if the write has some of a change's new words in its place, so it has seen that change.
	similar bool
}

// overlapOf compares the changes from base to previous with those from base to text.
func overlapOf(base, previous, text []byte) (o overlap) {
	own := slices.DeleteFunc(merge.Passages(base, text), func(p merge.Passage) bool { return rewraps(base[p.From:p.To], p.Other) })
	for _, lacking := range merge.Passages(base, previous) {
		if sameWords(base[lacking.From:lacking.To], lacking.Other) {
			continue
		}
		o.lacking++
		near := touching(base, own, lacking)
		if len(near) == 0 {
			o.apart++
		}
		o.similar = o.similar || resembles(lacking.Other, near)
	}
	return o
}

// rewraps reports whether two sources differ only in their lines and indentation.
func rewraps(a, b []byte) bool {
	return (bytes.ContainsRune(a, '\n') || bytes.ContainsRune(b, '\n') || len(bytes.TrimSpace(b)) == 0 && len(b) > 1) && sameWords(a, b)
}

// touching returns those of the passages, which ascend, that only white space parts from p.
func touching(text []byte, passages []merge.Passage, p merge.Passage) []merge.Passage {
	from := len(bytes.TrimRight(text[:p.From], " \t\r\n"))
	to := len(text) - len(bytes.TrimLeft(text[p.To:], " \t\r\n"))
	first, _ := slices.BinarySearchFunc(passages, from, func(other merge.Passage, from int) int { return other.To - from })
	end := first
	for end < len(passages) && passages[end].From <= to {
		end++
	}
	return passages[first:end]
}

// resembles reports whether the passages bring a third of the words of source, by their length.
func resembles(source []byte, passages []merge.Passage) bool {
	brought := map[string]bool{}
	for _, p := range passages {
		eachWord(p.Other, func(word []byte, inTag bool) { brought[string(word)] = !inTag })
	}
	words, shared := 0, 0
	eachWord(source, func(word []byte, inTag bool) {
		if inTag || len(word) == 1 {
			return
		}
		words += len(word)
		if brought[string(word)] {
			shared += len(word)
		}
	})
	return shared > 0 && 3*shared >= words
}

func sameWords(a, b []byte) bool { return len(Compare(a, b, nil)) == 0 }

// withWordsBack returns text without those of its changes that hit what changed from older to previous.
func withWordsBack(older, previous, text []byte) []byte {
	recent := merge.Passages(previous, older)
	stays := slices.DeleteFunc(merge.Passages(previous, text), func(change merge.Passage) bool {
		if sameWords(previous[change.From:change.To], change.Other) {
			return false
		}
		return slices.ContainsFunc(touching(previous, recent, change), func(r merge.Passage) bool {
			removes := change.From < change.To && r.From < r.To && r.From < change.To && change.From < r.To
			return removes || resembles(r.Other, []merge.Passage{change})
		})
	})
	result := merge.Replace(previous, stays)
	// Taking back one half of a move would say its words twice.
	beyondText := Compare(text, result, nil)
	for f, count := range Compare(previous, result, nil) {
		if !f.isLink() && count > 0 && beyondText[f] > 0 {
			return mergedOr(older, previous, text, previous)
		}
	}
	return result
}
