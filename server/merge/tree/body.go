package tree

import "slices"

// This file holds the HTML standard's rules for ordinary content.

// dispatch handles a text or a tag by the rules for the current place.
func (p *parser) dispatch(t *token) {
	if p.ending.after != withinBody && (t.kind != textToken || !isBlank(p.src[t.from:t.to])) {
		p.ending.after = withinBody
	}
	if p.inForeign(t) {
		p.foreign(t)
		return
	}
	p.byMode(t)
}

func (p *parser) byMode(t *token) {
	if t.kind == endToken && t.name.text == "template" {
		p.closeMarked(p.findTemplate(), t)
		return
	}
	switch p.top().node.mode {
	case inRoot, inHead:
		p.beforeBody(t)
	case inTemplate:
		p.inTemplate(t)
	case inFrameset:
		p.inFrames(t)
	case inCell:
		p.inCell(t)
	case inColumns:
		p.inColumns(t)
	case inTable, inSection, inRow:
		p.inTable(t)
	default:
		p.inBody(t)
	}
}

func (p *parser) inBody(t *token) {
	switch t.kind {
	case textToken:
		// Chromium, unlike the standard, reopens nothing for white space after </body>.
		if p.ending.after == withinBody {
			p.reopenFormatting()
		}
		p.addText(t.from, t.to, 0)
	case startToken:
		p.startInBody(t)
	default:
		p.endInBody(t)
	}
}

func (p *parser) startInBody(t *token) {
	switch name, traits := t.name.text, t.name.traits; {
	case name == "html":
		p.addAttributes(0, t)
	case name == "body":
		p.addAttributes(1, t)
	case traits&tablePart != 0 || name == "head" || name == "frame" || name == "frameset":
		p.ignore()
	case name == "form":
		p.startForm(t)
	case traits&closesParagraph != 0:
		p.startBlock(t)
	case name == "table":
		if p.top().paragraph > 0 && !p.doc.reader.quirks() {
			p.closeParagraph()
		}
		p.open(t, htmlSpace)
	case traits&formatting != 0:
		p.startFormatting(t)
	case name == "select" && p.findInScope(name) > 0:
		p.ignore()
		p.closeTo(p.findInScope(name))
	default:
		p.startOther(t)
	}
}

func (p *parser) startBlock(t *token) {
	switch t.name.text {
	case "li":
		p.closeListItem("li", "li")
	case "dd", "dt":
		p.closeListItem("dd", "dt")
	}
	p.closeParagraph()
	switch {
	case t.name.traits&heading != 0 && p.top().node.is(heading):
		p.closeTo(len(p.stack) - 1)
	case t.name.text == "hr" && p.findInScope("select") >= 0:
		p.closeImplied("")
	case t.name.text == "xmp":
		p.reopenFormatting()
	}
	p.open(t, htmlSpace)
}

func (p *parser) startForm(t *token) {
	inTemplate := p.findTemplate() >= 0
	if p.form != 0 && !inTemplate {
		p.ignore()
		return
	}
	p.closeParagraph()
	if !p.open(t, htmlSpace) {
		return
	}
	if inTemplate {
		p.ignore() // only in a template may forms nest
	} else {
		p.form = p.top().id
	}
}

func (p *parser) startOther(t *token) {
	reopens := t.name.traits&(belongsInHead|rawText|escapableText) == 0
	switch name := t.name.text; name {
	case "image":
		t.name = knownNames["img"]
	case "param", "source", "track":
		reopens = false
	case "button":
		p.closeOpen(name)
	case "input":
		p.closeOpen("select")
	case "option", "optgroup":
		switch {
		case p.findInScope("select") < 0:
			if p.top().node.named("option") {
				p.closeTo(len(p.stack) - 1)
			}
		case name == "option":
			p.closeImplied("optgroup")
		default:
			p.closeImplied("")
		}
	case "rb", "rtc", "rp", "rt":
		reopens = false
		if p.findInScope("ruby") >= 0 {
			p.closeImplied(map[string]string{"rp": "rtc", "rt": "rtc"}[name])
		}
	}
	if reopens {
		p.reopenFormatting()
	}
	p.open(t, spaceOf(t.name))
}

