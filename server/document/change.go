package document

import (
	"bytes"
	"time"

	"htmlclay/server/document/guess"
	"htmlclay/server/history"
	"htmlclay/server/merge"
)

// Who made a version.
const (
	whoOpened  = "opened"
	whoPage    = "page"
	whoProgram = "program"
	whoOutside = "outside"
	whoMerge   = "merge"
	whoUndo    = "undo"
	whoRestore = "restore"
	// whoUnsaved is a text that never was in the file, and that left the draft.
	whoUnsaved = "unsaved"

	// The hidden versions.
	whoDraft   = "draft"   // saves that wait for the file
	whoWriting = "writing" // what the owner was about to write
	whoBase    = "sent"    // a text that a later merge may need
)

// change is an edit whose writer states what it started from.
type change struct {
	base []byte
	text State
	by   history.Version
	// typed changes stay in the draft with that intent. The others are written at once, or fail and change nothing.
	typed  bool
	intent Intent
	// replayed is set for what a tab brings back, as against what it is typing.
	replayed bool
	// how is the merge to use, if not merge.Merge.
	how merger
	// asIs, if set, has text stored byte for byte. It is asked before each attempt, and may refuse.
	asIs func() error
	// ends picks the choices that the change decides.
	ends func(choice) bool
}

// apply merges a change into the draft. Where the two conflict, the change wins and the rest is offered.
func (d *Document) apply(c change) (conflicts []merge.Conflict, err error) {
	if c.how == nil {
		c.how = merge.Merge
	}
	var text []byte
	combine := func() (err error) {
		text, conflicts, err = mergedBy(c.how, c.base, c.text.Text, d.draft.text)
		return err
	}
	if c.typed {
		if err := combine(); err != nil {
			return nil, err
		}
		d.draft.intent = max(d.draft.intent, c.intent)
		d.draft.replayed = d.draft.replayed || c.replayed && !bytes.Equal(text, d.draft.text)
		if len(conflicts) > 0 {
			d.recordUnsaved(d.draft.text)
		}
		switch {
		case c.replayed:
			d.setDraft(text, notTyped)
		case len(conflicts) > 0:
			d.setDraft(text, mostlyTyped)
		default:
			d.setDraft(text, freshlyTyped)
		}
		d.offerConflicts(conflicts, "")
		return conflicts, nil
	}

	next, err := d.replaceFile(func() (State, error) {
		if c.asIs != nil {
			return c.text, c.asIs()
		}
		next := c.text
		if !bytes.Equal(c.base, d.draft.text) {
			if err := combine(); err != nil {
				return State{}, err
			}
			next = d.file.withText(text)
		}
		sentBy := ""
		if next.Etag == c.text.Etag {
			sentBy = c.by.Tab
		}
		d.noteWriting(next, conflicts, sentBy)
		return next, nil
	})
	if err != nil {
		return nil, err
	}
	if c.ends != nil {
		d.endChoices(c.ends)
	}
	previous, asSent := d.file, c.by.Tab != "" && next.Etag == c.text.Etag
	if c.by.Base == "" && (c.by.Tab == "" || len(conflicts) > 0) {
		// An undo or the like is undone by going back to the draft that it started from.
		c.by.Base = d.recordUnsaved(d.draft.text)
	}
	if c.by.Tab != "" && !asSent {
		d.record(c.text, history.Version{Who: whoBase, Hidden: true, Tab: c.by.Tab})
		c.by.Tab = ""
	}
	d.wrote(next, c.by, asSent)
	if c.asIs != nil {
		d.carryOver(c.how, previous.Text, d.draft.text, c.by.Request)
	} else {
		d.saved = next.Text
		from := notTyped
		if asSent {
			from = mostlyTyped
		}
		d.setDraft(next.Text, from)
		d.offerConflicts(conflicts, "")
	}
	d.audience.pullAll()
	return conflicts, nil
}

// wrote notes that the owner has put next in the file.
func (d *Document) wrote(next State, version history.Version, asSent bool) {
	version.Replayed, d.draft.replayed = d.draft.replayed, false
	// An undo that only changes the draft is a version all the same.
	if next.Etag != d.file.Etag || d.onDisk.condition != whole || version.Request != "" {
		d.setFile(next, guess.Compare(d.file.Text, next.Text, d.steps), version, asSent)
	}
	d.write = pendingWrite{lastRaw: d.write.lastRaw}
}

// setFile notes that the disk holds next. The caller brings the other two texts along.
func (d *Document) setFile(next State, difference guess.Difference, version history.Version, asSent bool) {
	version.Time = d.tick()
	d.addStep(stepOf(d.file.Etag, version, difference))
	if d.earlier = d.file; len(d.file.Raw) > hugePage {
		d.earlier = State{}
	}
	d.file, d.onDisk = next, diskState{}
	d.write.err, d.write.retryAt = nil, time.Time{}
	d.record(next, version)
	if version.Who != whoProgram {
		d.noteAction(version)
	}
	d.stored.stale = true
	d.audience.revision++
	d.listener.Written(next, asSent)
}

// carryOver merges what saved and draft have beyond base onto the file's new state. It reports whether that met no conflict.
func (d *Document) carryOver(how merger, base, draft []byte, request string) (clean bool) {
	text, conflicts, err := mergedBy(how, base, draft, d.file.Text)
	if err != nil {
		d.recordUnsaved(draft)
		d.saved = d.file.Text
		d.setDraft(d.file.Text, notTyped)
		d.offerBack(draft, nil, false, request)
		return false
	}
	if bytes.Equal(d.saved, draft) {
		d.saved = text
	} else if d.saved, _, err = mergedBy(how, base, d.saved, d.file.Text); err != nil {
		d.saved = text
	}
	d.setDraft(text, notTyped)
	d.offerConflicts(conflicts, request)
	return len(conflicts) == 0
}
