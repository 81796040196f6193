package merge

import (
	"bytes"
	"slices"
	"sort"
	"unicode"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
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
			if twin, found := m.theirs.matching.Twin(e.Old); found {
				strays = append(strays, twin)
				continue
			}
		}
		if (e.kind == reworded || e.kind == restructured) && !e.spacing && !e.inserts() && e.words.Old == e.Old {
			from := max(e.Old.From, where.From)
			gone = append(gone, placedWords(m.base, span{From: from, To: min(e.Old.To, where.To, from+largestUnfolded)})...)
		}
	}
	done := map[int]bool{}
	for i, w := range gone {
		words, k := m.theirWordsAround(w.text)
		if k < 0 || done[words[k].pos] || len(without([]span{words[k].span()}, image)) == 0 {
			continue
		}
		// One word of many may be somewhere else by chance.
		run := sharedRun(wordAmong{gone, i}, wordAmong{words, k}, done)
		if count := len(run); m.again || count >= shortestPhrase || count == len(words) || count > 1 && shortestPhrase*count >= len(gone) {
			strays = append(strays, span{From: run[0].pos, To: run[count-1].end()})
			for _, stray := range run {
				done[stray.pos] = true
			}
		}
	}
	return without(united(strays), image)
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

// joinLooseMoves makes one conflict of words that I moved without their element:
// where their version of them is taken out, and where mine is put in.
func (p *plan) joinLooseMoves() {
	const oneIn = 8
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

// landmark is a word that a gap has once in the base and once in theirs.
type landmark struct {
	placedWord
	// shuffled is the stretch of the base that they reordered, if the word moved.
	shuffled span
}

// clashOfReordering finds an edit whose nearest landmark went elsewhere in the
// same text, as when lines are sorted. The words around the edit then line up
// with those of another line.
func (m *merger) clashOfReordering(e *edit, holder *content) (c clash, found bool) {
	if holder.link.Kind == match.Equal || e.kind != reworded {
		return c, false
	}
	landmarks := m.landmarksOf(holder, holder.gapAt(e.Old.From))
	next := sort.Search(len(landmarks), func(i int) bool { return landmarks[i].pos >= e.Old.From })
	nearest := landmarks[max(0, next-1):min(len(landmarks), next+1)]
	onItsLine := slices.DeleteFunc(slices.Clone(nearest), func(l landmark) bool {
		return breaksLine(m.base, span{From: min(l.end(), e.Old.To), To: max(l.pos, e.Old.From)})
	})
	if len(onItsLine) > 0 {
		nearest = onItsLine
	}
	for _, l := range nearest {
		if l.shuffled.Len() > 0 {
			return m.wordClash(union(l.shuffled, e.words.Old)), true
		}
	}
	return c, false
}

func breaksLine(root *tree.Node, where span) bool {
	for leaf := range root.Leaves(where.From, where.To) {
		if leaf.Part == tree.Characters && bytes.IndexByte(leaf.Text(), '\n') >= 0 || leaf.Node.Name() == "br" {
			return true
		}
	}
	return false
}

// landmarksOf returns the landmarks of one of their gaps, or none if no word moved in it.
func (m *merger) landmarksOf(c *content, index int) []landmark {
	edits := c.gap(index)
	if len(edits) < 2 {
		return nil
	}
	landmarks, known := m.landmarks[edits[0]]
	if !known {
		if m.hasMovedWord(edits) {
			landmarks = m.findLandmarks(edits)
		}
		m.landmarks[edits[0]] = landmarks
	}
	return landmarks
}

// hasMovedWord reports whether one of their edits inserts a word that another deletes.
func (m *merger) hasMovedWord(edits []*edit) bool {
	deleted := map[string]*edit{}
	for _, e := range edits {
		if e.kind == reworded && e.Old.Len() < largestUnfolded {
			for _, word := range eachWord(m.base, e.words.Old) {
				deleted[string(word)] = e
			}
		}
	}
	for _, e := range edits {
		if e.kind == reworded && len(deleted) > 0 && e.New.Len() < largestUnfolded {
			for _, word := range eachWord(m.theirs.root, e.words.New) {
				if other := deleted[string(word)]; other != nil && other.words != e.words {
					return true
				}
			}
		}
	}
	return false
}

func (m *merger) findLandmarks(edits []*edit) (landmarks []landmark) {
	gap := edits[0].Through(edits[len(edits)-1].Change)
	before, after := placedWords(m.base, gap.Old), placedWords(m.theirs.root, gap.New)
	keys := func(words []placedWord) (keys []uint64) {
		for _, w := range words {
			keys = append(keys, align.Key(w.text))
		}
		return keys
	}
	for _, single := range align.Singles(keys(after), keys(before)) {
		l, arrived := landmark{placedWord: before[single.B]}, after[single.A].pos
		from := edits[sort.Search(len(edits), func(i int) bool { return edits[i].Old.To > l.pos })]
		to := edits[sort.Search(len(edits), func(i int) bool { return edits[i].New.To > arrived })]
		if from.kind == reworded && to.kind == reworded && from.words != to.words {
			l.shuffled = union(from.words.Old, to.words.Old)
		}
		landmarks = append(landmarks, l)
	}
	// A clash must have both ends of each move that it has one of.
	var stretches []span
	for _, l := range landmarks {
		stretches = append(stretches, l.shuffled)
	}
	stretches = united(stretches)
	for i, l := range landmarks {
		if l.shuffled.Len() > 0 {
			landmarks[i].shuffled = stretches[sort.Search(len(stretches), func(k int) bool { return stretches[k].To > l.pos })]
		}
	}
	return landmarks
}
