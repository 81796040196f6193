package match

import (
	"bytes"
	"hash/crc32"
	"slices"
	"sort"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
	"htmlclay/server/scan"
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

// outliner makes an outline.
type outliner struct {
	outline
	*Matching
	side    int
	known   *known
	scratch tree.Scratch
	// sum is that of all the words so far, and done counts their positions.
	sum  uint32
	done int
}

func (m *Matching) outlineOf(root *tree.Node, side int, k *known) *outline {
	b := outliner{Matching: m, side: side, known: k}
	b.addElement(root, &level{parent: none})
	return &outline{b.items, b.words}
}

// level is the state of one list of children.
type level struct {
	parent int32
	lead   uint64
	// skipTo is the end of the stretch that is being passed.
	skipTo   int
	hasWords bool
}

func (b *outliner) add(n *tree.Node, l *level) {
	if n.Pos() < l.skipTo {
		return
	}
	if l.parent != none && b.items[l.parent].is(large) {
		if pair := b.known.byNode[n]; pair.end > 0 {
			b.addStretch(n, pair, l)
			return
		}
	}
	switch n.Kind {
	case tree.Element:
		b.addElement(n, l)
	case tree.Run:
		b.addChildren(n, l)
	default:
		l.lead = l.lead*31 + n.Hash
		b.done += n.Size()
		if n.Kind == tree.Text && !n.Blank() {
			l.hasWords = true
			b.addText(n.Text())
		}
	}
}

func (b *outliner) addChildren(n *tree.Node, l *level) {
	b.scratch.Lend(n)
	children := n.Children()
	for i := range children {
		b.add(&children[i], l)
	}
	b.scratch.Reclaim(n)
}

func (b *outliner) open(n *tree.Node, l *level, f flags) int32 {
	i, words := int32(len(b.items)), int32(len(b.words))
	b.items = append(withRoom(b.items, b.progress()), item{
		pos: int32(n.Pos()), parent: l.parent, after: i + 1, first: words, last: words,
		partner: none, lead: uint32(l.lead), flags: f,
	})
	l.lead = 0
	return i
}

func (b *outliner) addStretch(first *tree.Node, pair knownPair, l *level) {
	i := b.open(first, l, stretch)
	b.items[i].end, l.skipTo = int32(pair.end), pair.end
	b.known.items[pair.index][b.side] = i
}

func (b *outliner) addElement(n *tree.Node, l *level) {
	i, sum := b.open(n, l, flagsOf(n)), b.sum
	b.done += 2
	b.addAttributes(&b.items[i], n.Tag())
	inner := level{parent: i}
	var pair knownPair
	isKnown := false
	if l.parent == none || b.items[l.parent].is(large) {
		pair, isKnown = b.known.byNode[n]
	}
	if isKnown {
		b.items[i].flags |= large
		b.known.items[pair.index][b.side] = i
		for _, child := range pair.children {
			b.add(child, &inner)
		}
	} else {
		b.addChildren(n, &inner)
	}
	it := &b.items[i]
	it.hash, it.tag, it.name = n.Hash, uint16(n.TagHash), n.NameKey()
	it.end, it.after, it.last, it.sum = int32(n.End()), int32(len(b.items)), int32(len(b.words)), b.sum-sum
	if l.parent != none && (it.is(holdsBlocks) || !n.Inline() && !n.Void()) {
		b.items[l.parent].flags |= holdsBlocks
	}
	if inner.hasWords {
		it.flags |= ownsWords
		b.markFlowing(i)
	} else if it.after > i+1 && b.items[i+1].after == it.after && !b.items[i+1].is(inline) {
		it.flags |= wraps
	}
}

func flagsOf(n *tree.Node) flags {
	switch name := n.Name(); {
	case name == "br":
		return inline | flows
	case n.Inline():
		return inline
	case n.Cell():
		return cell
	case n.Heading():
		return heading
	case n.HoldsText():
		return holdsText
	case name == "li" || name == "tr":
		return row
	case name == "ul" || name == "ol":
		return list
	}
	return 0
}

// markFlowing marks the inline elements among an item's own words.
func (b *outliner) markFlowing(parent int32) {
	for i := parent + 1; i < b.items[parent].after; {
		if it := &b.items[i]; it.is(inline) && !it.is(holdsBlocks|large) {
			it.flags |= flows
			i++
		} else {
			i = it.after
		}
	}
}

// longestText is how much of one text is read for words.
const longestText = 16 << 10

func (b *outliner) addText(text []byte) {
	for text = text[:min(len(text), longestText)]; len(text) > 0; {
		var w word
		if w, text = firstWord(text); w.key != 0 {
			b.addWord(w)
		}
	}
}

// addAttributes adds the values of an item's tag as words, with any id first.
func (b *outliner) addAttributes(it *item, tag []byte) {
	for a, ok := scan.NextAttribute(tag, scan.NameEnd(tag, 1)); ok; a, ok = scan.NextAttribute(tag, a.To) {
		name, value := tag[a.From:a.NameEnd], tag[a.ValueFrom:a.ValueTo]
		if len(value) == 0 || scan.EqualFold(name, "style") {
			continue
		}
		if scan.EqualFold(name, "class") {
			first, _, _ := bytes.Cut(value, []byte(" "))
			it.class = uint16(crc32.ChecksumIEEE(first)) | 1
			continue
		}
		isDataID := scan.EqualFold(name, "data-id")
		isID := isDataID || scan.EqualFold(name, "id")
		b.addWord(attributeWord(name, value, isID))
		if last := len(b.words) - 1; isDataID || isID && !it.is(hasID) {
			b.words[it.first], b.words[last] = b.words[last], b.words[it.first]
			it.flags |= hasID
		}
	}
}

func (b *outliner) addWord(w word) {
	b.sum += w.hash()
	b.words = append(withRoom(b.words, b.progress()), b.vocabulary.add(w, b.side, b.progress()))
}

// progress is the work that is done, and all of it.
type progress struct{ done, all int }

func (b *outliner) progress() progress { return progress{b.done, b.known.size[b.side]} }

// expected returns what a count will come to at this rate, within reason.
func (p progress) expected(count int) int {
	const fewest, mostGrowth = 32, 32
	return max(fewest, count+count/4, min(count*mostGrowth, count*p.all/max(1, p.done)*21/20))
}

// withRoom returns a list with room for one more. A long one is grown to its
// final size in a few steps, where append would copy it many times.
func withRoom[T any](list []T, p progress) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, p.expected(len(list))-len(list))
}
