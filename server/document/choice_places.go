package document

import (
	"slices"

	"htmlclay/server/document/passage"
)

// Places quotes every place of an open choice. Info has only the first few.
func (d *Document) Places(id string) (places []passage.Quote, err error) {
	err = d.do(func() error {
		i := slices.IndexFunc(d.choices, func(c choice) bool { return c.ID == id })
		if i < 0 {
			return ErrDecided
		}
		places = passage.Quotes(d.draft.text, d.choices[i].Passages, len(d.choices[i].Passages))
		return nil
	})
	return places, err
}
