package document

import "htmlclay/server/merge"

// Peek returns the draft, and the passages of each open choice.
func (d *Document) Peek() (draft string, offered map[string][]merge.Passage) {
	d.background(func() {
		draft, offered = string(d.draft.text), map[string][]merge.Passage{}
		for _, c := range d.choices {
			offered[c.ID] = c.Passages
		}
	})
	return draft, offered
}

// Queued counts the versions that wait for history.
func (d *Document) Queued() int { return len(d.journal.queued()) }
