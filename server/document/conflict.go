package document

import (
	"bytes"
	"errors"
	"html"
	"regexp"
	"strings"

	"htmlclay/server/merge"
)

// Conflict tells a tab of a merge that could have gone another way.
type Conflict struct {
	Kind Kind `json:"kind"`
	// Mine and Theirs quote the first of Count places.
	Mine   string `json:"mine"`
	Theirs string `json:"theirs"`
	Count  int    `json:"count"`
}

// Kind says what was decided.
type Kind string

// The kinds of Conflict.
const (
	Collided Kind = "collided" // both changed the same words, and Mine stayed
	Kept     Kind = "kept"     // a program's write lacked Mine, which was put back
	Dropped  Kind = "dropped"  // a program's write lacked Mine, which went
)

// conflict is the last merge that could have gone another way: other gives that outcome.
type conflict struct {
	result []byte
	other  func() ([]byte, error)
}

func (d *Document) noteConflict(base, mine, theirs []byte, conflicts []merge.Conflict) {
	if len(conflicts) > 0 {
		theirsWinning := func() ([]byte, error) {
			text, _, err := merged(base, theirs, mine)
			return text, err
		}
		d.tell(conflict{d.draft.text, theirsWinning}, Conflict{Collided, conflicts[0].Mine, conflicts[0].Theirs, len(conflicts)})
	}
}

// noteDoubt offers what would have come of a write that started from another base.
func (d *Document) noteDoubt(w write, base State, kind Kind) {
	other, _, err := merged(base.Text, w.draftBefore, w.next.Text)
	if err != nil || bytes.Equal(other, w.draftAfter) {
		return
	}
	var kept strings.Builder
	for _, span := range merge.Diff(other, w.draftAfter) {
		if span.Kind != "same" && (span.Kind == "added") == (kind == Kept) && kept.Len() < 1000 {
			kept.WriteString(span.Text[:min(len(span.Text), 1000)] + " ")
		}
	}
	words := strings.Fields(html.UnescapeString(tags.ReplaceAllString(kept.String(), " ")))
	d.tell(conflict{w.draftAfter, func() ([]byte, error) { return other, nil }}, Conflict{Kind: kind, Mine: strings.Join(words[:min(len(words), 12)], " ")})
}

var tags = regexp.MustCompile(`<[^>]*>?`)

func (d *Document) tell(c conflict, told Conflict) {
	for tab := range d.tabs {
		if !tab.viewer {
			d.conflict, tab.conflict = &c, &told
		}
	}
	d.announce()
}

// UseTheirs decides the last conflict the other way. The person's words go to history first.
func (t *Tab) UseTheirs() error {
	d := t.d
	return d.do(func() error {
		c := d.conflict
		switch {
		case t.viewer:
			return errViewer
		case c == nil:
			return errors.New("that conflict is no longer open; both versions are in the history")
		}
		other, err := c.other()
		if err != nil {
			return err
		}
		d.conflict = nil
		return d.rewrite(versionBy(whoMerge), func() (State, error) {
			text, _, err := merged(c.result, other, d.draft.text)
			return d.file.withText(text), err
		})
	})
}
