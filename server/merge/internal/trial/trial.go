// Package trial makes merges whose right answer is known, and judges results.
//
// A trial is a page with some like items. A person edits one, while a program
// rewrites them all in several ways at once. The place of the edit is marked in
// the page before the program sees it, so the same edit can be made afterwards.
package trial

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"htmlclay/server/merge/internal/reference"
)

// Trial is three versions of a page, and what their merge should be.
type Trial struct {
	Base, Mine, Theirs, Want string
	// Edit and Rewrites name what the person and the program did.
	Edit     string
	Rewrites []string
	// Contested is set if there is no one right answer: the two sides are at odds,
	// or the edited item has a twin, or lost all the words that it alone had.
	Contested bool

	// alsoRight, if set, has the two sides' new items in the other order, where both came at one place.
	alsoRight string
	// atOdds is set if no result is right without a conflict.
	atOdds bool
	// anyOrder is set if the items may come in any order.
	anyOrder bool
	// twin is set if another item has the same words as the edited one, so that
	// either may get the edit.
	twin bool
	// undecidable is set if the versions do not show which item was deleted or moved. Only damage counts then.
	undecidable bool
	// byLines compares the words of each line, and not the tags.
	byLines bool
}

// Shape makes the source of a page. Its items are the children of the element
// with a data-items attribute, which says how many siblings make one item.
type Shape func(*rand.Rand) string

const (
	itemsAttribute = "data-items"
	// These mark the edited item, and the one that an item is put after.
	editedAttribute = "data-edited"
	anchorAttribute = "data-anchor"
	// doneAttribute is the one that a person sets.
	doneAttribute = "data-done"
	// These mark the edited words.
	startMark = "\ue000"
	endMark   = "\ue001"
)

// page is a tree and its items.
type page struct {
	*rand.Rand
	root, container *html.Node
	items           []*item
	// common are the words that all items had at first.
	common []string
	// reordered is set if the program moved items.
	reordered bool
	// gone is set if it deleted or replaced the edited item.
	gone, replaced bool
	// deleted is set if it deleted any item.
	deleted bool
}

// item is one or more siblings.
type item struct {
	nodes []*html.Node
	// outer are the nodes, or the wrapper around them.
	outer []*html.Node
}

func load(source string, random *rand.Rand) *page {
	root, _ := reference.Parse(source) // a string reader never fails
	p := &page{Rand: random, root: root}
	p.container = find(root, func(n *html.Node) bool { return attribute(n, itemsAttribute) != "" })[0]
	size := int(attribute(p.container, itemsAttribute)[0] - '0')
	for nodes := range slices.Chunk(elementsIn(p.container), size) {
		p.items = append(p.items, &item{nodes: nodes, outer: nodes})
	}
	p.common = p.items[0].words()
	for _, it := range p.items {
		words := it.words()
		p.common = slices.DeleteFunc(p.common, func(word string) bool { return !slices.Contains(words, word) })
	}
	return p
}

// New makes the trial of a seed. Shapes of different names get different edits for it.
func New(name string, shape Shape, seed uint64) Trial {
	random := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(name)))))
	p := load(shape(random), random)
	edit := p.markEdit()
	marked := reference.Serialize(p.root)
	t := Trial{Base: unmarked(p.root), Edit: edit.name, byLines: edit.byLines}
	t.twin = p.hasTwin()

	mine := load(marked, random)
	edit.make(mine)
	t.Mine = unmarked(mine.root)

	edited := p.marked(editedAttribute)
	had := edited.words()
	anchor := slices.Index(p.items, p.marked(anchorAttribute)) - slices.Index(p.items, edited)
	// Of two that change places, either may be the one that moved.
	swaps := edit.name == moveItem && (anchor == 1 || anchor == -2)
	own := p.ownWords(edited)
	older := slices.Clone(p.items)
	t.Rewrites = p.rewrite()
	nameless := !p.gone && len(own) > 0 && !slices.ContainsFunc(edited.words(), func(word string) bool { return slices.Contains(own, word) })
	t.Theirs = unmarked(p.root)
	switch edit.name {
	case deleteItem:
		t.atOdds = !p.gone && slices.ContainsFunc(edited.words(), func(word string) bool { return count(edited.words(), word) > count(had, word) })
	case deleteWords, addItem, moveItem:
	default:
		t.atOdds = p.gone
	}
	t.atOdds = t.atOdds && !t.twin
	t.anyOrder = t.twin || swaps && slices.Contains(t.Rewrites, addItems) || p.reordered && edit.name == moveItem || p.gone && (edit.name == addItem || edit.name == moveItem)
	t.undecidable = t.twin && (p.gone || p.deleted || edit.name == moveItem)
	// An item that lost its own words looks like a new one, which my deletion or my new item has nothing to do with.
	t.undecidable = t.undecidable || nameless && (edit.name == deleteItem || edit.name == addItem)
	t.Contested = t.atOdds || t.anyOrder || p.replaced || nameless
	if !p.gone || edit.name == addItem {
		edit.make(p)
	}
	t.Want = unmarked(p.root)
	if last := p.lastNewAfter(edited, older); edit.name == addItem && last != nil {
		added := edited.outer[len(edited.outer)-1].NextSibling.NextSibling
		putAfter(last.outer[len(last.outer)-1], added)
		t.alsoRight = unmarked(p.root)
	}
	return t
}

// lastNewAfter returns the last of the program's new items that directly follow an item, if it left the older ones in order.
func (p *page) lastNewAfter(it *item, older []*item) (last *item) {
	isNew := func(each *item) bool { return !slices.Contains(older, each) }
	if !slices.Equal(older, slices.DeleteFunc(slices.Clone(p.items), isNew)) {
		return nil
	}
	for _, next := range p.items[slices.Index(p.items, it)+1:] {
		if !isNew(next) || next.outer[0].Parent != it.outer[0].Parent {
			break
		}
		last = next
	}
	return last
}

func count(words []string, word string) (times int) {
	for _, each := range words {
		if each == word {
			times++
		}
	}
	return times
}

var marks = strings.NewReplacer(
	startMark, "", endMark, "", " "+editedAttribute+`="1"`, "", " "+anchorAttribute+`="1"`, "",
	" "+itemsAttribute+`="1"`, "", " "+itemsAttribute+`="2"`, "", " "+itemsAttribute+`="3"`, "",
)

func unmarked(root *html.Node) string { return marks.Replace(reference.Serialize(root)) }

func (p *page) marked(name string) *item {
	for _, it := range p.items {
		if attribute(it.nodes[0], name) != "" {
			return it
		}
	}
	return nil
}

func (p *page) hasTwin() bool {
	isTwin := func(marked *item) bool {
		return marked != nil && slices.ContainsFunc(p.items, func(other *item) bool {
			return other != marked && slices.Equal(other.words(), marked.words())
		})
	}
	return isTwin(p.marked(editedAttribute)) || isTwin(p.marked(anchorAttribute))
}

// ownWords returns the words of an item that no other has.
func (p *page) ownWords(it *item) []string {
	own := it.words()
	for _, other := range p.items {
		if others := other.words(); other != it {
			own = slices.DeleteFunc(own, func(word string) bool { return slices.Contains(others, word) })
		}
	}
	return slices.DeleteFunc(own, func(word string) bool { return word[0] <= '9' })
}

func (it *item) texts() (texts []*html.Node) {
	for _, n := range it.nodes {
		texts = append(texts, find(n, isProse)...)
	}
	return texts
}

func (it *item) words() (words []string) {
	for _, n := range it.texts() {
		words = append(words, wordsOf(marks.Replace(n.Data))...)
	}
	return words
}
