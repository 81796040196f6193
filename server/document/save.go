package document

import (
	"cmp"
	"errors"
	"fmt"

	"htmlclay/server/document/guess"
	"htmlclay/server/history"
)

// ErrUnknownBase refuses a text that can't be merged, because the state that it was edited from is lost.
var ErrUnknownBase = errors.New("has changed, and history no longer has the version that this page started from. " +
	"Nothing was overwritten, and both texts are kept: choose between them on htmlclay's home page")

// Save is a whole document, from a writer other than a tab of our runtime.
type Save struct {
	Text []byte
	// Tab names the writer, and Base is the etag of the state that it last had.
	Tab, Base string
	// OrLater says that the writer may have caught up with a later state. The text tells which.
	OrLater bool
	// Check, if set, is given the file's state and may refuse the save.
	Check func(State) error
	// AsIs vouches that the writer has seen the file's state, so that there is nothing to merge.
	AsIs bool
}

// Saved reports a save.
type Saved struct {
	// Etag is that of the file, and Sent that of the writer's text.
	Etag, Sent string
	// Conflicts counts the places where the writer's words replaced words that it had not seen.
	Conflicts int
}

// Save stores the text byte for byte, unless that would erase a change that the writer never saw: then it merges.
func (d *Document) Save(save Save) (saved Saved, err error) {
	err = d.do(func() error {
		d.look()
		if err := d.inTheWay(); err != nil {
			return err
		}
		c := change{text: d.file.withText(save.Text), by: history.Version{Who: whoPage, Tab: save.Tab}}
		check := func() error {
			saved.Etag = d.file.Etag
			return save.Check(d.file)
		}
		if err := check(); err != nil {
			return err
		}
		saved.Sent = c.text.Etag
		d.audience.stay(savingPageStays)
		if save.AsIs {
			c.asIs = check
		} else if c.base = d.baseOf(save); c.base == nil {
			d.record(c.text, history.Version{Who: whoUnsaved, Tab: save.Tab})
			if d.offerUnmerged(save.Text) {
				return fmt.Errorf("%s %w", d.name(), ErrUnknownBase)
			}
			c.base = d.draft.text
		}
		conflicts, err := d.apply(c)
		if err == nil {
			d.savedByOwnCode(save.Tab, c.text)
		}
		saved.Etag, saved.Conflicts = d.file.Etag, len(conflicts)
		return err
	})
	return saved, err
}

// A writer that may have caught up is compared with this many of the latest states.
const mostLaterStates = 32

// baseOf returns the text that a save was edited from, or nil if that is lost.
func (d *Document) baseOf(save Save) []byte {
	base, found := d.find(save.Base)
	if !found || !save.OrLater || base.Etag == d.file.Etag {
		return base.Text
	}
	var candidates [][]byte
	d.store()
	for version := range d.journal.versions() {
		if version.Etag == base.Etag || len(candidates) == mostLaterStates {
			break
		}
		if state, found := d.journal.state(version); found && wasInFile(version) {
			candidates = append(candidates, state.Text)
		}
	}
	candidates = append(candidates, base.Text)
	return candidates[guess.NearestText(candidates, save.Text)]
}

// HeldBy returns the etag of the state that a tab held when its root had that mark. That is exact for a connected tab of our
// runtime. Otherwise it is what the tab has last sent, if the caller or history knows, or else what it was served.
func (d *Document) HeldBy(tab, mark, sent, served string) (etag string, exact bool) {
	etag = cmp.Or(sent, served)
	d.background(func() {
		for t := range d.audience.tabs {
			if t.id == tab {
				etag, exact = cmp.Or(t.marks.heldAt(mark), t.shown.etag), true
			}
		}
		if exact || sent != "" || tab == "" {
			return
		}
		if last, found := d.journal.find(func(v history.Version) bool { return v.Tab == tab }); found {
			etag = last.Etag
		}
	})
	return etag, exact
}
