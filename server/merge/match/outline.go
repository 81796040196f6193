package match

import (
	"slices"
	"sort"

	"htmlclay/server/merge/align"
)

const (
	oldSide = iota
	newSide
)

const none = -1

type flags uint32

const (
	// stretch: the item stands for equal siblings, and has no words.
	stretch flags = 1 << iota
	// large: the item was linked by hashes, and its words are only those that changed.
	large
	inline
	// flows: an inline element among words, or a line break.
	flows
	cell
	heading
	// row: an li or a tr.
	row
	// wraps: all its words are in its only child.
	wraps
	// list: a ul or an ol.
	list
	// hasID: the item's first word is its id.
	hasID
	// holdsBlocks: some descendant is neither inline nor void.
	holdsBlocks
	// holdsText: a script or the like, which can hold nothing else.
	holdsText
	// ownsWords: some of its text is in no child.
	ownsWords
	holdsLink
	doubtful
	// byPlace: the item has little but its place in common with its partner.
	byPlace
	// grouped: the item's link stands for a group.
	grouped
	// absorbed: the item is another member of a group.
	absorbed
	// lookedInto: the item equals its partner, but parts of them have links of their own.
	lookedInto
	// isTwin: Twin has handed the item out.
	isTwin
	// settled: the item's content is linked.
	settled
)

// item is an element. Items are listed as their start tags come, so the
// descendants of each are those up to its index after.
type item struct {
	hash          uint64
	pos, end      int32
	parent, after int32
	// first..last are the indexes of its words, and its descendants'.
	first, last int32
	partner     int32
	// weight is that of its words which both trees have.
	weight float32
	// sum is equal for items with the same words, and lead for items that have
	// the same text between them and the element before.
	sum, lead uint32
	// tag covers the name and attributes, and class only the first class, with zero for none.
	tag, class uint16
	name       uint16
	flags      flags
}

func (it *item) is(f flags) bool  { return it.flags&f != 0 }
func (it *item) span() align.Span { return align.Span{From: int(it.pos), To: int(it.end)} }
func (it *item) free() bool       { return it.partner == none && !it.is(absorbed) }

// outline is the part of a tree that changed, in little memory.
type outline struct {
	items []item
	words []wordID
}

// extent is a range of items: some siblings and their descendants.
type extent struct{ from, to int32 }

func (e extent) empty() bool        { return e.from == e.to }
func (e extent) holds(i int32) bool { return e.from <= i && i < e.to }

func (o *outline) within(i int32) extent { return extent{i + 1, o.items[i].after} }
func (o *outline) whole(i int32) extent  { return extent{i, o.items[i].after} }

func (o *outline) wordsOf(i int32) []wordID { return o.words[o.items[i].first:o.items[i].last] }

func (o *outline) nested(a, b int32) bool { return o.whole(a).holds(b) || o.whole(b).holds(a) }

// next returns an item's next sibling, or none.
func (o *outline) next(i int32) int32 {
	if it := &o.items[i]; it.parent != none && it.after < o.items[it.parent].after {
		return it.after
	}
	return none
}

// previous returns an item's previous sibling, or none.
func (o *outline) previous(i int32) int32 {
	parent := o.items[i].parent
	for i--; i != parent && o.items[i].parent != parent; {
		i = o.items[i].parent
	}
	if i == parent {
		return none
	}
	return i
}

func (o *outline) children(i int32) (children []int32) {
	for child := i + 1; child < o.items[i].after; child = o.items[child].after {
		children = append(children, child)
	}
	return children
}

func (o *outline) span(e extent) align.Span {
	return align.Span{From: int(o.items[e.from].pos), To: int(o.items[o.lastIn(e)].end)}
}

// lastIn returns the last of an extent's siblings.
func (o *outline) lastIn(e extent) int32 {
	last := e.from
	for o.items[last].after < e.to {
		last = o.items[last].after
	}
	return last
}

// owner returns an item's nearest ancestor that is linked or in a group.
func (o *outline) owner(i int32) int32 {
	for i = o.items[i].parent; i != none && o.items[i].free(); {
		i = o.items[i].parent
	}
	return i
}

// outermostLinked lists the linked items of an extent that are in no other.
// A group counts as its linked member, unless it is the extent.
func (o *outline) outermostLinked(e extent, isGroup bool) (linked []int32) {
	for i := e.from; i < e.to; {
		switch it := &o.items[i]; {
		case it.is(grouped|absorbed) && isGroup, it.free():
			i++
		case it.is(absorbed):
			i = it.after
		default:
			linked, i = append(linked, i), it.after
		}
	}
	return linked
}

// holdsAnyLink reports whether a descendant of an item is linked.
func (o *outline) holdsAnyLink(i int32) bool {
	return slices.ContainsFunc(o.items[i+1:o.items[i].after], func(it item) bool { return !it.free() })
}

// holder returns the innermost item that has the word at an index.
func (o *outline) holder(word int32) int32 {
	i := int32(sort.Search(len(o.items), func(i int) bool { return o.items[i].first > word }) - 1)
	for o.items[i].last <= word {
		i = o.items[i].parent
	}
	return i
}
