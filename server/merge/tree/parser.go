package tree

import "slices"

// mode is the HTML standard's insertion mode for the content of an element.
type mode uint8

const (
	inRoot mode = iota
	inHead
	inBody
	inTemplate
	inFrameset
	inOnlyText
	inCell // or caption
	inColumns
	inTable
	inSection
	inRow
)

// frame is an open element.
type frame struct {
	node  Node
	id    int
	first int // where its children begin in parser.nodes
	// paragraph is the depth of the p that a block would close, or zero.
	paragraph int
	context   uint64 // a hash of the names of the open elements
	run       folding
	// ended is set on an element that ends as soon as its open child does.
	ended bool
	// displaced is set on an element that belongs elsewhere in the tree, and
	// adopted collects such nodes: on a table, to go before it; on html, for its head.
	displaced bool
	adopted   []Node
	// trailing go after it instead: a template's rows have no table to go before.
	trailing []Node
}

type parser struct {
	scanner
	doc *document
	// at is the next byte to read. The bytes before claimed belong to a node.
	at, claimed int
	stack       []frame
	nodes       []Node // the children so far of all open elements
	lastID      int
	err         error
	// again is set while a collapsed node is parsed again, which folds nothing.
	again bool
	// keepsAll collapses nothing either, and puts all lists of children in kept.
	keepsAll bool
	kept     []Node

	active       []activeFormat
	reopened     int
	form         int // the id of the form that later form tags are ignored for
	displacedEnd int
	fostering    bool // content that has no place in a table goes before it

	headOpened     bool
	ending         ending
	rootAttributes [2]map[string]Attribute // of html and body, once their tags repeat
}

func newParser(doc *document, src []byte) *parser {
	return &parser{scanner: scanner{src: src, names: &doc.reader.names}, doc: doc}
}

func parseDocument(doc *document) (*Node, error) {
	p := newParser(doc, doc.src)
	p.openRoot()
	p.run()
	if p.err != nil {
		return nil, p.err
	}
	return p.finish(), nil
}

func (p *parser) run() {
	var t token
	for p.at < len(p.src) && p.err == nil {
		p.scan(p.at, &t)
		p.at = t.to
		switch {
		case t.kind == ignoredToken:
			p.ignore()
		case t.kind == commentToken:
			p.comment(&t)
		case p.doc.literal:
			p.literal(&t)
		default:
			p.dispatch(&t)
		}
	}
}

func (p *parser) top() *frame { return &p.stack[len(p.stack)-1] }

// ignore notes that the current token adds nothing where it stands.
func (p *parser) ignore() {
	f := p.top()
	f.node.flags |= irregular
	f.run.first = -1
}

// push adds a frame, for the caller to fill in its node and then enter.
func (p *parser) push() *frame {
	if len(p.stack) > MaxDepth {
		p.err = ErrTooDeep
	}
	p.lastID++
	p.stack = append(p.stack, frame{})
	f := p.top()
	f.id = p.lastID
	return f
}

// enter derives the top frame's state from its parent's.
func (p *parser) enter() {
	depth := len(p.stack) - 1
	f := &p.stack[depth]
	f.first, f.run = len(p.nodes), folding{first: -1}
	if depth == 0 {
		return
	}
	parent := &p.stack[depth-1]
	f.context = mix(parent.context, f.node.name.hash)
	f.node.mode = modeInside(&f.node, parent.node.mode)
	f.displaced = f.displaced || p.fostering && parent.node.is(tableFrame)
	switch {
	case f.node.named("p"):
		f.paragraph = depth
	case f.node.boundsScope() || f.node.named("button"):
		f.paragraph = 0
	default:
		f.paragraph = parent.paragraph
	}
}

func (n *Node) named(text string) bool { return n.space == htmlSpace && n.name.text == text }

func modeInside(n *Node, outer mode) mode {
	if n.is(special) {
		switch n.name.text {
		case "head":
			return inHead
		case "body":
			return inBody
		case "frameset":
			return inFrameset
		case "template":
			return inTemplate
		case "table":
			return inTable
		case "tbody", "thead", "tfoot":
			return inSection
		case "tr":
			return inRow
		case "td", "th", "caption":
			return inCell
		case "colgroup":
			return inColumns
		}
	}
	return outer
}

