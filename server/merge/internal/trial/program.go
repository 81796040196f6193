package trial

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// rewrite is one thing that a program does to the items. It reports whether it applies.
type rewrite struct {
	name string
	// oneIn is how seldom it is tried.
	oneIn int
	make  func(*page) bool
}

const addItems = "add items"

// rewrites are made in this order.
var rewrites = []rewrite{
	{"reword", 5, (*page).reword},
	{"update figures", 8, (*page).updateFigures},
	{"delete items", 7, (*page).deleteItems},
	{addItems, 6, (*page).addItems},
	{"replace the item", 25, (*page).replaceItem},
	{"sort", 3, (*page).sort},
	{"shuffle", 6, (*page).shuffle},
	{"move one", 6, (*page).moveOne},
	{"swap columns", 6, (*page).swapColumns},
	{"number", 5, (*page).number},
	{"add a child", 5, (*page).addChild},
	{"add classes", 4, (*page).addClasses},
	{"add ids", 10, (*page).addIDs},
	{"wrap texts", 5, (*page).wrapTexts},
	{"wrap contents", 8, (*page).wrapContents},
	{"retag", 5, (*page).retag},
	{"wrap items", 4, (*page).wrapItems},
	{"group", 6, (*page).group},
	{"wrap all", 8, (*page).wrapAll},
	{"list the titles", 12, (*page).listTitles},
	{"reformat", 4, (*page).reformat},
}

func (p *page) rewrite() (names []string) {
	for len(names) == 0 {
		for _, r := range rewrites {
			if p.IntN(r.oneIn) == 0 && r.make(p) {
				names = append(names, r.name)
			}
		}
	}
	return names
}

func (p *page) newWord() string {
	var word strings.Builder
	for range 4 {
		word.WriteString(pick(p.Rand, []string{"ba", "ke", "li", "mo", "nu", "ra", "se", "ti", "vo", "zu"}))
	}
	return word.String()
}

// changeWords replaces some words of a text, but none that is marked or next to a mark.
func changeWords(n *html.Node, change func(word string) string) (changed bool) {
	places := wordPlaces(n.Data)
	from, to := strings.Index(n.Data, startMark), strings.Index(n.Data, endMark)
	for i, place := range slices.Backward(places) {
		if from >= 0 && places[min(i+2, len(places)-1)][1] >= from && places[max(0, i-2)][0] <= to {
			continue
		}
		word := n.Data[place[0]:place[1]]
		if other := change(word); other != word {
			n.Data, changed = n.Data[:place[0]]+other+n.Data[place[1]:], true
		}
	}
	return changed
}

// reword changes one word in eight of the longer texts.
func (p *page) reword() (changed bool) {
	const long = 8
	for _, it := range p.items {
		for _, n := range it.texts() {
			if len(wordsOf(n.Data)) < long {
				continue
			}
			did := changeWords(n, func(word string) string {
				if p.IntN(long) > 0 || p.isRare(word) {
					return word
				}
				return p.newWord()
			})
			changed = changed || did
		}
	}
	return changed
}

// isRare reports whether a word is a name or a number, which may be all that tells an item apart.
func (*page) isRare(word string) bool { return strings.ToLower(word) != word || word[0] <= '9' }

func (p *page) updateFigures() (changed bool) {
	for _, it := range p.items {
		for _, n := range it.texts() {
			if attribute(n.Parent, "class") == "figure" && changeWords(n, func(string) string { return fmt.Sprint(p.IntN(60)) }) {
				changed = true
			}
		}
	}
	return changed
}

func (p *page) deleteItems() bool {
	index := p.IntN(len(p.items))
	it := p.items[index]
	if it == p.marked(anchorAttribute) || len(p.items) < 3 {
		return false
	}
	p.gone, p.deleted = it == p.marked(editedAttribute), true
	takeOut(it.outer...)
	p.items = slices.Delete(p.items, index, index+1)
	return true
}

