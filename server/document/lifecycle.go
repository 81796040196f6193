package document

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"time"

	"htmlclay/server/history"
)

// Options describe a document.
type Options struct {
	Path     string
	Store    Store
	Listener Listener
	// Loaded may be nil.
	Loaded Loaded
	// Disk is the file at Path unless it is set.
	Disk Disk
	// Place may be nil. Then whatever is at Path is the document's file.
	Place Place
	// Resumes is set for a file that was left open. It takes up the requests and the draft of its last owner.
	Resumes bool
}

// New returns the owner of a file. It reads nothing until it is first used.
func New(o Options) *Document {
	d := &Document{path: o.Path, disk: o.Disk, journal: &journal{store: o.Store, path: o.Path}, listener: o.Listener, resumes: o.Resumes}
	if d.disk == nil {
		d.disk = &realDisk{path: o.Path}
	}
	if o.Place != nil {
		d.disk = placedDisk{d.disk, o.Place}
	}
	d.loaded = cmp.Or[Loaded](o.Loaded, nothingLoaded{})
	d.info.Store(&Info{})
	return d
}

// lastRun is where history says that the last owner stopped. Any of its versions may be zero.
type lastRun struct {
	// file is the newest whole state of the file. The others came after it.
	file, torn, draft, writing history.Version
}

func (d *Document) lastRun() (last lastRun) {
	for version := range d.journal.versions() {
		switch {
		case wasInFile(version):
			last.file = version
			return last
		case version.Torn && last.torn.Etag == "":
			last.torn = version
		case version.Who == whoDraft && last.draft.Etag == "":
			last.draft = version
		case version.Who == whoWriting && last.writing.Etag == "" && last.draft.Etag == "": // or later saves wait beyond it
			last.writing = version
		}
	}
	return last
}

func (d *Document) load() error {
	if err := d.disk.Recover(); err != nil {
		slog.Warn("cleaning up after a cut-off save", "file", d.path, "error", err)
	}
	raw, err := d.disk.Read(nil)
	isMissing := d.resumes && errors.Is(err, fs.ErrNotExist)
	if isMissing { // its tabs may still be open
		if last, found := d.findInHistory(d.lastRun().file.Etag); found {
			raw, err = last.Raw, nil
		}
	}
	if err != nil {
		return err
	}
	d.memory = &memory{file: stateOf(raw), audience: audience{tabs: map[*Tab]struct{}{}, run: rand.Text(), rejoined: map[string]int64{}}}
	d.actions, d.stored.losses = d.recallActions(), d.journal.losses()
	last, note := d.lastRun(), d.readNote()
	d.stored.hasChoices, d.stored.tabsSince = len(note.Choices) > 0, note.TabsSince
	d.stored.stale = last.draft.Etag != "" || d.stored.hasChoices
	d.stored.draft, d.comments = last.draft.Etag, note.Comments
	if d.resumes {
		d.resume(last, note)
	} else {
		d.reopen(last, note)
	}
	if isMissing {
		d.onDisk = diskState{condition: gone}
		d.look()
	}
	return nil
}

// waiting returns the saves that the last owner had not written.
func (d *Document) waiting(last lastRun) (State, bool) {
	if last.draft.Etag == "" || last.draft.Etag == last.file.Etag {
		return State{}, false
	}
	return d.find(last.draft.Etag)
}

// reopen is for a file that was closed. A write since then stands, but may lack what a page had saved.
func (d *Document) reopen(last lastRun, note note) {
	now := d.file
	if _, waits := d.waiting(last); waits || last.file.Etag == now.Etag || last.file.Etag == "" {
		d.beginAnew(last, note)
		return
	}
	if file, known := d.find(last.file.Etag); known {
		d.file = file
	}
	d.beginAnew(last, note)
	if d.file.Etag != now.Etag {
		d.takeIn(now)
	}
}

// beginAnew takes the file as it is. It may be another one by now, so saves that never reached it only go to history.
func (d *Document) beginAnew(last lastRun, note note) {
	saved, waits := d.waiting(last)
	if waits {
		d.recordUnsaved(saved.Text)
	}
	if last.file.Etag == "" {
		d.record(d.file, history.Version{Who: whoOpened})
	} else if last.file.Etag != d.file.Etag || waits {
		d.record(d.file, history.Version{Who: whoOutside})
	}
	d.saved, d.draft.text, d.stored.saved = d.file.Text, d.file.Text, d.file.Text
	d.stored.noteIsStale = len(note.Requests) > 0
	d.recallChoices(note, false)
}

// resume starts from where the last owner stopped, and takes in what has been written since.
func (d *Document) resume(last lastRun, note note) {
	now := d.file
	file, known := d.find(last.file.Etag)
	saved, waits := d.waiting(last)
	// The last owner's last write may have reached the file, but not history.
	wroteAll, wroteSaved := last.writing.Etag == now.Etag, waits && saved.Etag == now.Etag
	tab := ""
	if w := note.Writing; w != nil && w.Tab != "" && w.Etag == now.Etag && w.Over == last.file.Etag {
		wroteAll, tab = true, w.Tab
	}
	switch {
	case wroteAll || wroteSaved:
		d.record(now, history.Version{Who: whoPage, Tab: tab})
		d.saved, d.draft.text, d.stored.saved = now.Text, now.Text, now.Text
		d.recallChoices(note, !wroteAll)
		if note.Writing != nil && note.Writing.Etag == now.Etag {
			d.offerConflicts(note.Writing.Conflicts, "")
		}
	case !known:
		d.beginAnew(last, note)
		if waits {
			d.offerUnmerged(saved.Text)
		}
	default:
		if !waits {
			saved = file
		}
		d.file, d.saved, d.draft.text, d.stored.saved = file, saved.Text, saved.Text, saved.Text
		d.write.hurry(duringRequest)
		d.recallChoices(note, true)
	}
	d.requests, d.audience.lapsed = note.Requests, note.TabsLapsed
	if !note.TabsSince.IsZero() {
		d.audience.since = note.TabsSince
		d.audience.stay(tabStays)
	}
	switch {
	case d.file.Etag == now.Etag:
	case note.Abandoned == now.Etag:
		d.onDisk = diskState{condition: beingWritten, part: now, writer: failed}
		d.look()
	case last.torn.Etag == now.Etag:
		d.setCutOff(now)
	default:
		d.resuming = !note.TabsSince.IsZero()
		d.look()
		d.resuming = false
	}
}

// Ending says what comes after an owner.
type Ending int

// The endings.
const (
	// Quit leaves the draft and the open requests to the next run.
	Quit Ending = iota
	// Moved leaves the draft to the owner of the file's new name.
	Moved
	// Closed leaves only the open choices: a draft that can't be saved becomes a version.
	Closed
)

// Close saves a draft that is due, and returns once history is complete.
func (d *Document) Close(ending Ending) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	wasOpen := !d.closed && d.memory != nil
	d.closed = true
	defer d.surviving(&err)
	if wasOpen {
		d.finish(ending)
	}
	return d.journal.flush()
}

func (d *Document) finish(ending Ending) {
	d.now = time.Now()
	for ending != Quit && len(d.requests) > 0 {
		d.end(d.requests[0], false)
	}
	d.saveAutosaved(duringRequest)
	// Typing moves the open choices without storing them.
	d.stored.stale = d.stored.stale || len(d.choices) > 0
	d.settle()
	if ending == Closed {
		d.recordUnsaved(d.saved)
		d.saved, d.audience.since = d.file.Text, time.Time{}
		d.store()
	}
	if d.timer != nil {
		d.timer.Stop()
	}
}
