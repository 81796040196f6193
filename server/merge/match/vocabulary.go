package match

import (
	"bytes"
	"hash/crc32"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"htmlclay/server/merge/align"
)

type wordKind uint8

const (
	plainWord wordKind = iota
	// A shortNumber is often in two places by chance, and a longNumber seldom.
	shortNumber
	longNumber
	// An ordinal is a number that follows the one below it. It tells a place, and
	// is rewritten when the items are sorted.
	ordinal
	attributeValue
	idValue
	ordinalID
)

func (k wordKind) isSmallNumber() bool { return k == shortNumber || k == ordinal }

// worth is what a word of each kind says if only one element has it.
var worth = [...]float32{
	plainWord: 1, shortNumber: 0.0005, longNumber: 0.5, ordinal: 0.001, attributeValue: 0.8, idValue: 3, ordinalID: 0.3,
}

// word is a word of a text, in any case, or the value of an attribute.
type word struct {
	// key is a hash. If the word ends in a number, that is added to the hash of the rest.
	key uint64
	// letters is a checksum that adds up alike wherever words break.
	letters uint16
	kind    wordKind
	// counts is set if the word ends in a number that may be an ordinal.
	counts bool
	// long is set if it is not one of the short words that any sentence has.
	long bool
}

const hashPrime = 0x9e3779b97f4a7c15

