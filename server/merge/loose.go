package merge

import (
	"bytes"
	"slices"
	"sync"
	"unicode"

	"htmlclay/server/merge/tree"
)

// This file finds words that they moved without their element. An edit of mine
// is not carried after them, but it must not be made as if they had stayed or gone.

type placedWord struct {
	pos  int
	text []byte
}

func (w placedWord) end() int { return w.pos + len(w.text) }

func (w placedWord) span() span { return span{From: w.pos, To: w.end()} }

func placedWords(root *tree.Node, where span) (words []placedWord) {
	for pos, text := range eachWord(root, where) {
		words = append(words, placedWord{pos, text})
	}
	return words
}

// isRare reports whether the base and the side each have a word once, in what changed.
func (s *side) isRare(w placedWord) bool {
	_, found := s.matching.Find(w.text)
	return found
}

// wordAmong is some words in a row, and the index of one of them.
type wordAmong struct {
	words []placedWord
	index int
}

// sharedRun returns the words of b that are the same as those around the word of a, and not done.
func sharedRun(a, b wordAmong, done map[int]bool) []placedWord {
	before, after := 0, 1
	same := func(shift int) bool {
		i, j := a.index+shift, b.index+shift
		return min(i, j) >= 0 && i < len(a.words) && j < len(b.words) && bytes.EqualFold(a.words[i].text, b.words[j].text) && !done[b.words[j].pos]
	}
	for same(-before - 1) {
		before++
	}
	for same(after) {
		after++
	}
	return b.words[b.index-before : b.index+after]
}

// shortestPhrase is how many words in a row are not in two places by chance.
const shortestPhrase = 3

// straysOf returns where they have phrases of a stretch of the base, apart from its image.
func (m *merger) straysOf(where span, image []span) (strays []span) {
	var gone []placedWord
	for _, e := range m.theirs.near(where) {
		if e.kind == restructured && overlap(e.Old, where) {
			element := e.Old
			if contains(e.Old, where) {
				element = m.deletedLine(where)
			}
			if twin, found := m.theirs.matching.Twin(element); found {
				strays = append(strays, twin)
				continue
			}
			strays = append(strays, m.fieldsFor(element, e)...)
		}
		if (e.kind == reworded || e.kind == restructured) && !e.spacing && !e.inserts() && e.words.Old == e.Old {
			from := max(e.Old.From, where.From)
			gone = append(gone, placedWords(m.base, span{From: from, To: min(e.Old.To, where.To, from+largestUnfolded)})...)
		}
	}
	done, isElement := map[int]bool{}, m.base.At(where.From).Kind == tree.Element && spanOf(m.base.At(where.From)) == where
	for i, w := range gone {
		words, k := m.theirWordsAround(w.text)
		if k < 0 || done[words[k].pos] || len(without([]span{words[k].span()}, image)) == 0 {
			continue
		}
		// One word of many may be somewhere else by chance.
		run := sharedRun(wordAmong{gone, i}, wordAmong{words, k}, done)
		if count := len(run); m.again || count >= shortestPhrase || count == len(words) || count == len(gone) && isElement || count > 1 && shortestPhrase*count >= len(gone) {
			phrase := span{From: run[0].pos, To: run[count-1].end()}
			strays = append(strays, without([]span{phrase}, m.theirs.keptIn(phrase))...)
			for _, stray := range run {
				done[stray.pos] = true
			}
		} else if item, found := m.retold(gone, words[k]); found {
			strays = append(strays, without([]span{item}, m.theirs.keptIn(item))...)
		}
	}
	strays = united(strays)
	for i := 1; i < len(strays); i++ {
		if isBlank(m.theirs.root, span{From: strays[i-1].To, To: strays[i].From}) && m.theirs.root.At(strays[i].From).Kind == tree.Text {
			strays[i-1].To = strays[i].From
		}
	}
	return without(united(strays), image)
}

// losesItsWords reports whether I added to a phrase, at its very start or end, that an edit of theirs took elsewhere.
func (m *merger) losesItsWords(mine, theirs *edit) bool {
	if m.fresh || mine.kind != reworded || !mine.inserts() || mine.tags || mine.spacing || theirs.kind != reworded || theirs.inserts() || theirs.spacing {
		return false
	}
	added, taken := textOf(m.mine.root, mine.New), textOf(m.base, theirs.Old)
	if len(taken) == 0 || bytes.ContainsAny(added, ".!?\n") {
		return false
	}
	leads := mine.Old.From == theirs.Old.From && added[len(added)-1] == ' ' && isWord(taken)
	follows := mine.Old.From == theirs.Old.To && added[0] == ' ' && !bytes.ContainsAny(taken[len(taken)-1:], " .!?\n")
	return (leads || follows) && len(m.straysOf(theirs.Old, []span{theirs.New})) > 0
}

