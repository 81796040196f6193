package document

import (
	"bytes"
	"cmp"
	"errors"

	"htmlclay/server/document/guess"
	"htmlclay/server/document/passage"
	"htmlclay/server/markup"
	"htmlclay/server/merge"
)

// Intent says how much an edit matters.
type Intent int

// The intents, weakest first.
const (
	// Incidental edits are nobody's work. They never reach the draft.
	Incidental Intent = iota
	// Unwatched edits are the person's work in a no-watch region.
	Unwatched
	// Unsaved edits wait for the person to save, and end with the last tab.
	Unsaved
	// Autosave edits reach the file even if their tab goes away.
	Autosave
)

// ErrViewer refuses a change from a tab that only views.
var ErrViewer = errors.New("this page is open for viewing only")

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
	// A Viewer changes nothing and is shown only what is in the file.
	Viewer bool `json:"viewer"`
	// A Live tab is sent changes as they happen, the others when they save or ask.
	Live bool `json:"live"`
	// A tab is Behind when its page lacks a change that only a reload can show.
	Behind bool `json:"behind"`
}

// Tab mirrors the DOM of one open page, less what its scripts have rendered. The page reports each change
// of that, as its own edit or as the effect of an Update, so the owner can always work out what it lacks.
type Tab struct {
	d            *Document
	id           string
	viewer, live bool

	dom      []byte
	messages int
	// corrected is set while dom may still hold some rendering: it is what dom should be.
	corrected []byte
	// recopies is set from a save by the page's own code until the tab has taken in the DOM that it saved.
	recopies bool
	behind   bool
	// shadows is the source of the shadow roots that the page was loaded with.
	shadows []byte
	// shown is what the DOM is known to show. offered is what it will show once it has applied the last Update.
	shown   view
	offered *view
	// marks tells which state a save by the page's own code was made from.
	marks marks
	// revision is that of the last Update. An edit that is unanswered, or a pull, forces the next.
	revision           int64
	unanswered, pulled bool
	// takenComments are the ids of the comments that are in its requests.
	takenComments []string
}

// do is the document's do, for a tab that it still knows.
func (t *Tab) do(operation func() error) error {
	return t.d.do(func() error {
		if _, joined := t.d.audience.tabs[t]; !joined {
			return ErrReset
		}
		return operation()
	})
}

// Join adds a tab. The caller must call Leave.
func (d *Document) Join(j Joining) (*Tab, error) {
	t := &Tab{d: d, id: j.Tab, viewer: j.Viewer, live: j.Live, behind: j.Behind, dom: j.DOM, messages: 1, pulled: true}
	return t, d.do(func() error {
		d.look()
		if err := t.arrive(j); err != nil {
			return err
		}
		d.audience.tabs[t] = struct{}{}
		if !t.viewer {
			d.audience.arrive(j.Run != "" || j.Ahead)
		}
		return nil
	})
}

func (t *Tab) arrive(j Joining) error {
	d, a := t.d, &t.d.audience
	base, found := d.find(j.Base)
	t.shown, t.shadows = view{draft: unknownDraft, etag: j.Base}, markup.ShadowRoots(base.Text)
	t.marks = marks{current: j.Base}
	// The draft may hold the tab's unsaved work already: it was never lost, or another tab has brought it back.
	rejoined, isEarlierRun := a.rejoined[j.Run]
	known := !j.Ahead && (j.Run == a.run || isEarlierRun && j.Revision <= rejoined)
	if j.Run != "" && !t.viewer {
		a.rejoined[j.Run] = max(rejoined, j.Revision)
	}
	hasWork := j.Intent != Incidental && !t.viewer
	switch {
	case hasWork && known, !hasWork && !found:
		return nil
	case !found:
		d.recordUnsaved(t.dom)
		d.offerUnmerged(t.dom)
		return nil
	case bytes.Equal(base.Text, d.draft.text):
		t.shown.draft = d.draft.number
	}
	if hasWork {
		defer d.saveAutosaved(whenIdle)
		return t.replay(base, j.Intent)
	}
	if j.Run == "" {
		t.corrected = base.Text
	}
	return nil
}

// replay takes in the work that a tab did on base while it was away. If the document has moved on
// from base, that work may have been saved and taken back since, so it removes no word without a choice.
func (t *Tab) replay(base State, intent Intent) error {
	d := t.d
	before := d.draft.text
	movedOn := !bytes.Equal(base.Text, before) || d.cameBackTo(base)
	offered := bytes.Join(d.otherVersions(), []byte("\n"))
	if err := t.share(change{base: base.Text, intent: intent, how: merge.Again, replayed: true}); err != nil {
		return err
	}
	if guess.Compare(offered, bytes.Join(d.otherVersions(), []byte("\n")), nil).RemovesWords() {
		d.saveDraft(whenIdle) // it has taken words that were on offer, which saves as a choice does
	}
	if movedOn && guess.Compare(before, d.draft.text, nil).RemovesWords() {
		d.offer(Conflict, passage.Between(d.draft.text, before), "")
	}
	return nil
}

