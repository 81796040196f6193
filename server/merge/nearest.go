package merge

import "htmlclay/server/merge/align"

// gram is a few consecutive bytes: enough to hold a word and its neighbours.
type gram [gramLength]byte

const gramLength = 12

// Nearest returns the index of the candidate that text was most likely edited
// from, or -1 if there are none. Candidates are states of one document, oldest
// first, and a tie goes to the oldest.
//
// It looks only at what the candidates differ in. A candidate gains by what it
// has that text has too, and loses by what it added that text lacks. Merely
// lacking what text lacks is no evidence: both may have deleted it.
func Nearest(candidates [][]byte, text []byte) int {
	if len(candidates) < 2 {
		return len(candidates) - 1
	}
	// Counts of a gram, relative to the oldest candidate.
	type counts struct{ candidate, text int32 }
	grams := map[gram]counts{}
	for i := 1; i < len(candidates); i++ {
		eachChangedGram(candidates[i-1], candidates[i], func(g gram, _ int32) { grams[g] = counts{} })
	}
	eachChangedGram(candidates[0], text, func(g gram, change int32) {
		if c, matters := grams[g]; matters {
			grams[g] = counts{text: c.text + change}
		}
	})
	cost := func(c counts) int { return int(max(0, c.text-c.candidate) + max(0, c.candidate-max(0, c.text))) }
	nearest, least, distance := 0, 0, 0
	for i := 1; i < len(candidates); i++ {
		eachChangedGram(candidates[i-1], candidates[i], func(g gram, change int32) {
			c := grams[g]
			distance -= cost(c)
			c.candidate += change
			distance += cost(c)
			grams[g] = c
		})
		if distance < least {
			nearest, least = i, distance
		}
	}
	return nearest
}

// eachChangedGram visits the grams around each difference, with -1 for those
// of before and 1 for those of after. Grams past either end are padded.
func eachChangedGram(before, after []byte, visit func(g gram, change int32)) {
	each := func(text []byte, changed span, change int32) {
		for from := changed.From - gramLength + 1; from < changed.To; from++ {
			var g gram
			copy(g[max(0, -from):], text[max(0, from):])
			visit(g, change)
		}
	}
	for _, gap := range align.Gaps(align.Stretches(before, after), len(before), len(after)) {
		each(before, gap.Old, -1)
		each(after, gap.New, 1)
	}
}
