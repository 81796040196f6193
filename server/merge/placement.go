package merge

import (
	"slices"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// placement is where in their version a new element of mine goes.
type placement struct {
	*plan
	pos int
	// moved is set if it follows a sibling away from the point that lines up with mine.
	moved bool
	// siblingMoved is set if that is more than a matter of what they inserted at the point.
	siblingMoved bool
	// sibling is the element of the base that it goes beside, and theirs what they made of that.
	sibling, theirs *tree.Node
}

// amongSiblings places what I put at a point of the base after the element
// that it follows, wherever they put that. lined is their point that lines up with it.
func (p *plan) amongSiblings(pos, lined int) placement {
	if place, found := p.beside(pos, lined, false); found {
		return place
	}
	place, _ := p.beside(pos, lined, true)
	return place
}

// beforeSibling places the start of a wrapper before the element that it wraps.
func (p *plan) beforeSibling(pos, lined int) placement {
	place, _ := p.beside(pos, lined, true)
	if place.theirs == nil || place.moved {
		return place
	}
	theirs, _ := p.theirs.counterpartOf(spanOf(place.sibling))
	adjacent := isBlank(p.base, span{From: pos, To: place.sibling.Pos()})
	if theirs.moved || adjacent && !isBlank(p.theirs.root, span{From: lined, To: place.theirs.Pos()}) {
		place.pos, place.moved, place.siblingMoved = theirs.withWrappers().From, true, true
	}
	return place
}

// beside places next to the nearest sibling, after a point or before it, that both sides still have there.
func (p *plan) beside(pos, lined int, forward bool) (place placement, found bool) {
	const reach = 16
	place = placement{plan: p, pos: lined}
	parent := p.base.Around(pos, pos)
	start := pos
	for range reach {
		n := parent.At(pos - 1)
		if forward {
			n = parent.At(pos)
		}
		if n == parent || n.Kind == tree.Text && !n.Blank() {
			break
		}
		pos = n.Pos()
		if forward {
			pos = n.End()
		}
		if n.Kind != tree.Element {
			continue
		}
		theirs, found := p.theirs.counterpartOf(spanOf(n))
		if !found && p.mine.keeps(n) {
			theirs.New, found = p.theirs.matching.Twin(spanOf(n))
			theirs.moved = true
			theirs.Rehomed = found && p.theirs.root.At(theirs.New.From).Parent != p.theirs.root.Around(lined, lined)
		}
		if !found || theirs.Rehomed || p.isMovedByMe(spanOf(n)) || forward && !p.mine.keeps(n) {
			continue
		}
		place.sibling, place.theirs = n, p.theirs.root.At(theirs.New.From)
		between := span{From: n.End(), To: start}
		place.follow(theirs, forward, !forward && isBlank(p.base, between), between.Len() > 0)
		return place, true
	}
	return place, false
}

// follow goes along with the sibling if the lined-up point is no longer beside it.
// adjacent is set if no more than white space lay between the two, and spaced if anything did.
func (place *placement) follow(theirs counterpart, forward, adjacent, spaced bool) {
	root := place.plan.theirs.root
	outer := theirs.withWrappers()
	parent := root.Around(outer.From, outer.To)
	parted := !forward && (theirs.moved || adjacent && !isBlank(root, span{From: outer.To, To: place.pos}))
	sameDepth := root.Around(place.pos, place.pos).Pos() == parent.Pos()
	if sameDepth && !parted {
		return
	}
	place.moved, place.siblingMoved = true, theirs.moved || !sameDepth
	if forward {
		place.pos = outer.From
		return
	}
	place.pos = outer.To
	if next := parent.At(outer.To); spaced && next.Blank() {
		place.pos = next.End()
	}
}

// adopt gives my elements the names that they gave to their siblings, if only
// those fit the parent: a new item of a list that became a table is a row.
func (place placement) adopt(parts []part) []part {
	before, after := place.sibling, place.theirs
	if before == nil || before.SameType(after) || !boundToParent[before.Name()] && !boundToParent[after.Name()] {
		return parts
	}
	names := place.newNames()
	var adopted []part
	for _, p := range parts {
		switch {
		case p.cut != nil || p.Node.Kind != tree.Element || names[p.Node.Name()] == "":
			adopted = append(adopted, p)
		case p.Part == tree.Whole:
			adopted = place.appendRenamed(adopted, p.Node, names)
		default:
			adopted = append(adopted, part{Piece: tree.Piece{Node: p.Node.WithName(names[p.Node.Name()]), Part: p.Part}})
		}
	}
	return adopted
}

// newNames returns the names that they gave to the sibling and its children.
func (place placement) newNames() map[string]string {
	names := map[string]string{place.sibling.Name(): place.theirs.Name()}
	for child := range place.sibling.Unfolded() {
		if !child.Cell() || names[child.Name()] != "" {
			continue
		}
		names[child.Name()] = "div"
		if theirs, found := place.plan.theirs.counterpartOf(spanOf(child)); found && theirs.Kind == match.Edited {
			names[child.Name()] = place.plan.theirs.root.At(theirs.New.From).Name()
		}
	}
	return names
}

func (place placement) appendRenamed(parts []part, n *tree.Node, names map[string]string) []part {
	tags := []*tree.Node{n.WithName(names[n.Name()])}
	if tags[0].Name() == "tr" {
		tags = append(tags, place.theirs.WithName("td").WithTag([]byte("<td>")))
	}
	for _, tag := range tags {
		parts = append(parts, part{Piece: tree.Piece{Node: tag, Part: tree.Start}})
	}
	for child := range n.Unfolded() {
		if child.Cell() && names[child.Name()] != "" {
			parts = place.appendRenamed(parts, child, names)
		} else {
			parts = append(parts, partsOf(child, spanOf(child))...)
		}
	}
	for _, tag := range slices.Backward(tags) {
		parts = append(parts, part{Piece: tree.Piece{Node: tag, Part: tree.End}})
	}
	return parts
}
