package trial

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// edit is something that a person does at the marks in a page.
type edit struct {
	name string
	// words is how many words are marked, at most.
	words   int
	byLines bool
	make    func(*page)
}

const (
	addItem     = "add an item"
	deleteItem  = "delete an item"
	moveItem    = "move an item"
	split       = "split"
	deleteWords = "delete"
)

var edits = []edit{
	{name: "insert before", words: 1, make: retype(func(words string) string { return "Quokka " + words })},
	{name: "insert after", words: 1, make: retype(func(words string) string { return words + " PAID" })},
	{name: "insert after", words: 1, make: retype(func(words string) string { return words + " for the wombat" })},
	{name: "replace", words: 2, make: retype(func(string) string { return "numbat quoll" })},
	{name: deleteWords, words: 2, make: retype(func(string) string { return "" })},
	{name: "format", words: 3, make: format},
	{name: "set an attribute", byLines: true, make: func(p *page) { setAttribute(p.marked(editedAttribute).nodes[0], doneAttribute, "yes") }},
	{name: split, words: 1, byLines: true, make: splitLine},
	{name: addItem, byLines: true, make: add},
	{name: deleteItem, byLines: true, make: func(p *page) { takeOut(p.marked(editedAttribute).outer...) }},
	{name: moveItem, byLines: true, make: move},
}

// markEdit picks an edit, and marks its place.
func (p *page) markEdit() edit {
	for {
		e, index := pick(p.Rand, edits), p.IntN(len(p.items))
		it := p.items[index]
		if len(it.texts()) == 0 || e.words > 0 && !p.markWords(it, e) {
			continue
		}
		if e.name == moveItem {
			anchor := p.IntN(len(p.items))
			if anchor == index || anchor == index-1 {
				continue
			}
			setAttribute(p.items[anchor].nodes[0], anchorAttribute, "1")
		}
		setAttribute(it.nodes[0], editedAttribute, "1")
		return e
	}
}

func (p *page) markWords(it *item, e edit) bool {
	n := pick(p.Rand, it.texts())
	places := wordPlaces(n.Data)
	first := p.IntN(len(places))
	last := min(len(places)-1, first+p.IntN(e.words))
	if e.name == split && (first == 0 || !is(lineOf(n), "p li dd h2 h3")) {
		return false
	}
	from, to := places[first][0], places[last][1]
	n.Data = n.Data[:from] + startMark + n.Data[from:to] + endMark + n.Data[to:]
	return true
}

// lineOf returns the innermost block around a node.
func lineOf(n *html.Node) *html.Node {
	for !isBlock(n) {
		n = n.Parent
	}
	return n
}

// markedText returns the text with the marks, and its parts before, between and after them.
func (p *page) markedText() (n *html.Node, before, words, after string) {
	n = find(p.root, func(n *html.Node) bool { return n.Type == html.TextNode && strings.Contains(n.Data, startMark) })[0]
	before, rest, _ := strings.Cut(n.Data, startMark)
	words, after, _ = strings.Cut(rest, endMark)
	return n, before, words, after
}

func retype(change func(string) string) func(*page) {
	return func(p *page) {
		n, before, words, after := p.markedText()
		n.Data = before + change(words) + after
	}
}

func format(p *page) {
	n, before, words, after := p.markedText()
	n.Parent.InsertBefore(text(before), n)
	n.Parent.InsertBefore(element("u", text(words)), n)
	n.Data = after
}

// splitLine presses Enter before the marked word.
func splitLine(p *page) {
	n, before, words, after := p.markedText()
	n.Data = before
	second := text(words + after)
	for line := lineOf(n); n != line; n = n.Parent {
		second = element(n.Parent.Data, second)
		second.Attr = clone(n.Parent).Attr
		for n.NextSibling != nil {
			second.AppendChild(detach(n.NextSibling))
		}
	}
	n.Parent.InsertBefore(second, n.NextSibling)
}

// add puts an item with new words after the marked one.
func add(p *page) {
	it := p.marked(editedAttribute)
	if it == nil {
		it = p.items[0]
	}
	name := it.nodes[0].Data
	added := element(name, text("Bilby and dunnart"))
	if name == "tr" {
		added = element(name, element("td", added.FirstChild))
	}
	putAfter(it.outer[len(it.outer)-1], added)
}

func move(p *page) {
	it, anchor := p.marked(editedAttribute), p.marked(anchorAttribute)
	nodes := slices.Clone(it.outer)
	takeOut(nodes...)
	putAfter(anchor.outer[len(anchor.outer)-1], nodes...)
}
