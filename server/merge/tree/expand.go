package tree

import "slices"

// This file brings back the children of collapsed elements and runs.

// parseAgain returns the children of a collapsed node. Those of a run are collapsed in turn.
func parseAgain(n *Node) []Node {
	p := parser{keepsAll: n.Kind != Run, stack: make([]frame, 0, 4), nodes: make([]Node, 0, n.count+3)}
	return p.parseContent(n)
}

// parseContent parses the content of a collapsed node. That is regular, so the
// node is all the context it needs. The parser's memory is used again.
func (p *parser) parseContent(n *Node) []Node {
	*p = parser{
		scanner: scanner{src: n.doc.src[:n.innerEnd], names: &n.doc.reader.names, scratch: p.scratch},
		doc:     n.doc, at: int(n.inner), claimed: int(n.inner), again: true, keepsAll: p.keepsAll,
		stack: p.stack[:0], nodes: p.nodes[:0], kept: p.kept[:0], active: p.active[:0],
	}
	root := &p.push().node
	*root = Node{doc: n.doc, name: n.name, space: n.space, mode: n.mode, tag: n.tag, tagEnd: n.tagEnd}
	p.enter()
	if root.is(rawText | escapableText) {
		p.addOnlyText(p.at, len(p.src))
		return p.nodes
	}
	p.run()
	p.closeTo(1)
	summarize(p.nodes)
	return slices.Clip(p.nodes)
}

// Scratch is memory for the descendants of one collapsed node at a time. With
// it a walk over a large page leaves nothing behind.
type Scratch struct {
	parser parser
	lentTo *Node
}

// Lend gives a collapsed node its descendants, unless another node has the
// memory. They must not be used after Reclaim.
func (s *Scratch) Lend(n *Node) {
	if n.flags&collapsed == 0 || s.lentTo != nil {
		return
	}
	s.lentTo, s.parser.keepsAll = n, true
	n.children = s.parser.parseContent(n)
	n.flags &^= collapsed
}

// Reclaim collapses a node again, if it has the memory.
func (s *Scratch) Reclaim(n *Node) {
	if s.lentTo == n {
		s.lentTo, n.children = nil, nil
		n.flags = n.flags&^placed | collapsed
	}
}
