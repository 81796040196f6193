package document

import (
	"bytes"
	"errors"
	"fmt"

	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/merge"
)

// Intent says how much an edit matters.
type Intent int

// The intents, weakest first.
const (
	// Incidental edits come from scripts that ran on load or on a patch. They lose every conflict.
	Incidental Intent = iota
	// Unsaved edits wait for the person to save, and end with the last tab.
	Unsaved
	// Autosave edits reach the file even if their tab goes away.
	Autosave
)

// Splice replaces a byte range of a tab's serialised DOM. Each one applies to the result of the one before.
type Splice struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Text string `json:"text"`
}

// Update brings a tab in step with the document.
type Update struct {
	// At counts the tab's messages that Ops take into account. The tab drops an update for an older count.
	At       int        `json:"at"`
	Revision int64      `json:"revision"`
	Ops      []merge.Op `json:"ops,omitempty"`
	// FromDisk tells a change of the file from another tab's typing.
	FromDisk bool `json:"fromDisk,omitempty"`
	// Base is the etag that the tab should join with next time, once it has applied Ops. It is empty
	// when the update only acknowledges a message.
	Base string `json:"base,omitempty"`
	// Problem says why the file can't be saved; Gone, that only recreating it will do.
	Problem  string    `json:"problem,omitempty"`
	Gone     bool      `json:"gone,omitempty"`
	Conflict *Conflict `json:"conflict,omitempty"`
}

// Joining describes a tab of our runtime.
type Joining struct {
	// DOM is its serialisation, which descends from the state whose etag is Base.
	DOM    []byte
	Base   string
	Intent Intent
	// A Viewer changes nothing and is shown only what is saved.
	Viewer bool
	// A Live tab is sent changes as they happen, the others when they save or ask.
	Live bool
}

// Tab mirrors the DOM of one open page. The page reports each change of its DOM, as its own edit
// or as the effect of an Update, so the owner can always work out what it lacks.
type Tab struct {
	d            *Document
	viewer, live bool
	awake        chan struct{}

	dom      []byte
	messages int
	// shown is what the DOM is known to show. offered is what it will show once it has applied the last Update.
	shown   view
	offered *view
	// revision is that of the last Update. owed and pulled force the next.
	revision     int64
	owed, pulled bool
	conflict     *Conflict
}

type view struct {
	edition int64
	// file is the file's state at the time. Only viewers need its text.
	etag string
	text []byte
}

// Join merges in a tab's DOM. The caller must call Leave.
func (d *Document) Join(j Joining) (*Tab, error) {
	t := &Tab{d: d, viewer: j.Viewer, live: j.Live, awake: make(chan struct{}, 1), dom: j.DOM, messages: 1, pulled: true}
	return t, d.do(func() error {
		d.check(false)
		base, found := d.findState(j.Base)
		t.shown = view{edition: -1, etag: base.Etag}
		d.tabs[t] = struct{}{}
		d.listener.Changed()
		t.wake()
		if t.viewer {
			t.shown.text = base.Text
			return nil
		}
		if !found && j.Intent == Incidental {
			return nil
		}
		if found && bytes.Equal(base.Text, d.draft.text) {
			t.shown.edition = d.draft.edition
		}
		err := t.mergeFrom(base.Text, j.Intent)
		if err != nil {
			delete(d.tabs, t)
		}
		return err
	})
}

// Leave ends the tab. Its autosave edits are saved, and the last tab takes unsaved ones with it.
func (t *Tab) Leave() {
	d := t.d
	d.background(func() error {
		delete(d.tabs, t)
		d.listener.Changed()
		d.saveIfDue()
		if d.draft.intent != Autosave && !d.hasEditor() {
			d.setDraft(d.file.Text)
			d.conflict = nil
		}
		d.keepIfDue()
		return nil
	})
}

func (d *Document) hasEditor() bool {
	for tab := range d.tabs {
		if !tab.viewer {
			return true
		}
	}
	return false
}

// Awake receives whenever Next may have something new.
func (t *Tab) Awake() <-chan struct{} { return t.awake }

func (t *Tab) wake() {
	select {
	case t.awake <- struct{}{}:
	default:
	}
}

// Edit merges a change that the person or the page's scripts made.
func (t *Tab) Edit(splices []Splice, intent Intent) error {
	return t.d.do(func() error {
		before := t.dom
		if err := t.splice(splices); err != nil {
			return err
		}
		t.owed = true
		if t.viewer {
			return nil
		}
		return t.mergeFrom(before, intent)
	})
}

