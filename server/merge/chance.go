package merge

import (
	"bytes"
	"iter"
	"slices"
	"unicode"
)

// This file tells an echo from words that both sides happened to use.

// A word of this many bytes is unlikely to come twice by chance.
const longWord = 6

// isEcho reports whether two lines share their new words by more than chance.
func (p *plan) isEcho(e *echo) bool {
	if p.again || p.isOnOneLine(e) {
		return p.isTelling(e) || len(p.longestRun(e)) >= max(shortestPhrase, len(e.myWords()))
	}
	mine, theirs := placedWords(p.mine.root, spanOf(e.mine)), placedWords(p.theirs.root, spanOf(e.theirs))
	if len(e.words) > 1 && 3*sharedWords(wordsIn(e.mine, spanOf(e.mine)), wordsIn(e.theirs, spanOf(e.theirs))) > 2*max(len(mine), len(theirs)) && p.isNewLine(p.mine, e.mine) {
		return true // it is my new line with another word, in the place of one that they deleted
	}
	// A conflict puts in my whole line, so it is as good as new.
	isNew := e.splices[0].dispute != nil || p.isNewLine(p.mine, e.mine)
	if fewer := min(p.countNew(mine), p.countNew(theirs)); isNew && p.isNewLine(p.theirs, e.theirs) {
		// "Call Ann" and "Call Bob" are two lines.
		if shared := len(e.words); shared >= fewer || shared > 1 && 2*shared >= fewer || slices.ContainsFunc(e.words, isCode) {
			return true
		}
	}
	for run := range p.sharedRuns(e, mine) {
		if len(run) >= shortestPhrase && p.countNew(run) > 1 {
			return true
		}
	}
	return false
}

// areTwoSentences reports whether each side added a sentence of its own, and they only share some
// terms, as sentences on one subject do. added holds their phrases.
func (p *plan) areTwoSentences(e *echo, added []span) bool {
	const longestChance = 6
	shortestSentence := 5
	var theirs bag
	if p.isNewLine(p.theirs, e.theirs) && !p.isOnOneLine(e) {
		theirs = wordsIn(p.theirs.root, spanOf(e.theirs))
	} else {
		theirs = wordsIn(p.theirs.root, slices.DeleteFunc(slices.Clone(added), func(s span) bool { return !overlap(s, spanOf(e.theirs)) })...)
	}
	if p.again && p.isNewLine(p.theirs, e.theirs) && p.isNewLine(p.mine, e.mine) {
		shortestSentence *= 2 // a short item that comes back may have been edited since
	}
	fewer := min(len(e.myWords()), len(theirs))
	if fewer < shortestSentence || slices.ContainsFunc(e.words, isCode) {
		return false
	}
	run := len(p.longestRun(e))
	// The small words count too: they show that one line is the other with new names.
	shared := max(run, len(e.words), sharedWords(e.myWords(), theirs))
	return run <= longestChance && 3*shared < 2*fewer && (!p.again || 2*shared < fewer)
}

func sharedWords(a, b bag) (count int) {
	for word := range a {
		count += min(1, b[word])
	}
	return count
}

// isCode reports whether a word names one thing, as "INV204" does.
func isCode(w placedWord) bool { return bytes.ContainsFunc(w.text, unicode.IsDigit) }

// longestRun returns the most words in a row that I added and that they have around a shared new word.
func (p *plan) longestRun(e *echo) (longest []placedWord) {
	var added []span
	for _, s := range e.splices {
		for _, piece := range p.myPieces(s) {
			added = append(added, wholeWords(piece))
		}
	}
	mine := slices.DeleteFunc(placedWords(p.mine.root, spanOf(e.mine)), func(w placedWord) bool {
		return !slices.ContainsFunc(added, func(s span) bool { return overlap(s, w.span()) })
	})
	for run := range p.sharedRuns(e, mine) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// sharedRuns lists, for each shared new word, their words around it that are among mine too.
func (p *plan) sharedRuns(e *echo, mine []placedWord) iter.Seq[[]placedWord] {
	theirs := placedWords(p.theirs.root, spanOf(e.theirs))
	return func(yield func([]placedWord) bool) {
		reach := -1
		for _, w := range e.words {
			if w.pos <= reach {
				continue
			}
			i := slices.IndexFunc(mine, func(own placedWord) bool { return bytes.Equal(own.text, w.text) })
			k := slices.IndexFunc(theirs, func(own placedWord) bool { return own.pos == w.pos })
			if i < 0 || k < 0 {
				continue
			}
			run := sharedRun(wordAmong{mine, i}, wordAmong{theirs, k}, nil)
			if reach = run[len(run)-1].pos; !yield(run) {
				return
			}
		}
	}
}

// isTelling reports whether the shared words are long ones, or much of either side's addition.
// "Ask the boss" and "Bring the cake" have a word in common, and are two things all the same.
func (p *plan) isTelling(e *echo) bool {
	const shortWord = 3
	shared, longest := 0, 0
	for _, w := range e.words {
		shared, longest = shared+len(w.text), max(longest, len(w.text))
	}
	added := e.myWords().letters()
	if len(e.phrases) > 0 {
		added = min(added, wordsIn(p.theirs.root, e.phrases...).letters())
	}
	return longest >= longWord || 2*shared >= added && (shared > shortWord || p.isNextTo(e))
}

// addedPhrases returns what the side put in among words. Edits that only a small word parts are one phrase.
func (s *side) addedPhrases() (phrases []span) {
	for _, e := range s.allEdits() {
		if e.kind == reworded && !e.deletes() && !e.spacing {
			phrases = append(phrases, e.New)
		}
	}
	slices.SortFunc(phrases, compareSpans)
	var joined []span
	for _, phrase := range phrases {
		if last := len(joined) - 1; last >= 0 && s.follows(phrase, joined[last]) {
			joined[last].To = phrase.To
		} else {
			joined = append(joined, phrase)
		}
	}
	return joined
}

// follows reports whether at most a small word parts some words from earlier ones.
func (s *side) follows(words, earlier span) bool {
	between := span{From: earlier.To, To: words.From}
	return between.Len() >= 0 && between.Len() <= smallWord && isBalanced(s.root, between)
}

// phrasesAround returns the added phrase around each of the words, or else the word.
func phrasesAround(words []placedWord, added []span) (phrases []span) {
	for _, w := range words {
		phrase := w.span()
		if i := slices.IndexFunc(added, func(s span) bool { return contains(s, phrase) }); i >= 0 {
			phrase = added[i]
		}
		phrases = append(phrases, phrase)
	}
	return united(phrases)
}
