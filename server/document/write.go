package document

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"htmlclay/server/atomicfile"
	"htmlclay/server/history"
	"htmlclay/server/markup"
)

const maxWriteAttempts = 8

// write stores what compose returns. compose runs again if another writer gets in first, with
// that write taken in. It returns a nil state to store nothing.
func (d *Document) write(compose func() (*State, error)) (State, bool, error) {
	for range maxWriteAttempts {
		d.check(false)
		if d.file.waiting != nil {
			return State{}, false, fmt.Errorf("%s %w", d.name(), ErrBeingWritten)
		}
		if d.file.fault != nil && d.file.torn == nil {
			return State{}, false, d.file.fault
		}
		next, err := compose()
		if err != nil || next == nil || next.Etag == d.file.Etag && d.file.torn == nil {
			return d.file.State, false, err
		}
		err = d.replace(*next)
		if errors.Is(err, atomicfile.ErrChanged) || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		d.setWriteError(err)
		return *next, err == nil, err
	}
	return State{}, false, fmt.Errorf("%s %w", d.name(), ErrBeingWritten)
}

func (d *Document) replace(next State) error {
	if len(next.Raw) > markup.MaxSize {
		return fmt.Errorf("%s can't be saved: %w", d.name(), ErrTooLarge)
	}
	if d.draft.kept != "" && d.draft.kept != next.Etag {
		// Otherwise a crash right after the write would bring back the older draft on top of it.
		d.keep(next)
	}
	if err := d.secure(); err != nil {
		return err
	}
	expected := d.file.Raw
	if d.file.torn != nil {
		expected = d.file.torn.Raw
	}
	if err := atomicfile.Replace(d.path, next.Raw, expected); err != nil {
		return fmt.Errorf("%s can't be saved: %w", d.name(), err)
	}
	return nil
}

// secure returns once the file's state is in history, also when a damaged store has been set aside since it was recorded.
func (d *Document) secure() error {
	if err := d.journal.flush(); err != nil {
		return err
	}
	if aside := d.journal.store.SetAside(); aside != d.storeSetAside {
		d.storeSetAside = aside
		d.record(d.file.State, versionBy(whoOpened))
		d.listener.Changed()
	}
	return d.journal.flush()
}

// wrote makes next, which is now on disk, the file's state, with text as the draft over it.
func (d *Document) wrote(next State, text []byte, version history.Version, posted bool) {
	d.file.State, d.draft.kept = next, ""
	if info, err := os.Stat(d.path); err == nil {
		d.file.info = info
	}
	d.setFault(nil, nil)
	d.setDraft(text)
	d.listener.Written(next, posted)
	d.record(next, version)
	d.keepIfDue()
	d.sawSave(next)
}

func (d *Document) setWriteError(err error) {
	if err != nil || d.file.writeError != nil {
		d.file.writeError = err
		d.listener.Changed()
	}
}

// save writes the draft, and reports whether that changed the file.
func (d *Document) save() (bool, error) {
	next, changed, err := d.write(func() (*State, error) {
		if !d.unsaved() && d.file.torn == nil {
			return nil, nil
		}
		return new(d.file.withText(d.draft.text)), nil
	})
	switch {
	case err != nil:
		d.keepIfDue()
	case changed && d.draft.owed:
		d.wrote(next, next.Text, versionBy(whoMerge), false)
	case changed:
		d.wrote(next, next.Text, versionBy(whoPage), false)
	}
	return changed, err
}

// held reports whether autosaves must stay out of the file for now.
func (d *Document) held() bool {
	return len(d.requests) > 0 || d.file.fault != nil || d.file.waiting != nil
}

func (d *Document) saveIfDue() {
	if d.draft.intent == Autosave && !d.held() {
		d.saveNow()
	}
}

// saveNow saves although a request may be open, unless the file is not there to be saved to.
func (d *Document) saveNow() {
	if d.file.fault != nil || d.file.waiting != nil {
		return
	}
	if _, err := d.save(); err != nil {
		slog.Warn("saving", "file", d.path, "error", err)
	}
}

// keepIfDue puts a draft that should have been saved in history, where a restart finds it.
func (d *Document) keepIfDue() {
	if d.draft.intent == Autosave || d.draft.kept != "" {
		d.keep(d.file.withText(d.draft.text))
	}
}

func (d *Document) keep(state State) {
	if state.Etag != d.draft.kept {
		d.draft.kept = state.Etag
		d.record(state, history.Version{Who: whoDraft, Hidden: true, Base: d.file.Etag})
		d.announce()
	}
}

// recreate writes the draft to a file that is gone.
func (d *Document) recreate() error {
	if d.check(true); !errors.Is(d.file.fault, ErrGone) {
		return nil
	}
	next := d.file.withText(d.draft.text)
	if err := create(d.path, next.Raw); err != nil {
		return err
	}
	d.wrote(next, next.Text, versionBy(whoPage), false)
	return nil
}

func create(path string, raw []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Its earlier mode isn't known, so the private one is the safe one.
	return atomicfile.Write(path, raw, 0o600)
}
