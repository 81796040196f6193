package match

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// bag is the words of some nodes, in no order.
type bag struct {
	words []uint64 // sorted
	// heading is a hash of the first text, which tends to be a title.
	heading uint64
	// letters is a checksum that does not depend on where words break.
	letters uint64
}

// bagReach is how many positions into a node its words are collected.
const bagReach = 16 << 10

func bagOf(nodes ...*tree.Node) bag {
	var b bag
	for _, n := range nodes {
		for leaf := range n.Leaves(n.Pos(), n.Pos()+bagReach) {
			if leaf.Part == tree.Characters {
				b.add(leaf.Text())
			}
		}
	}
	slices.Sort(b.words)
	return b
}

func (b *bag) add(text []byte) {
	b.words = slices.Grow(b.words, len(text)/4)
	for len(text) > 0 {
		word := align.FirstWord(text)
		text = text[len(word):]
		if r, _ := utf8.DecodeRune(word); !unicode.IsLetter(r) && !unicode.IsNumber(r) {
			continue
		}
		b.words = append(b.words, align.Key(word))
		for _, c := range word {
			b.letters += uint64(c) * uint64(c) * uint64(c)
		}
	}
	if b.heading == 0 {
		b.heading = b.letters
	}
}

// without returns the sorted words of a that b lacks.
func without(a, b []uint64) []uint64 {
	var rest []uint64
	for _, word := range a {
		for len(b) > 0 && b[0] < word {
			b = b[1:]
		}
		if len(b) > 0 && b[0] == word {
			b = b[1:]
		} else {
			rest = append(rest, word)
		}
	}
	return rest
}

func shared(a, b []uint64) (count int) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			i, j, count = i+1, j+1, count+1
		}
	}
	return count
}

// likeness is the share of their words that two bags have in common, from 0 to 1.
func likeness(a, b bag) float64 {
	return 2 * float64(shared(a.words, b.words)) / float64(max(1, len(a.words)+len(b.words)))
}

// completes reports whether part supplies much of what rest lacks of whole.
func completes(part, rest, whole bag) bool {
	if part.letters > 0 && part.letters+rest.letters == whole.letters {
		return true
	}
	missing := without(whole.words, rest.words)
	supplied := shared(missing, part.words)
	return supplied > 0 && 2*supplied >= len(part.words) || supplied > 1 && 2*supplied > len(missing)
}
