package document

import (
	"bytes"
	"crypto/rand"
	"errors"
)

// Intent says how much an edit matters.
type Intent int

// The intents, weakest first.
const (
	// Incidental edits come from scripts that ran on load or on a patch, or in a no-watch region.
	// They stay private to their tab until it makes another edit, or saves.
	Incidental Intent = iota
	// Unwatched edits are the person's input in a no-watch region.
	Unwatched
	// Unsaved edits wait for the person to save, and end with the last tab.
	Unsaved
	// Autosave edits reach the file even if their tab goes away.
	Autosave
)

// Joining describes a tab of our runtime.
type Joining struct {
	// Tab is the id in its token.
	Tab string `json:"-"`
	// DOM is its serialisation, which descends from the state whose etag is Base.
	DOM    []byte `json:"-"`
	Base   string `json:"base"`
	Intent Intent `json:"intent"`
	// Run and Revision name what an earlier connection was last sent. Ahead says that DOM has edits beyond that.
	Run      string `json:"run"`
	Revision int64  `json:"revision"`
	Ahead    bool   `json:"ahead"`
	// A Viewer changes nothing and is shown only what is saved.
	Viewer bool `json:"viewer"`
	// A Live tab is sent changes as they happen, the others when they save or ask.
	Live bool `json:"live"`
}

// Tab mirrors the DOM of one open page. The page reports each change of its DOM, as its own edit
// or as the effect of an Update, so the owner can always work out what it lacks.
type Tab struct {
	d            *Document
	id           string
	viewer, live bool
	awake        chan struct{}

	dom      []byte
	messages int
	// beforePrivate is set while the DOM has changes that are not in the draft: it is the page without them.
	beforePrivate []byte
	// shown is what the DOM is known to show. offered is what it will show once it has applied the last Update.
	shown   view
	offered *view
	// revision is that of the last Update. owed and pulled force the next.
	revision     int64
	owed, pulled bool
	conflict     *Conflict
}

// Join adds a tab. The caller must call Leave.
func (d *Document) Join(j Joining) (*Tab, error) {
	t := &Tab{d: d, id: j.Tab, viewer: j.Viewer, live: j.Live, awake: make(chan struct{}, 1), dom: j.DOM, messages: 1, pulled: true}
	return t, d.do(func() error {
		d.check(false)
		if err := t.arrive(j); err != nil {
			return err
		}
		d.tabs[t] = struct{}{}
		d.listener.Changed()
		t.wake()
		return nil
	})
}

func (t *Tab) arrive(j Joining) error {
	d := t.d
	base, found := d.findState(j.Base)
	t.shown = view{edition: -1, etag: base.Etag}
	if found && bytes.Equal(base.Text, d.draft.text) {
		t.shown.edition = d.draft.edition
	}
	// The draft may hold the tab's unsaved work already: it was never lost, or another tab has brought it back.
	regained, known := d.regained[j.Run]
	known = !j.Ahead && (j.Run == d.run || known && j.Revision <= regained)
	if j.Run != "" && !t.viewer {
		d.regained[j.Run] = max(regained, j.Revision)
	}
	switch {
	case j.Intent == Incidental || t.viewer:
	case known:
		t.shown.edition = -1
		return nil
	default:
		return t.share(base.Text, j.Intent)
	}
	if !found {
		return nil
	}
	text, _, err := merged(base.Text, t.dom, base.Text)
	if err == nil && !bytes.Equal(text, base.Text) {
		if t.beforePrivate = base.Text; d.draft.rendered {
			t.yieldRendering()
		}
	}
	return err
}

// Leave ends the tab. Its autosave edits are saved, and the last tab takes unsaved ones with it.
func (t *Tab) Leave() {
	d := t.d
	d.background(func() error {
		delete(d.tabs, t)
		d.listener.Changed()
		d.saveIfDue()
		if !d.hasEditor() {
			d.conflict = nil
		}
		if !d.hasEditor() && d.draft.intent != Autosave && d.unsaved() {
			d.setDraft(d.file.Text)
			d.run = rand.Text()
			clear(d.regained)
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

// Edit takes in a change that the person or the page's scripts made.
func (t *Tab) Edit(splices []Splice, intent Intent) error {
	return t.d.do(func() error {
		before := t.dom
		if err := t.splice(splices); err != nil {
			return err
		}
		t.owed = true
		switch {
		case len(splices) == 0:
		case !t.viewer && intent != Incidental:
			return t.share(before, intent)
		case t.beforePrivate == nil:
			t.beforePrivate = before
		}
		return nil
	})
}

// Applied notes the changes that the last Update made to the DOM. If the tab took only part of it,
// later updates offer the rest again.
func (t *Tab) Applied(splices []Splice, partly bool) error {
	return t.d.do(func() error {
		if t.offered == nil {
			return errors.New("the page applied an update that it was not sent")
		}
		before, offered := t.dom, *t.offered
		err := t.splice(splices)
		if partly && err == nil {
			if offered.edition = -1; t.beforePrivate != nil {
				offered.text, _, err = merged(before, t.dom, t.beforePrivate)
			}
		}
		t.show(offered)
		return err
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

// withPrivate adds the private changes of dom to text. They lose every conflict.
func (t *Tab) withPrivate(dom, text []byte) ([]byte, error) {
	if t.beforePrivate == nil {
		return text, nil
	}
	result, conflicts, err := merged(t.beforePrivate, dom, text)
	if len(conflicts) == 0 {
		return result, err
	}
	// The other way round text wins, but its formatting has to be brought back.
	if result, _, err = merged(t.beforePrivate, text, dom); err == nil {
		result, _, err = merged(text, result, text)
	}
	return result, err
}

// share merges the tab's changes since before into the draft, and its private ones along with them.
func (t *Tab) share(before []byte, intent Intent) error {
	d := t.d
	theirs, hadPrivate := d.draft.text, t.beforePrivate != nil
	withPrivate, err := t.withPrivate(before, theirs)
	if err != nil {
		return err
	}
	text, conflicts, err := merged(before, t.dom, withPrivate)
	if err != nil {
		return err
	}
	t.beforePrivate = nil
	if len(conflicts) > 0 && d.unsaved() {
		// The words that lose exist nowhere else.
		d.record(d.file.withText(theirs), versionBy(whoPage))
		d.draft.kept = ""
	}
	inStep := t.shown.edition == d.draft.edition
	if !bytes.Equal(text, theirs) {
		d.draft.intent = max(d.draft.intent, intent)
		d.setDraft(text)
		if hadPrivate && !bytes.Equal(withPrivate, theirs) {
			d.draft.rendered = d.unsaved()
			for tab := range d.tabs {
				tab.yieldRendering()
			}
		}
	}
	if inStep {
		t.shown.edition = d.draft.edition
	}
	d.noteConflict(before, t.dom, withPrivate, conflicts)
	return nil
}

// yieldRendering gives up what the tab's scripts did on load. Every tab runs the same scripts, so
// once the draft has one tab's rendering, keeping another's would double it.
func (t *Tab) yieldRendering() {
	if t.beforePrivate != nil && !t.viewer {
		t.beforePrivate, t.shown.edition = nil, -1
	}
}
