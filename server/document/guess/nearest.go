package guess

import "slices"

// Nearest returns how many of the steps, which come newest first, a text was edited without.
// The text is given by its difference from the state after them. A tie goes to the newer state.
func Nearest(steps []Step, text Difference) (back int) {
	if !slices.ContainsFunc(steps, func(s Step) bool { return text.opposes(s.Difference) }) {
		return 0 // it takes nothing back
	}
	candidate := Difference{}
	distance, least := 0, 0
	for i, step := range steps {
		for f, count := range step.Difference {
			had := candidate[f]
			candidate[f] = had - count
			distance += f.weight() * (cost(text[f], had-count) - cost(text[f], had))
		}
		if distance < least {
			back, least = i+1, distance
		}
	}
	return back
}

// NearestText returns the index of the candidate that text was most likely edited from.
// The candidates are states of one document, newest first.
func NearestText(candidates [][]byte, text []byte) int {
	var steps []Step
	for i := len(candidates) - 1; i > 0; i-- {
		steps = slices.Insert(steps, 0, Step{Difference: Compare(candidates[i], candidates[i-1], steps)})
	}
	return Nearest(steps, Compare(candidates[0], text, steps))
}

// weight is higher for a link, since two writers use the same word more often than the same place.
func (f feature) weight() int {
	if f.isLink() {
		return 2
	}
	return 1
}

// cost is the distance between two counts of a feature. Lacking what the newest state lacks too
// is weak evidence of having read that state, since both writers may have deleted it.
func cost(text, candidate int32) int {
	const strong = 4
	if text >= candidate {
		return strong * int(text-candidate)
	}
	deletedByBoth := max(0, candidate-max(0, text))
	return int(deletedByBoth + strong*(candidate-text-deletedByBoth))
}

func (d Difference) opposes(step Difference) bool {
	for f, count := range step {
		if count*d[f] < 0 {
			return true
		}
	}
	return false
}

// lacksPartOf reports whether d takes back a word or a tag of a step, or some of a step that only moved things.
// New markup around a step's words changes its links, and takes nothing back.
func (d Difference) lacksPartOf(step Difference) bool {
	onlyMoved := true
	for f, count := range step {
		if !f.isLink() && count*d[f] < 0 {
			return true
		}
		onlyMoved = onlyMoved && f.isLink()
	}
	return onlyMoved && d.opposes(step)
}

// undoesWordsOf reports whether d takes back all the words and tags that a step changed.
func (d Difference) undoesWordsOf(step Difference) bool {
	for f, count := range step {
		if !f.isLink() && count*d[f] >= 0 {
			return false
		}
	}
	return true
}

// keeps reports whether d leaves all the words that a step added, and most of them in their place.
func (d Difference) keeps(step Difference) bool {
	inPlace := 0
	for f, count := range step {
		switch left := count+d[f] > 0; {
		case count < 0:
		case !f.isLink() && !left:
			return false
		case f.isLink() && left:
			inPlace++
		case f.isLink():
			inPlace--
		}
	}
	return inPlace > 0
}

func (d Difference) sharesWordWith(step Difference) bool {
	for f, count := range step {
		if !f.isLink() && count > 0 && d[f] > 0 {
			return true
		}
	}
	return false
}
