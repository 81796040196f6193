package tree

import "slices"

// This file holds the HTML standard's repair of misnested b, i, a and the like.

// activeFormat is a formatting element that reopens until its end tag comes.
// The zero value is a marker, beyond which nothing reopens.
type activeFormat struct {
	id          int
	name        *name
	tagHash     uint64
	tag, tagEnd int32
}

func (p *parser) depthOf(id int) int {
	for depth := len(p.stack) - 1; depth > 0; depth-- {
		if p.stack[depth].id == id && !p.stack[depth].ended {
			return depth
		}
	}
	return -1
}

// findActive returns the index of the last active format of that name, or -1.
func (p *parser) findActive(name *name) int {
	for i := len(p.active) - 1; i >= 0 && p.active[i].id != 0; i-- {
		if p.active[i].name == name {
			return i
		}
	}
	return -1
}

func (p *parser) indexOfActive(id int) int {
	for i := len(p.active) - 1; i >= 0 && p.active[i].id != 0; i-- {
		if p.active[i].id == id {
			return i
		}
	}
	return -1
}

func (p *parser) isClosed(format activeFormat) bool {
	return format.id != 0 && p.depthOf(format.id) < 0
}

func (p *parser) formattingPending() bool {
	return len(p.active) > 0 && p.isClosed(p.active[len(p.active)-1])
}

func (p *parser) reopenFormatting() {
	first := len(p.active)
	for first > 0 && p.isClosed(p.active[first-1]) {
		first--
	}
	for i := first; i < len(p.active); i++ {
		p.reopen(&p.active[i])
	}
}

func (p *parser) reopen(format *activeFormat) {
	n := p.openImplied(format.name)
	n.TagHash, n.tag, n.tagEnd = format.tagHash, format.tag, format.tagEnd
	n.flags |= irregular
	format.id = p.top().id
	// Hundreds of unclosed tags, reopened in each paragraph, would multiply the tree.
	if p.reopened++; p.reopened > len(p.src)/4+MaxDepth {
		p.err = ErrTooDeep
	}
}

func (p *parser) clearFormatting() {
	marker := len(p.active) - 1
	for marker > 0 && p.active[marker].id != 0 {
		marker--
	}
	p.active = p.active[:max(marker, 0)]
}

// closeMarked ends a cell, template or the like, which formatting cannot leave.
func (p *parser) closeMarked(depth int, t *token) {
	p.closeAt(depth, t)
	if depth > 0 {
		p.clearFormatting()
	}
}

func (p *parser) startFormatting(t *token) {
	if i := p.findActive(t.name); i >= 0 && t.name.text == "a" {
		id := p.active[i].id
		p.ignore()
		p.adopt(t.name, unwritten)
		if i = p.indexOfActive(id); i >= 0 {
			p.active = slices.Delete(p.active, i, i+1)
		}
		if depth := p.depthOf(id); depth > 0 {
			p.stack[depth].ended = true
		}
	}
	p.reopenFormatting()
	if t.name.text == "nobr" && p.findInScope("nobr") > 0 {
		if !p.adopt(t.name, unwritten) {
			p.closeOpen("nobr")
		}
		p.reopenFormatting()
	}
	if !p.open(t, htmlSpace) {
		return
	}
	f := p.top()
	for i, twins := len(p.active)-1, 0; i >= 0 && p.active[i].id != 0; i-- {
		if p.active[i].tagHash != f.node.TagHash {
			continue
		}
		if twins++; twins == 3 {
			p.active = slices.Delete(p.active, i, i+1)
			p.ignore()
		}
	}
	p.active = append(p.active, activeFormat{f.id, t.name, f.node.TagHash, f.node.tag, f.node.tagEnd})
}

func (p *parser) endFormatting(t *token) {
	if f := p.top(); f.node.named(t.name.text) && p.indexOfActive(f.id) < 0 || !p.adopt(t.name, t.to) {
		p.endOther(t)
	}
}

// adopt is the standard's adoption agency algorithm, for an end tag that
// reaches to the offset end. It returns false if no such format is active.
func (p *parser) adopt(name *name, end int) bool {
	for round := range 8 {
		i := p.findActive(name)
		if i < 0 {
			return round > 0
		}
		depth := p.depthOf(p.active[i].id)
		if depth < 0 {
			p.active = slices.Delete(p.active, i, i+1)
		}
		if depth < 0 || p.findInScope(name.text) < depth {
			p.ignore()
			return true
		}
		block := depth + 1
		for block < len(p.stack) && (!p.stack[block].node.special() || p.stack[block].ended) {
			block++
		}
		if block == len(p.stack) {
			p.active = slices.Delete(p.active, i, i+1)
			p.closeTo(depth + 1)
			p.close(end)
			return true
		}
		p.liftBlock(depth, block)
	}
	p.ignore()
	return true
}

// liftBlock moves the open block out of the formatting element at depth, and
// wraps the block's content in a copy of that element.
func (p *parser) liftBlock(depth, block int) {
	formatID := p.stack[depth].id
	var kept []int // the formats between the two that go on around the block, innermost first
	for between := block - 1; between > depth; between-- {
		switch i := p.indexOfActive(p.stack[between].id); {
		case i < 0:
		case block-between > 3:
			p.active = slices.Delete(p.active, i, i+1)
		default:
			kept = append(kept, p.stack[between].id)
		}
	}
	lifted, first := slices.Clone(p.stack[block:]), p.stack[block].first
	content, reached := slices.Clone(p.nodes[first:]), p.claimed
	p.stack, p.nodes, p.claimed = p.stack[:block], p.nodes[:first], int(lifted[0].node.start)
	p.closeTo(depth)

	i := p.indexOfActive(formatID)
	format := p.active[i]
	p.active = slices.Delete(p.active, i, i+1)
	for _, id := range slices.Backward(kept) {
		i = p.indexOfActive(id)
		p.reopen(&p.active[i])
		i++
	}
	for k, f := range lifted {
		f.displaced = f.displaced && k > 0
		*p.push() = f
		p.enter()
		p.ignore()
		if k == 0 {
			p.claimed = int(f.node.inner)
			p.reopen(&format)
		}
		to := len(content)
		if k+1 < len(lifted) {
			to = lifted[k+1].first - first
		}
		p.nodes = append(p.nodes, content[f.first-first:to]...)
	}
	p.active = slices.Insert(p.active, i, format)
	p.claimed = reached
}
