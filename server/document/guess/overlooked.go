package guess

import (
	"bytes"
	"slices"
	"sync"
)

// unwritten stands for the step from the file to the page, which has what waits to be written.
const unwritten = -1

// Overlooked checks what a verdict has led to. The page went from before to after, and offered holds
// the other versions of its choices. If a word is gone that the writer may never have seen, it returns
// after with that word, to be offered. Otherwise it returns nil.
func (w Write) Overlooked(verdict Verdict, before, after []byte, offered [][]byte) []byte {
	addedBy := w.othersWordsRemoved()
	if (verdict.Alone || !bytes.Equal(verdict.Base, w.Previous)) && !bytes.Equal(before, w.Previous) {
		for f, count := range Compare(w.Previous, before, nil) {
			if count > 0 && !f.isLink() {
				addedBy[f] = unwritten
			}
		}
	}
	if len(addedBy) == 0 {
		return nil
	}
	for _, other := range offered {
		eachFeature(other, 0, func(f feature, _ int32) { delete(addedBy, f) })
	}
	seen := w.stepsSeen()
	back, _ := w.stepsLacking()
	isStale := verdict.Offer != nil || !bytes.Equal(verdict.Base, w.Previous) || slices.ContainsFunc(w.Steps[:back], w.bringsBackWordOf)
	if isStale {
		clear(seen[:back])
	}
	// Having read a step, the writer has read those before it.
	inDoubt := func(step int) bool {
		return step == unwritten || !slices.Contains(seen[:step+1], true) || isStale && w.Steps[step].Found
	}
	var steps []int
	missing := Difference{}
	outcome := Compare(before, after, w.Steps)
	remains := sync.OnceValue(func() map[feature]bool { return featuresAmong(after, addedBy) })
	typing := sync.OnceValue(func() Difference { return Compare(w.Previous, before, w.Steps) })
	changeOf := func(step int) Difference {
		if step == unwritten {
			return typing()
		}
		return w.Steps[step].Difference
	}
	for f, count := range outcome {
		step, isOthers := addedBy[f]
		// A common word may have gone from another place than where the step put it.
		if isOthers && count < 0 && inDoubt(step) && (outcome.removesMostLinksOf(changeOf(step)) || !remains()[f]) {
			steps, missing[f] = append(steps, step), count
		}
	}
	if len(steps) == 0 {
		return nil
	}
	slices.Sort(steps)
	text := after
	for _, step := range slices.Backward(slices.Compact(steps)) {
		from, to := w.Previous, before
		if step != unwritten {
			from, to = w.textAt(step+1), w.textAt(step)
		}
		if from != nil && to != nil {
			text = mergedOr(from, to, text, before)
		}
	}
	if !Compare(after, text, w.Steps).undoesWordsOf(missing) {
		return before
	}
	return text
}

// bringsBackWordOf reports whether the write has a word again that a step removed.
func (w Write) bringsBackWordOf(step Step) bool {
	for f, count := range step.Difference {
		if count < 0 && !f.isLink() && w.Difference[f] > 0 {
			return true
		}
	}
	return false
}

// othersWordsRemoved returns the words that the write removes and that are not its likely writer's to
// remove, each with the step that last added it.
func (w Write) othersWordsRemoved() map[feature]int {
	addedBy := map[feature]int{}
	if !w.Difference.RemovesWords() {
		return addedBy
	}
	for i, step := range slices.Backward(w.Steps) {
		for f, count := range step.Difference {
			if count > 0 && !f.isLink() && w.Difference[f] < 0 {
				addedBy[f] = i
			}
		}
	}
	for f, step := range addedBy {
		if w.FromGit() && !w.isTyping(step) || !w.FromGit() && w.knows(step) {
			delete(addedBy, f)
		}
	}
	return addedBy
}

// stepsSeen tells for each step whether the write has most of what no state before that step had.
func (w Write) stepsSeen() []bool {
	// All counts are relative to the oldest state.
	previous, level, most := Difference{}, Difference{}, Difference{}
	for _, step := range w.Steps {
		for f, count := range step.Difference {
			previous[f] += count
		}
	}
	seen := make([]bool, len(w.Steps))
	for i, step := range slices.Backward(w.Steps) {
		balance, hasWord := 0, false
		for f, count := range step.Difference {
			level[f] += count
			switch {
			case level[f] <= most[f]:
				continue
			case previous[f]+w.Difference[f] > most[f]:
				balance, hasWord = balance+f.weight(), hasWord || !f.isLink()
			case previous[f] > most[f]:
				balance -= f.weight()
			}
			most[f] = level[f]
		}
		seen[i] = hasWord && balance > 0 && !step.Replayed
	}
	return seen
}

// featuresAmong returns those of the wanted features that a text has.
func featuresAmong(text []byte, wanted map[feature]int) map[feature]bool {
	found := map[feature]bool{}
	eachFeature(text, 0, func(f feature, _ int32) {
		if _, isWanted := wanted[f]; isWanted {
			found[f] = true
		}
	})
	return found
}

// removesMostLinksOf reports whether d takes at least half of a step's words from their neighbours.
func (d Difference) removesMostLinksOf(step Difference) bool {
	added, removed := 0, 0
	for f, count := range step {
		if f.isLink() && count > 0 {
			added++
			if d[f] < 0 {
				removed++
			}
		}
	}
	return 2*removed >= added
}
