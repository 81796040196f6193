package merge

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// This file finds items that kept most of their words, and still are another item now.

// farthestTwin is how many siblings on each side are searched for one with the same words.
const farthestTwin = 128

// isMoreLikeATwin reports whether an element now has the details of a sibling with the same words.
// That is all that tells "A+" from "A-", or "Ann owes Bob" from "Bob owes Ann".
func isMoreLikeATwin(before, after *tree.Node, words bag) bool {
	if after.Large() {
		return false
	}
	had, has := detailsOf(before), detailsOf(after)
	if has.covers(had) || had.covers(has) {
		return false
	}
	kept := had.shares(has)
	for _, forward := range [...]bool{false, true} {
		left := farthestTwin
		for sibling := range siblings(before, forward) {
			if left--; left < 0 || sibling.Large() {
				break
			}
			if sibling.SameType(before) && hasJustTheWords(sibling, words) && detailsOf(sibling).shares(has) > kept {
				return true
			}
		}
	}
	return false
}

func hasJustTheWords(n *tree.Node, words bag) bool {
	for _, word := range eachWord(n, spanOf(n)) {
		if words[string(bytes.ToLower(word))] == 0 {
			return false
		}
	}
	return maps.Equal(words, wordsIn(n, spanOf(n)))
}

// detailsOf counts each two words or signs in a row, and the words in the values of attributes.
func detailsOf(n *tree.Node) bag {
	details, previous := bag{}, ""
	for leaf := range n.Leaves(n.Pos(), n.End()) {
		if leaf.Part == tree.Start {
			attributes, _ := leaf.Node.Attributes()
			for _, a := range attributes {
				for _, word := range strings.FieldsFunc(a.Value, func(r rune) bool { return !align.JoinsWord(r) }) {
					details[a.Name+"="+word]++
				}
			}
		}
		if leaf.Part != tree.Characters {
			continue
		}
		for text := leaf.Text(); len(text) > 0; {
			word := align.FirstWord(text)
			if text = text[len(word):]; !isSpacing(word) {
				details[previous+" "+string(word)]++
				previous = string(word)
			}
		}
	}
	return details
}

// handedOnItsName reports whether a word of a short item was replaced, and is in a sibling now.
// In a ranking, the words "First prize" stay where they are, and the winners are what moves.
func (s *side) handedOnItsName(before, after *tree.Node, had, has bag) bool {
	if len(had) > 2*fewWords || had.covers(has) || after.Parent == nil {
		return false
	}
	for word := range had {
		if has[word] > 0 || !hasLetter(word) {
			continue
		}
		where, found := s.matching.Find([]byte(word))
		if !found || !inside(spanOf(after.Parent), where) || !after.Parent.Child(where.From).SameType(after) {
			continue
		}
		// A word that left with its element says nothing, as when a card leaves its column.
		return !slices.ContainsFunc(s.near(innerOf(before)), func(e *edit) bool { return e.kind == departure || e.kind == arrival })
	}
	return false
}

// gaveAwayAll reports whether an element has other words now, and one of the old ones is outside of it.
func (s *side) gaveAwayAll(had, has bag, element span) bool {
	if len(has) == 0 || len(had) > fewWords || had.shares(has) > 0 {
		return false
	}
	for word := range had {
		if where, found := s.matching.Find([]byte(word)); found && hasLetter(word) && !overlap(where, element) {
			return true
		}
	}
	return false
}

// theyKeptAllTwins reports whether an element that they seem to have deleted has a twin, and
// they still have each of its words as often.
func (m *merger) theyKeptAllTwins(n *tree.Node) bool {
	if n.Kind != tree.Element || n.Large() || !hasTwin(n) {
		return false
	}
	list := m.theirs.holder(spanOf(n))
	if list.link.Old.Len() > largestUnfolded {
		return false
	}
	words, known := m.listWords[list]
	if !known {
		words = [2]bag{wordsIn(m.base, list.link.Old), wordsIn(m.theirs.root, list.link.New)}
		m.listWords[list] = words
	}
	for word := range wordsIn(n, spanOf(n)) {
		if words[1][word] < words[0][word] {
			return false
		}
	}
	return true
}
