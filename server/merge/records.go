package merge

import (
	"bytes"
	"slices"
	"strings"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// A text can be a list too: of lines, or of objects in JSON. A diff lines up the words that
// such records share, so this file checks that an edit stays with those that they do not.

// record is a line, or some code in brackets with the name before it.
type record struct {
	span
	// depth counts the brackets around it, and is equal for the records of one list.
	depth int
}

// clashOfRecord finds an edit in a record that lost the words which told it from those like it.
func (m *merger) clashOfRecord(e *edit, holder *content) (c clash, found bool) {
	if holder.link.Kind == match.Equal || e.kind != reworded || e.spacing {
		return c, false
	}
	block := lineAround(m.base, e.Old)
	pos := m.theirs.pointAt(e.Old.From).pos
	for _, split := range splittersFor(block) {
		records := recordsAround(block, e.Old.From, split)
		own := holding(records, e.Old)
		if len(own) == 0 || !m.theirs.rewordsIn(own[len(own)-1].span) {
			continue
		}
		theirs := holding(recordsAround(lineAround(m.theirs.root, at(pos)), pos, split), at(pos))
		for i, r := range own[:min(len(own), len(theirs))] {
			had := wordsIn(m.base, r.span)
			others := m.wordsOfNeighbours(records, r)
			if !slices.ContainsFunc(others, func(other bag) bool { return likeness(had, other) >= 0.5 }) {
				break
			}
			if telling := tellingWords(had, others); len(telling) > 0 {
				if lostMost(telling, had, wordsIn(m.theirs.root, theirs[i].span)) {
					return m.wordClash(r.span), true
				}
				break
			}
		}
	}
	return c, false
}

// rewordsIn reports whether the side changed words within a span of the base.
func (s *side) rewordsIn(where span) bool {
	return slices.ContainsFunc(s.near(where), func(e *edit) bool { return e.kind == reworded && !e.spacing && overlap(e.Old, where) })
}

// holding returns the records that have a span, inner ones first.
func holding(records []record, where span) []record {
	return slices.DeleteFunc(slices.Clone(records), func(r record) bool { return !contains(r.span, where) })
}

// wordsOfNeighbours returns the words of the nearest records in the same list.
func (m *merger) wordsOfNeighbours(records []record, r record) (others []bag) {
	const reach = 4
	list := slices.DeleteFunc(slices.Clone(records), func(other record) bool { return other.depth != r.depth })
	own := slices.Index(list, r)
	for _, other := range list[max(0, own-reach):min(len(list), own+reach+1)] {
		if other != r {
			others = append(others, wordsIn(m.base, other.span))
		}
	}
	return others
}

// splitter lists the records of a text as they end.
type splitter func(text []byte) []record

func splittersFor(block *tree.Node) []splitter {
	switch {
	case block.HoldsCode():
		return []splitter{splitAtBrackets, splitAtLines, splitAtCommas}
	case keepsLines(block):
		return []splitter{splitAtLines}
	}
	return []splitter{splitAtLines, splitAtSentences, splitAtCommas}
}

// keepsLines reports whether a newline in an element's text ends a line.
func keepsLines(block *tree.Node) bool { return block.HoldsText() || block.Name() == "pre" }

// recordsAround returns the records of a block's text near a position.
func recordsAround(block *tree.Node, pos int, split splitter) []record {
	const reach = 1 << 10
	window := span{From: max(block.Pos()+1, pos-reach), To: min(block.End()-1, pos+reach)}
	text := bytes.Repeat([]byte(" "), max(0, window.Len()))
	for leaf := range block.Leaves(window.From, window.To) {
		switch rest := text[leaf.Pos()-window.From:]; {
		case leaf.Part == tree.Characters && keepsLines(block):
			copy(rest, leaf.Text())
		case leaf.Part == tree.Characters:
			copy(rest, bytes.ReplaceAll(leaf.Text(), []byte("\n"), []byte(" ")))
		case leaf.Node.Name() == "br" || !leaf.Node.Inline():
			rest[0] = '\n'
		}
	}
	records := split(text)
	for i := range records {
		records[i].span = records[i].Shifted(window.From)
	}
	return records
}

func splitAtLines(text []byte) []record {
	return splitWhere(text, func(i int) bool { return text[i] == '\n' })
}

func splitAtSentences(text []byte) []record {
	return splitWhere(text, func(i int) bool { return text[i] <= ' ' && i > 0 && text[i-1] > ' ' && endsSentence(text, i) })
}

func splitAtCommas(text []byte) []record {
	return splitWhere(text, func(i int) bool {
		return strings.IndexByte(",;{}\n", text[i]) >= 0 || text[i] == ' ' && i > 0 && text[i-1] == ':'
	})
}

// splitWhere returns what lies between some bytes of a text, or nothing if it has none of them.
func splitWhere(text []byte, parts func(int) bool) (records []record) {
	from := 0
	for i := range len(text) + 1 {
		if i == len(text) && from > 0 || i < len(text) && parts(i) {
			if !isSpacing(text[from:i]) {
				records = append(records, record{span: span{From: from, To: i}})
			}
			from = i + 1
		}
	}
	return records
}

func splitAtBrackets(text []byte) (records []record) {
	var open []int
	name, depth := 0, 0
	for i, c := range text {
		switch {
		case strings.IndexByte(openers, c) >= 0:
			open, depth = append(open, i-len(bytes.TrimLeft(text[name:i], " \t\n"))), depth+1
		case strings.IndexByte(closers, c) >= 0:
			if depth--; len(open) > 0 {
				records = append(records, record{span{From: open[len(open)-1], To: i + 1}, depth})
				open = open[:len(open)-1]
			}
		case c != ',' && c != ';':
			continue
		}
		name = i + 1
	}
	return records
}
