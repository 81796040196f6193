package merge

import (
	"bytes"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// eachWord yields the words in a span, but no punctuation, each with its first position.
func eachWord(root *tree.Node, where span) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for leaf := range root.Leaves(where.From, where.To) {
			if leaf.Part != tree.Characters {
				continue
			}
			for pos, text := leaf.Pos(), leaf.Text(); len(text) > 0; {
				word := align.FirstWord(text)
				if isWord(word) && !yield(pos, word) {
					return
				}
				pos, text = pos+len(word), text[len(word):]
			}
		}
	}
}

func firstWordOf(n *tree.Node) string {
	for _, word := range eachWord(n, spanOf(n)) {
		return string(word)
	}
	return ""
}

func isWord(word []byte) bool {
	r, _ := utf8.DecodeRune(word)
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.So, r)
}

func hasLetter(word string) bool { return strings.ContainsFunc(word, unicode.IsLetter) }

// bag counts words, in lower case.
type bag map[string]int

func wordsIn(root *tree.Node, spans ...span) bag {
	b := bag{}
	for _, where := range spans {
		for _, word := range eachWord(root, where) {
			b[string(bytes.ToLower(word))]++
		}
	}
	return b
}

// likeness is the share of their words that two bags have in common, from 0 to 1.
func likeness(a, b bag) float64 {
	return 2 * float64(a.shares(b)) / float64(max(1, a.size()+b.size()))
}

// contentIn is like wordsIn, but also counts comments and what attributes say to a reader.
func contentIn(root *tree.Node, spans ...span) bag {
	b := wordsIn(root, spans...)
	for _, where := range spans {
		for leaf := range root.Leaves(where.From, where.To) {
			switch leaf.Part {
			case tree.Whole:
				b["<!--"+string(leaf.Node.Text())]++
			case tree.Start:
				attributes, _ := leaf.Node.Attributes()
				for _, a := range attributes {
					if contentAttributes[a.Name] {
						b[a.Name+"="+a.Value]++
					}
				}
			}
		}
	}
	return b
}

var contentAttributes = map[string]bool{
	"alt": true, "checked": true, "d": true, "href": true, "selected": true, "src": true, "title": true, "value": true,
}

// covers reports whether a bag has all that another has.
func (b bag) covers(other bag) bool {
	for word, count := range other {
		if b[word] < count {
			return false
		}
	}
	return true
}

// shares counts what two bags have in common.
func (b bag) shares(other bag) (count int) {
	for word, times := range b {
		count += min(times, other[word])
	}
	return count
}

func (b bag) size() (count int) {
	for _, times := range b {
		count += times
	}
	return count
}

// isBlank reports whether a span has only white space.
func isBlank(root *tree.Node, where span) bool {
	for piece := range root.Pieces(where.From, where.To) {
		if piece.Part != tree.Characters || !isSpacing(piece.Text()) {
			return false
		}
	}
	return true
}

// partsWords reports whether a span has text of the same node on both sides.
func partsWords(root *tree.Node, where span) bool {
	n := root.At(where.From)
	return n.Kind == tree.Text && !n.Blank() && n.Pos() < where.From && where.To < n.End()
}

func isInCode(root *tree.Node, where span) bool { return root.Around(where.From, where.To).HoldsCode() }

// isBalanced reports whether a span has both tags of each element, or neither.
func isBalanced(root *tree.Node, where span) bool {
	for piece := range root.Pieces(where.From, where.To) {
		if piece.Part == tree.Start || piece.Part == tree.End {
			return false
		}
	}
	return true
}

// siblings yields the elements after a node, or before it, nearest first.
func siblings(n *tree.Node, forward bool) iter.Seq[*tree.Node] {
	return func(yield func(*tree.Node) bool) {
		for sibling := range neighbours(n, forward) {
			if sibling.Kind == tree.Element && !yield(sibling) {
				return
			}
		}
	}
}

// neighbours is like siblings, but yields texts and comments too.
func neighbours(n *tree.Node, forward bool) iter.Seq[*tree.Node] {
	return func(yield func(*tree.Node) bool) {
		for sibling := n; n.Parent != nil; {
			pos := sibling.Pos() - 1
			if forward {
				pos = sibling.End()
			}
			if sibling = n.Parent.At(pos); sibling == n.Parent || !yield(sibling) {
				return
			}
		}
	}
}

func firstOf(nodes iter.Seq[*tree.Node]) *tree.Node {
	for n := range nodes {
		return n
	}
	return nil
}
