package tree

import (
	"bytes"
	"slices"

	"htmlclay/server/scan"
)

// This file holds the rules for the html, head and body elements.

type place uint8

const (
	withinBody place = iota
	afterBody
	afterHTML
)

// ending tracks the end tags of body and html, which content may still follow.
type ending struct {
	after    place
	content  int    // an offset at which more content is known to come
	comments []Node // ghosts that belong after the body
}

// openRoot opens the html element. All that comes before counts as its start.
func (p *parser) openRoot() {
	root := p.openImplied(knownNames["html"])
	var t token
	for ; p.at < len(p.src); p.at = t.to {
		p.scan(p.at, &t)
		if t.kind == startToken && t.name.text == "html" {
			root.tag, root.tagEnd, root.TagHash = int32(t.from), int32(t.to), tagHash(t.name, t.attributes)
			p.at = t.to
			break
		}
		if t.kind == startToken || t.kind == endToken && impliesBody(&t) || t.kind == textToken && !isBlank(p.src[t.from:t.to]) {
			break
		}
	}
	root.inner, p.claimed = int32(p.at), p.at
}

func impliesBody(end *token) bool { return end.name.traits&skeleton != 0 || end.name.text == "br" }

// hasChild reports whether the root, the only open element, has such a child.
func (p *parser) hasChild(name string) bool {
	return slices.ContainsFunc(p.nodes, func(n Node) bool { return n.Name() == name })
}

// beforeBody handles a token in or around the head.
func (p *parser) beforeBody(t *token) {
	inside := len(p.stack) > 1
	p.headOpened = p.headOpened || inside
	switch t.kind {
	case textToken:
		space := t.from + scan.LeadingSpace(p.src[t.from:t.to])
		if p.headOpened {
			p.addText(t.from, space, 0)
		}
		if t.from = space; t.from == t.to {
			return
		}
	case startToken:
		switch name := t.name.text; {
		case name == "html":
			p.addAttributes(0, t)
			return
		case name == "head" && p.headOpened:
			p.ignore()
			return
		case name == "head" || p.headOpened && t.name.traits&belongsInHead != 0 ||
			inside && name == "noscript" || p.headOpened && !inside && (name == "body" || name == "frameset"):
			p.open(t, htmlSpace)
			p.headOpened = true
			return
		}
	default:
		if inside && t.name.text == "head" {
			p.close(t.to)
			return
		}
		if !impliesBody(t) || p.headOpened && t.name.text == "head" {
			p.ignore()
			return
		}
	}
	switch {
	case inside:
		p.close(unwritten)
	case p.headOpened:
		p.openImplied(knownNames["body"])
	default:
		p.openImplied(knownNames["head"])
	}
	p.dispatch(t)
}

// addAttributes gives html or body the new attributes of a repeated start tag.
func (p *parser) addAttributes(depth int, t *token) {
	p.ignore()
	if t.attributes == 0 || p.again || p.findTemplate() > 0 || depth >= len(p.stack) {
		return
	}
	n := &p.stack[depth].node
	repeated := Node{doc: p.doc, name: t.name, tag: int32(t.from), tagEnd: int32(t.to)}
	added, _ := repeated.Attributes()
	if p.rootAttributes[depth] == nil {
		p.rootAttributes[depth] = n.AttributesByName()
		_, end := n.Attributes()
		n.extra = &extra{tag: append(slices.Clone(n.Tag()[:end]), '>')}
	}
	for _, a := range added {
		if _, has := p.rootAttributes[depth][a.Name]; !has {
			p.rootAttributes[depth][a.Name] = a
			n.extra.tag = append(append(append(n.extra.tag[:len(n.extra.tag)-1], ' '), repeated.Tag()[a.From:a.To]...), '>')
		}
	}
}

// endBody handles </body> and </html>.
func (p *parser) endBody(t *token) {
	if p.again || p.findInScope("body") < 1 {
		p.ignore()
		return
	}
	p.ending.after = afterBody
	if t.name.text == "html" {
		p.ending.after = afterHTML
	}
	spaces, last := p.spacesToEnd(t.to)
	if !last {
		p.ignore()
		return
	}
	// Browsers put this white space in the element that is still open.
	for _, space := range spaces {
		if len(p.stack) > 2 {
			p.addText(space.from, space.to, ghost)
		}
	}
	end := t.to
	if p.ending.after == afterHTML {
		end = unwritten
	}
	p.closeBody(end)
	for p.at < len(p.src) {
		p.scan(p.at, t)
		p.at = t.to
		if t.kind == commentToken {
			p.comment(t)
		} else if t.kind == endToken && t.name.text == "html" {
			p.ending.after = afterHTML
		}
	}
}

