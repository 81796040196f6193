package document

import (
	"errors"
	"fmt"

	"htmlclay/server/merge"
)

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
	// Run and Revision name this state of the draft, and Intent says how much of it the file lacks.
	// The tab hands them back when it joins again.
	Run    string `json:"run"`
	Intent Intent `json:"intent"`
	// Problem says why the file can't be saved; Gone, that only recreating it will do.
	Problem  string    `json:"problem,omitempty"`
	Gone     bool      `json:"gone,omitempty"`
	Conflict *Conflict `json:"conflict,omitempty"`
}

// view is a state of the document that a tab shows, apart from its private changes.
type view struct {
	edition int64
	// etag is the file's at the time.
	etag string
	// text is only kept for a tab with private changes.
	text []byte
}

// Next returns what the tab has to learn now, if anything, and the document's revision.
func (t *Tab) Next() (update *Update, revision int64, err error) {
	d := t.d
	err = d.do(func() error {
		revision = d.revision
		if t.offered != nil || !t.owed && !t.pulled && t.revision == d.revision {
			return nil
		}
		update = &Update{At: t.messages, Revision: d.revision, Run: d.run, Intent: d.draft.intent, Conflict: t.conflict}
		if d.file.fault != nil {
			update.Problem, update.Gone = d.file.fault.Error(), errors.Is(d.file.fault, ErrGone)
		}
		t.owed, t.revision, t.conflict = false, d.revision, nil
		return t.offer(update)
	})
	return update, revision, err
}

func (t *Tab) offer(update *Update) error {
	d := t.d
	next, target := view{edition: d.draft.edition, etag: d.file.Etag}, d.draft.text
	inStep := t.shown.edition == next.edition
	if t.viewer {
		target, inStep = d.file.Text, t.shown.etag == next.etag
	}
	if !inStep && !t.live && !t.pulled {
		return nil
	}
	update.FromDisk, update.Base = t.shown.etag != next.etag, d.file.Etag
	if d.draft.kept != "" && !t.viewer {
		update.Base = d.draft.kept
	}
	if t.beforePrivate != nil {
		next.text = target
	}
	if !inStep {
		var err error
		if update.Ops, err = t.opsToward(target); err != nil {
			return fmt.Errorf("the file can't be shown: %w", err)
		}
	}
	if len(update.Ops) == 0 {
		t.show(next)
	} else {
		t.offered = &next
	}
	return nil
}

func (t *Tab) opsToward(target []byte) (ops []merge.Op, err error) {
	if target, err = t.withPrivate(t.dom, target); err != nil {
		return nil, err
	}
	MakeRoom(len(t.dom))
	return merge.Patch(t.dom, target)
}

func (t *Tab) show(v view) {
	if t.beforePrivate != nil && v.text != nil {
		t.beforePrivate = v.text
	}
	t.shown, t.pulled = view{edition: v.edition, etag: v.etag}, false
}
