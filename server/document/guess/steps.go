package guess

import "htmlclay/server/merge"

// knows reports whether the likely writer has seen a step, or made it.
func (w Write) knows(step int) bool { return w.isOwn(step) || w.predatesRequests(step) }

func (w Write) predatesRequests(step int) bool {
	return len(w.Requests) > 0 && step >= w.Requests[0].Steps
}

// isOwn reports whether the likely writer made a step.
func (w Write) isOwn(step int) bool {
	return len(w.Requests) == 0 && w.Steps[step].By == Outside || w.ownRequest(step)
}

// ownRequest reports whether a step is an earlier raw write of the only open request.
func (w Write) ownRequest(step int) bool {
	return len(w.Requests) == 1 && step < w.Requests[0].Steps && w.Steps[step].Request == w.Requests[0].ID
}

// mayHaveSeen reports whether some writer could have read one of the last steps.
func (w Write) mayHaveSeen(steps int) bool {
	return len(w.Requests) == 0 || steps > w.Requests[len(w.Requests)-1].Steps
}

func (w Write) inTabsTime(s Step) bool { return !w.TabsSince.IsZero() && !s.Time.Before(w.TabsSince) }

// isTyping reports whether a step is the work of a tab that is still open.
func (w Write) isTyping(step int) bool {
	return w.Steps[step].By == Person && w.inTabsTime(w.Steps[step])
}

// textAt returns the file as it was so many steps ago, or nil if that is lost.
func (w Write) textAt(back int) []byte {
	if back == 0 {
		return w.Previous
	}
	return w.Read(w.Steps[back-1].From)
}

// mergedBack returns the write with the changes that led from so many steps ago to mine.
func (w Write) mergedBack(back int, mine []byte) []byte {
	base := w.textAt(back)
	if base == nil {
		return mine
	}
	return mergedOr(base, mine, w.Text, mine)
}

// mergedOr brings old changes back onto theirs, or returns otherwise if it can't.
func mergedOr(base, mine, theirs, otherwise []byte) []byte {
	text, _, err := merge.Again(base, mine, theirs)
	if err != nil {
		return otherwise
	}
	return text
}