// lookAlike returns a new item with the words that all have, and others for the rest.
func (p *page) lookAlike(model *item) *item {
	added := &item{}
	for _, n := range model.nodes {
		added.nodes = append(added.nodes, clone(n))
	}
	isOption := func(n *html.Node) bool { return n.Type == html.TextNode && is(n.Parent, "option") }
	for _, n := range append(added.texts(), find(added.nodes[0], isOption)...) {
		changeWords(n, func(word string) string {
			if slices.Contains(p.common, word) {
				return word
			}
			return p.newWord()
		})
	}
	for _, n := range added.nodes {
		for _, each := range append(find(n, isElement), n) {
			for i, a := range each.Attr {
				if a.Key != "class" && a.Key != "style" {
					each.Attr[i].Val = p.newWord()
				}
			}
		}
	}
	added.outer = added.nodes
	return added
}

func (p *page) addAfter(index int, added *item) {
	outer := p.items[index].outer
	putAfter(outer[len(outer)-1], added.outer...)
	p.items = slices.Insert(p.items, index+1, added)
}

func (p *page) addItems() bool {
	for range 1 + p.IntN(2) {
		index := p.IntN(len(p.items))
		// Two new items at one place may come in either order.
		if it := p.items[index]; it != p.marked(editedAttribute) && it != p.marked(anchorAttribute) {
			p.addAfter(index, p.lookAlike(pick(p.Rand, p.items)))
		}
	}
	return true
}

// replaceItem puts a look-alike in the place of the edited item.
func (p *page) replaceItem() bool {
	it := p.marked(editedAttribute)
	if it == nil || p.marked(anchorAttribute) != nil {
		return false
	}
	index, other := slices.Index(p.items, it), p.lookAlike(it)
	if slices.Equal(other.words(), it.words()) {
		return false
	}
	p.addAfter(index, other)
	takeOut(it.outer...)
	p.items, p.gone, p.replaced = slices.Delete(p.items, index, index+1), true, true
	return true
}

// arrange puts the items in the places of those of an older order.
func (p *page) arrange(older []*item) bool {
	places := make([]*html.Node, len(older))
	for i, it := range older {
		places[i] = text("")
		it.outer[0].Parent.InsertBefore(places[i], it.outer[0])
		detach(it.outer[0])
		takeOut(it.outer[1:]...)
	}
	for i, it := range p.items {
		places[i].Parent.InsertBefore(it.outer[0], places[i])
		putAfter(it.outer[0], it.outer[1:]...)
		detach(places[i])
	}
	p.reordered = true
	p.renumber()
	return true
}

func (p *page) renumber() {
	for i, it := range p.items {
		for _, n := range it.texts() {
			if attribute(n.Parent, "class") == "rank" {
				changeWords(n, func(string) string { return fmt.Sprint(i + 1) })
			}
		}
	}
}

func (p *page) sort() bool {
	older := slices.Clone(p.items)
	key := func(it *item) string { return strings.TrimLeft(strings.Join(it.words(), " "), "0123456789 ") }
	slices.SortStableFunc(p.items, func(a, b *item) int { return strings.Compare(key(a), key(b)) })
	if slices.Equal(older, p.items) {
		slices.Reverse(p.items)
	}
	return p.arrange(older)
}

func (p *page) shuffle() bool {
	older := slices.Clone(p.items)
	p.Shuffle(len(p.items), func(i, j int) { p.items[i], p.items[j] = p.items[j], p.items[i] })
	return p.arrange(older)
}

func (p *page) moveOne() bool {
	older := slices.Clone(p.items)
	it := p.marked(editedAttribute)
	if it == nil || p.IntN(2) == 0 {
		it = pick(p.Rand, p.items)
	}
	p.items = slices.Insert(slices.DeleteFunc(p.items, func(other *item) bool { return other == it }), 0, it)
	return p.arrange(older)
}

