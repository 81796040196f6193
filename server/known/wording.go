package known

import (
	"bytes"
	"hash/maphash"
	"maps"
	"path/filepath"
	"slices"
	"time"
	"unicode"

	"htmlclay/assets/templates"
	"htmlclay/server/history"
	"htmlclay/server/markup"
)

// A wording is the pairs of neighbouring words in a page.
type wording map[uint64]bool

var wordSeed = maphash.MakeSeed()

// wordingOf takes the words that a reader sees. With inSource, it takes those of markup and scripts too.
func wordingOf(raw []byte, inSource bool) wording {
	text, _ := markup.Decode(raw)
	if !inSource {
		text = markup.Prose(text)
	}
	pairs, before := wording{}, uint64(0)
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }) {
		hash := maphash.Bytes(wordSeed, word)
		pairs[31*before+hash], before = true, hash
	}
	return pairs
}

// shareIn gives the part of w that other has too.
func (w wording) shareIn(other wording) float64 {
	shared := 0
	for pair := range w {
		if other[pair] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(w), 1))
}

// A wordIndex tells which of the pages that have gone a file has the own words of: those that no template and no
// other known page has too.
type wordIndex struct {
	store    *history.Store
	inSource bool
	// owners has the page that each pair is the own of, or "" for one that several have.
	owners map[uint64]string
	// pages are all the known ones. owned counts their own pairs, once the others have been read.
	pages   []string
	indexed map[string]bool
	owned   map[string]int
}

// indexWords gives an index of the pages' prose, and one of the source of those that have next to none.
func indexWords(store *history.Store, gone, pages []string) (indexes [2]*wordIndex) {
	const fewestPairs = 4
	for i := range indexes {
		indexes[i] = &wordIndex{store: store, inSource: i > 0, owners: map[uint64]string{}, pages: pages, indexed: map[string]bool{}}
	}
	read := 0
	for _, page := range gone {
		content, index := newestOf(store, page), indexes[0]
		if read += len(content); read > mostSuccessorBytes {
			break
		}
		words := wordingOf(content, false)
		if len(words) < fewestPairs {
			words, index = wordingOf(content, true), indexes[1]
		}
		index.indexed[page] = true
		for pair := range words {
			if _, isShared := index.owners[pair]; isShared {
				index.owners[pair] = ""
			} else {
				index.owners[pair] = page
			}
		}
	}
	return indexes
}

func newestOf(store *history.Store, page string) []byte {
	for version, err := range store.Versions(page) {
		if err == nil && !version.Hidden && !version.Torn {
			content, _ := store.Read(page, version.Number) // a damaged one is like no other
			return content
		}
	}
	return nil
}

// countOwned reads the neighbours of the pages that have gone, which are the likeliest to have the same words,
// and the other pages while there is time.
func (x *wordIndex) countOwned() {
	disown := func(content []byte) {
		for pair := range wordingOf(content, x.inSource) {
			if x.owners[pair] != "" {
				x.owners[pair] = ""
			}
		}
	}
	for _, name := range templates.Names() {
		template, _ := templates.Page(name, "") // it has that name
		disown(template)
	}
	began, folders := time.Now(), map[string]bool{}
	for page := range x.indexed {
		folders[filepath.Dir(page)] = true
	}
	for _, page := range x.pages {
		if !x.indexed[page] && (folders[filepath.Dir(page)] || time.Since(began) < longest) {
			disown(newestOf(x.store, page))
		}
	}
	x.owned = map[string]int{}
	for _, page := range x.owners {
		x.owned[page]++
	}
}

// nearest gives the page of whose own words a file has the largest share. That is 0 unless the two are alike as
// a whole, and for an unchanged file, which is a copy.
func (x *wordIndex) nearest(file []byte) (page string, share float64) {
	if len(x.owners) == 0 {
		return "", 0
	}
	theirs, familiar := wordingOf(file, x.inSource), 0
	for pair := range theirs {
		if _, isFamiliar := x.owners[pair]; isFamiliar {
			familiar++
		}
	}
	if 4*familiar <= len(theirs) {
		return "", 0
	}
	if x.owned == nil {
		x.countOwned()
	}
	votes := map[string]int{}
	for pair := range theirs {
		votes[x.owners[pair]]++
	}
	for _, owner := range slices.Sorted(maps.Keys(votes)) {
		if part := float64(votes[owner]) / float64(x.owned[owner]); owner != "" && part > share {
			page, share = owner, part
		}
	}
	content := newestOf(x.store, page)
	if whole := wordingOf(content, x.inSource); bytes.Equal(content, file) || whole.shareIn(theirs) <= 0.5 || theirs.shareIn(whole) <= 0.25 {
		return "", 0
	}
	return page, share
}