// Applied notes the changes that the last Update made to the DOM.
func (t *Tab) Applied(splices []Splice) error {
	return t.d.do(func() error {
		if t.offered == nil {
			return errors.New("the page applied an update that it was not sent")
		}
		t.shown, t.pulled = *t.offered, false
		return t.splice(splices)
	})
}

// Pull asks for an Update.
func (t *Tab) Pull() {
	t.d.background(func() error {
		t.pulled = true
		t.wake()
		return nil
	})
}

func (t *Tab) splice(splices []Splice) error {
	dom, err := spliced(t.dom, splices)
	if err != nil {
		return err
	}
	t.dom, t.offered = dom, nil
	t.messages++
	t.wake()
	return nil
}

// spliced applies splices that come in ascending order, each in the offsets that the ones before it leave.
func spliced(dom []byte, splices []Splice) ([]byte, error) {
	if len(splices) == 0 {
		return dom, nil
	}
	size := len(dom)
	for _, s := range splices {
		size += len(s.Text) - (s.To - s.From)
	}
	if size > 2*markup.MaxSize {
		return nil, fmt.Errorf("the page can't be saved: %w", ErrTooLarge)
	}
	MakeRoom(size)
	result := make([]byte, 0, max(size, 0))
	for _, s := range splices {
		kept, dropped := s.From-len(result), s.To-s.From
		if kept < 0 || dropped < 0 || kept > len(dom) || dropped > len(dom)-kept {
			return nil, errors.New("the page sent a change outside its text")
		}
		result = append(append(result, dom[:kept]...), s.Text...)
		dom = dom[kept+dropped:]
	}
	return append(result, dom...), nil
}

func (t *Tab) mergeFrom(base []byte, intent Intent) error {
	d := t.d
	theirs := d.draft.text
	text, conflicts, err := merged(base, t.dom, theirs)
	if err != nil {
		return err
	}
	if len(conflicts) > 0 && intent == Incidental {
		t.shown.edition = -1
		return nil
	}
	if len(conflicts) > 0 && d.unsaved() {
		// The words that lose exist nowhere else.
		d.record(d.file.withText(theirs), history.Version{Who: whoPage})
		d.draft.kept = ""
	}
	inStep := t.shown.edition == d.draft.edition
	if !bytes.Equal(text, theirs) {
		d.draft.intent = max(d.draft.intent, intent)
		d.setDraft(text)
	}
	if inStep {
		t.shown.edition = d.draft.edition
	}
	d.noteConflict(base, t.dom, theirs, conflicts)
	return nil
}

// Next returns what the tab has to learn now, if anything, and the document's revision.
func (t *Tab) Next() (update *Update, revision int64, err error) {
	d := t.d
	err = d.do(func() error {
		revision = d.revision
		if t.offered != nil || !t.owed && !t.pulled && t.revision == d.revision {
			return nil
		}
		update = &Update{At: t.messages, Revision: d.revision, Conflict: t.conflict}
		if d.file.fault != nil {
			update.Problem, update.Gone = d.file.fault.Error(), errors.Is(d.file.fault, ErrGone)
		}
		t.owed, t.revision, t.conflict = false, d.revision, nil
		return t.offer(update)
	})
	return update, revision, err
}

func (t *Tab) offer(update *Update) (err error) {
	d := t.d
	next := view{edition: d.draft.edition, etag: d.file.Etag}
	inStep := t.shown.edition == next.edition
	if t.viewer {
		next.text, inStep = d.file.Text, t.shown.etag == next.etag
	}
	if !inStep && !t.live && !t.pulled {
		return nil
	}
	update.FromDisk, update.Base = t.shown.etag != next.etag, d.file.Etag
	if d.draft.kept != "" && !t.viewer {
		update.Base = d.draft.kept
	}
	if !inStep {
		MakeRoom(len(t.dom))
		if update.Ops, err = merge.Patch(t.dom, t.target()); err != nil {
			return fmt.Errorf("the file can't be shown: %w", err)
		}
	}
	if len(update.Ops) == 0 {
		t.shown, t.pulled = next, false
	} else {
		t.offered = &next
	}
	return nil
}

// target is the text that the tab should show. A viewer keeps what its own scripts did to the page.
func (t *Tab) target() []byte {
	if !t.viewer {
		return t.d.draft.text
	}
	text, conflicts, err := merged(t.shown.text, t.dom, t.d.file.Text)
	if err != nil || len(conflicts) > 0 {
		return t.d.file.Text
	}
	return text
}
