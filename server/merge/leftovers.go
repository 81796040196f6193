package merge

import (
	"slices"

	"htmlclay/server/merge/tree"
)

// An item may be several siblings, as a heading and its paragraphs are. This
// file checks that no part of their version stays when I delete such an item.

// restOfItem returns their new elements after one that I deleted, if those have words that
// it lost, or may be some or all of the next one, which I deleted too.
func (p *plan) restOfItem(n *tree.Node, theirs span) span {
	rest := span{From: theirs.To, To: p.theirs.withNewFollowers(theirs).To}
	if next := firstOf(siblings(n, true)); next != nil && !p.mine.keeps(next) && !p.theirs.keeps(next) {
		if after := firstOf(siblings(p.theirs.root.At(theirs.From), true)); rest.Len() == 0 && after != nil && after.Hash == next.Hash {
			p.fault(union(spanOf(n), spanOf(next))) // it was taken for its twin
		}
		return rest
	}
	if rest.Len() == 0 || n.Large() {
		return span{}
	}
	if next := firstOf(siblings(n, true)); next != nil && !next.Large() && !p.mine.keeps(next) {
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

// checkLeftovers looks at the elements that they put around such an item.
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
		isName := func(w placedWord) bool {
			_, found := p.theirs.matching.Find(w.text)
			return found
		}
		if len(left) > 0 && len(left) <= fewWords && !slices.ContainsFunc(left, isName) {
			p.fault(union(e.Old, spanOf(next)))
		}
	}
}
