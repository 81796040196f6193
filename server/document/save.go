package document

import (
	"errors"
)

// SaveMode says who wants a tab's save.
type SaveMode string

// The modes of Tab.Save.
const (
	// SaveAuto stays out of the file while a program has it, and goes to the draft instead.
	SaveAuto SaveMode = "auto"
	// SaveNow is a save that the person or a script asked for.
	SaveNow SaveMode = "now"
	// SaveAgain is SaveNow, and recreates a file that is gone.
	SaveAgain SaveMode = "again"
)

// Saved reports a tab's save.
type Saved struct {
	Etag string
	// Written is set when the file changed, Held when the draft was made durable instead.
	Written, Held bool
}

var errViewer = errors.New("this page is open for viewing only")

// Save makes the draft durable.
func (t *Tab) Save(mode SaveMode) (saved Saved, err error) {
	d := t.d
	err = d.do(func() (err error) {
		if t.viewer {
			return errViewer
		}
		t.pulled = true
		t.wake()
		d.check(false)
		if t.beforePrivate != nil {
			if err := t.share(t.dom, Unsaved); err != nil {
				return err
			}
		}
		if d.unsaved() {
			d.draft.intent = Autosave
		}
		if mode == SaveAgain {
			if err := d.recreate(); err != nil {
				return err
			}
		}
		// A writer that is halfway will finish, and the draft is saved after it.
		if saved.Held = mode == SaveAuto && d.held() || d.file.waiting != nil; saved.Held {
			d.keepIfDue()
			err = errors.Join(d.journal.flush(), d.file.fault)
		} else {
			saved.Written, err = d.save()
		}
		saved.Etag = d.file.Etag
		return err
	})
	return saved, err
}
