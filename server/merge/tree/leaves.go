package tree

import (
	"bytes"

	"htmlclay/server/scan"
)

// leadingNewline returns the length of the line end that src starts with, if any.
func leadingNewline(src []byte) int {
	if len(src) > 0 && src[0] == '&' {
		if text, length := reference(src, inText); text == "\n" {
			return length
		}
	}
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		if bytes.HasPrefix(src, []byte(newline)) {
			return len(newline)
		}
	}
	return 0
}

// addText adds the source's from..to as text. how may hold ghost and verbatim.
func (p *parser) addText(from, to int, how flags) {
	if from == to {
		return
	}
	f := p.top()
	n := Node{Kind: Text, doc: p.doc, count: 1, flags: how & verbatim, mode: inBody}
	n.start, n.inner, n.end = int32(p.claimed), int32(from), int32(to)
	if f.node.space != htmlSpace && !f.node.holdsHTML() && !f.node.holdsMathText() || f.node.HoldsText() {
		n.mode = inOnlyText
	}
	text := p.src[from:to]
	if needsDecoding(text) {
		p.scratch = decode(p.scratch[:0], text, n.decoding(how), nil)
		if !bytes.Equal(text, p.scratch) {
			text = p.scratch
			n.flags |= encoded
		}
	}
	if len(text) == 0 {
		p.ignore()
		return
	}
	n.Hash, n.size = hashBytes(text), int32(len(text))
	if p.claimed != from || how&verbatim != 0 && f.node.space != htmlSpace {
		n.flags |= irregular
	}
	switch {
	case how&ghost != 0:
		n.haunt()
		p.addAdopted(&n)
	case p.fostering && f.node.is(tableFrame):
		p.displace(&n)
	default:
		p.claimed = to
		p.joinOrAdd(&n)
	}
}

// joinOrAdd adds a node, joining a text to a text before it as a DOM does.
func (p *parser) joinOrAdd(n *Node) {
	last := len(p.nodes) - 1
	if n.Kind != Text || last < p.top().first || p.nodes[last].Kind != Text {
		p.add(n)
		return
	}
	previous := &p.nodes[last]
	previous.extra = &extra{parts: append(previous.parts(), n.parts()...)}
	previous.flags |= irregular | encoded
	previous.end = max(previous.end, n.end)
	p.ignore()
}

// haunt turns a node into a ghost.
func (n *Node) haunt() {
	n.flags |= irregular | ghost
	if n.Kind == Text {
		n.extra = &extra{parts: []part{{n.inner, n.end, n.flags & (ghost | verbatim)}}}
		n.flags |= encoded
		n.end = n.start
	}
}

// displace hands a finished node to the table that it is moved out of, or to
// the root if it belongs in the head. Its bytes stay, as if they were ignored.
func (p *parser) displace(n *Node) {
	depth := len(p.stack) - 1
	for depth > 0 && !p.stack[depth].node.named("table") && !p.stack[depth].node.named("template") {
		depth--
	}
	p.ignore()
	p.claimed, p.displacedEnd = int(n.start), int(n.end)
	n.haunt()
	if p.stack[depth].node.named("template") {
		depth = min(depth+1, len(p.stack)-1)
		p.stack[depth].trailing = append(p.stack[depth].trailing, *n)
		return
	}
	p.stack[depth].adopted = append(p.stack[depth].adopted, *n)
}

// addAdopted adds a ghost at the current place.
func (p *parser) addAdopted(n *Node) {
	f, last := p.top(), len(p.nodes)-1
	if n.Kind == Text {
		if last >= f.first && p.nodes[last].Kind == Run {
			p.nodes = append(p.nodes[:last], parseAgain(&p.nodes[last])...) // it may end in text to join
		}
		n.start = f.node.inner
		for i := len(p.nodes) - 1; i >= f.first; i-- {
			if p.nodes[i].flags&ghost == 0 || p.nodes[i].Kind == Text {
				n.start = p.nodes[i].end
				break
			}
		}
		n.end = n.start
	}
	p.joinOrAdd(n)
}

// readOnlyText reads the content and the end tag of a script, style or the like.
func (p *parser) readOnlyText() {
	end, _ := scan.RawTextEnd(p.src, p.at, p.top().node.name.text)
	p.addOnlyText(p.at, end)
	if p.at = end; end == len(p.src) {
		p.close(unwritten)
		return
	}
	var t token
	p.scan(end, &t)
	p.at = t.to
	p.close(t.to)
}

func (p *parser) addOnlyText(from, to int) {
	var how flags
	if p.top().node.HoldsCode() {
		how = verbatim
	}
	p.addText(from, to, how)
}

func (p *parser) comment(t *token) {
	const cdata = "<![CDATA["
	if p.top().node.space != htmlSpace && bytes.HasPrefix(p.src[t.from:], []byte(cdata)) {
		from := t.from + len(cdata)
		text, _, _ := bytes.Cut(p.src[from:], []byte("]]>"))
		p.at = min(from+len(text)+len("]]>"), len(p.src))
		p.ignore()
		p.addText(from, from+len(text), verbatim)
		return
	}
	n := Node{Kind: Comment, doc: p.doc, size: 1, count: 1}
	n.start, n.tag, n.tagEnd, n.end = int32(p.claimed), int32(t.from), int32(t.to), int32(t.to)
	n.Hash = mix(hashBytes(n.Text()), 0)
	if p.claimed != t.from {
		n.flags |= irregular
	}
	switch {
	case p.ending.after == afterHTML:
		p.ignore()
	case p.ending.after == afterBody && len(p.stack) > 1:
		p.ignore()
		n.haunt()
		p.ending.comments = append(p.ending.comments, n)
	default:
		p.claimed = t.to
		p.add(&n)
	}
}
