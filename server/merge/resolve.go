package merge

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// resolve drops edits until the rest can all be applied. Mine stay, but for
// changes of white space.
func (m *merger) resolve() {
	m.resolveInsertions()
	m.eachOverlap(m.dropRepeated)
	m.resolveMoves()
	m.eachOverlap(m.resolveOverlap)
	m.dropOrphanedPartners()
	// Only white space of mine can still be in the way.
	m.eachOverlap(func(mine, _ *edit) { mine.dropped = mine.spacing && !mine.deletes() })
	m.checkScripts()
}

// overlap reports whether two spans share positions, or one is a point inside the other.
func overlap(a, b span) bool { return a.From < b.To && b.From < a.To }

func contains(outer, inner span) bool { return outer.From <= inner.From && inner.To <= outer.To }

// eachOverlap visits the pairs of remaining edits that concern the same thing.
func (m *merger) eachOverlap(visit func(mine, theirs *edit)) {
	for _, mine := range m.mine.edits {
		near := m.theirs.near(mine.words.Old)
		if mine.inserts() && mine.words == mine.Change && len(near) > 2 {
			near = []*edit{near[0], near[len(near)-1]} // the rest are insertions at the same place
		}
		for _, theirs := range near {
			a, b := mine.words.Old, theirs.words.Old
			if mine.typing && theirs.typing || mine.spacing || theirs.spacing {
				a, b = mine.Old, theirs.Old
			}
			if !mine.dropped && !theirs.dropped && overlap(a, b) && (mine.retag == nil || theirs.retag == nil) {
				visit(mine, theirs)
			}
		}
	}
}

// dropRepeated drops an edit of theirs that mine makes too.
func (m *merger) dropRepeated(mine, theirs *edit) {
	switch {
	case mine.retag != nil || theirs.retag != nil || theirs.inserts():
	case mine.deletes() && theirs.deletes():
		theirs.dropped = !mine.spacing && contains(mine.Old, theirs.Old) && (theirs.deletesTags || !mine.deletesTags)
	case mine.Old == theirs.Old && !mine.deletes() && !theirs.deletes():
		unify(mine, theirs, spell(mine), spell(theirs))
	}
}

func (m *merger) resolveOverlap(mine, theirs *edit) {
	switch {
	case mine.spacing:
	case theirs.spacing:
		theirs.dropped = true
	case mine.deletes() && theirs.deletes() && !mine.deletesTags && !theirs.deletesTags:
	default:
		m.overrule(theirs, excerpt(mine.source, mine.words.New))
	}
}

// overrule drops an edit of theirs, with the rest of its phrase, as a conflict.
func (m *merger) overrule(theirs *edit, mine string) {
	lost := theirs.words.New
	theirs.dropped = true
	m.lost = append(m.lost, theirs)
	if theirs.phrase != nil {
		phrase := *theirs.phrase
		lost = span{From: phrase[0].New.From, To: phrase[len(phrase)-1].New.To}
		for _, e := range phrase {
			e.dropped = true
		}
		m.lost = append(m.lost, phrase...)
	}
	m.report(Conflict{Mine: mine, Theirs: excerpt(theirs.source, lost)})
}

func (m *merger) report(c Conflict) {
	m.conflicts = append(m.conflicts, c)
}

// dropOrphanedPartners drops the edits whose tags would no longer pair up.
func (m *merger) dropOrphanedPartners() {
	for _, e := range m.theirs.edits {
		if e.partners == nil || !e.dropped {
			continue
		}
		for _, partner := range *e.partners {
			if !partner.dropped && (len(m.conflicts) == 0 || !partner.deletes()) {
				m.report(Conflict{Theirs: excerpt(partner.source, partner.New)})
			}
			partner.dropped, partner.partners = true, nil
			m.lost = append(m.lost, partner)
		}
	}
}

// destroys returns an edit that deletes an element, or tags across its edge.
func (s *side) destroys(n *tree.Node) []*edit {
	var found []*edit
	whole := spanOf(n)
	for _, edge := range [...]int{whole.From, whole.To} {
		for _, e := range s.near(at(edge)) {
			if !e.dropped && overlap(e.Old, whole) && (e.Old == whole || !contains(whole, e.Old)) {
				found = append(found, e)
			}
		}
	}
	return found
}

func (m *merger) resolveMoves() {
	myMoves := map[*tree.Node]*edit{}
	for _, mine := range m.mine.edits {
		if mine.move == nil {
			continue
		}
		myMoves[mine.move.Old] = mine
		for _, theirs := range m.theirs.destroys(mine.move.Old) {
			m.overrule(theirs, excerpt(mine.source, mine.New))
			m.won = append(m.won, mine)
		}
	}
	for _, theirs := range m.theirs.edits {
		if theirs.move == nil || theirs.dropped {
			continue
		}
		switch mine := myMoves[theirs.move.Old]; {
		case mine != nil && mine.Old == theirs.Old:
			theirs.dropped = true
		case mine != nil:
			m.overrule(theirs, excerpt(mine.source, mine.New))
			m.won = append(m.won, mine)
		case m.mine.destroys(theirs.move.Old) != nil:
			m.won = append(m.won, m.mine.destroys(theirs.move.Old)...)
			m.overrule(theirs, "")
		}
	}
}

// checkScripts keeps my version of each script or style that both sides
// changed, if the two together would break it.
func (m *merger) checkScripts() {
	for _, pos := range slices.Sorted(maps.Keys(m.mine.scripts)) {
		mine, theirs := m.mine.scripts[pos], m.theirs.scripts[pos]
		if theirs == nil {
			continue
		}
		inside := span{From: pos + 1, To: mine.Old.End() - 1}
		myEdits, theirEdits := m.mine.within(inside), m.theirs.within(inside)
		merged := m.mergedText(inside, myEdits, theirEdits)
		if tree.FitsIn(merged, mine.Old.Name()) && (json.Valid(merged) || !holdsJSON(mine) || !holdsJSON(theirs)) {
			continue
		}
		for _, e := range myEdits {
			e.dropped = false
		}
		for _, e := range theirEdits {
			e.dropped = true
		}
		m.won, m.lost = append(m.won, myEdits...), append(m.lost, theirEdits...)
		m.report(Conflict{Mine: excerpt(mine.New, spanOf(mine.New)), Theirs: excerpt(theirs.New, spanOf(theirs.New))})
	}
}

func holdsJSON(script *match.Pair) bool {
	text := script.New.Children()
	return len(text) == 1 && json.Valid(text[0].Text())
}

const longestExcerpt = 120

// excerpt returns the start of the text in a span, on one line.
func excerpt(root *tree.Node, where span) string {
	var text []byte
	for leaf := range root.Leaves(where.From, min(where.To, where.From+16*longestExcerpt)) {
		switch {
		case leaf.Part == tree.Characters:
			text = append(text, leaf.Text()...)
		case leaf.Node.Kind == tree.Comment:
			text = append(text, leaf.Node.Text()...)
		case !leaf.Node.Inline():
			text = append(text, ' ')
		}
	}
	return shorten(string(text))
}

func shorten(text string) string {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ")
	if utf8.RuneCountInString(text) <= longestExcerpt {
		return text
	}
	return string([]rune(text)[:longestExcerpt-1]) + "…"
}
