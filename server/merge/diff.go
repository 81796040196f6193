package merge

import (
	"bytes"

	"htmlclay/server/merge/align"
)

// Span is a stretch of a diff.
type Span struct {
	Kind string `json:"kind"` // "same", "removed" or "added"; or "file", the name of another file whose spans follow
	Text string `json:"text"`
}

// Diff compares two sources word by word, for people to read. The spans that
// are not "added" make up before, and those that are not "removed", after.
func Diff(before, after []byte) []Span {
	spans := []Span{}
	add := func(kind string, text []byte) {
		if len(text) > 0 {
			spans = append(spans, Span{kind, string(text)})
		}
	}
	changes := phrases(before, after, align.Words(align.Text{Bytes: before}, align.Text{Bytes: after}))
	done := 0
	for _, c := range neatened(before, after, changes) {
		add("same", before[done:c.Old.From])
		add("removed", before[c.Old.From:c.Old.To])
		add("added", after[c.New.From:c.New.To])
		done = c.Old.To
	}
	add("same", before[done:])
	return spans
}

// neatened slides each insertion and deletion to its neatest place.
func neatened(before, after []byte, changes []align.Change) []align.Change {
	floor := 0
	for i, c := range changes {
		ceiling := len(before)
		if i+1 < len(changes) {
			ceiling = changes[i+1].Old.From
		}
		room := align.Span{From: floor - c.Old.From, To: ceiling - c.Old.To}
		shift := 0
		if c.New.Len() == 0 {
			shift = neatestShift(before, c.Old, room)
		} else if c.Old.Len() == 0 {
			shift = neatestShift(after, c.New, room)
		}
		changes[i] = align.Change{Old: c.Old.Shifted(shift), New: c.New.Shifted(shift)}
		// No later change slides back over this one's ground, which keeps the work linear.
		floor = max(changes[i].Old.To, c.Old.To)
	}
	return changes
}

// phrases joins the changes that read better as one.
func phrases(before, after []byte, changes []align.Change) []align.Change {
	joined := changes[:0]
	for _, c := range changes {
		if last := len(joined) - 1; last >= 0 {
			if both, ok := join(before, after, joined[last], c); ok {
				joined[last] = both
				continue
			}
		}
		joined = append(joined, c)
	}
	return joined
}

// join makes one of two changes that only a space parts, or punctuation that
// lines up by chance, like the slash of an end tag with one in a new address.
func join(before, after []byte, first, second align.Change) (both align.Change, ok bool) {
	both = first.Through(second)
	between := before[first.Old.To:second.Old.From]
	if min(both.Old.Len(), both.New.Len()) == len(between) && !bytes.ContainsFunc(between, align.JoinsWord) {
		removed, added := before[both.Old.From:both.Old.To], after[both.New.From:both.New.To]
		if bytes.HasSuffix(removed, between) && bytes.HasSuffix(added, between) {
			both.Old.To, both.New.To = both.Old.To-len(between), both.New.To-len(between)
			return both, true
		}
	}
	return both, len(between) <= 1 && isSpacing(between)
}

// neatestShift says how far to slide an insertion or deletion among the like
// text around it, within room, so that it covers whole lines or else whole
// elements. Of several such places it takes the least deeply nested.
func neatestShift(text []byte, span, room align.Span) int {
	shift := 0
	for shift > room.From && text[span.From+shift-1] == text[span.To+shift-1] {
		shift--
	}
	best, bestFit, bestDepth := 0, fitsElements, len(text)
	for depth := 0; ; shift++ {
		at := span.Shifted(shift)
		if fit := fitOf(text, at); fit > bestFit || fit == bestFit && depth <= bestDepth {
			best, bestFit, bestDepth = shift, fit, depth
		}
		if shift == room.To || text[at.From] != text[at.To] {
			return best
		}
		depth += nesting(text[at.From:])
	}
}

const (
	fitsNothing = iota
	fitsElements
	fitsLines
)

func fitOf(text []byte, span align.Span) int {
	last := text[span.To-1]
	switch {
	case last == '\n' && (span.From == 0 || text[span.From-1] == '\n'):
		return fitsLines
	case nesting(text[span.From:]) > 0 && (last == '>' || last <= ' '):
		return fitsElements
	}
	return fitsNothing
}

// nesting is 1 if the text starts with a start tag, and -1 if with an end tag.
func nesting(text []byte) int {
	switch {
	case bytes.HasPrefix(text, []byte("</")):
		return -1
	case text[0] == '<':
		return 1
	}
	return 0
}
