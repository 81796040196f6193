package document

import (
	"bytes"
	"crypto/rand"
	"errors"
	"strings"

	"htmlclay/server/document/guess"
	"htmlclay/server/document/passage"
	"htmlclay/server/history"
	"htmlclay/server/merge"
)

// Edit is a program's change that is worked out from the file as it is, such as a write of its data.
type Edit struct {
	// Command and Text name it in history, as they do a request.
	Command, Text string
	// Make returns the new text, or refuses. It is asked again if the file changes meanwhile, and must not call the document.
	Make func(State) ([]byte, error)
	// Read has the etags of the states that programs have lately read, newest first, if this one doesn't say which it had.
	Read []string
}

var errOvertaken = errors.New("the file changed while the edit was made")

// Edit writes the new text byte for byte, and returns the file's state. Typing that its writer has not
// seen is merged onto it and wins a conflict. The edit can be undone like a request.
func (d *Document) Edit(edit Edit) (state State, changed bool, err error) {
	err = d.do(func() error {
		for range maxWriteAttempts {
			d.look()
			if err := d.inTheWay(); err != nil {
				return err
			}
			state = d.file
			plan, err := d.plan(edit)
			if err != nil {
				return err
			}
			text := plan.text
			if bytes.Equal(text, state.Text) {
				d.offerOther(plan, "")
				return nil
			}
			by := history.Version{Who: whoProgram, Command: edit.Command, Text: edit.Text, Request: "edit-" + strings.ToLower(rand.Text()[:8]), Base: state.Etag}
			isStill := func() error {
				if d.file.Etag != state.Etag {
					return errOvertaken
				}
				return nil
			}
			if _, err = d.apply(change{text: state.withText(text), by: by, asIs: isStill}); errors.Is(err, errOvertaken) {
				continue
			}
			if state, changed = d.file, err == nil; changed {
				d.noteAction(by)
				d.offerOther(plan, by.Request)
			}
			return err
		}
		return ErrBeingWritten
	})
	return state, changed, err
}

// editPlan is the text that an Edit leads to, and another one to offer, or nil.
type editPlan struct {
	text, other []byte
	kind        Kind
}

// plan keeps what the person has saved since the last read. If an earlier read fits the edit better, that may have
// been its writer's, or the writer means to remove what it saw in the last. Then the person's words are offered back.
func (d *Document) plan(edit Edit) (plan editPlan, err error) {
	file := d.file.Text
	asSent, err := edit.Make(d.file)
	if err != nil {
		return plan, err
	}
	plan.text = asSent
	least := guess.Compare(file, asSent, nil).Size()
	for i, etag := range edit.Read {
		if least == 0 || !d.wasTypedSince(etag) {
			continue
		}
		base, found := d.find(etag)
		if !found {
			continue
		}
		theirs, err := edit.Make(base)
		size := guess.Compare(base.Text, theirs, nil).Size()
		if err != nil || size > least || size == least && i > 0 {
			continue
		}
		merged, conflicts, err := mergedBy(merge.Merge, base.Text, file, theirs)
		if err != nil {
			continue
		}
		switch least = size; {
		case i > 0:
			plan.other, plan.kind = merged, Dropped
		case len(conflicts) > 0:
			plan = editPlan{text: merged, kind: Conflict}
			plan.other, _, _ = mergedBy(merge.Merge, base.Text, theirs, file) // they have just merged the other way
		case bytes.Equal(merged, file): // it may be meant to put the old values back
			plan = editPlan{merged, asSent, Kept}
		default:
			plan.text = merged
		}
	}
	return plan, nil
}

func (d *Document) wasTypedSince(etag string) bool {
	for _, step := range d.steps {
		if step.By == guess.Person {
			return etag != d.file.Etag
		}
		if step.From == etag {
			break
		}
	}
	return false
}

func (d *Document) offerOther(plan editPlan, request string) {
	if plan.other != nil && !bytes.Equal(plan.other, plan.text) {
		d.offer(plan.kind, passage.Rebase(plan.text, plan.other, d.draft.text), request)
	}
}
