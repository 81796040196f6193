package document

import (
	"errors"

	"htmlclay/server/merge"
)

// Conflict tells a tab that the person's words were kept over someone else's.
type Conflict struct {
	// Mine and Theirs quote the first of Count places.
	Mine   string `json:"mine"`
	Theirs string `json:"theirs"`
	Count  int    `json:"count"`
}

// conflict is the last merge that had conflicts, kept so that it can be decided the other way.
type conflict struct {
	base, mine, theirs, result []byte
}

func (d *Document) noteConflict(base, mine, theirs []byte, conflicts []merge.Conflict) {
	if len(conflicts) == 0 || !d.hasEditor() {
		return
	}
	d.conflict = &conflict{base: base, mine: mine, theirs: theirs, result: d.draft.text}
	for tab := range d.tabs {
		if !tab.viewer {
			tab.conflict = &Conflict{Mine: conflicts[0].Mine, Theirs: conflicts[0].Theirs, Count: len(conflicts)}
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
		other, _, err := merged(c.base, c.theirs, c.mine)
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
