package document

import (
	"bytes"

	"htmlclay/server/history"
)

// draft is the text that tabs show.
type draft struct {
	text []byte
	// number rises whenever text changes.
	number int64
	// intent is the strongest of the edits that set it apart from saved.
	intent Intent
	// replayed is set while it has work that a returning tab brought, and that is not written yet.
	replayed bool
}

// origin says where a change of the draft comes from.
type origin int

const (
	notTyped origin = iota
	// mostlyTyped is typing that may bring older words along, as the winner of a conflict does.
	mostlyTyped
	freshlyTyped
)

func (d *Document) setDraft(text []byte, from origin) {
	if !bytes.Equal(text, d.draft.text) {
		d.followChoices(d.draft.text, text, from)
		d.draft.number++
		d.audience.revision++
	}
	d.draft.text = text
	if bytes.Equal(text, d.saved) {
		d.draft.text, d.draft.intent = d.saved, Incidental
	}
}

// saveDraft asks for the draft to be written.
func (d *Document) saveDraft(urgency urgency) {
	d.saved, d.draft.intent = d.draft.text, Incidental
	d.write.hurry(urgency)
}

// saveAutosaved is saveDraft for what would be saved anyway, which leaves out typing that waits for the person.
func (d *Document) saveAutosaved(urgency urgency) {
	if d.draft.intent == Autosave {
		d.saveDraft(urgency)
	}
	d.write.hurry(urgency)
}

// recordUnsaved keeps a text that is about to leave the draft, unless the file has it. It returns the text's etag.
func (d *Document) recordUnsaved(text []byte) string {
	state := d.file.withText(text)
	if state.Etag != d.file.Etag {
		d.record(state, history.Version{Who: whoUnsaved})
	}
	return state.Etag
}
