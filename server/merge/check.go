package merge

import (
	"bytes"
	"encoding/json"
	"slices"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// This file checks a result before it is used. Whatever fails becomes a clash.

// result is the merged tree, with the passages of its conflicts.
type result struct {
	root     *built
	passages []*disputed
	splices  []*splice
}

// mostAttempts is how often a result is made again with wider clashes, before
// my version of the whole page is taken.
const mostAttempts = 4

func (m *merger) checkedResult() result {
	for attempt := 0; ; attempt++ {
		m.settleClashes()
		p := m.newPlan()
		p.sortSplices()
		p.keepWordsApart()
		a := p.newAssembler(false)
		a.apply(spanOf(m.theirs.root), 0)
		p.checkUses(a.fromMine)
		p.checkTags(a.out)
		p.checkScripts()
		if len(p.faults) == 0 || attempt > mostAttempts {
			a.out.holder().fit(nil)
			p.reuseSpelling(a.out.holder().children[0])
			return result{a.out.holder().children[0], a.passages, p.splices}
		}
		for _, fault := range p.faults {
			around := m.base.Around(fault.From, fault.To)
			for climbed := 0; around.Parent != nil && (climbed < attempt-1 || attempt == mostAttempts); climbed++ {
				around = around.Parent
			}
			m.takeMine(around)
		}
		m.claims = nil
	}
}

// takeMine adds a clash over an element of the base.
func (m *merger) takeMine(n *tree.Node) {
	c := m.elementClash(spanOf(n))
	c.moot = m.theyLeftAlone(n)
	m.clashes = append(m.clashes, c)
}

func (m *merger) theyLeftAlone(n *tree.Node) bool {
	theirs, found := m.theirs.counterpartOf(spanOf(n))
	return m.base.Hash == m.theirs.root.Hash || found && theirs.Kind == match.Equal && !theirs.Doubtful
}

// checkEdits checks that my edits add up to my version, and else makes a clash of the whole page.
func (m *merger) checkEdits() {
	size := m.base.Size()
	for _, e := range m.edits {
		size += e.New.Len() - e.Old.Len()
		if e.kind == arrival {
			size -= e.New.Len()
		}
		for _, moved := range overlapping(e.content.Departed, oldOf, e.Old) {
			size += moved.Old.Len() // it is part of a deletion, and not deleted
		}
	}
	if size != m.mine.root.Size() {
		m.takeMine(m.base)
	}
}

func (p *plan) fault(origin span) { p.faults = append(p.faults, origin) }

// checkUses checks that all I inserted or moved is in the result, once, and
// that all a conflict takes out of their version is on offer.
func (p *plan) checkUses(fromMine []taken) {
	for _, s := range p.splices {
		if (s.isCut || len(s.parts) > 0) && s.uses != 1 || s.dispute != nil && s.at.Len() > 0 && !s.offered {
			p.fault(s.origin)
		}
	}
	slices.SortFunc(fromMine, func(a, b taken) int { return compareSpans(a.span, b.span) })
	for i := 1; i < len(fromMine); i++ {
		if a, b := fromMine[i-1], fromMine[i]; overlap(a.span, b.span) {
			p.fault(union(a.by.origin, b.by.origin))
		}
	}
	var emitted []span
	for _, each := range fromMine {
		emitted = append(emitted, each.span)
	}
	emitted = united(emitted)
	for _, e := range p.edits {
		if e.covered && e.kind != arrival && len(without([]span{e.New}, emitted)) > 0 {
			p.fault(e.Old)
		}
	}
}

// checkTags checks that no format of mine was left without an end.
func (p *plan) checkTags(b *builder) {
	if len(b.interrupted) == 0 && len(b.holder().children) == 1 {
		return
	}
	for _, e := range p.edits {
		if e.unpaired && !e.dropped {
			p.fault(e.Old)
		}
	}
}

// opening is the start of a wrapper of mine, in the base and in theirs.
type opening struct{ base, theirs int }

// checkWrapper checks, at its end tag, that a wrapper of mine holds the same elements as in my version.
func (p *plan) checkWrapper(tag part, place opening) {
	start, found := p.opened[tag.Node]
	if tag.Part == tree.Start {
		p.opened[tag.Node] = place
	}
	if !found {
		return
	}
	wrapped, holds := span{From: start.base, To: place.base}, span{From: start.theirs, To: place.theirs}
	strayed := func(e *edit) bool {
		return e.link != nil && e.content == p.theirs.holder(wrapped) && contains(wrapped, e.link.Old) != contains(holds, e.link.New) &&
			!e.link.Rehomed && !p.isMovedByMe(e.link.Old)
	}
	if holds.Len() < 0 || !isBalanced(p.theirs.root, holds) || slices.ContainsFunc(p.theirs.near(wrapped), strayed) {
		p.fault(wrapped)
	}
}

// checkScripts checks that no script or style that both sides changed is broken by the two together.
func (p *plan) checkScripts() {
	var seen *content
	for _, e := range p.edits {
		if e.content == seen || e.content.link.Kind != match.Edited {
			continue
		}
		seen = e.content
		base := p.base.At(seen.link.Old.From)
		if !base.HoldsCode() {
			continue
		}
		theirs, found := p.theirs.counterpartOf(seen.link.Old)
		if !found || theirs.Kind != match.Edited {
			continue
		}
		my, their := textOf(p.mine.root, seen.link.New), textOf(p.theirs.root, theirs.New)
		breaks := func(text []byte, isSound func([]byte) bool) bool {
			return !isSound(text) && isSound(my) && isSound(their)
		}
		fits := func(text []byte) bool { return tree.FitsIn(text, base.Name()) }
		for _, theirWay := range [...]bool{false, true} {
			if text := p.mergedText(theirs.New, theirWay); breaks(text, fits) || breaks(text, json.Valid) || breaks(text, pairsBrackets) {
				p.fault(innerOf(base))
			}
			if len(p.clashes) == 0 {
				break
			}
		}
	}
}

// pairsBrackets reports whether some code closes as many brackets of each kind as it opens.
func pairsBrackets(code []byte) bool {
	for i := range len(openers) {
		if bytes.Count(code, []byte{openers[i]}) != bytes.Count(code, []byte{closers[i]}) {
			return false
		}
	}
	return true
}

// mergedText returns the text of an element of theirs with the splices applied.
func (p *plan) mergedText(element span, theirWay bool) (text []byte) {
	text = make([]byte, 0, element.Len()+element.Len()/64+1024)
	done := element.From + 1
	for _, s := range p.splices[p.firstFrom(done):p.firstFrom(element.To)] {
		if s.at.From < done || theirWay && s.dispute != nil {
			continue
		}
		text, done = append(text, textOf(p.theirs.root, span{From: done, To: s.at.From})...), s.at.To
		for _, each := range s.parts {
			if each.cut == nil && each.Part == tree.Characters {
				text = append(text, each.Text()...)
			}
		}
	}
	return append(text, textOf(p.theirs.root, span{From: done, To: element.To})...)
}
