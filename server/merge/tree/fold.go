package tree

import "bytes"

const (
	// smallNode is the most bytes that a node may have and still be collapsed
	// or folded, which bounds the cost of parsing it again.
	smallNode = 8 << 10
	// A run ends after an element chosen by its hash, so that versions of a
	// document are cut at the same places. These sizes are in positions.
	shortestRun = 1 << 10
	usualRun    = 4 << 10
	longestRun  = 16 << 10
)

// folding is an open element's progress in folding its children.
type folding struct {
	first    int // in parser.nodes; -1 while there is no run to extend
	size     int32
	complete bool
	previous uint64 // the hash of the last run
}

// knownRun is a run that the reader may meet again.
type knownRun struct {
	// source goes on to the end of the next tag, which may be what ended the run.
	source              []byte
	hash                uint64
	length, size, count int32
	flags               flags
}

// track notes a child that was just added.
func (f *folding) track(child *Node) {
	if child.flags&irregular != 0 || child.end-child.start > smallNode {
		f.first, f.complete = -1, false
		return
	}
	f.size += child.size
	if child.Kind == Element && f.size > shortestRun && (child.Hash%usualRun < uint64(child.size) || f.size > longestRun) {
		f.complete = true
	}
}

// foldOrSkip is called before the start tag t opens an element. It folds the
// siblings so far if they complete a run. If t begins a run that the reader
// knows, it adds that run, moves past it and returns true.
func (p *parser) foldOrSkip(t *token) bool {
	f := p.top()
	if p.again || f.run.first >= 0 && !f.run.complete || f.node.mode <= inHead {
		return false
	}
	key := f.context
	if p.form != 0 {
		key = ^key
	}
	if f.run.first >= 0 {
		members := p.nodes[f.run.first:]
		from, to := members[0].start, members[len(members)-1].end
		run := knownRun{source: p.src[from:t.to], length: to - from}
		run.hash, run.size, run.count, run.flags = summarize(members)
		if repeats(members) {
			run.flags |= repetitive
		}
		if int(to) == t.from {
			p.doc.reader.runs[mix(key, f.run.previous)] = run
		}
		p.nodes = p.nodes[:f.run.first]
		p.addRun(from, run)
	}
	f.run = folding{first: len(p.nodes), previous: f.run.previous}
	run, known := p.doc.reader.runs[mix(key, f.run.previous)]
	if !known || p.claimed != t.from || p.fostering || p.formattingPending() ||
		p.doc.literal && run.flags&omitsTags != 0 || !bytes.HasPrefix(p.src[t.from:], run.source) {
		return false
	}
	p.addRun(int32(t.from), run)
	f.run.first = -1
	p.at = t.from + int(run.length)
	p.claimed = p.at
	return true
}

// repeats reports whether the first and the last element each come twice.
func repeats(nodes []Node) bool {
	last := len(nodes) - 1
	for nodes[last].Kind != Element {
		last--
	}
	has := func(nodes []Node, hash uint64) bool {
		for i := range nodes {
			if nodes[i].Hash == hash {
				return true
			}
		}
		return false
	}
	return has(nodes[1:], nodes[0].Hash) && has(nodes[:last], nodes[last].Hash)
}

func (p *parser) addRun(from int32, run knownRun) {
	f := p.top()
	f.run.previous = run.hash
	p.nodes = append(p.nodes, Node{
		Kind: Run, Hash: run.hash, doc: p.doc, size: run.size, count: run.count, flags: run.flags | collapsed,
		start: from, inner: from, innerEnd: from + run.length, end: from + run.length,
		// A run is parsed again as the content of its parent.
		name: f.node.name, space: f.node.space, mode: f.node.mode, tag: f.node.tag, tagEnd: f.node.tagEnd,
	})
}
