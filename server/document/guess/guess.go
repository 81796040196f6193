// Package guess decides what to make of a raw write to a file. Such a write says neither who made
// it nor what they had read, so that is worked out from its text. Where that is in doubt, nothing
// is lost: the other outcome is offered to the person. docs/together.md has the table.
//
// Everything here is a pure function.
package guess

import (
	"bytes"
	"slices"
	"time"

	"htmlclay/server/merge"
)

// Author is who made a step.
type Author int

// The authors.
const (
	Outside Author = iota // a raw write with no request open
	Program               // a raw write during a request
	Person                // a save, an undo, a restore or a choice
)

// Step is one change of the file.
type Step struct {
	// From is the etag of the state before it.
	From       string
	By         Author
	Time       time.Time
	Difference Difference
	// Request is the one whose program made it, if that is known.
	Request string
}

// Request is an open request.
type Request struct {
	ID string
	// Steps counts those that were made since it began.
	Steps int
}

// Write is a raw write, and all that is known around it.
type Write struct {
	Text []byte
	Etag string
	// Previous is what the file held, and Difference leads from there to Text.
	Previous   []byte
	Difference Difference
	// Steps led to Previous. They come newest first.
	Steps []Step
	// Read returns the text with that etag, or nil if it is lost.
	Read func(etag string) []byte

	// Draft is Previous with the typing that was about to be written, or nil without any.
	Draft []byte
	// TabsSince is when the person opened the file in a tab. It is zero if none is open.
	TabsSince time.Time
	// Requests are the open ones, oldest first.
	Requests []Request
	// Racing is set if there was another raw write just before, as from a script's loop.
	Racing  bool
	FromGit func() bool
}

// Verdict says what becomes of a write.
type Verdict struct {
	// Base is the text that the writer started from. What changed since is merged back.
	Base []byte
	// Unsure is set if the writer may have meant to remove what is merged back.
	Unsure bool
	// Alone is set if not even the Draft's typing is added to the write.
	Alone bool
	// Offer, if not nil, is the write with what it may have removed by mistake.
	Offer []byte
}

// Judge decides on a write.
func Judge(w Write) Verdict {
	back, exact := w.stepsLacking()
	lacking := w.Steps[:back]
	typed := slices.ContainsFunc(lacking, func(s Step) bool { return s.By == Person && w.inTabsTime(s) })
	// A program may well run git while the person types, so a request's word counts for more.
	typing := w.Draft != nil && len(w.Requests) == 0
	switch {
	case (back > 0 || typing) && w.FromGit():
		return w.standsAlone(back, typed || typing)
	case exact && len(w.Requests) == 0 && !w.Racing:
		return w.standsAlone(back, slices.ContainsFunc(lacking, func(s Step) bool { return s.By != Outside }))
	}
	return w.buildsOn(back)
}

// stepsLacking counts the steps that the write was made without, and reports whether it is exactly the state before them.
func (w Write) stepsLacking() (back int, exact bool) {
	if i := slices.IndexFunc(w.Steps, func(s Step) bool { return s.From == w.Etag }); i >= 0 {
		return i + 1, true
	}
	return Nearest(w.Steps, w.Difference), false
}

// MayBeOlder reports whether the write lacks nearly all the Steps, so that it may lack earlier ones too.
func (w Write) MayBeOlder() bool {
	back, exact := w.stepsLacking()
	return !exact && back > 0 && 4*back >= 3*len(w.Steps)
}

// standsAlone lets a write stand byte for byte, and offers back what went with it if that matters.
func (w Write) standsAlone(back int, matters bool) Verdict {
	if !matters {
		return Verdict{Base: w.Previous}
	}
	if w.Draft == nil {
		return Verdict{Base: w.Previous, Offer: w.mergedBack(back, w.Previous)}
	}
	return Verdict{Base: w.Previous, Alone: true, Offer: w.mergedBack(back, w.Draft)}
}

// buildsOn judges a write that lacks the last steps.
func (w Write) buildsOn(back int) Verdict {
	// The writer is taken to know the steps from unseen to back, although the write lacks them.
	unseen := back
	for unseen > 0 && w.knows(unseen-1) {
		unseen--
	}
	base, older := w.textAt(unseen), w.textAt(back)
	if base == nil || older == nil {
		return Verdict{Base: w.Previous, Offer: w.Previous}
	}
	if back == 0 {
		return w.withDoubts(Verdict{Base: base}, 0)
	}
	o := overlapOf(older, w.Previous, w.Text)
	if seen := slices.IndexFunc(w.Steps[:back], func(s Step) bool { return w.Difference.keepsMostOf(s.Difference) }); o.similar && seen >= 0 {
		return w.buildsOn(Nearest(w.Steps[:seen], w.Difference))
	}

	verdict := Verdict{Base: base, Unsure: w.mayHaveSeen(unseen) || bytes.Equal(older, w.Text)}
	switch {
	case o.similar && (unseen > 0 || o.apart > 0):
		// It reads like a rewording of what it lacks, so merging that back would say it twice.
		return Verdict{Base: w.Previous, Offer: withWordsBack(older, w.Previous, w.Text)}
	case o.similar:
		return Verdict{Base: w.Previous}
	case unseen > 0 && !w.mergesBack(unseen, o):
		return Verdict{Base: w.Previous, Offer: w.mergedBack(back, w.Previous)}
	case unseen == back:
		return w.withDoubts(verdict, back)
	case w.ownRequest(back-1) && back-unseen > 1 && o.apart == o.lacking && !bytes.Equal(older, w.Text):
		// A program may take back one placeholder. Several saves in a row are an editor's.
		return Verdict{Base: older, Unsure: true}
	case w.ownRequest(unseen), overlapOf(older, base, w.Text).apart > 0:
		verdict.Offer = w.mergedBack(back, base)
	}
	return verdict
}

// mergesBack reports whether the last steps, which the writer is not known to have seen, are put back unasked.
func (w Write) mergesBack(unseen int, o overlap) bool {
	if len(w.Requests) > 0 {
		return true
	}
	watched := slices.ContainsFunc(w.Steps[:unseen], func(s Step) bool { return s.By != Outside && w.inTabsTime(s) })
	// A writer that replaces just the words that were last replaced has most likely seen them.
	return watched && o.replaced < o.lacking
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
		if step := w.Steps[end].Difference; !w.Difference.opposes(step) || first > back && !w.Difference.undoesWordsOf(step) {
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
	verdict.Offer = withWordsBack(older, verdict.Base, w.Text)
	return verdict
}

// knows reports whether the likely writer has seen a step, or made it.
func (w Write) knows(step int) bool {
	if len(w.Requests) == 0 {
		return w.Steps[step].By == Outside
	}
	return step >= w.Requests[0].Steps || w.ownRequest(step)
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

func mergedOr(base, mine, theirs, otherwise []byte) []byte {
	text, _, err := merge.Merge(base, mine, theirs)
	if err != nil {
		return otherwise
	}
	return text
}
