package match

import (
	"bytes"
	"hash/crc32"
	"slices"

	"htmlclay/server/merge/tree"
	"htmlclay/server/scan"
)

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
	it.hash, it.tag, it.name = n.Hash, uint16(n.TagHash), b.nameOf(n)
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

// nameOf numbers the types of element.
func (b *outliner) nameOf(n *tree.Node) uint16 {
	number, known := b.names[n.TypeHash()]
	if !known {
		number = uint16(len(b.names))
		b.names[n.TypeHash()] = number
	}
	return number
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
	followsWord := false
	for text = text[:min(len(text), longestText)]; len(text) > 0; {
		var w word
		if w, text = firstWord(text); w.key == 0 {
			continue
		}
		if w.kind == shortNumber && followsWord {
			w.key += hashPrime // the 8 of "Room 8" is not that of a list that was numbered
		}
		followsWord = w.kind == plainWord
		b.addWord(w)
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
