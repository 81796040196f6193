package merge

import (
	"slices"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// This file deletes elements. An item may be several siblings, as a heading and its
// paragraphs are, and no part of their version of it may stay unnoticed.

// addDeletion deletes an element, which is a conflict if they gave it more content or another home.
func (p *plan) addDeletion(e *edit) {
	img := p.imageOf(e.Old)
	if theirs, found := p.theirs.counterpartOf(e.Old); found {
		outer := theirs.withWrappers()
		img.spans = united(append(img.spans, span{From: outer.From, To: theirs.New.From}, span{From: theirs.New.To, To: outer.To}))
		img.changed = img.changed || outer != theirs.New
		if rest := p.restOfItem(p.base.At(e.Old.From), outer); rest.Len() > 0 {
			img.spans, img.scattered = united(append(img.spans, rest)), true
		}
		img.scattered = img.scattered || theirs.Doubtful || theirs.Kind != match.Equal && theirs.Old == e.Old && p.setApart(theirs.Link)
	}
	strays := p.straysOf(e.Old, img.spans)
	spans := withoutLoneTags(p.theirs.root, united(append(img.spans, strays...)))
	if len(spans) == 0 && p.theyKeptAllTwins(p.base.At(e.Old.From)) {
		p.fault(e.Old)
	}
	reachesIn := func(theirs *edit) bool {
		return theirs.kind == reworded && overlap(theirs.Old, e.Old) && !contains(e.Old, theirs.Old) && len(wordsIn(p.theirs.root, theirs.New)) > 0
	}
	img.scattered = img.scattered || len(spans) > 0 && slices.ContainsFunc(p.theirs.near(e.Old), reachesIn)
	spans = slices.DeleteFunc(spans, func(s span) bool { return isBlank(p.theirs.root, s) && partsWords(p.theirs.root, s) })
	had := func() bag {
		return contentIn(p.base, without([]span{e.Old}, holesIn(p.baseHoles, []span{e.Old}))...)
	}
	// If they made the element part of a text, there is no telling how much of that belongs to it.
	if _, found := p.theirs.counterpartOf(e.Old); !found && len(spans) > 0 && p.theirs.holder(e.Old).link.Kind != match.Group {
		isText := func(s span) bool { return p.theirs.root.At(s.From).Kind == tree.Text && !isBlank(p.theirs.root, s) }
		img.scattered = img.scattered || slices.ContainsFunc(without(spans, holesIn(p.holes, spans)), isText)
	}
	var d *dispute
	if img.scattered || len(strays) > 0 || img.changed && !had().covers(contentIn(p.theirs.root, without(spans, holesIn(p.holes, spans))...)) {
		d = &dispute{}
	}
	p.erase(spans, e.Old, d)
}

// setApart reports whether they gave an element, and not all of its kind, an attribute, a format or a split.
// One with another tag that also lost its name may be no version of it at all.
func (m *merger) setApart(l match.Link) bool {
	before, after := m.base.At(l.Old.From), m.theirs.root.At(l.New.From)
	formats := func(e *edit) bool { return e.kind == reworded && e.tags && e.inserts() }
	return singlesOut(before, after) || m.theyEditIn(before, formats) && m.theirs.sparesASibling(before) ||
		before.TagHash != after.TagHash && m.theirs.becameAnother(l)
}

// restOfItem returns their new elements after one that I deleted, if those have words that
// it lost, or may be some or all of the next one, which I deleted too.
func (p *plan) restOfItem(n *tree.Node, theirs span) span {
	rest := span{From: theirs.To, To: p.theirs.withNewFollowers(theirs).To}
	next := firstOf(siblings(n, true))
	if next != nil && !p.mine.keeps(next) && !p.theirs.keeps(next) {
		if after := firstOf(siblings(p.theirs.root.At(theirs.From), true)); rest.Len() == 0 && after != nil && after.Hash == next.Hash {
			p.fault(union(spanOf(n), spanOf(next))) // it was taken for its twin
		}
		return rest
	}
	if rest.Len() == 0 || n.Large() {
		return span{}
	}
	if next != nil && !next.Large() && !p.mine.keeps(next) {
		if !hasCopy(n) && (hasCopy(next) || hasLookAlike(next) && !hasLookAlike(n)) {
			return rest // n is its label
		}
		if after, _ := p.theirs.counterpartOf(spanOf(next)); after.New.From >= rest.To && isBlank(p.theirs.root, span{From: rest.To, To: after.New.From}) &&
			!wordsIn(p.theirs.root, after.New).covers(wordsIn(next, spanOf(next))) {
			return rest
		}
	}
	had, has := wordsIn(n, spanOf(n)), wordsIn(p.theirs.root, theirs)
	if regained := had.shares(wordsIn(p.theirs.root, theirs, rest)) - had.shares(has); 2*regained < had.size() {
		return span{}
	}
	return rest
}

// checkLeftovers finds a few words that stay in an element which they put around an item that I deleted.
func (p *plan) checkLeftovers() {
	var erased []span
	for _, s := range p.splices {
		if s.origin.Len() > 0 {
			erased = append(erased, s.at)
		}
	}
	erased = united(erased)
	for _, e := range p.edits {
		if e.dropped || e.kind != restructured || !e.deletes() || !e.tags || e.unpaired {
			continue
		}
		first := p.base.At(e.Old.From)
		next := firstOf(siblings(first, true))
		theirs, found := p.theirs.counterpartOf(e.Old)
		if !found || next == nil || next.Large() || first.Large() || p.mine.keeps(next) || likeness(wordsIn(first, e.Old), wordsIn(next, spanOf(next))) >= 0.5 {
			continue
		}
		item := p.theirs.root.Around(theirs.New.From, theirs.New.To)
		if item.Large() || p.theirs.matching.HasOthers(spanOf(item), innerOf(item)) {
			continue
		}
		var left []placedWord
		for _, rest := range without([]span{spanOf(item)}, erased) {
			left = append(left, placedWords(item, rest)...)
		}
		if len(left) > 0 && len(left) <= fewWords && !slices.ContainsFunc(left, p.theirs.isRare) {
			p.fault(union(e.Old, spanOf(next)))
		}
	}
}
