package document

import (
	"bytes"
	"fmt"

	"htmlclay/server/markup"
	"htmlclay/server/merge"
)

// Update brings a tab in step with the document.
type Update struct {
	// At counts the tab's messages that Ops take into account. The tab drops an update for an older count.
	At  int        `json:"at"`
	Ops []merge.Op `json:"ops,omitempty"`
	// Corrects says that Ops only take rendering out of what the tab reports, and leave the page as it is.
	Corrects bool `json:"corrects,omitempty"`
	// Recopy asks for the DOM as it is, rendering and all, in an Incidental edit.
	Recopy bool `json:"recopy,omitempty"`
	// Reload says that the file has a change which no Ops can show.
	Reload bool `json:"reload,omitempty"`
	// FromDisk tells a change of the file from another tab's typing.
	FromDisk bool `json:"fromDisk,omitempty"`
	// Run and Revision name this state of the draft. The tab hands them back when it joins again.
	Run      string `json:"run"`
	Revision int64  `json:"revision"`
	// The standing has no Base when the update only acknowledges a message.
	standing
}

// unknownDraft is the number of no draft, so a tab that shows it is sent the whole difference.
const unknownDraft = -1

// view is a state of the document that a tab shows.
type view struct {
	// draft is the draft's number, and etag the file's at the time.
	draft int64
	etag  string
	// corrects marks the offer of a correction, which shows nothing new.
	corrects bool
}

func (t *Tab) isOwedUpdate(revision int64) bool {
	return t.offered == nil && (t.unanswered || t.pulled || t.revision != revision)
}

// Next returns what the tab has to learn now, if anything, and the document's revision.
func (t *Tab) Next() (update *Update, revision int64, err error) {
	err = t.do(func() error {
		a := &t.d.audience
		revision = a.revision
		if !t.isOwedUpdate(revision) {
			return nil
		}
		update = &Update{At: t.messages, Revision: revision, Run: a.run, standing: a.standing}
		t.unanswered, t.revision = false, revision
		if err := t.offer(update); err != nil {
			update.Base, update.Problem, t.pulled = "", fmt.Sprint("the file can't be shown: ", err), false
		}
		return nil
	})
	return update, revision, err
}

func (t *Tab) offer(update *Update) (err error) {
	d := t.d
	if t.recopies {
		update.Recopy, update.Base, t.pulled = true, "", false
		return nil
	}
	if t.corrected != nil {
		if update.Ops, err = t.opsToward(t.corrected); len(update.Ops) > 0 {
			update.Corrects, update.Base, t.offered = true, "", &view{corrects: true}
			return nil
		}
		t.corrected, t.pulled = nil, true
		if err != nil {
			return err
		}
	}
	next, target := view{draft: d.draft.number, etag: d.file.Etag}, d.draft.text
	inStep := t.shown.draft == next.draft
	if t.viewer {
		target, inStep, update.Base = d.file.Text, t.shown.etag == next.etag, d.file.Etag
	}
	if !inStep && !t.live && !t.pulled {
		update.Base = ""
		return nil
	}
	update.FromDisk = t.shown.etag != next.etag
	if !inStep {
		update.Reload = !bytes.Equal(markup.ShadowRoots(target), t.shadows)
		t.behind = t.behind || update.Reload
		if update.Ops, err = t.opsToward(target); err != nil {
			return err
		}
	}
	if len(update.Ops) == 0 {
		t.show(next)
	} else {
		t.offered = &next
	}
	return nil
}

func (t *Tab) opsToward(target []byte) ([]merge.Op, error) {
	MakeRoom(len(t.dom))
	return merge.Patch(t.dom, target)
}

func (t *Tab) show(v view) {
	if t.behind {
		v.etag = t.shown.etag
	}
	t.shown, t.pulled = v, false
}
