package merge

import (
	"bytes"
	"maps"
	"slices"
	"sort"
	"sync"
	"unicode"
	"unicode/utf8"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// This file finds text that both sides added, but not at the very same place or
// not with the same neighbours. That happens when theirs holds some of my changes already.

// myWord is a new word in one of my splices.
type myWord struct {
	pos    int
	line   *tree.Node
	splice *splice
	// repeated is set if I added it more than once, so that it tells nothing.
	repeated bool
}

// echo is the new words that a line of mine shares with a line of theirs.
type echo struct {
	mine, theirs *tree.Node
	// words are where they have them, and splices put them in.
	words   []placedWord
	splices []*splice
	// phrases are their additions that hold those words, unless they added the whole line.
	phrases []span
}

// removeEchoes makes sure that no distinctive text which both sides added is there twice.
func (p *plan) removeEchoes() {
	mine := p.myNewWords()
	if len(mine) == 0 {
		return
	}
	erasers := slices.DeleteFunc(slices.Clone(p.splices), func(s *splice) bool { return s.isCut || s.at.Len() == 0 })
	slices.SortFunc(erasers, func(a, b *splice) int { return compareSpans(a.at, b.at) })
	theirPhrases := sync.OnceValue(p.theirs.addedPhrases)
	for _, e := range p.findEchoes(mine) {
		var live []placedWord
		var disputes []*dispute
		for _, w := range e.words {
			i := sort.Search(len(erasers), func(i int) bool { return erasers[i].at.From > w.pos }) - 1
			switch {
			case i < 0 || erasers[i].at.To <= w.pos || len(without([]span{w.span()}, holesIn(p.holes, []span{erasers[i].at}))) == 0:
				live = append(live, w)
			case erasers[i].dispute != nil:
				disputes = append(disputes, erasers[i].dispute)
			}
		}
		if len(live)+len(disputes) == 0 {
			continue
		}
		if p.isOnOneLine(e) || !p.isNewLine(p.theirs, e.theirs) {
			e.phrases = phrasesAround(live, theirPhrases())
		}
		if p.isEcho(e) && !p.areTwoSentences(e, theirPhrases()) {
			p.removeEcho(e, live, disputes)
		}
	}
}

func (p *plan) myNewWords() map[string]*myWord {
	const shortest = 3
	mine := map[string]*myWord{}
	for _, s := range p.splices {
		for _, each := range p.myPieces(s) {
			for pos, word := range eachWord(each.Node, wholeWords(each)) {
				switch known := mine[string(word)]; {
				case known != nil:
					known.repeated = known.repeated || known.pos != pos
				case len(word) >= shortest && bytes.ContainsFunc(word, unicode.IsLetter) && p.theirs.matching.IsNew(word):
					mine[string(word)] = &myWord{pos: pos, line: lineAround(p.mine.root, at(pos)), splice: s}
				}
			}
		}
	}
	return mine
}

// wholeWords returns the positions of a piece, with the rest of any word that it starts or ends in.
func wholeWords(piece tree.Piece) span {
	if piece.Part == tree.Characters {
		const longestWord = 64
		text := piece.Node.Text()
		before, after := text[max(0, piece.From-longestWord):piece.From], text[piece.To:min(len(text), piece.To+longestWord)]
		if first, _ := utf8.DecodeRune(piece.Text()); align.JoinsWord(first) {
			piece.From -= len(before) - len(bytes.TrimRightFunc(before, align.JoinsWord))
		}
		if last, _ := utf8.DecodeLastRune(piece.Text()); align.JoinsWord(last) {
			piece.To += len(after) - len(bytes.TrimLeftFunc(after, align.JoinsWord))
		}
	}
	return spanOfPiece(piece)
}

func (p *plan) findEchoes(mine map[string]*myWord) (echoes []*echo) {
	byLines, seen := map[[2]*tree.Node]*echo{}, map[int]bool{}
	for _, element := range p.theirs.matching.MayHave(maps.Keys(mine)) {
		if element.Len() > largestReworded {
			continue
		}
		for _, w := range placedWords(p.theirs.root, element) {
			my := mine[string(w.text)]
			if my == nil || my.repeated || seen[w.pos] {
				continue
			}
			seen[w.pos] = true
			lines := [2]*tree.Node{my.line, lineAround(p.theirs.root, w.span())}
			if lines[0].Large() || lines[1].Large() || lines[0].HoldsCode() {
				continue
			}
			if byLines[lines] == nil {
				byLines[lines] = &echo{mine: lines[0], theirs: lines[1]}
				echoes = append(echoes, byLines[lines])
			}
			e := byLines[lines]
			e.words = append(e.words, w)
			if !slices.Contains(e.splices, my.splice) {
				e.splices = append(e.splices, my.splice)
			}
		}
	}
	return echoes
}

func (e *echo) myWords() bag {
	words := bag{}
	for _, s := range e.splices {
		maps.Copy(words, s.words())
	}
	return words
}

func (b bag) letters() (count int) {
	for word, times := range b {
		count += len(word) * times
	}
	return count
}

func (p *plan) isOnOneLine(e *echo) bool {
	return lineAround(p.theirs.root, e.splices[0].at) == e.theirs
}

func (p *plan) countNew(words []placedWord) (count int) {
	for _, w := range words {
		if p.theirs.matching.IsNew(w.text) {
			count++
		}
	}
	return count
}

// isNewLine reports whether a side added a line, or rewrote most of it.
func (p *plan) isNewLine(s *side, line *tree.Node) bool {
	words := placedWords(line, spanOf(line))
	return !s.matching.HasOthers(spanOf(line), span{}) || 2*p.countNew(words) > len(words)
}

// removeEcho keeps one of two copies that are plainly the same, and else makes
// a conflict of them. Some of their words are live, and others in conflicts already.
func (p *plan) removeEcho(e *echo, live []placedWord, disputes []*dispute) {
	s := e.splices[0]
	var copies []span
	for _, w := range live {
		phrase := w.span()
		if i := slices.IndexFunc(e.phrases, func(s span) bool { return contains(s, phrase) }); i >= 0 && len(placedWords(p.theirs.root, e.phrases[i])) > 1 && isBalanced(p.theirs.root, e.phrases[i]) {
			copies = append(copies, e.phrases[i])
		} else {
			copies = append(copies, withSpace(p.theirs.root, phrase, s.at))
		}
	}
	copies = united(copies)
	theirWords := wordsIn(p.theirs.root, copies...)
	isPlain := len(disputes) == 0 && !slices.ContainsFunc(e.splices, func(s *splice) bool { return s.dispute != nil })
	var d *dispute
	switch {
	case isPlain && s.at.Len() == 0 && s.hasOnlyText() && (p.isNextTo(e) && theirWords.covers(s.words()) || p.standsBeside(e)):
		s.parts = nil
		return
	case isPlain && p.isNextTo(e) && s.words().covers(theirWords):
	case isPlain && p.isSameLine(e) && len(s.parts) > 0 && s.parts[0].Node == e.mine && s.parts[0].Part == tree.Whole && s.at.Len() == 0:
		s.parts = nil
		return
	default:
		d = &dispute{}
		for _, other := range disputes {
			d.join(other)
		}
		for _, s := range e.splices {
			s.dispute = d.join(s.dispute)
		}
	}
	if len(live) > 0 && !p.isOnOneLine(e) && p.isNewLine(p.theirs, e.theirs) {
		copies = []span{spanOf(e.theirs)}
	}
	for moved, cut := range p.cuts {
		if slices.Contains(copies, cut.at) {
			p.fault(innerOf(p.base.At(moved.From))) // their copy stands in place of an element that I moved, and would go along
		}
	}
	p.erase(united(copies), s.origin, d)
}

// isNextTo reports whether only their new words lie between the two copies.
func (p *plan) isNextTo(e *echo) bool {
	s := e.splices[0]
	reach := union(s.at, union(e.words[0].span(), e.words[len(e.words)-1].span()))
	return len(e.splices) == 1 && p.isOnOneLine(e) && p.theirs.addsAll(reach, s.origin)
}

// standsBeside reports whether they have all the words of my splice in a row, right where it goes.
func (p *plan) standsBeside(e *echo) bool {
	s, run := e.splices[0], p.longestRun(e)
	if len(e.splices) > 1 || !p.isOnOneLine(e) || len(run) < shortestPhrase {
		return false
	}
	copied := union(run[0].span(), run[len(run)-1].span())
	return wordsIn(p.theirs.root, copied).covers(s.words()) && len(placedWords(p.theirs.root, union(copied, s.at))) == len(run)
}

// isSameLine reports whether two lines have the same words and the same parent.
func (p *plan) isSameLine(e *echo) bool {
	home := e.splices[0].at
	return p.theirs.root.Around(home.From, home.To) == e.theirs.Parent &&
		maps.Equal(wordsIn(e.mine, spanOf(e.mine)), wordsIn(e.theirs, spanOf(e.theirs)))
}

// words returns those that a splice adds.
func (s *splice) words() bag {
	words := bag{}
	for _, each := range s.parts {
		if each.cut == nil {
			maps.Copy(words, wordsIn(each.Node, spanOfPiece(each.Piece)))
		}
	}
	return words
}

func (s *splice) hasOnlyText() bool {
	return !slices.ContainsFunc(s.parts, func(each part) bool { return each.cut != nil || each.Part != tree.Characters })
}

// addsAll reports whether a span of the side lies in what it put in at, or next to, a stretch of the base.
func (s *side) addsAll(where, origin span) bool {
	var added []span
	for _, e := range s.near(origin) {
		if e.kind == reworded {
			added = append(added, e.New)
		}
	}
	return !slices.ContainsFunc(without([]span{where}, united(added)), func(rest span) bool { return !isBlank(s.root, rest) })
}

// lineAround returns the innermost element around a span that is not inline.
func lineAround(root *tree.Node, where span) *tree.Node {
	n := root.Around(where.From, where.To)
	for n.Inline() {
		n = n.Parent
	}
	return n
}

// withSpace extends some words over the space before them, or else the one after, but not across a splice.
func withSpace(root *tree.Node, words, splice span) span {
	for _, wider := range [...]span{{From: words.From - 1, To: words.From}, {From: words.To, To: words.To + 1}} {
		if isBlank(root, wider) && !overlap(union(words, wider), splice) {
			return union(words, wider)
		}
	}
	return words
}
