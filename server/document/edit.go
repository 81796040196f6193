package document

import (
	"bytes"
	"crypto/rand"
	"errors"
	"strings"

	"htmlclay/server/history"
)

// Edit is a program's change that is worked out from the file as it is, such as a write of its data.
type Edit struct {
	// Command and Text name it in history, as they do a request.
	Command, Text string
	// Make returns the new text, or refuses. It is asked again if the file changes meanwhile, and must not call the document.
	Make func(State) ([]byte, error)
}

var errOvertaken = errors.New("the file changed while the edit was made")

// Edit writes the new text byte for byte, and returns the file's state. Typing that is not saved yet
// is merged onto it and wins a conflict. The edit can be undone like a request.
func (d *Document) Edit(edit Edit) (state State, changed bool, err error) {
	err = d.do(func() error {
		for range maxWriteAttempts {
			d.look()
			if err := d.inTheWay(); err != nil {
				return err
			}
			state = d.file
			text, err := edit.Make(state)
			if err != nil || bytes.Equal(text, state.Text) {
				return err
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
			}
			return err
		}
		return ErrBeingWritten
	})
	return state, changed, err
}