// open starts the element of a start tag, and ends it too if it cannot hold
// other elements. It returns false if the element is not left open.
func (p *parser) open(t *token, space namespace) bool {
	if p.foldOrSkip(t) {
		return false
	}
	f := p.push()
	n := &f.node
	n.doc, n.name, n.space, n.TagHash = p.doc, t.name, space, tagHash(t.name, t.attributes)
	n.start, n.tag, n.tagEnd = int32(p.claimed), int32(t.from), int32(t.to)
	if p.claimed != t.from {
		n.flags |= irregular
	}
	f.displaced = p.stack[len(p.stack)-2].node.mode == inRoot && n.is(belongsInHead) && !p.doc.literal
	p.enter()
	if n.is(dropsNewline) {
		p.at += leadingNewline(p.src[p.at:])
	}
	n.inner, p.claimed = int32(p.at), p.at
	switch {
	case n.is(void):
		p.close(p.at)
	case space != htmlSpace && t.selfClosing:
		n.flags |= selfClosed
		p.close(p.at)
	case n.is(rawText | escapableText):
		p.readOnlyText()
	default:
		if n.is(marksFormatting) && !p.doc.literal {
			p.active = append(p.active, activeFormat{})
		}
		return true
	}
	return false
}

// openImplied starts an element whose start tag the source leaves out.
func (p *parser) openImplied(name *name) *Node {
	n := &p.push().node
	n.doc, n.name, n.TagHash, n.flags = p.doc, name, tagHash(name, 0), omitsTags
	n.start, n.inner = int32(p.claimed), int32(p.claimed)
	p.enter()
	return n
}

// unwritten is the end offset of an end tag that the source leaves out.
const unwritten = -1

// close ends the current element with an end tag that reaches to the offset end.
func (p *parser) close(end int) {
	f := p.top()
	n := &f.node
	n.innerEnd = int32(p.claimed)
	if end == unwritten {
		n.flags |= omitsTags
		if f.adopted != nil || f.trailing != nil {
			p.claimed = max(p.claimed, p.displacedEnd) // the bytes of ghosts stay with their table
		}
		if n.is(formatting|marksFormatting) && !n.is(tablePart) || f.id == p.form {
			n.flags |= irregular // it goes on to affect what follows
		}
	} else {
		p.claimed = end
	}
	n.end = int32(p.claimed)
	children := p.nodes[f.first:]
	n.measure(children)
	switch {
	case len(children) == 0:
	case p.keepsAll:
		p.kept = append(p.kept, children...)
		n.children = slices.Clip(p.kept[len(p.kept)-len(children):])
	case n.Irregular() || n.end-n.start > smallNode || n.is(skeleton) || n.name == templateName:
		n.children = slices.Clone(children)
	default:
		n.flags |= collapsed
	}
	p.nodes, p.stack = p.nodes[:f.first], p.stack[:len(p.stack)-1]
	for i := range f.adopted {
		p.addAdopted(&f.adopted[i])
	}
	switch {
	case f.displaced:
		p.displace(n)
	case n.name == templateName && p.isShadowRoot(n):
		p.hide(n)
	default:
		p.add(n)
	}
	for i := range f.trailing {
		p.addAdopted(&f.trailing[i])
	}
	if len(p.stack) > 1 && p.top().ended {
		p.close(unwritten)
	}
}

func (n *Node) measure(children []Node) {
	sum, size, _, inherited := summarize(children)
	n.Hash, n.size, n.count = mix(n.TagHash, sum), size+2, 1
	n.flags |= inherited
}

// closeTo ends elements, with no end tags, until depth of them are open.
func (p *parser) closeTo(depth int) {
	for len(p.stack) > max(depth, 1) {
		p.close(unwritten)
	}
}

// closeAt ends the element at depth with the end tag t.
func (p *parser) closeAt(depth int, t *token) {
	if depth < 1 {
		p.ignore()
		return
	}
	p.closeTo(depth + 1)
	p.close(t.to)
}

func (p *parser) add(n *Node) {
	p.nodes = append(p.nodes, *n)
	if len(p.stack) > 0 {
		p.top().run.track(n)
	}
}

// literal handles a token of a serialised DOM.
func (p *parser) literal(t *token) {
	switch {
	case t.kind == textToken:
		p.addText(t.from, t.to, 0)
	case t.kind == endToken && len(p.stack) == 2 && p.top().node.named("body") && t.name.text == "body":
		p.closeBody(t.to)
	case t.kind == endToken:
		if depth := len(p.stack) - 1; p.top().node.name.hash == t.name.hash {
			p.closeAt(depth, t)
		}
	case p.inForeign(t):
		p.open(t, p.top().node.space)
	default:
		p.open(t, spaceOf(t.name))
	}
}