// cameBackTo reports whether the document has lately been something else since it was this state.
func (d *Document) cameBackTo(state State) bool {
	d.store()
	left, passed := false, 0
	for version := range d.journal.versions() {
		if passed++; passed > mostLaterStates || left && version.Etag == state.Etag {
			return passed <= mostLaterStates
		}
		left = left || version.Etag != state.Etag
	}
	return false
}

// Edit takes in a change that the person made, or that scripts made in answer.
func (t *Tab) Edit(splices []Splice, intent Intent) error {
	return t.do(func() (err error) {
		before := t.dom
		if err := t.splice(splices); err != nil {
			return err
		}
		t.unanswered = true
		if intent == Incidental || t.viewer {
			t.recopies = false
			if t.corrected == nil && len(splices) > 0 {
				t.corrected = before
			}
			return nil
		}
		if t.corrected != nil {
			if t.corrected, _, err = merged(before, t.dom, t.corrected); err != nil {
				return err
			}
		}
		return t.share(change{base: before, intent: intent, how: merge.Fresh})
	})
}

// Applied notes the changes that the last Update made to the DOM. If the tab took only part of it,
// later updates offer the rest again.
func (t *Tab) Applied(splices []Splice, partly bool) error {
	return t.do(func() error {
		if t.offered == nil {
			return errors.New("the page applied an update that it was not sent")
		}
		offered := *t.offered
		if err := t.splice(splices); err != nil {
			return err
		}
		if offered.corrects {
			t.corrected, t.pulled = nil, true
			return nil
		}
		if partly {
			offered.draft = unknownDraft
		}
		t.marks.advance(offered.etag, t.shown.etag)
		t.show(offered)
		return nil
	})
}

// FallBehind notes that the page lacks a change until it reloads. What its own code saves until then is
// merged from the last state that it showed whole. Call it before Applied.
func (t *Tab) FallBehind() error {
	return t.do(func() error {
		t.behind = true
		return nil
	})
}

// savedByOwnCode notes that a tab's page has sent its whole DOM in a Save. That has what its scripts
// made, so patching the file's new parts into the page would double them.
func (d *Document) savedByOwnCode(tab string, sent State) {
	for t := range d.audience.tabs {
		if t.id != tab || t.viewer {
			continue
		}
		t.corrected, t.recopies, t.pulled = sent.Text, true, true
		t.shadows = markup.ShadowRoots(sent.Text)
		t.shown = view{draft: unknownDraft, etag: sent.Etag}
		t.marks.saved(sent.Etag)
		if t.offered != nil {
			t.offered = &view{draft: unknownDraft, etag: sent.Etag}
		}
	}
}

// Pull asks for an Update.
func (t *Tab) Pull() error {
	return t.do(func() error {
		t.pulled = true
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
	return nil
}

// share merges the tab's changes since the base into the draft.
func (t *Tab) share(c change) error {
	d := t.d
	c.text, c.typed = State{Text: t.dom}, true
	inStep := t.shown.draft == d.draft.number
	if _, err := d.apply(c); err != nil {
		return err
	}
	if inStep {
		t.shown.draft = d.draft.number
	}
	return nil
}

// SaveMode says who wants a tab's save.
type SaveMode string

// The modes of Tab.Save.
const (
	// SaveAuto stays out of the file while a program has it.
	SaveAuto SaveMode = "auto"
	// SaveNow is a save that the person or a script asked for.
	SaveNow SaveMode = "now"
	// SaveAgain is SaveNow, and recreates a file that is gone.
	SaveAgain SaveMode = "again"
)

// TabSaved reports a tab's save.
type TabSaved struct {
	Etag string
	// Written is set when the file changed, Waits when the save is in history until the file is free.
	Written, Waits bool
}

// Save makes the draft durable.
func (t *Tab) Save(mode SaveMode) (saved TabSaved, err error) {
	d := t.d
	err = t.do(func() error {
		if t.viewer {
			return ErrViewer
		}
		t.pulled = true
		d.look()
		before := d.file.Etag
		if mode == SaveAgain {
			if err := d.recreate(); err != nil {
				return err
			}
		}
		switch {
		case mode == SaveAuto:
			d.saveDraft(whenIdle)
		case d.onDisk.condition == cutOff:
			d.saveDraft(overAPart)
		default:
			d.saveDraft(duringRequest)
		}
		d.write.err = nil
		d.settle()
		saved = TabSaved{Etag: d.file.Etag, Written: d.file.Etag != before, Waits: d.hasPendingWrite()}
		if err := cmp.Or(d.onDisk.problem, d.write.err); err != nil || !saved.Waits {
			return err
		}
		return d.secure()
	})
	return saved, err
}
