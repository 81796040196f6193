package document_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// ledger knows every word that was written in a simulation, and which of them somebody removed.
type ledger struct {
	random  *rand.Rand
	written map[string]bool
	removed map[string]bool
}

var wordPattern = regexp.MustCompile(`\b[A-Z][a-z]{6}\b`)

func wordsOf(text string) map[string]int {
	counts := map[string]int{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) == len("Abcdefg") && word[0] <= 'Z' && word[1] >= 'a' {
			counts[word]++
		}
	}
	return counts
}

// wordsOnlyIn lists the words of text that other lacks.
func wordsOnlyIn(text, other string) []string {
	in := wordsOf(other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wordsOf(text))), func(word string) bool { return in[word] > 0 })
}

func (l *ledger) newWord() string {
	word := []byte{byte('A' + l.random.IntN(26))}
	for range 6 {
		word = append(word, byte('a'+l.random.IntN(26)))
	}
	return string(word)
}

// commit notes that somebody who had before has handed in after.
func (l *ledger) commit(before, after string) {
	for _, word := range wordsOnlyIn(after, before) {
		l.written[word] = true
	}
	l.remove(wordsOnlyIn(before, after))
}

func (l *ledger) remove(words []string) {
	for _, word := range words {
		l.removed[word] = true
	}
}

var paragraphPattern = regexp.MustCompile(`(?s)<p>(.*?)</p>\s*`)

func (l *ledger) newParagraph() string {
	return fmt.Sprintf("%s and the %s of %s", l.newWord(), l.newWord(), l.newWord())
}

// edited makes one random edit, as a person or a program would, and changes no other byte.
func (l *ledger) edited(text string) string {
	paragraphs := paragraphPattern.FindAllStringIndex(text, -1)
	if len(paragraphs) == 0 {
		return strings.Replace(text, "</main>", "<p>"+l.newParagraph()+"</p>\n</main>", 1)
	}
	p := paragraphs[l.random.IntN(len(paragraphs))]
	words := wordPattern.FindAllStringIndex(text[p[0]:p[1]], -1)
	roll := l.random.IntN(100)
	switch {
	case roll < 12 || len(words) == 0:
		return text[:p[1]] + "<p>" + l.newParagraph() + "</p>\n" + text[p[1]:]
	case roll < 17 && len(paragraphs) > 4:
		return text[:p[0]] + text[p[1]:]
	case roll < 22:
		return text[:paragraphs[0][0]] + text[p[0]:p[1]] + text[paragraphs[0][0]:p[0]] + text[p[1]:]
	}
	word := words[l.random.IntN(len(words))]
	from, to := p[0]+word[0], p[0]+word[1]
	switch {
	case roll < 32 && len(words) > 3 && text[from-1] == ' ':
		return text[:from-1] + text[to:]
	case roll < 52:
		return text[:from] + l.newWord() + text[to:]
	}
	return text[:to] + " " + l.newWord() + text[to:]
}