func (p *page) swapColumns() bool {
	if !is(p.items[0].nodes[0], "tr") {
		return false
	}
	for _, row := range find(p.container.Parent, func(n *html.Node) bool { return is(n, "tr") }) {
		if cells := elementsIn(row); len(cells) > 1 {
			row.AppendChild(detach(cells[0]))
		}
	}
	return true
}

func (p *page) number() bool {
	for i, it := range p.items {
		switch texts := it.texts(); {
		case is(it.nodes[0], "tr"):
			it.nodes[0].InsertBefore(element("td", text(fmt.Sprint(i+1))), it.nodes[0].FirstChild)
		// Nothing would show which of two equal numbers is the new one.
		case len(texts) > 0 && !strings.HasPrefix(strings.TrimSpace(marks.Replace(texts[0].Data)), fmt.Sprint(i+1, ".")):
			texts[0].Data = fmt.Sprint(i+1, ". ", texts[0].Data)
		}
	}
	return true
}

func (p *page) addChild() bool {
	own := p.IntN(2) == 0
	for _, it := range p.items {
		words := " Edit this"
		if own {
			words = " " + p.newWord() + " " + p.newWord()
		}
		last := it.nodes[len(it.nodes)-1]
		child := element("small", text(words))
		switch {
		case is(last, "tr"):
			child = element("td", child)
		case is(last, "section div article"):
			child = element("p", child)
		case is(last, "img hr br input ul ol table"):
			continue
		}
		last.AppendChild(child)
	}
	return true
}

func (p *page) addClasses() bool {
	for i, it := range p.items {
		setAttribute(it.nodes[0], "class", strings.TrimSpace(attribute(it.nodes[0], "class")+" "+[]string{"odd", "even"}[i%2]))
	}
	return true
}

func (p *page) addIDs() bool {
	for i, it := range p.items {
		setAttribute(it.nodes[0], "id", fmt.Sprint("item-", i+1))
	}
	return true
}

func (p *page) wrapTexts() bool {
	for _, it := range p.items {
		for _, n := range it.texts() {
			wrap(element("span"), n)
		}
	}
	return true
}

func (p *page) wrapContents() bool {
	for _, it := range p.items {
		if n := it.nodes[0]; is(n, "li section div article") && n.FirstChild != nil {
			setAttribute(wrap(element("div"), n.FirstChild, n.LastChild), "class", "body")
		}
	}
	return is(p.items[0].nodes[0], "li section div article")
}

func (p *page) retag() bool {
	first := p.items[0].nodes[0]
	names := map[string]string{"section": "article", "article": "section", "div": "section", "h2": "h3", "h3": "h4", "p": "div"}
	switch {
	case is(first, "li") && p.IntN(3) == 0:
		rename(p.container, map[bool]string{true: "ul", false: "ol"}[is(p.container, "ol")])
		return true
	case is(first, "li") && p.IntN(2) == 0 && is(p.container, "ul ol"):
		p.tabulate()
		return true
	case is(first, "li"):
		rename(p.container, "div")
		names = map[string]string{"li": "div"}
	case is(first, "tr"):
		table := p.container.Parent
		for _, n := range append(find(table, func(n *html.Node) bool { return is(n, "caption thead tbody tfoot tr td th table") }), table) {
			setAttribute(n, "class", strings.TrimSpace(attribute(n, "class")+" "+n.Data))
			rename(n, "div")
		}
		return true
	}
	for _, it := range p.items {
		for _, n := range it.nodes {
			for _, each := range append(find(n, isElement), n) {
				if name := names[each.Data]; name != "" && (each == n || each.Data != "li") {
					rename(each, name)
				}
			}
		}
	}
	return true
}

// tabulate makes a table of a list.
func (p *page) tabulate() {
	rename(p.container, "tbody")
	wrap(element("table"), p.container)
	for _, it := range p.items {
		row := it.nodes[0]
		if rename(row, "tr"); row.FirstChild != nil {
			wrap(element("td"), row.FirstChild, row.LastChild)
		}
	}
}

