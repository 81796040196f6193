package document

import (
	"crypto/rand"
	"errors"
	"log/slog"

	"htmlclay/server/atomicfile"
	"htmlclay/server/history"
)

// New returns the owner of a file that is being opened. It reads nothing until it is first used.
func New(path string, store *history.Store, listener Listener) *Document {
	return &Document{
		path:     path,
		journal:  &journal{store: store, path: path},
		listener: listener,
		tabs:     map[*Tab]struct{}{},
		run:      rand.Text(),
		regained: map[string]int64{},
	}
}

// Resume is New for a file that was left open. It takes up the requests and the draft of its last owner.
func Resume(path string, store *history.Store, listener Listener) *Document {
	d := New(path, store, listener)
	d.resumes = true
	return d
}

func (d *Document) load() error {
	if err := atomicfile.Recover(d.path); err != nil {
		slog.Warn("cleaning up after a cut-off save", "file", d.path, "error", err)
	}
	raw, info, err := readFile(d.path)
	if err != nil {
		return err
	}
	last, kept, err := d.journal.latest()
	if errors.Is(err, history.ErrDamaged) {
		last, kept, err = d.journal.latest() // from the store that has replaced it
	}
	if err != nil {
		return err
	}
	now := stateOf(raw)
	d.loaded, d.storeSetAside = true, d.journal.store.SetAside()
	d.file.State, d.file.info, d.draft.text = now, info, now.Text
	d.requests, d.undoable = d.storedRequests(), d.describeUndo()
	d.listener.Changed()
	if d.resumes && last.Etag != "" {
		d.catchUp(now, last, kept)
		return nil
	}
	d.dropRequests()
	if kept.Etag != "" && kept.Etag != now.Etag {
		// The file may be another one by now, so typing that never reached it only goes to history.
		d.record(d.stateAt(kept.Etag), versionBy(whoPage))
	}
	if last.Etag == "" {
		d.record(now, versionBy(whoOpened))
	} else if last.Etag != now.Etag || kept.Etag != "" {
		d.record(now, versionBy(whoOutside))
	}
	return nil
}

// catchUp starts from where the last owner stopped, and takes in what has been written since.
func (d *Document) catchUp(now State, last, kept history.Version) {
	whole := last.Etag
	if last.Torn {
		whole = last.Base
	}
	switch kept.Etag {
	case now.Etag: // the draft's save got as far as the file
		d.record(now, versionBy(whoPage))
	case "":
		d.file.State = d.stateAt(whole)
		d.draft.text = d.file.Text
	default:
		d.file.State, d.draft.text = d.stateAt(kept.Base), d.stateAt(kept.Etag).Text
		d.draft.intent, d.draft.kept = Autosave, kept.Etag
	}
	if last.Torn && last.Etag == now.Etag && d.file.Etag != now.Etag {
		d.setTorn(now)
	}
	d.check(false)
	d.saveIfDue()
}

// Ending says what comes after an owner.
type Ending int

// The endings.
const (
	// Quit leaves the draft and the open requests to the next run.
	Quit Ending = iota
	// Moved leaves the draft to the owner of the file's new name.
	Moved
	// Closed leaves nothing: a draft that can't be saved becomes a version.
	Closed
)

// Close saves a draft that is due, and returns once history is complete.
func (d *Document) Close(ending Ending) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.loaded && !d.closed {
		if d.draft.intent == Autosave {
			d.saveNow()
		}
		if ending != Quit {
			d.dropRequests()
		}
		if ending != Closed {
			d.keepIfDue()
		} else if d.draft.intent == Autosave {
			d.record(d.file.withText(d.draft.text), versionBy(whoPage))
		}
	}
	d.closed = true
	d.file.stopWaiting()
	return d.journal.flush()
}
