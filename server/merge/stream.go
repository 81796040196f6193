package merge

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// stream is the words around a point of a document, and how closely each is tied to the one before.
// It reads alike whether the items of a list are elements, lines, sentences or objects in JSON.
type stream struct {
	terms []term
	// point is the index of the empty term that stands for the point.
	point  int
	counts bag
	// hasStart and hasEnd are set if it reaches that end of the document.
	hasStart, hasEnd bool
}

type term struct {
	word string
	span
	// tie is that to the term before. The deeper the innermost block or bracket around both, the closer.
	tie int
}

// These are the ties within one depth, loosest first.
const (
	beforeHeading = iota
	betweenBlocks
	betweenLines
	betweenSentences
	betweenPhrases
	betweenWords
	tiesPerDepth
)

type streamer struct {
	stream
	pos, depth, tie int
}

func streamAround(root *tree.Node, pos int) stream {
	const reach = 2 << 10
	s := streamer{stream: stream{point: -1, counts: bag{}, hasStart: pos <= reach, hasEnd: pos+reach >= root.End()}, pos: pos, depth: reach}
	for leaf := range root.Leaves(pos-reach, pos+reach) {
		s.reach(leaf.Pos() + 1)
		switch n := leaf.Node; {
		case leaf.Part == tree.Characters:
			s.addText(leaf)
		case n.Name() == "br":
			s.loosen(betweenLines)
		case n.Kind != tree.Element || n.Inline():
		case leaf.Part == tree.End:
			s.depth--
			s.loosen(betweenBlocks)
		case n.Heading() || n.Name() == "dt":
			s.loosen(beforeHeading)
			s.depth++
		default:
			s.loosen(betweenBlocks)
			s.depth++
		}
	}
	s.reach(root.End() + 1)
	return s.stream
}

// reach adds the point if it lies before a position.
func (s *streamer) reach(pos int) {
	if s.point < 0 && s.pos < pos {
		s.point = len(s.terms)
		s.add("", at(s.pos))
	}
}

func (s *streamer) add(word string, where span) {
	s.loosen(betweenWords)
	s.terms, s.tie = append(s.terms, term{word, where, s.tie}), 1<<30
	s.counts[word]++
}

func (s *streamer) loosen(tie int) { s.tie = min(s.tie, max(s.depth, 0)*tiesPerDepth+tie) }

func (s *streamer) addText(leaf tree.Piece) {
	isCode, hasLines := leaf.Node.Parent.HoldsCode(), keepsLines(lineAround(leaf.Node.Parent, at(leaf.Pos())))
	for pos, text := leaf.Pos(), leaf.Text(); len(text) > 0; {
		word := align.FirstWord(text)
		where := span{From: pos, To: pos + len(word)}
		pos, text = where.To, text[len(word):]
		s.reach(where.To)
		switch c := word[0]; {
		case isWord(word):
			s.add(string(bytes.ToLower(word)), where)
		case c == '\n' && hasLines:
			s.loosen(betweenLines)
		case c == ',' || c == ';' || c == ':' && !isCode && isSpacing(text[:min(1, len(text))]):
			s.loosen(betweenPhrases)
		case !isCode && strings.IndexByte(".!?", c) >= 0 && isSpacing(text[:min(1, len(text))]):
			s.loosen(betweenSentences)
		case isCode && strings.IndexByte(openers, c) >= 0:
			s.loosen(betweenWords)
			s.depth++
		case isCode && strings.IndexByte(closers, c) >= 0:
			s.depth--
			s.loosen(betweenSentences)
		}
	}
}

// keepsLines reports whether a newline in an element's text ends a line.
func keepsLines(block *tree.Node) bool { return block.HoldsText() || block.Name() == "pre" }

// tieAt returns the tie before the term at an index, which is none at either end.
func (s stream) tieAt(i int) int {
	if i <= 0 || i >= len(s.terms) {
		return -1
	}
	return s.terms[i].tie
}

// tieBetween returns the loosest tie between two terms.
func (s stream) tieBetween(i, j int) int {
	tie := 1 << 30
	for k := min(i, j) + 1; k <= max(i, j); k++ {
		tie = min(tie, s.terms[k].tie)
	}
	return tie
}

// unit returns the indexes of the terms that are tied to one at least so closely.
func (s stream) unit(i, tie int) span {
	u := span{From: i, To: i + 1}
	for s.tieAt(u.From) >= tie {
		u.From--
	}
	for s.tieAt(u.To) >= tie {
		u.To++
	}
	return u
}

// unitsAround yields ever wider units around the point, from the one of a tie on.
func (s stream) unitsAround(tie int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for tie := tie; tie >= 0; {
			u := s.unit(s.point, tie)
			if !yield(u) {
				return
			}
			tie = max(s.tieAt(u.From), s.tieAt(u.To))
		}
	}
}

func (s stream) wordsOf(u span) bag {
	words := bag{}
	for _, t := range s.terms[u.From:u.To] {
		if t.word != "" {
			words[t.word]++
		}
	}
	return words
}

// places returns the indexes of a word.
func (s stream) places(word string) (indexes []int) {
	for i, t := range s.terms {
		if t.word == word {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// endsWithName reports whether the last unit of a whole list has a word of its own and the first has no name.
// Then names come last in it.
func (s stream) endsWithName(list span, tie int, base stream) bool {
	has := func(u span, counts bag) bool {
		return slices.ContainsFunc(s.terms[u.From:u.To], func(t term) bool { return t.word != "" && counts[t.word] == 1 })
	}
	isWhole := (list.From > 0 || s.hasStart) && (list.To < len(s.terms) || s.hasEnd)
	return isWhole && !has(s.unit(list.From, tie), base.counts) && has(s.unit(list.To-1, tie), s.counts)
}

// backwards returns the stream from its end to its start.
func (s stream) backwards() stream {
	terms := slices.Clone(s.terms)
	for i := range terms {
		terms[i].tie = s.tieAt(i + 1)
	}
	slices.Reverse(terms)
	s.terms, s.point = terms, len(terms)-1-s.point
	return s
}
