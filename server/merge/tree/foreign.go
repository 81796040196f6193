package tree

import (
	"slices"

	"htmlclay/server/scan"
)

// This file holds the HTML standard's rules for SVG and MathML.

func spaceOf(name *name) namespace {
	switch name.text {
	case "svg":
		return svgSpace
	case "math":
		return mathSpace
	}
	return htmlSpace
}

func (n *Node) holdsHTML() bool {
	if n.space == svgSpace {
		return n.name.text == "foreignobject" || n.name.text == "desc" || n.name.text == "title"
	}
	if !n.isAnnotation() {
		return false
	}
	encoding := attributeValue(n.Tag(), "encoding")
	return scan.EqualFold(encoding, "text/html") || scan.EqualFold(encoding, "application/xhtml+xml")
}

func (n *Node) isAnnotation() bool { return n.space == mathSpace && n.name.text == "annotation-xml" }

func (n *Node) holdsMathText() bool {
	return n.space == mathSpace && slices.Contains([]string{"mi", "mo", "mn", "ms", "mtext"}, n.name.text)
}

func (n *Node) foreignBoundary() bool {
	return n.space != htmlSpace && (n.isAnnotation() || n.holdsHTML() || n.holdsMathText())
}

// inForeign reports whether the rules for foreign content apply to a token.
func (p *parser) inForeign(t *token) bool {
	n := &p.top().node
	switch {
	case n.space == htmlSpace:
		return false
	case t.kind == endToken:
		return true
	case n.holdsMathText():
		return t.kind == startToken && (t.name.text == "mglyph" || t.name.text == "malignmark")
	case n.isAnnotation() && t.kind == startToken && t.name.text == "svg":
		return false
	}
	return !n.holdsHTML()
}

func (p *parser) foreign(t *token) {
	switch {
	case t.kind == textToken:
		p.addText(t.from, t.to, 0)
	case p.leavesForeign(t):
		for n := &p.top().node; len(p.stack) > 1 && n.space != htmlSpace && !n.holdsHTML() && !n.holdsMathText(); n = &p.top().node {
			p.ignore()
			p.close(unwritten)
		}
		p.byMode(t)
	case t.kind == startToken:
		p.open(t, p.top().node.space)
	default:
		depth := p.find(func(n *Node) bool { return n.space != htmlSpace && n.name.hash == t.name.hash },
			func(n *Node) bool { return n.space == htmlSpace })
		if depth > 0 {
			p.closeAt(depth, t)
		} else {
			p.byMode(t)
		}
	}
}

func (p *parser) leavesForeign(t *token) bool {
	switch {
	case t.kind == endToken:
		return t.name.text == "br" || t.name.text == "p"
	case t.name.text == "font":
		font := Node{doc: p.doc, name: t.name, tag: int32(t.from), tagEnd: int32(t.to)}
		list, _ := font.Attributes()
		return slices.ContainsFunc(list, func(a Attribute) bool {
			return a.Name == "color" || a.Name == "face" || a.Name == "size"
		})
	}
	return t.name.traits&leavesForeign != 0
}
