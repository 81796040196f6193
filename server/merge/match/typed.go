package match

import (
	"bytes"
	"slices"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// This file knows a tree that has only been typed in. Its words would mislead: half a word
// leaves one line as the same letters start another, and one of several twins stops being one.

const (
	// mostTypedPlaces is in how many places a tree may have new text, and longestTyped how far apart they may be in one text.
	mostTypedPlaces = 16
	longestTyped    = 4 << 10
)

// isOnlyTypedIn reports whether the new tree is the old one with text put in at a few places.
func (m *Matching) isOnlyTypedIn(before, after *tree.Node) bool {
	if len(m.old.items) != len(m.new.items) {
		return false
	}
	for i := range m.old.items {
		o, n := &m.old.items[i], &m.new.items[i]
		if o.after != n.after || o.tag != n.tag || o.name != n.name || o.partner != none && int(o.partner) != i || o.free() != n.free() {
			return false
		}
	}
	places := 0
	for i := range int32(len(m.old.items)) {
		if m.old.items[i].hash == m.new.items[i].hash {
			continue
		}
		had, has := m.old.ownText(i), m.new.ownText(i)
		for k := range had {
			count, isTyped := placesTyped(textIn(before, had[k]), textIn(after, has[k]))
			if places += count; !isTyped || places > mostTypedPlaces {
				return false
			}
		}
	}
	return true
}

// linkInPlace links each item to the one that has its index.
func (m *Matching) linkInPlace() {
	for i := int32(1); int(i) < len(m.old.items); {
		it := &m.old.items[i]
		if it.free() && m.linkable(it) {
			m.link(i, i)
		}
		if !it.free() && it.hash == m.new.items[i].hash {
			i = it.after
		} else {
			i++
		}
	}
}

// ownText returns what lies before, between and after an item's children.
func (o *outline) ownText(i int32) (gaps []align.Span) {
	from := int(o.items[i].pos) + 1
	for _, child := range o.children(i) {
		gaps, from = append(gaps, align.Span{From: from, To: int(o.items[child].pos)}), int(o.items[child].end)
	}
	return append(gaps, align.Span{From: from, To: int(o.items[i].end) - 1})
}

// textIn returns the texts and comments of a span with no element. It must not be modified.
func textIn(root *tree.Node, where align.Span) (text []byte) {
	for leaf := range root.Leaves(where.From, where.To) {
		part := leaf.Node.Text()
		if leaf.Part == tree.Characters {
			part = leaf.Text()
		}
		if text == nil {
			text = slices.Clip(part)
		} else {
			text = append(text, part...)
		}
	}
	return text
}

// placesTyped counts where a text has more than it had. isTyped is false if it has lost more than white space.
func placesTyped(had, has []byte) (count int, isTyped bool) {
	head, tail := align.Ends(had, has)
	if head+tail >= len(had) {
		return min(1, len(has)-len(had)), true
	}
	if max(len(had), len(has))-head-tail > longestTyped {
		return 0, false
	}
	changes := align.Words(align.Text{Bytes: had}, align.Text{Bytes: has})
	for _, c := range changes {
		old, now := bytes.TrimSpace(had[c.Old.From:c.Old.To]), has[c.New.From:c.New.To]
		if head, tail := align.Ends(old, now); head+tail < len(old) && !bytes.Contains(now, old) {
			return 0, false
		}
	}
	return len(changes), true
}
