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
	// From is the etag of the state before it. Base is that of the state which a raw write was
	// taken to build on, and differs if something was merged back into it.
	From, Base string
	By         Author
	Time       time.Time
	Difference Difference
	// Request is the one whose program made it, if that is known.
	Request string
	// Found is set if the app found it at its start. It may be several writes, of which an editor has read only some.
	Found bool
	// Replayed is set if a returning tab brought it. An editor may have its words from an earlier state that history lacks.
	Replayed bool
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

	// Page is what tabs show.
	Page []byte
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
	// BringsBack is set if the write is older than Base, so that it may bring back old text as if it were new.
	BringsBack bool
	// Unsure is set if the writer may have meant to remove what is merged back.
	Unsure bool
	// Alone is set if not even the Draft's typing is added to the write.
	Alone bool
	// Offer, if not nil, is the write with what it may have removed by mistake.
	Offer []byte
	// Both, if not nil, is a third way: Offer replaces words of the write, and this keeps them too.
	Both []byte
}

// Judge decides on a write.
func Judge(w Write) Verdict {
	verdict := w.judge()
	verdict.BringsBack = verdict.BringsBack || w.sharesOldWords(verdict.Base)
	return verdict
}

func (w Write) judge() Verdict {
	back, exact := w.stepsLacking()
	// Older words in a new layout, while the person is typing, are a formatter's that read too early.
	exact = exact || back > 0 && w.Draft == nil && sameWords(w.textAt(back), w.Text)
	// A program may well run git while the person types, so a request's word counts for more.
	typing := w.Draft != nil && len(w.Requests) == 0
	switch {
	case (back > 0 || typing) && w.FromGit():
		return w.standsAlone(w.withTyping(back))
	case !exact || len(w.Requests) > 0 || w.Racing || w.repeatsStaleWrite(back):
		return w.buildsOn(back)
	case slices.ContainsFunc(w.Steps[:back], func(s Step) bool { return s.By != Outside }):
		return w.standsAlone(w.mergedBack(back, w.Previous))
	}
	return Verdict{Base: w.Previous}
}

// sharesOldWords reports whether the write and the page have both added to base a word that the file had before.
func (w Write) sharesOldWords(base []byte) bool {
	if bytes.Equal(base, w.Page) {
		return false
	}
	mine, theirs := Compare(base, w.Page, w.Steps), Compare(base, w.Text, w.Steps)
	return slices.ContainsFunc(w.Steps, func(s Step) bool {
		for f, count := range s.Difference {
			if count < 0 && !f.isLink() && mine[f] > 0 && theirs[f] > 0 {
				return true
			}
		}
		return false
	})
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

// standsAlone lets a write stand byte for byte. The offer gets the typing that was about to be written too.
func (w Write) standsAlone(offer []byte) Verdict {
	if w.Draft == nil {
		return Verdict{Base: w.Previous, Offer: offer}
	}
	return Verdict{Base: w.Previous, Alone: true, Offer: mergedOr(w.Previous, w.Draft, offer, w.Draft)}
}

// withTyping returns the write with what open tabs saved in the last steps, and without the other
// steps, which may be those of another branch.
func (w Write) withTyping(back int) []byte {
	text := w.Text
	for end := back; end > 0; end-- {
		start := end
		for end > 0 && w.isTyping(end-1) {
			end--
		}
		if start == end {
			continue
		}
		before, after := w.textAt(start), w.textAt(end)
		if before == nil || after == nil {
			return w.Previous
		}
		text = mergedOr(before, after, text, w.Previous)
	}
	return text
}

// repeatsStaleWrite reports whether an editor has saved its old copy once more.
func (w Write) repeatsStaleWrite(back int) bool {
	return back < len(w.Steps) && w.Steps[back].By == Outside && w.Steps[back].Base != w.Steps[back].From
}
