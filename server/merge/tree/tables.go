package tree

import (
	"slices"
	"strings"

	"htmlclay/server/scan"
)

// This file holds the HTML standard's rules for tables and templates.

var (
	templateName = knownNames["template"]
	shadowHosts  = strings.Fields(headings + "article aside blockquote body div footer header main nav p section span")
)

// isShadowRoot reports whether a template that just ended became a shadow
// root, which leaves no node in the DOM.
func (p *parser) isShadowRoot(template *Node) bool {
	kind := attributeValue(template.Tag(), "shadowrootmode")
	if !scan.EqualFold(kind, "open") && !scan.EqualFold(kind, "closed") || p.doc.literal || p.doc.reader.ShowsShadowRoots {
		return false
	}
	host := p.top().node.Name()
	return slices.Contains(shadowHosts, host) || strings.Contains(host, "-")
}

// hide treats a finished element as ignored markup. If it comes first in its
// parent it joins the start tag, and so stays whatever becomes of the children.
func (p *parser) hide(n *Node) {
	p.doc.hides = true
	p.ignore()
	if parent := p.top(); parent.first == len(p.nodes) {
		parent.node.inner = n.end
	} else {
		p.claimed = int(n.start)
	}
}

func (p *parser) findInTable(name string) int {
	return p.find(func(n *Node) bool { return n.named(name) },
		func(n *Node) bool { return n.named("table") || n.named("template") })
}

// tableHolder returns the depth of the innermost table, part of a table or template.
func (p *parser) tableHolder() int {
	depth := len(p.stack) - 1
	for depth > 0 && !p.stack[depth].node.is(tableFrame|tablePart) && !p.stack[depth].node.named("template") {
		depth--
	}
	return depth
}

// leaveHolder ends the innermost part of a table, and handles t again.
func (p *parser) leaveHolder(t *token) {
	depth := p.tableHolder()
	if depth == 0 || p.stack[depth].node.named("template") {
		p.ignore()
		return
	}
	marked := p.stack[depth].node.is(marksFormatting)
	p.closeTo(depth)
	if marked {
		p.clearFormatting()
	}
	p.byMode(t)
}

func isTableTag(t *token) bool {
	return t.kind != textToken && t.name.traits&(tablePart|tableFrame) != 0
}

func (p *parser) endTablePart(t *token) {
	switch depth := p.findInTable(t.name.text); {
	case depth < 1:
		p.ignore()
	case depth < p.tableHolder():
		p.leaveHolder(t)
	case t.name.traits&marksFormatting != 0:
		p.closeMarked(depth, t)
	default:
		p.closeAt(depth, t)
	}
}

func (p *parser) inCell(t *token) {
	switch {
	case t.kind == startToken && t.name.traits&tablePart != 0:
		p.leaveHolder(t)
	case t.kind == endToken && isTableTag(t):
		p.endTablePart(t)
	default:
		p.inBody(t)
	}
}

func (p *parser) inColumns(t *token) {
	switch {
	case t.kind == textToken:
		space := t.from + scan.LeadingSpace(p.src[t.from:t.to])
		p.addText(t.from, space, 0)
		if t.from = space; t.from < t.to {
			p.leaveHolder(t)
		}
	case t.kind == startToken && (t.name.text == "col" || t.name.text == "template"):
		p.open(t, htmlSpace)
	case t.kind == startToken && t.name.text == "html":
		p.inBody(t)
	case t.kind == endToken && (t.name.text == "col" || t.name.text == "colgroup"):
		p.endTablePart(t)
	default:
		p.leaveHolder(t)
	}
}

func (p *parser) inTable(t *token) {
	switch t.kind {
	case textToken:
		if top := &p.top().node; (top.is(tableFrame) || top.named("template")) && p.isBlankText(t) {
			p.addText(t.from, t.to, 0)
			return
		}
	case endToken:
		if isTableTag(t) {
			p.endTablePart(t)
			return
		}
		if t.name.traits&skeleton != 0 {
			p.ignore()
			return
		}
	default:
		if p.startInTable(t) {
			return
		}
	}
	p.ignore()
	p.fostering = true
	p.inBody(t)
	p.fostering = false
}

func (p *parser) isBlankText(t *token) bool {
	raw := p.src[t.from:t.to]
	return isBlank(raw) || needsDecoding(raw) && isBlank(decode(nil, raw, inText, nil))
}

// startInTable handles the start tags that have a place in a table.
func (p *parser) startInTable(t *token) bool {
	switch name := t.name.text; {
	case t.name.traits&tablePart != 0:
		p.startTablePart(t)
	case name == "table" && p.findInTable(name) > 0:
		p.closeTo(p.findInTable(name))
		p.byMode(t)
	case name == "table":
		p.ignore()
	case name == "script" || name == "style" || name == "template",
		name == "input" && scan.EqualFold(attributeValue(p.src[t.from:t.to], "type"), "hidden"):
		p.open(t, htmlSpace)
	case name == "form":
		p.ignore()
		if p.form == 0 && p.findTemplate() < 0 && p.open(t, htmlSpace) {
			p.form = p.top().id
			p.close(unwritten)
		}
	default:
		return false
	}
	return true
}

// modeFor returns the mode in which a tag has its place.
func modeFor(t *token) mode {
	switch t.name.text {
	case "td", "th":
		return inRow
	case "tr":
		return inSection
	case "col":
		return inColumns
	case "caption", "colgroup", "tbody", "tfoot", "thead":
		return inTable
	}
	return inBody
}

func (p *parser) startTablePart(t *token) {
	current, wanted := p.top().node.mode, modeFor(t)
	p.doc.reader.sawHeaderCells = p.doc.reader.sawHeaderCells || t.name.text == "th"
	if wanted < current && current != inTable {
		p.leaveHolder(t)
		return
	}
	p.closeTo(p.tableHolder() + 1)
	switch {
	case wanted == current:
		p.open(t, htmlSpace)
		return
	case wanted == inColumns:
		p.openImplied(knownNames["colgroup"])
	case current == inTable:
		p.openImplied(knownNames["tbody"])
	default:
		p.openImplied(knownNames["tr"])
	}
	p.byMode(t)
}

// inTemplate lets a template's first tag decide what kind of content it holds.
func (p *parser) inTemplate(t *token) {
	switch {
	case t.kind == endToken:
		p.ignore()
	case t.kind == textToken || t.name.traits&belongsInHead != 0:
		p.inBody(t)
	default:
		for depth := p.tableHolder(); depth < len(p.stack); depth++ {
			p.stack[depth].node.mode = modeFor(t)
			p.stack[depth].run.first = -1
			p.stack[depth].context += uint64(modeFor(t))
		}
		p.byMode(t)
	}
}
