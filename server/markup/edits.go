package markup

import (
	"bytes"
	"cmp"
	"net"
	"slices"
)

// An edit replaces the page's bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// apply makes the edits. One that lies inside an earlier removal removes nothing more.
func apply(text []byte, edits []edit) net.Buffers {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var pieces net.Buffers
	at := 0
	for _, e := range edits {
		pieces = append(pieces, text[at:max(at, e.start)], []byte(e.text))
		at = max(at, e.end)
	}
	return append(pieces, text[at:])
}

// Edits are changes to a text, each in the offsets of the text as it was.
type Edits struct{ list []edit }

// Replace notes that a stretch gives way to text. Insertions at one place keep their order.
func (e *Edits) Replace(from, to int, text string) { e.list = append(e.list, edit{from, to, text}) }

// Apply returns the text with the changes made.
func (e *Edits) Apply(text []byte) []byte { return bytes.Join(apply(text, e.list), nil) }
