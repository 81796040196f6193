package document

import (
	"errors"
	"fmt"

	"htmlclay/server/markup"
)

// Splice replaces a byte range of a tab's serialised DOM. Each one applies to the result of the one before.
type Splice struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Text string `json:"text"`
}

// spliced applies splices that come in ascending order, each in the offsets that the ones before it leave.
func spliced(dom []byte, splices []Splice) ([]byte, error) {
	if len(splices) == 0 {
		return dom, nil
	}
	size := len(dom)
	for _, s := range splices {
		size += len(s.Text) - (s.To - s.From)
	}
	if size > 2*markup.MaxSize {
		return nil, fmt.Errorf("the page can't be saved: %w", ErrTooLarge)
	}
	MakeRoom(size)
	result := make([]byte, 0, max(size, 0))
	for _, s := range splices {
		kept, dropped := s.From-len(result), s.To-s.From
		if kept < 0 || dropped < 0 || kept > len(dom) || dropped > len(dom)-kept {
			return nil, errors.New("the page sent a change outside its text")
		}
		result = append(append(result, dom[:kept]...), s.Text...)
		dom = dom[kept+dropped:]
	}
	return append(result, dom...), nil
}
