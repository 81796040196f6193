package merge

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// This file checks the matches that an edit relies on, without the help of
// package match: the edit must stand beside the words that set its item apart.

type verdict uint8

const (
	unchecked verdict = iota
	trusted
	doubted
)

// outermostDoubted returns the outermost content, of this one and those around
// it up to the nearest that its words vouch for, whose link is in doubt.
func (c *content) outermostDoubted() (found *content) {
	for ; c.parent != nil; c = c.parent {
		if c.isDoubted() {
			found = c
		}
		if c.moved {
			break
		}
	}
	return found
}

func (c *content) isDoubted() bool {
	if c.doubt == unchecked {
		c.doubt = trusted
		l := c.link
		if l.Doubtful || l.Kind != match.Equal && c.side.becameAnother(l) {
			c.doubt = doubted
		}
	}
	return c.doubt == doubted
}

// becameAnother reports whether an element lost the words that told it from its siblings.
func (s *side) becameAnother(l match.Link) bool {
	before, after := s.base.At(l.Old.From), s.root.At(l.New.From)
	if before.Large() || (before.Inline() || before.Cell()) && before.SameType(after) || before.ID() != 0 && before.ID() == after.ID() {
		return false
	}
	had, has := wordsIn(before, spanOf(before)), wordsIn(s.root, l.New)
	if has.covers(had) {
		return false
	}
	// Long words count for more, since short ones come again by chance.
	all, kept := 0, 0
	telling := tellingWords(before, had)
	if len(telling) == 0 && !before.SameType(after) {
		telling = slices.Collect(maps.Keys(had))
	}
	for _, word := range telling {
		weight := min(len(word), longWord) * min(len(word), longWord)
		all += weight
		if has[word] > 0 || len(had) <= fewWords && isTypedInto(word, had, has) {
			kept += weight
		}
	}
	const oneIn = 4
	return oneIn*kept < all
}

const fewWords = 8

// linedUpWithAnother returns the line around an edit, if it is one of many alike that have
// no links of their own, and its words line up with those of another.
func (m *merger) linedUpWithAnother(e *edit, holder *content) *tree.Node {
	line := lineAround(m.base, e.Old)
	if holder.link.Kind == match.Equal || line.Large() || !contains(holder.link.Inner().Old, spanOf(line)) || e.kind != reworded {
		return nil
	}
	theirs := lineAround(m.theirs.root, at(m.theirs.pointAt(e.Old.From).pos))
	if !hasLookAlike(line) || theirs.Large() || !m.theirs.becameAnother(match.Link{Change: align.Change{Old: spanOf(line), New: spanOf(theirs)}}) {
		return nil
	}
	return line
}

// hasLookAlike reports whether a sibling near an element has most of its words.
func hasLookAlike(n *tree.Node) bool {
	words := wordsIn(n, spanOf(n))
	for sibling := range likeSiblings(n) {
		if likeness(words, wordsIn(sibling, spanOf(sibling))) >= 0.5 {
			return true
		}
	}
	return false
}

// withAnotherHeading returns the element around an edit, if any, that only its
// heading tells from its siblings, and that they have under another.
func (m *merger) withAnotherHeading(e *edit, holder *content) *tree.Node {
	n := m.base.Around(e.Old.From, e.Old.To)
	if own := m.base.At(e.Old.From); e.kind == retagged || own.Kind == tree.Element && spanOf(own) == e.Old {
		n = own
	}
	for ; n != nil && !n.Large(); n = n.Parent {
		if holder.link.Kind == match.Equal && n.Parent != nil && contains(holder.link.Old, spanOf(n.Parent)) {
			continue
		}
		orphan, known := m.orphans[n]
		if !known {
			orphan = m.lostItsHeading(n)
			m.orphans[n] = orphan
		}
		if orphan {
			return n
		}
	}
	return nil
}

func (m *merger) lostItsHeading(n *tree.Node) bool {
	heading := headingOf(n)
	if heading == nil {
		return false
	}
	theirs, found := m.theirs.counterpartOf(spanOf(n))
	if !found {
		return false
	}
	title, found := m.theirs.counterpartOf(spanOf(heading))
	if found {
		above := headingOf(m.theirs.root.At(theirs.New.From))
		inOrder := title.New.From < theirs.New.From && (above == nil || above.Pos() <= title.New.To)
		if inOrder && (title.Kind != match.Edited || !m.theirs.becameAnother(title.Link)) {
			return false
		}
	}
	return hasTwin(n)
}

// hasTwin reports whether a sibling near an element has the same words.
func hasTwin(n *tree.Node) bool {
	words := wordsIn(n, spanOf(n))
	for sibling := range likeSiblings(n) {
		if len(words) > 0 && maps.Equal(words, wordsIn(sibling, spanOf(sibling))) {
			return true
		}
	}
	return false
}

// headingOf returns the nearest of the few siblings before an element that is a heading or a term.
func headingOf(n *tree.Node) *tree.Node {
	left := 8
	for sibling := range siblings(n, false) {
		if n.Heading() || n.Inline() || left == 0 {
			break
		}
		left--
		if sibling.Heading() || sibling.Name() == "dt" && n.Name() == "dd" {
			return sibling
		}
	}
	return nil
}

// likeSiblings yields the few nearest siblings of an element that have its name.
func likeSiblings(n *tree.Node) iter.Seq[*tree.Node] {
	const reach, enough = 12, 4
	return func(yield func(*tree.Node) bool) {
		for _, forward := range [...]bool{false, true} {
			passed, found := 0, 0
			for sibling := range siblings(n, forward) {
				if sibling.SameType(n) && !sibling.Large() {
					if !yield(sibling) {
						return
					}
					found++
				}
				passed++
				if passed == reach || found == enough {
					break
				}
			}
		}
	}
}

// tellingWords returns those of an element's words that the fewest of its like
// siblings have. Numbers count only if there is nothing else.
func tellingWords(n *tree.Node, words bag) []string {
	shared, others := bag{}, 0
	for sibling := range likeSiblings(n) {
		others++
		for word := range wordsIn(sibling, spanOf(sibling)) {
			shared[word]++
		}
	}
	var own, numbers, rare []string
	for word := range words {
		switch {
		case shared[word] == others:
		case shared[word] > 0:
			rare = append(rare, word)
		case strings.ContainsFunc(word, unicode.IsLetter):
			own = append(own, word)
		default:
			numbers = append(numbers, word)
		}
	}
	if len(own) > 0 {
		return own
	}
	return slices.Concat(numbers, rare)
}

// isTypedInto reports whether a few keystrokes made one of the new words out of a word.
func isTypedInto(word string, had, has bag) bool {
	const fewLetters = 3
	backspaces := min(mostBackspaces, len(word)/3)
	for other := range has {
		head, tail := align.Ends([]byte(word), []byte(other))
		inOnePlace := head+tail >= min(len(word), len(other))
		if had[other] == 0 && (inOnePlace || len(other) <= len(word)+fewLetters) && keptLetters([]rune(word), []rune(other), backspaces) != nil {
			return true
		}
	}
	return false
}
