package guess

import (
	"slices"

	"htmlclay/server/merge"
)

// buildsOn judges a write that lacks the last steps.
func (w Write) buildsOn(back int) Verdict {
	if back == 0 {
		return w.withDoubts(Verdict{Base: w.Previous}, 0)
	}
	unseen := w.stepsUnseen(back)
	base, older := w.textAt(unseen), w.textAt(back)
	if base == nil || older == nil {
		return Verdict{Base: w.Previous, Offer: w.Previous}
	}
	o := overlapOf(older, w.Previous, w.Text)
	own := Compare(older, w.Text, w.Steps)
	isKept := func(s Step) bool {
		return !s.Replayed && w.Difference.keeps(s.Difference) && own.sharesWordWith(s.Difference)
	}
	if seen := slices.IndexFunc(w.Steps[:back], isKept); o.similar && seen >= 0 {
		// It has a later step whole, so it has removed the earlier ones on purpose.
		return w.buildsOn(Nearest(w.Steps[:seen], w.Difference))
	}
	if o.similar && o.apart == 0 && !slices.ContainsFunc(w.Steps[:back], func(s Step) bool { return w.Difference.lacksPartOf(s.Difference) }) {
		return w.buildsOn(0) // it has all their words in their place, in other markup
	}
	onlyTakesBack := len(own) == 0
	verdict := Verdict{Base: base, BringsBack: unseen < back}
	lacksTyping := len(w.Requests) > 0 && slices.ContainsFunc(w.Steps[unseen:back], func(s Step) bool { return s.By == Person && w.inTabsTime(s) })
	if unseen < back && (lacksTyping || !onlyTakesBack) {
		// It lacks what its likely writer knew. It may be another's, if that is in another place, or is typing of which it has no trace.
		known := overlapOf(older, base, w.Text)
		if !onlyTakesBack && w.ownRequest(back-1) && back-unseen > 1 && known.apart == known.lacking {
			// A program may take back one placeholder. Several saves in a row are an editor's.
			return Verdict{Base: older, Unsure: true}
		}
		if known.apart > 0 {
			verdict.Offer = w.mergedBack(back, base)
		} else if lacksTyping && !known.similar {
			verdict = w.offering(older, verdict)
		}
		o = overlapOf(base, w.Previous, w.Text)
	}
	switch {
	case unseen == 0:
		return verdict
	case !w.mergesBack(unseen, o):
		return w.offering(older, Verdict{Base: w.Previous})
	}
	// A program that changes just the place that the person has saved may have read the file late.
	readLate := o.apart == 0 && slices.ContainsFunc(w.Steps[:unseen], func(s Step) bool { return s.By == Person })
	verdict.Unsure = w.mayHaveSeen(unseen) || onlyTakesBack || readLate
	if unseen < back {
		return verdict
	}
	w.Difference = own
	return w.withDoubts(verdict, back)
}

// stepsUnseen takes the writer to know its own earlier writes and all before its request, although the write lacks them.
func (w Write) stepsUnseen(back int) int {
	for back > 0 {
		next := back - 1
		for next >= 0 && !w.predatesRequests(next) && (!w.isOwn(next) || w.Steps[next].Base != w.Steps[back-1].From) {
			next--
		}
		if next < 0 {
			break
		}
		back = next
	}
	return back
}

// mergesBack reports whether the last steps, which the writer is not known to have seen, are put back unasked.
func (w Write) mergesBack(unseen int, o overlap) bool {
	if len(w.Requests) > 0 {
		return true
	}
	// A writer that changes the very places that were last changed has most likely seen them.
	if o.apart == 0 || !slices.ContainsFunc(w.Steps[:unseen], func(s Step) bool { return s.By != Outside && w.inTabsTime(s) }) {
		return false
	}
	// So has an editor that has saved since, unless this write lacks that save too and is another editor's.
	since := slices.IndexFunc(w.Steps, func(s Step) bool { return s.By != Outside || s.Base != s.From })
	before := w.textAt(since)
	return since == 0 || before == nil || overlapOf(before, w.Previous, w.Text).apart > 0
}

// offering adds to a verdict the ways of getting back what changed from older to its base.
func (w Write) offering(older []byte, verdict Verdict) Verdict {
	verdict.Offer = mergedOr(older, verdict.Base, w.Text, verdict.Base)
	if o := overlapOf(older, verdict.Base, w.Text); o.apart == o.lacking {
		return verdict
	}
	both, _, err := merge.Merge(older, verdict.Base, w.Text)
	if replaced := withWordsBack(older, verdict.Base, w.Text); !sameWords(replaced, w.Text) {
		verdict.Offer = replaced
	}
	if err == nil && !sameWords(both, verdict.Offer) && !sameWords(both, w.Text) {
		verdict.Both = both
	}
	return verdict
}

// withDoubts looks at the steps before the write's base. If it lacks part of them, it may be older
// than it looks: a new row that is much like the person's new row reads like an edit of that row.
func (w Write) withDoubts(verdict Verdict, back int) Verdict {
	first := back
	for first < len(w.Steps) && w.knows(first) && (w.ownRequest(first) || w.inTabsTime(w.Steps[first])) {
		first++
	}
	end := first
	for ; end < len(w.Steps) && !w.knows(end); end++ {
		// Behind the writer's own steps, only one that is wholly gone is in doubt.
		if step := w.Steps[end].Difference; !w.Difference.lacksPartOf(step) || first > back && !w.Difference.undoesWordsOf(step) {
			break
		}
	}
	if end == first {
		return verdict
	}
	older, newer := w.textAt(end), w.textAt(first)
	if older == nil || newer == nil {
		return verdict
	}
	if first > back {
		// The writer has edited the file in place, and then written the copy that it read at first.
		if older = mergedOr(newer, verdict.Base, older, nil); older == nil {
			return verdict
		}
		if len(w.Requests) > 0 {
			return Verdict{Base: older}
		}
	}
	if sameWords(withWordsBack(older, verdict.Base, w.Text), w.Text) {
		return verdict // those words were others, or have only moved
	}
	return w.offering(older, verdict)
}
