package merge

import (
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// claimEmptyLines moves my typing to the next empty line, if they typed on the
// one that I did. That happens when two people press Enter at one place.
func (m *merger) claimEmptyLines() {
	var seen *content
	taken := map[*tree.Node]bool{}
	for i, e := range m.edits {
		mine := e.content
		if mine == seen || e.kind != reworded || mine.link.Kind != match.Edited || !isEmptyLine(m.base.At(mine.link.Old.From)) {
			continue
		}
		seen = mine
		theirs, found := m.theirs.counterpartOf(mine.link.Old)
		if !found || theirs.Kind != match.Edited {
			continue
		}
		my, their := spellSpan(m.mine.root, mine.link.Inner().New), spellSpan(m.theirs.root, theirs.Inner().New)
		free := emptyLineBeside(m.theirs.root.At(theirs.New.From), taken)
		if free == nil || my.typed == 0 || their.typed == 0 || !m.fresh && (my.leadsTo(their) || their.leadsTo(my)) || !m.leftAlone(free) {
			continue
		}
		taken[free] = true
		m.claims = append(m.claims, claim{line: mine.link, at: innerOf(free)})
		for _, own := range m.edits[i:] {
			if own.content != mine {
				break
			}
			own.dropped = true
		}
	}
}

// claim puts the content of a line of mine at some positions of theirs.
type claim struct {
	line match.Link
	at   span
}

func isEmptyLine(n *tree.Node) bool {
	const size = 4 // its tags and a br
	return n.Kind == tree.Element && n.Size() == size && n.Children()[0].Name() == "br"
}

func emptyLineBeside(n *tree.Node, taken map[*tree.Node]bool) *tree.Node {
	for _, forward := range [...]bool{true, false} {
		if sibling := firstOf(siblings(n, forward)); sibling != nil && isEmptyLine(sibling) && sibling.SameType(n) && !taken[sibling] {
			return sibling
		}
	}
	return nil
}

// leftAlone reports whether an empty line of theirs is new, or one that I have unchanged.
func (m *merger) leftAlone(line *tree.Node) bool {
	before, found := m.theirs.originOf(spanOf(line))
	if !found {
		return true
	}
	mine, found := m.mine.counterpartOf(before)
	return found && mine.Kind == match.Equal && !mine.moved
}
