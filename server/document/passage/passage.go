// Package passage keeps track of places in a text that have another version: it follows them
// through edits, and quotes them for people.
package passage

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync"

	"htmlclay/server/merge"
)

// Between lists where other differs from text in more than the indentation.
func Between(text, other []byte) []merge.Passage {
	return wholeElements(text, slices.DeleteFunc(merge.Passages(text, other), func(p merge.Passage) bool {
		here := text[p.From:p.To]
		return isBlank(here) && isBlank(p.Other) && len(here) > 0 && len(p.Other) > 0
	}))
}

// Rebase returns the passages of later that make it what other is to text. A nil later means text
// itself, and then differences that a browser would not see are left out.
func Rebase(text, other, later []byte) []merge.Passage {
	return rebase(merge.Again, text, other, later)
}

func rebase(how func(base, mine, theirs []byte) ([]byte, []merge.Conflict, error), text, other, later []byte) []merge.Passage {
	if later == nil || !bytes.Equal(text, later) {
		if later == nil {
			later = text
		}
		if merged, _, err := how(text, other, later); err == nil && !SaysTwice(merged, other, later) {
			other = merged
		}
	}
	return Between(later, other)
}

// SaysTwice reports whether merged repeats a long word that each of its two sources has once.
func SaysTwice(merged, a, b []byte) bool {
	return outnumbers(merged, a, b, func(inMerged, inA, inB int) bool { return inMerged == 2 && inA == 1 && inB == 1 })
}

// Multiplies reports whether merged has a long word more often than its two sources together.
func Multiplies(merged, a, b []byte) bool {
	return outnumbers(merged, a, b, func(inMerged, inA, inB int) bool { return inMerged > inA+inB })
}

// outnumbers reports whether merged has a long word more often than each source, with counts that are too many.
func outnumbers(merged, a, b []byte, tooMany func(inMerged, inA, inB int) bool) bool {
	beyondA := sync.OnceValue(func() map[string]int { return Gains(a, merged) })
	for word, beyondB := range Gains(b, merged) {
		if len(word) < longWord || beyondB <= 0 || beyondA()[word] <= 0 {
			continue
		}
		if count := bytes.Count(merged, []byte(word)); tooMany(count, count-beyondA()[word], count-beyondB) {
			return true
		}
	}
	return false
}

// Gains tells how much more often after has each word of the passages that have changed.
func Gains(before, after []byte) map[string]int {
	gains := map[string]int{}
	for _, p := range merge.Passages(before, after) {
		for word := range bytes.FieldsFuncSeq(p.Other, partsWords) {
			gains[string(word)]++
		}
		for word := range bytes.FieldsFuncSeq(before[p.From:p.To], partsWords) {
			gains[string(word)]--
		}
	}
	return gains
}

// OnlyMoved reports whether a quote has words, and none of them has gained in that direction, which is 1 or -1.
func OnlyMoved(quote string, gains map[string]int, direction int) bool {
	words := strings.FieldsFunc(quote, partsWords)
	if strings.HasSuffix(quote, "…") && len(words) > 0 {
		words = words[:len(words)-1]
	}
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		gain, known := gains[word]
		return !known || gain*direction > 0
	})
}

// A word of this many bytes is unlikely to come twice by chance.
const longWord = 6

func longWords(source []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for word := range bytes.FieldsFuncSeq(source, partsWords) {
			if len(word) >= longWord && !yield(word) {
				return
			}
		}
	}
}

// Moot reports whether the passages' other version reads the same as text.
func Moot(text []byte, passages []merge.Passage) bool {
	return !slices.ContainsFunc(passages, func(p merge.Passage) bool {
		return !slices.EqualFunc(words(text[p.From:p.To]), words(p.Other), bytes.Equal)
	})
}

func words(source []byte) [][]byte {
	return bytes.Fields(bytes.ReplaceAll(source, []byte("&nbsp;"), []byte(" ")))
}

func isBlank(source []byte) bool { return len(words(source)) == 0 }

// Equal reports whether two lists make the same replacements.
func Equal(a, b []merge.Passage) bool {
	return slices.EqualFunc(a, b, func(x, y merge.Passage) bool {
		return x.From == y.From && x.To == y.To && bytes.Equal(x.Other, y.Other)
	})
}

// Clone copies passages, so that they don't keep the whole of another text in memory.
func Clone(passages []merge.Passage) []merge.Passage {
	passages = slices.Clone(passages)
	for i := range passages {
		passages[i].Other = bytes.Clone(passages[i].Other)
	}
	return passages
}

// Fit reports whether the passages ascend within text.
func Fit(text []byte, passages []merge.Passage) bool {
	end := 0
	for _, p := range passages {
		if p.From < end || p.To < p.From {
			return false
		}
		end = p.To
	}
	return end <= len(text)
}
