package merge

import (
	"slices"
	"sort"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// image is what became of a stretch of the base on their side.
type image struct {
	// spans ascend, and do not touch.
	spans []span
	// changed is set if they changed anything in it, and scattered if they moved elements
	// into it or out of it, or may have.
	changed, scattered bool
}

func (m *merger) imageOf(where span) (img image) {
	for _, e := range m.theirs.near(where) {
		switch {
		case e.kind == unchanged:
			if same := (span{From: max(e.Old.From, where.From), To: min(e.Old.To, where.To)}); same.Len() > 0 {
				img.spans = append(img.spans, same.Shifted(e.New.From-e.Old.From))
				img.changed = img.changed || e.content.link.Kind != match.Equal
				img.scattered = img.scattered || e.content.link.Doubtful && contains(where, e.content.link.Old)
			}
		case !inside(where, e.Old):
		case e.kind == arrival:
			img.scattered = img.scattered || !contains(where, e.link.Old)
		case e.kind == departure:
			img.scattered = img.scattered || e.link.Rehomed && !m.isMovedByMe(e.Old)
		case !e.deletes():
			img.spans, img.changed = append(img.spans, e.New), true
		}
	}
	img.spans = united(img.spans)
	return img
}

func (m *merger) isMovedByMe(element span) bool { return m.moves[element] != nil }

// united sorts spans, and joins those that touch.
func united(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.From - b.From })
	joined := spans[:0]
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.From <= joined[last].To {
			joined[last] = union(joined[last], s)
		} else if s.Len() > 0 {
			joined = append(joined, s)
		}
	}
	return joined
}

// without returns ascending spans less some others, which ascend and do not overlap.
func without(spans, holes []span) (rest []span) {
	for _, s := range spans {
		first := sort.Search(len(holes), func(i int) bool { return holes[i].To > s.From })
		for _, hole := range holes[first:] {
			if hole.From >= s.To {
				break
			}
			if hole.From > s.From {
				rest = append(rest, span{From: s.From, To: hole.From})
			}
			s.From = hole.To
		}
		if s.Len() > 0 {
			rest = append(rest, s)
		}
	}
	return rest
}

// withoutLoneTags leaves out of some spans the tags of the elements that they have only part of.
func withoutLoneTags(root *tree.Node, spans []span) (whole []span) {
	for _, s := range spans {
		for piece := range root.Pieces(s.From, s.To) {
			if piece.Part == tree.Whole || piece.Part == tree.Characters {
				whole = append(whole, spanOfPiece(piece))
			}
		}
	}
	return united(whole)
}

// withWrappers returns the positions of an element of theirs, with the new elements that wrap it alone.
func (c counterpart) withWrappers() span {
	root, outer := c.owner.side.root, c.New
	if c.owner.link.Kind == match.Equal || c.Rehomed {
		return outer
	}
	for n := root.At(outer.From); !boundToParent[n.Name()] && n.Parent != nil; n = n.Parent {
		if !c.owner.side.wrapsOnly(n.Parent, outer) {
			break
		}
		outer = spanOf(n.Parent)
	}
	return outer
}

// withNewFollowers extends an element over the new ones after it, up to a heading.
// They belong with it, as a paragraph that was added to a section does.
func (s *side) withNewFollowers(element span) span {
	for n := range siblings(s.root.At(element.To-1), true) {
		if n.Heading() || s.matching.HasOthers(spanOf(n), span{}) || !isBlank(s.root, span{From: element.To, To: n.Pos()}) {
			break
		}
		element.To = n.End()
	}
	return element
}

// boundToParent are the elements that belong in one kind of parent.
var boundToParent = map[string]bool{
	"li": true, "dd": true, "dt": true, "option": true, "tr": true, "td": true, "th": true,
	"tbody": true, "thead": true, "tfoot": true, "caption": true, "head": true, "body": true,
}

// wrapsOnly reports whether an element is new, and has nothing of the base but some positions.
func (s *side) wrapsOnly(wrapper *tree.Node, inner span) bool {
	const mostAdded = 1 << 10
	if wrapper.Size()-inner.Len() > mostAdded || s.matching.HasOthers(spanOf(wrapper), inner) {
		return false
	}
	wrapped := s.root.At(inner.From)
	for child := range wrapper.Unfolded() {
		if !overlap(spanOf(child), inner) && (child.Heading() || isOfOneKind(child, wrapped)) {
			return false
		}
	}
	return true
}

// isOfOneKind reports whether two nodes may be items of one list. A div can be anything, so it needs more than its name.
func isOfOneKind(a, b *tree.Node) bool {
	return a.SameType(b) && (a.Name() != "div" || a.TagHash == b.TagHash || a.ID() != 0 && b.ID() != 0)
}
