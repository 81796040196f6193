package merge

import (
	"bytes"
	"slices"
	"sort"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// This file finds edits in a text whose lines or phrases they put in another order.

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
