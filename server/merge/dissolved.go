package merge

import (
	"bytes"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// This file finds items that are no elements with text any more: they are a sentence, data in a script, or fields.

// fieldsFor returns the fields that they put near a deletion, and whose values are texts of an element.
func (m *merger) fieldsFor(element span, deletion *edit) (fields []span) {
	gap := deletion.content.gapBounds(deletion.content.gapAt(deletion.Old.From)).New
	if gap.Len() > largestReworded || element.Len() > largestUnfolded {
		return nil
	}
	if m.fields[gap] == nil {
		m.fields[gap] = map[string]span{}
		for leaf := range m.theirs.root.Leaves(gap.From, gap.To) {
			if leaf.Part == tree.Start && leaf.Node.Name() == "input" {
				m.fields[gap][leaf.Node.AttributesByName()["value"].Value] = spanOf(leaf.Node)
			}
		}
		delete(m.fields[gap], "")
	}
	if len(m.fields[gap]) == 0 {
		return nil
	}
	for leaf := range m.base.Leaves(element.From, element.To) {
		if leaf.Part != tree.Characters {
			continue
		}
		if field, found := m.fields[gap][string(bytes.TrimSpace(leaf.Text()))]; found {
			fields = append(fields, field)
		}
	}
	return fields
}

// clashOfDissolved finds a new item in a list whose items are words of a sentence, a script or a tag now.
func (m *merger) clashOfDissolved(e *edit, holder *content) (c clash, found bool) {
	if e.kind != restructured || !e.inserts() || e.unpaired || !e.tags || holder.link.Kind == match.Equal {
		return c, false
	}
	added, dissolved := m.mine.root.At(e.New.From), 0
	if added.Kind != tree.Element || !boundToParent[added.Name()] {
		return c, false
	}
	for sibling := range likeSiblings(added) {
		before, found := m.mine.originOf(spanOf(sibling))
		if !found {
			continue
		}
		if m.theirs.keeps(m.base.At(before.From)) {
			return c, false
		}
		if len(m.straysOf(before, nil)) > 0 || len(wordsIn(m.theirs.root, m.imageOf(before).spans...)) > 0 {
			dissolved++
		}
	}
	return clash{Change: changeOf(e.Old), edges: allEdges}, dissolved > 0
}