func (w word) hash() uint32 { return uint32((w.key^w.key>>29)*hashPrime>>32) | 1 }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// folded has each ASCII letter in lower case, each digit, and zero for the rest.
var folded = func() (table [utf8.RuneSelf]byte) {
	for c := range table {
		if align.JoinsWord(rune(c)) {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	return table
}()

// firstWord returns the first word of a text, with a zero key if it is none, and the rest.
func firstWord(text []byte) (w word, rest []byte) {
	for len(text) > 0 && text[0] < utf8.RuneSelf && folded[text[0]] == 0 {
		text = text[1:]
	}
	length, digits := 0, 0
	for ; length < len(text) && text[length] < utf8.RuneSelf && folded[text[length]] != 0; length++ {
		c := folded[text[length]]
		w.add(rune(c))
		if isDigit(c) {
			digits++
		}
	}
	if length < len(text) && (text[length] >= utf8.RuneSelf || text[length] == '.' && digits == length) {
		spelled := align.FirstWord(text)
		for _, r := range string(spelled[length:]) {
			if r > unicode.MaxLatin1 && !unicode.IsPunct(r) && !unicode.IsSpace(r) || unicode.IsLetter(r) || unicode.IsNumber(r) {
				w.add(unicode.ToLower(r))
			}
		}
		length = len(spelled)
	}
	const shortDigits, shortLetters = 3, 3
	w.long = length > shortLetters
	switch {
	case digits == 0 || digits < length && text[digits] != '.':
	case length <= shortDigits && digits == length:
		w.kind, w.counts, w.key = shortNumber, true, hashPrime+numberIn(text[:length])
	default:
		w.kind = longNumber
	}
	return w, text[length:]
}

func (w *word) add(r rune) {
	w.key = (bits.RotateLeft64(w.key, 23) ^ uint64(r)) * hashPrime
	w.letters += uint16(r * r * r)
}

func numberIn(digits []byte) (value uint64) {
	for _, c := range digits {
		value = 10*value + uint64(c-'0')
	}
	return value
}

func attributeWord(name, value []byte, isID bool) word {
	const mostDigits = 6
	stem := bytes.TrimRight(value, "0123456789")
	if len(value)-len(stem) > mostDigits {
		stem = value
	}
	w := word{kind: attributeValue, counts: len(stem) < len(value)}
	w.key = uint64(crc32.ChecksumIEEE(stem)) + 1
	for _, c := range name {
		w.add(unicode.ToLower(rune(c)))
	}
	w.key += numberIn(value[len(stem):])
	w.letters = 0
	switch {
	case isID:
		w.kind = idValue
	case len(stem) == 0:
		w.kind = shortNumber
	}
	return w
}

// wordID is the index of a word that the old tree has. For a word that only
// the new tree has, it is the complement of the word's letters.
type wordID int32

type entry struct {
	count [2]int32
	// start is where the word's places begin: first the old ones, then the new.
	start   int32
	weight  float32
	letters uint16
	kind    wordKind
	long    bool
}

func (e *entry) shared() bool { return e.count[newSide] > 0 }

// vocabulary knows how often each word comes in the two outlines, and where.
type vocabulary struct {
	entries []entry
	// slots is a hash table. Each has a word's hash above its id.
	slots []uint64
	// places are indexes into an outline's words.
	places []int32
}

func (v *vocabulary) slot(hash uint32) *uint64 {
	for i := int(uint64(hash) * uint64(len(v.slots)) >> 32); ; i++ {
		if i == len(v.slots) {
			i = 0
		}
		if s := &v.slots[i]; *s == 0 || uint32(*s>>32) == hash {
			return s
		}
	}
}

func (v *vocabulary) find(w word) (id wordID, found bool) {
	if len(v.slots) == 0 {
		return 0, false
	}
	s := *v.slot(w.hash())
	return wordID(uint32(s)), s != 0
}

// add counts a word. All those of the old side come first.
func (v *vocabulary) add(w word, side int, p progress) wordID {
	id, found := v.find(w)
	switch {
	case !found && side == newSide:
		return ^wordID(w.letters)
	case !found:
		id = v.insert(w, p)
	}
	v.entries[id].count[side]++
	return id
}

func (v *vocabulary) insert(w word, p progress) wordID {
	if len(v.entries) == cap(v.entries) {
		v.entries = withRoom(v.entries, p)
		taken := v.slots
		v.slots = make([]uint64, cap(v.entries)*3/2)
		for _, s := range taken {
			if s != 0 {
				*v.slot(uint32(s >> 32)) = s
			}
		}
	}
	if w.counts {
		if below, found := v.find(word{key: w.key - 1}); found {
			if w.kind == idValue {
				w.kind = ordinalID
			} else {
				w.kind = ordinal
			}
			v.entries[below].kind = w.kind
		}
	}
	id := wordID(len(v.entries))
	*v.slot(w.hash()) = uint64(w.hash())<<32 | uint64(id)
	v.entries = append(v.entries, entry{letters: w.letters, kind: w.kind, long: w.long})
	return id
}

// index weighs the words and the items, and notes the places of the words that both outlines have.
func (v *vocabulary) index(outlines ...*outline) {
	total := int32(0)
	for i := range v.entries {
		e := &v.entries[i]
		most := float32(max(e.count[oldSide], e.count[newSide]))
		e.weight = worth[e.kind] / (most * most)
		if e.kind.isSmallNumber() && e.count[newSide] > e.count[oldSide] {
			e.weight /= 1000 // the items were numbered, so it may be anyone's
		}
		if e.shared() {
			total += e.count[oldSide] + e.count[newSide]
			e.start = total
		}
	}
	v.places = make([]int32, total)
	for _, o := range slices.Backward(outlines) {
		for at, id := range slices.Backward(o.words) {
			if id >= 0 && v.entries[id].shared() {
				v.entries[id].start--
				v.places[v.entries[id].start] = int32(at)
			}
		}
		v.weigh(o, 0)
	}
}

func (v *vocabulary) weigh(o *outline, i int32) float64 {
	it := &o.items[i]
	weight, done := 0.0, it.first
	for child := i + 1; child < it.after; child = o.items[child].after {
		weight += v.sharedWeight(o.words[done:o.items[child].first]) + v.weigh(o, child)
		done = o.items[child].last
	}
	weight += v.sharedWeight(o.words[done:it.last])
	it.weight = float32(weight)
	return weight
}

// sharedWeight adds up those of some words that both outlines have.
func (v *vocabulary) sharedWeight(words []wordID) (weight float64) {
	for _, id := range words {
		if id >= 0 && v.entries[id].shared() {
			weight += float64(v.entries[id].weight)
		}
	}
	return weight
}

// fullWeight adds up some words, also those that only one outline has.
func (v *vocabulary) fullWeight(words []wordID) (weight float64) {
	const newWord = 0.5 // it is not counted, so it may be a common one
	for _, id := range words {
		if id < 0 {
			weight += newWord
		} else {
			weight += float64(v.entries[id].weight)
		}
	}
	return weight
}

// placesIn returns the indexes of a word among the words of an item.
func (v *vocabulary) placesIn(id wordID, side int, scope *item) []int32 {
	if id < 0 || !v.entries[id].shared() {
		return nil
	}
	e := &v.entries[id]
	places := v.places[e.start:][:e.count[oldSide]+e.count[newSide]]
	if side == oldSide {
		places = places[:e.count[oldSide]]
	} else {
		places = places[e.count[oldSide]:]
	}
	from, _ := slices.BinarySearch(places, scope.first)
	count, _ := slices.BinarySearch(places[from:], scope.last)
	return places[from : from+count]
}

func (v *vocabulary) lettersOf(words []wordID) (letters uint16) {
	for _, id := range words {
		if id < 0 {
			letters += uint16(^id)
		} else {
			letters += v.entries[id].letters
		}
	}
	return letters
}
