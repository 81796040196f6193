package document

import "slices"

// marks follows the documentetag on a tab's root, which each patch renews. A save by the page's own code
// takes another way than the tab's messages, so it can arrive after a patch that it doesn't have. Its mark shows that.
type marks struct {
	current string
	earlier []mark
}

// mark is an etag that the root has had, and the state that the tab held when it lost that.
type mark struct{ etag, held string }

func (m *marks) advance(etag, held string) {
	if etag == m.current {
		return
	}
	m.earlier = append(m.earlier, mark{m.current, held})
	m.current, m.earlier = etag, m.earlier[max(0, len(m.earlier)-mostLaterStates):]
}

// saved notes a save by the page's own code. Whatever it sends next descends from that.
func (m *marks) saved(etag string) {
	for i := range m.earlier {
		m.earlier[i].held = etag
	}
}

// heldAt returns the state that the tab held under an earlier mark, and otherwise "".
func (m *marks) heldAt(etag string) string {
	for _, earlier := range slices.Backward(m.earlier) {
		if earlier.etag == etag && etag != m.current {
			return earlier.held
		}
	}
	return ""
}
