package merge

import (
	"iter"
	"maps"
	"slices"
	"sort"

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
		if l.Doubtful || l.Kind != match.Equal && c.side.becameAnother(l) && !slices.ContainsFunc(c.Kept, c.side.keptItsName) {
			c.doubt = doubted
		}
	}
	return c.doubt == doubted
}

// keptItsName reports whether a block still has two words that no other has. That vouches for its parent.
func (s *side) keptItsName(l match.Link) bool {
	before, names := s.base.At(l.Old.From), 0
	if spanOf(before) != l.Old || before.Large() || before.Inline() || before.Cell() {
		return false
	}
	for _, word := range eachWord(before, l.Old) {
		if where, found := s.matching.Find(word); found && contains(l.New, where) && hasLetter(string(word)) {
			if names++; names == 2 {
				return true
			}
		}
	}
	return false
}

// becameAnother reports whether an element lost the words that told it from its siblings.
func (s *side) becameAnother(l match.Link) bool {
	before, after := s.base.At(l.Old.From), s.root.At(l.New.From)
	if before.Large() || s.matching.Typed {
		return false
	}
	had, has := wordsIn(before, spanOf(before)), wordsIn(s.root, l.New)
	if (before.Inline() || before.Cell()) && before.SameType(after) {
		// These are known by their place, and new words in them are an edit, unless the old ones went elsewhere.
		return s.gaveAwayAll(had, has, l.New) || len(had) == 0 && isMoreLikeATwin(before, after, had)
	}
	if l.Kind == match.Edited && s.handedOnItsName(before, after, had, has) {
		return true
	}
	if before.ID() != 0 && before.ID() == after.ID() {
		return false
	}
	if number := firstWordOf(after); !hasLetter(number) && hasLetter(firstWordOf(before)) && has[number] > 0 {
		has[number]-- // it counts the items, and is not the number that this one had
	}
	if has.covers(had) {
		return l.Kind == match.Edited && isMoreLikeATwin(before, after, had)
	}
	var others []bag
	for sibling := range likeSiblings(before) {
		others = append(others, wordsIn(sibling, spanOf(sibling)))
	}
	telling := tellingWords(had, others)
	if len(telling) == 0 && !before.SameType(after) {
		telling = slices.Collect(maps.Keys(had))
	}
	return lostMost(telling, had, has)
}

// lostMost reports whether less than a quarter of some telling words is left.
func lostMost(telling []string, had, has bag) bool {
	// Long words count for more, since short ones come again by chance.
	all, kept := 0, 0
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

// clashOfChance finds an edit at a place that lines up only by chance: a space between two words
// that they replaced, or a few common words between two stretches of other words and tags.
func (m *merger) clashOfChance(e *edit, holder *content) (c clash, found bool) {
	if m.fresh || e.kind != reworded || e.spacing || e.code || holder.link.Kind == match.Equal {
		return c, false
	}
	edits := holder.gap(holder.gapAt(e.Old.From))
	i := sort.Search(len(edits), func(i int) bool { return edits[i].Old.To > e.Old.From })
	if 0 < i && (i == len(edits) || edits[i].kind != unchanged) {
		i--
	}
	if i == 0 || i+1 >= len(edits) || edits[i].kind != unchanged || !contains(edits[i].Old, e.Old) || edits[i].Old.Len() > 2*longestBridge {
		return c, false
	}
	before, kept, after := edits[i-1], placedWords(m.base, edits[i].Old), edits[i+1]
	replaces := func(theirs *edit) bool {
		return theirs.kind == reworded && !theirs.typing && !theirs.deletes() && !wordsIn(m.theirs.root, theirs.New).covers(wordsIn(m.base, theirs.Old))
	}
	if len(kept) == 0 {
		found = replaces(before) && replaces(after)
	} else if len(kept) < shortestPhrase && before.unpaired && after.unpaired {
		found = (replaces(before) || replaces(after)) && !slices.ContainsFunc(kept, m.theirs.isRare)
	}
	if !found {
		return c, false
	}
	return m.wordClash(union(before.Old, after.Old)), true
}

// hasLookAlike reports whether a sibling near an element has at least half of its words.
func hasLookAlike(n *tree.Node) bool {
	words := wordsIn(n, spanOf(n))
	for sibling := range likeSiblings(n) {
		if likeness(words, wordsIn(sibling, spanOf(sibling))) >= 0.5 {
			return true
		}
	}
	return false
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

// tellingWords returns those of an item's words that the fewest others have.
// Numbers count only if there is nothing else.
func tellingWords(words bag, others []bag) []string {
	shared := bag{}
	for _, other := range others {
		for word := range other {
			shared[word]++
		}
	}
	var own, numbers, rare []string
	for word := range words {
		switch {
		case shared[word] == len(others):
		case shared[word] > 0:
			rare = append(rare, word)
		case hasLetter(word):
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