// retold returns the item of theirs around a rare word, if it has most of some few words, in any order.
func (m *merger) retold(gone []placedWord, name placedWord) (item span, found bool) {
	const mostWords, fewestLetters = 64, 3
	if len(gone) > mostWords || len(name.text) < fewestLetters {
		return item, false
	}
	had := bag{}
	for _, w := range gone {
		had[string(bytes.ToLower(w.text))] = 1
	}
	s := streamAround(m.theirs.root, name.pos)
	for unit := range s.unitsAround(s.tieAt(s.point + 1)) {
		if unit.Len() > 2*len(gone)+2 {
			break
		}
		if shared := had.shares(s.wordsOf(unit)); shared > shortestPhrase && 2*shared >= min(len(had), unit.Len()) {
			return s.spanOf(unit), true
		}
	}
	return item, false
}

// deletedLine returns the element that a stretch of the base is, or else the line that it is in.
func (m *merger) deletedLine(where span) span {
	if n := m.base.At(where.From); n.Kind == tree.Element && spanOf(n) == where {
		return where
	}
	return spanOf(lineAround(m.base, where))
}

// theirWordsAround returns the words of their element that has a rare word, and its index among them, or -1.
func (m *merger) theirWordsAround(word []byte) (words []placedWord, index int) {
	element, found := m.theirs.matching.Find(word)
	if !found || element.Len() > largestReworded || !bytes.ContainsFunc(word, unicode.IsLetter) {
		return nil, -1
	}
	if m.theirWords[element] == nil {
		m.theirWords[element] = placedWords(m.theirs.root, element)
	}
	words = m.theirWords[element]
	return words, slices.IndexFunc(words, func(w placedWord) bool { return bytes.EqualFold(w.text, word) })
}

// One word tells a line apart if that has at most oneIn words.
const oneIn = 8

// checkKeptWords looks at the rare words that a conflict keeps for me. Where they have moved one to a
// short line of theirs, that line belongs to the conflict too, or the word would be there twice.
func (p *plan) checkKeptWords() {
	if !slices.ContainsFunc(p.splices, func(s *splice) bool { return s.dispute != nil }) {
		return
	}
	var erased []span
	for _, s := range p.splices {
		if !s.isCut {
			erased = append(erased, s.at)
		}
	}
	erased = united(erased)
	theirEdits := sync.OnceValue(p.theirs.allEdits)
	for word, s := range p.rareWordsPutIn() {
		if s.dispute == nil || len(word) < longWord {
			continue
		}
		words, k := p.theirWordsAround([]byte(word))
		if k < 0 || len(words) > oneIn || len(without([]span{words[k].span()}, erased)) == 0 {
			continue
		}
		brings := func(e *edit) bool { return e.kind == reworded && contains(e.New, words[k].span()) }
		if i := slices.IndexFunc(theirEdits(), brings); i >= 0 {
			p.fault(theirEdits()[i].Old)
		}
	}
}

// joinLooseMoves makes one conflict of words that I moved without their element:
// where their version of them is taken out, and where mine is put in.
func (p *plan) joinLooseMoves() {
	var putIn map[string]*splice
	for _, s := range p.splices {
		if s.dispute == nil || s.isCut || s.at.Len() == 0 || s.at.Len() > largestReworded {
			continue
		}
		if putIn == nil {
			putIn = p.rareWordsPutIn()
		}
		words, shared := placedWords(p.theirs.root, s.at), map[*splice]int{}
		for _, w := range words {
			if other := putIn[string(w.text)]; other != nil && other != s {
				shared[other]++
			}
		}
		for other, count := range shared {
			if count >= shortestPhrase || oneIn*count >= len(words) {
				other.dispute = s.dispute.join(other.dispute)
			}
		}
	}
}

// rareWordsPutIn returns the splice that inserts each word which the base and mine have once.
func (p *plan) rareWordsPutIn() map[string]*splice {
	const shortest = 4
	putIn := map[string]*splice{}
	for _, s := range p.splices {
		for _, each := range p.myPieces(s) {
			for _, word := range eachWord(each.Node, spanOfPiece(each)) {
				if _, rare := p.mine.matching.Find(word); rare && len(word) >= shortest {
					putIn[string(word)] = s
				}
			}
		}
	}
	return putIn
}

// myPieces returns the texts and the whole elements that a splice takes from my version, but for huge ones.
func (p *plan) myPieces(s *splice) (pieces []tree.Piece) {
	for _, each := range s.parts {
		if each.cut != nil || !each.Node.SameDocument(p.mine.root) || spanOfPiece(each.Piece).Len() > largestUnfolded {
			continue
		}
		if each.Part == tree.Whole || each.Part == tree.Characters {
			pieces = append(pieces, each.Piece)
		}
	}
	return pieces
}
