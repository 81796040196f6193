package known

import (
	"bytes"
	"hash/maphash"
	"maps"
	"path/filepath"
	"time"
	"unicode"

	"htmlclay/assets/templates"
	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/site"
)

// A wording is the pairs of neighbouring words in a page.
type wording map[[2]uint64]bool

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
		pairs[[2]uint64{before, hash}], before = true, hash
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

func (w wording) drop(other wording) {
	maps.DeleteFunc(w, func(pair [2]uint64, _ bool) bool { return other[pair] })
}

// wordings compares files with the known pages, as history last saw them.
type wordings struct {
	store *history.Store
	pages []string
	began time.Time
	// These describe the page that was last asked about. own is made when it is first needed.
	page       string
	content    []byte
	inSource   bool
	whole, own wording
}

func (w *wordings) read(page string) []byte {
	for version, err := range w.store.Versions(page) {
		if err == nil && !version.Hidden && !version.Torn {
			content, _ := w.store.Read(page, version.Number) // a damaged one is like no other
			return content
		}
	}
	return nil
}

func (w *wordings) newest(page string) []byte {
	if w.page != page {
		w.page, w.content, w.own = page, w.read(page), nil
		// A page that scripts draw has next to no prose.
		const fewestPairs = 4
		w.whole = wordingOf(w.content, false)
		if w.inSource = len(w.whole) < fewestPairs; w.inSource {
			w.whole = wordingOf(w.content, true)
		}
	}
	return w.content
}

// share gives the part of a page's own words that a file has: those that no template and no other page has too.
// It is 0 unless the two are alike as a whole.
func (w *wordings) share(page string, file []byte) float64 {
	w.newest(page)
	theirs := wordingOf(file, w.inSource)
	if w.whole.shareIn(theirs) <= 0.5 || theirs.shareIn(w.whole) <= 0.25 {
		return 0
	}
	if w.own == nil {
		w.own = maps.Clone(w.whole)
		for _, name := range templates.Names() {
			template, _ := templates.Page(name, "") // it has that name
			w.own.drop(wordingOf(template, w.inSource))
		}
		// Its neighbours are the likeliest to have the same words, and the others are read if there is time.
		for _, other := range w.pages {
			if other != page && site.IsDocument(other) && (filepath.Dir(other) == filepath.Dir(page) || time.Since(w.began) < longest) {
				w.own.drop(wordingOf(w.read(other), w.inSource))
			}
		}
	}
	return w.own.shareIn(theirs)
}
