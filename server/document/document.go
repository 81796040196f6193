// Package document gives each open file one owner. Saves, outside writes, typing, restores and
// undo all pass through it, one at a time.
//
// The owner holds two texts: what the file says, and the draft, which is the file plus whatever
// has not been written to it yet. Every change is merged into the draft, tabs show the draft, and
// a save writes it. No state of the file is overwritten before it is in history.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/merge"
)

// ErrClosed is returned once the document has been closed.
var ErrClosed = errors.New("the file is closed; open it again to edit it")

// Who made a version.
const (
	whoOpened  = "opened"
	whoPage    = "page"
	whoProgram = "program"
	whoOutside = "outside"
	whoMerge   = "merge"
	whoUndo    = "undo"
	whoRestore = "restore"
	// Hidden versions: a draft that is due to be saved, and what a tab sent when a merge was stored instead.
	whoDraft = "draft"
	whoSent  = "sent"
)

// State is one content of the file. Its bytes are never modified.
type State struct {
	Raw []byte
	// Text is Raw as UTF-8.
	Text     []byte
	Encoding markup.Encoding
	Etag     string
}

func stateOf(raw []byte) State {
	text, encoding := markup.Decode(raw)
	return State{Raw: raw, Text: text, Encoding: encoding, Etag: history.Etag(raw)}
}

// withText is the state that has this text, in the same encoding.
func (s State) withText(text []byte) State {
	return stateOf(s.Encoding.Encode(text))
}

// Listener hears of a document's changes. It is called with the document locked, so it must
// neither block nor call the document.
type Listener interface {
	// Written reports the file's new state. posted means that the page which posted it holds exactly this.
	Written(state State, posted bool)
	// Changed reports that Info may have changed.
	Changed()
	// Renamed reports that the file now has another name in its folder.
	Renamed(to string)
}

// Document owns one file.
type Document struct {
	path     string
	journal  *journal
	listener Listener
	checkDue atomic.Bool

	mu      sync.Mutex
	resumes bool
	loaded  bool
	closed  bool
	file    file
	draft   draft
	// revision rises whenever tabs may have something to learn.
	revision int64
	// run names the draft's lineage; regained holds the revision to which tabs have brought back earlier ones.
	run      string
	regained map[string]int64
	tabs     map[*Tab]struct{}
	requests []*request
	posts    posts
	conflict *conflict
	// undoable describes what Undo would take back.
	undoable string
	// storeSetAside is what the store last reported, so a change means that history has begun anew.
	storeSetAside string
}

// draft is the text that tabs show.
type draft struct {
	text []byte
	// edition rises whenever text changes.
	edition int64
	// intent is the strongest of the edits that set it apart from the file.
	intent Intent
	// kept is the etag of its copy in history, which a restart would pick up.
	kept string
	// owed is set while it holds saved work that a stale write took out of the file.
	owed bool
	// rendered is set when it holds what some tab's scripts did on load.
	rendered bool
}

// do runs change as the document's one owner.
func (d *Document) do(change func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return ErrClosed
	}
	if !d.loaded {
		if err := d.load(); err != nil {
			return err
		}
	}
	return change()
}

// background is do for changes that nobody waits for.
func (d *Document) background(change func() error) {
	if err := d.do(change); err != nil && !errors.Is(err, ErrClosed) {
		slog.Warn("document", "file", d.path, "error", err)
	}
}

// stateAt finds an earlier state by its etag. When history has lost it, the file's state stands in.
func (d *Document) stateAt(etag string) State {
	state, _ := d.findState(etag)
	return state
}

func (d *Document) findState(etag string) (State, bool) {
	if etag == d.file.Etag {
		return d.file.State, true
	}
	raw, err := d.journal.read(etag)
	if err != nil {
		slog.Warn("reading an earlier version", "file", d.path, "error", err)
		return d.file.State, false
	}
	return stateOf(raw), true
}

// Current returns the file's last whole state, which is in history by the time anything replaces it.
func (d *Document) Current() (state State, err error) {
	err = d.do(func() error {
		d.check(false)
		if torn := d.file.torn; torn != nil && len(d.tabs) == 0 && d.draft.intent != Autosave && len(bytes.TrimSpace(torn.Text)) > 0 {
			d.takeIn(*torn) // no tab is left that has more, so it may be meant that way
		}
		d.saveIfDue()
		state = d.file.State
		return nil
	})
	return state, err
}

// Baseline returns once the file as it is now is in history.
func (d *Document) Baseline() error {
	return d.do(func() error {
		d.check(false)
		if d.file.fault != nil && d.file.torn == nil {
			return d.file.fault
		}
		return d.secure()
	})
}

// Info is what views show about a document.
type Info struct {
	Tabs     int
	Undo     string
	Problem  string
	SaveID   string
	Modified time.Time
}

// Info never reads the file.
func (d *Document) Info() Info {
	d.mu.Lock()
	defer d.mu.Unlock()
	info := Info{Tabs: len(d.tabs), Undo: d.undoable, Problem: d.problem(), SaveID: d.posts.receiptFor(d.file.Etag)}
	if d.file.info != nil {
		info.Modified = d.file.info.ModTime()
	}
	return info
}

func (d *Document) problem() string {
	switch {
	case d.file.fault != nil:
		return d.file.fault.Error()
	case d.file.writeError != nil:
		return d.file.writeError.Error()
	}
	return ""
}

func (d *Document) name() string { return filepath.Base(d.path) }

func (d *Document) record(state State, version history.Version) {
	d.journal.add(entryOf(state, version))
	if version.Request != "" || version.Who == whoUndo {
		d.undoable = undoLabel(version)
		d.listener.Changed()
	}
}

func entryOf(state State, version history.Version) history.Entry {
	version.Etag, version.Time = state.Etag, time.Now()
	return history.Entry{Version: version, Content: state.Raw}
}

// setDraft replaces the draft's text, and tells the tabs.
func (d *Document) setDraft(text []byte) {
	if !bytes.Equal(text, d.draft.text) {
		d.draft.edition++
	}
	d.draft.text = text
	if bytes.Equal(text, d.file.Text) {
		d.draft = draft{text: d.file.Text, edition: d.draft.edition, kept: d.draft.kept}
	}
	d.announce()
}

func (d *Document) unsaved() bool { return !bytes.Equal(d.draft.text, d.file.Text) }

func (d *Document) announce() {
	d.revision++
	for tab := range d.tabs {
		tab.wake()
	}
}

// merged is merge.Merge, without the work when a side has not changed.
func merged(base, mine, theirs []byte) ([]byte, []merge.Conflict, error) {
	if bytes.Equal(base, mine) {
		return theirs, nil, nil
	}
	MakeRoom(len(theirs))
	text, conflicts, err := merge.Merge(base, mine, theirs)
	if err != nil {
		return nil, nil, fmt.Errorf("the page can't be merged: %w", err)
	}
	return text, conflicts, nil
}