// spacesToEnd returns the white space from an offset on, if no content follows.
func (p *parser) spacesToEnd(at int) (spaces []token, last bool) {
	if at <= p.ending.content {
		return nil, false
	}
	for t := (token{to: at}); t.to < len(p.src); {
		p.scan(t.to, &t)
		switch {
		case t.kind == textToken && isBlank(p.src[t.from:t.to]):
			spaces = append(spaces, t)
		case t.kind == textToken || t.kind == startToken || t.kind == endToken && t.name.traits&skeleton == 0:
			p.ending.content = t.from
			return nil, false
		}
	}
	return spaces, true
}

// closeBody ends the body. Its trailing white space counts as part of its end
// tag, because each trip through a browser adds what follows </body> to it.
func (p *parser) closeBody(end int) {
	p.closeTo(2)
	body := p.top()
	if body.node.extra != nil {
		body.node.setTag(body.node.extra.tag)
	}
	reached := p.claimed
	if last := len(p.nodes) - 1; last >= body.first && p.nodes[last].Kind == Text {
		text := &p.nodes[last]
		blank := text.trimEnd()
		p.claimed = int(text.end)
		if blank {
			p.nodes = p.nodes[:last]
		}
	}
	p.close(max(end, reached))
	for i := range p.ending.comments {
		p.add(&p.ending.comments[i])
	}
}

// trimEnd drops a text's trailing white space and reports whether that was all of it.
func (n *Node) trimEnd() (blank bool) {
	parts := n.parts()
	for len(parts) > 0 {
		last := &parts[len(parts)-1]
		kept := bytes.TrimRight(n.doc.src[last.from:last.to], whiteSpace+"\x00") // the parser drops NUL
		if last.to = last.from + int32(len(kept)); len(kept) > 0 {
			break
		}
		parts = parts[:len(parts)-1]
	}
	n.end = n.start
	for _, p := range parts {
		if p.flags&ghost == 0 {
			n.end = p.to
		}
	}
	if n.extra != nil {
		n.extra = &extra{parts: parts}
	}
	if len(parts) > 0 {
		n.measureText()
	}
	return len(parts) == 0
}

// finish ends all that is open at the end of the source, and returns the root.
func (p *parser) finish() *Node {
	if !p.doc.literal {
		p.completeSkeleton()
	}
	p.closeTo(1)
	root := p.top()
	if root.node.extra != nil {
		root.node.setTag(root.node.extra.tag)
	}
	for i := range p.nodes {
		if head := &p.nodes[i]; head.Name() == "head" && root.adopted != nil {
			head.children = append(head.children, root.adopted...)
			head.measure(head.children)
		}
	}
	root.adopted = nil
	p.close(len(p.src))
	html := p.nodes[0]
	return &html
}

func (p *parser) completeSkeleton() {
	if len(p.stack) == 1 || !p.stack[1].node.named("body") {
		p.closeTo(1)
		if !p.hasChild("head") {
			p.openImplied(knownNames["head"])
			p.close(unwritten)
		}
		if p.hasChild("body") || p.hasChild("frameset") {
			return
		}
		p.openImplied(knownNames["body"])
	}
	p.closeBody(unwritten)
}

// inFrames handles a token in a frameset, which holds only frames.
func (p *parser) inFrames(t *token) {
	open := p.top().node.named("frameset")
	switch {
	case t.kind == textToken:
		p.addText(t.from, t.from+scan.LeadingSpace(p.src[t.from:t.to]), 0)
	case t.kind == startToken && open && (t.name.text == "frameset" || t.name.text == "frame"),
		t.kind == startToken && t.name.text == "noframes":
		p.open(t, htmlSpace)
	case t.kind == endToken && open && t.name.text == "frameset":
		p.close(t.to)
		p.top().node.mode = inFrameset
	case t.kind == endToken && !open && t.name.text == "html":
		p.ending.after = afterHTML
	default:
		p.ignore()
	}
}
