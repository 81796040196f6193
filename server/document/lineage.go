package document

import (
	"bytes"
	"slices"

	"htmlclay/server/history"
	"htmlclay/server/merge"
)

// Nothing tells who wrote the file, or from which state. This file works that out from the text,
// and where it can't be sure it says so, and offers the other outcome.

// A write is compared with the state at its request's start and with this many of the latest states.
const maxSeen = 32

// write is another writer's change, as it was taken in.
type write struct {
	// base is what the writer is taken to have started from, previous what the file held.
	base, previous, next    State
	draftBefore, draftAfter []byte
}

// baseOfWrite returns the state that another writer started from to write next.
func (d *Document) baseOfWrite(next State) State {
	var seen []string
	for _, r := range d.requests {
		for _, etag := range r.Seen {
			if !slices.Contains(seen, etag) {
				seen = append(seen, etag)
			}
		}
	}
	return d.nearest(seen, next.Text)
}

// offerDropped tells the page when a lone program's write lacks an earlier write of the same request.
// Mostly that was its own and the program is right, but it may have been an editor's.
func (d *Document) offerDropped(w write, passed []string) {
	if len(passed) == 0 || !d.hasEditor() || d.conflict != nil && bytes.Equal(d.conflict.result, w.draftAfter) {
		return
	}
	older := d.nearest(passed, w.next.Text)
	if merge.Nearest([][]byte{w.base.Text, older.Text}, w.next.Text) == 1 && independent(older.Text, w.base.Text, w.next.Text) {
		d.noteDoubt(w, older, Dropped)
	}
}

// independent reports whether two texts change base in different places. A program that replaces
// or only withdraws its earlier change doesn't write like that.
func independent(base, one, other []byte) bool {
	ones, others := changedRanges(base, one), changedRanges(base, other)
	if len(others) == 0 {
		return false
	}
	const touching = 4
	for len(ones) > 0 && len(others) > 0 {
		switch {
		case ones[0][1]+touching < others[0][0]:
			ones = ones[1:]
		case others[0][1]+touching < ones[0][0]:
			others = others[1:]
		default:
			return false
		}
	}
	return true
}

// changedRanges lists the byte ranges of base that text replaces, or inserts at.
func changedRanges(base, text []byte) (ranges [][2]int) {
	offset := 0
	for _, span := range merge.Diff(base, text) {
		start := offset
		if span.Kind != "added" {
			offset += len(span.Text)
		}
		if span.Kind != "same" {
			ranges = append(ranges, [2]int{start, offset})
		}
	}
	return ranges
}

// nearest picks the state, of those with these etags, that text was edited from. With none it is the file's.
func (d *Document) nearest(etags []string, text []byte) State {
	var states []State
	var texts [][]byte
	for _, etag := range etags {
		if state, found := d.findState(etag); found {
			states, texts = append(states, state), append(texts, state.Text)
		}
	}
	switch len(states) {
	case 0:
		return d.file.State
	case 1:
		return states[0]
	}
	return states[merge.Nearest(texts, text)]
}

// sawSave notes a state that programs can read from now on.
func (d *Document) sawSave(state State) {
	d.posts.saw(state.Etag)
	for _, r := range d.requests {
		r.Seen = remember(r.Seen, state.Etag)
	}
	if len(d.requests) > 0 {
		d.storeRequests()
	}
}

func (d *Document) sawProgramWrite(w write) {
	if len(d.requests) == 1 {
		r := d.requests[0]
		d.offerDropped(w, r.Passed)
		r.Passed = append(r.Passed[max(0, len(r.Passed)-1):], w.base.Etag)
		r.Seen = d.withoutSaves(w, r.Seen[0])
	} else if w.base.Etag != w.previous.Etag {
		for _, r := range d.requests {
			if len(r.guessed) > 0 || !slices.Contains(r.Seen, w.base.Etag) {
				r.doubt = &w
			}
		}
	}
	d.noteAuthors(w.next)
	d.sawSave(w.next)
}

// withoutSaves lists what a lone program may still start from, besides its own write. It knows what it
// wrote, but an edit in place carries along saves that it never read, and its next write may lack them.
func (d *Document) withoutSaves(w write, first string) []string {
	if first == w.base.Etag {
		return nil
	}
	text, _, err := merged(w.base.Text, w.next.Text, d.stateAt(first).Text)
	if err != nil || bytes.Equal(text, w.next.Text) {
		return nil
	}
	state := w.next.withText(text)
	d.record(state, history.Version{Who: whoSent, Hidden: true})
	return []string{state.Etag}
}

func remember(etags []string, etag string) []string {
	if len(etags) > maxSeen {
		etags = slices.Delete(etags, 1, 2)
	}
	return append(etags, etag)
}