func (p *parser) endInBody(t *token) {
	switch name, traits := t.name.text, t.name.traits; {
	case name == "body" || name == "html":
		p.endBody(t)
	case name == "p" && p.top().paragraph > 0:
		p.closeAt(p.top().paragraph, t)
	case name == "p" || name == "br":
		if name == "br" {
			p.reopenFormatting()
		}
		p.openImplied(t.name).flags |= irregular
		p.close(t.to)
	case name == "form":
		p.endForm(t)
	case name == "li":
		p.closeAt(p.find(func(n *Node) bool { return n.named(name) },
			func(n *Node) bool { return n.boundsScope() || n.named("ul") || n.named("ol") }), t)
	case traits&heading != 0:
		p.closeAt(p.find(func(n *Node) bool { return n.is(heading) }, (*Node).boundsScope), t)
	case traits&formatting != 0:
		p.endFormatting(t)
	case traits&marksFormatting != 0 && traits&tablePart == 0:
		p.closeMarked(p.findInScope(name), t)
	case traits&closesParagraph != 0 || name == "button" || name == "select":
		p.closeAt(p.findInScope(name), t)
	default:
		p.endOther(t)
	}
}

func (p *parser) endOther(t *token) {
	p.closeAt(p.find(func(n *Node) bool { return n.named(t.name.text) }, (*Node).special), t)
}

// endForm ends a form. Elements still open in it stay open, and hold it open.
func (p *parser) endForm(t *token) {
	depth := p.findInScope("form")
	if p.findTemplate() >= 0 {
		p.closeAt(depth, t)
		return
	}
	form := p.form
	p.form = 0
	if depth < 1 || p.stack[depth].id != form {
		p.ignore()
		return
	}
	p.closeImplied("")
	if depth == len(p.stack)-1 {
		p.close(t.to)
		return
	}
	p.ignore()
	p.stack[depth].ended = true
}

// find returns the depth of the innermost open element that is wanted, or -1
// if there is none inside the innermost boundary.
func (p *parser) find(wanted, boundary func(*Node) bool) int {
	for depth := len(p.stack) - 1; depth >= 0; depth-- {
		switch f := &p.stack[depth]; {
		case f.ended:
		case wanted(&f.node):
			return depth
		case boundary(&f.node):
			return -1
		}
	}
	return -1
}

func (p *parser) findInScope(name string) int {
	return p.find(func(n *Node) bool { return n.named(name) }, (*Node).boundsScope)
}

func (p *parser) findTemplate() int {
	return p.find(func(n *Node) bool { return n.named("template") }, func(*Node) bool { return false })
}

func (n *Node) boundsScope() bool { return n.is(boundsScope) || n.foreignBoundary() }

func (n *Node) special() bool { return n.is(special) || n.foreignBoundary() }

func (p *parser) closeOpen(name string) {
	if depth := p.findInScope(name); depth > 0 {
		p.closeTo(depth)
	}
}

func (p *parser) closeParagraph() {
	if depth := p.top().paragraph; depth > 0 {
		p.closeTo(depth)
	}
}

func (p *parser) closeListItem(one, other string) {
	depth := p.find(func(n *Node) bool { return n.named(one) || n.named(other) }, func(n *Node) bool {
		return n.special() && !slices.Contains([]string{"address", "div", "p"}, n.name.text)
	})
	if depth > 0 {
		p.closeTo(depth)
	}
}

// closeImplied ends the current elements whose end tags are optional.
func (p *parser) closeImplied(except string) {
	for len(p.stack) > 1 && p.top().node.is(endImplied) && !p.top().node.named(except) {
		p.close(unwritten)
	}
}