func (p *page) wrapItems() bool {
	if is(p.items[0].nodes[0], "tr li td th "+inlineNames) {
		return false
	}
	for _, it := range p.items {
		card := wrap(element("div"), it.outer...)
		setAttribute(card, "class", "card")
		it.outer = []*html.Node{card}
	}
	return true
}

// group deals the items out to two or three containers, each with a heading.
func (p *page) group() bool {
	if is(p.container, "body p tr "+inlineNames) {
		return false
	}
	previous := p.container
	groups := []*html.Node{p.container}
	for range 1 + p.IntN(2) {
		next := element(p.container.Data, text("\n"))
		putAfter(previous, next)
		previous, groups = next, append(groups, next)
	}
	for _, it := range p.items {
		home := pick(p.Rand, groups)
		takeOut(it.outer...)
		for _, n := range it.outer {
			home.AppendChild(n)
			home.AppendChild(text("\n"))
		}
	}
	for _, home := range groups {
		title := text("Group " + p.newWord())
		if is(home, "tbody thead") {
			home.InsertBefore(element("tr", element("th", title)), home.FirstChild)
		} else {
			home.Parent.InsertBefore(element("h4", title), home)
		}
	}
	p.reordered = true
	return true
}

// outermost returns the container, or the table that it is part of.
func (p *page) outermost() *html.Node {
	n := p.container
	for is(n, "tbody thead tr") {
		n = n.Parent
	}
	return n
}

func (p *page) wrapAll() bool {
	if is(p.container, "body "+inlineNames) || !is(p.outermost().Parent, "body main div section article li nav") {
		return false
	}
	setAttribute(wrap(element("div"), p.outermost()), "class", "scroll")
	return true
}

// listTitles adds a table of contents, so that each item's first words come twice.
func (p *page) listTitles() bool {
	contents := element("nav")
	for _, it := range p.items {
		if texts := it.texts(); len(texts) > 0 {
			contents.AppendChild(element("a", text(marks.Replace(texts[0].Data))))
			contents.AppendChild(text("\n"))
		}
	}
	body := find(p.root, func(n *html.Node) bool { return is(n, "body") })[0]
	body.InsertBefore(contents, body.FirstChild)
	return true
}

// reformat indents each block and wraps long lines, or else takes out all the white space between blocks.
func (p *page) reformat() bool {
	minify := p.IntN(4) == 0
	var indent func(n *html.Node, depth int)
	indent = func(n *html.Node, depth int) {
		if is(n, "pre script style textarea title select noscript iframe") || n.Namespace != "" {
			return
		}
		line := "\n" + strings.Repeat("  ", depth)
		if minify {
			line = ""
		}
		for _, child := range slices.Collect(n.ChildNodes()) {
			switch {
			case isElement(child):
				indent(child, depth+1)
				if isBlock(child) && !is(child, "img br input button label") {
					n.InsertBefore(text(line), child)
				}
			case child.Type != html.TextNode:
			case strings.TrimSpace(child.Data) == "" && (child.NextSibling == nil || isBlock(child.NextSibling)) && isBlock(n):
				detach(child)
			case !minify:
				child.Data = wrapLines(child.Data, line)
			}
		}
		if isBlock(n) && n.FirstChild != nil && (isBlock(n.LastChild) || len(n.FirstChild.Data) > lineLength) {
			n.InsertBefore(text(line), n.FirstChild)
			n.AppendChild(text(strings.TrimSuffix(line, "  ")))
		}
	}
	indent(find(p.root, func(n *html.Node) bool { return is(n, "body") })[0], 1)
	return true
}

const lineLength = 40

func wrapLines(words, line string) string {
	var out strings.Builder
	length, spaced := 0, false
	for _, r := range words {
		switch {
		case r != ' ' && r != '\n' && r != '\t':
			out.WriteRune(r)
			length, spaced = length+1, false
			continue
		case spaced:
		case length > lineLength:
			out.WriteString(line)
			length = 0
		default:
			out.WriteByte(' ')
		}
		spaced = true
	}
	return out.String()
}
