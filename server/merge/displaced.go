package merge

import (
	"slices"

	"htmlclay/server/merge/tree"
)

// Text that stands directly in a table is shown before the table, but its bytes are inside.
// An edit of it is made in those bytes, so that the markup around it can stay.

// editsOfDisplaced returns what the splices of such content do to their source.
func (m *merger) editsOfDisplaced(splices []*splice) (edits []Passage) {
	for _, s := range splices {
		if s.isCut || slices.ContainsFunc(s.parts, func(p part) bool { return p.cut != nil }) {
			continue
		}
		for i, where := range m.theirs.root.Displaced(s.at.From, s.at.To) {
			w := tree.Writer{Home: m.theirs.root}
			for _, p := range s.parts {
				if i == 0 {
					w.Spell(p.Piece)
				}
			}
			edits = append(edits, Passage{where.From, where.To, w.Bytes()})
		}
	}
	return edits
}
