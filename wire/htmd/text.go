package htmd

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"unicode/utf8"
)

// TextOptions names the document and the one region that [StreamText] fills.
type TextOptions struct {
	DocID  string // "htmd" if empty
	Region string // "$.body" if empty
	RegionOptions
}

// StreamText makes a whole document of streamed text: doc-open, region, one
// stream event for each chunk that is not empty, region-done and doc-done.
//
// If the source fails, a fatal error event for the region comes next, and then
// the source's own error. A malformed region id is an error before any event.
// A chunk is pulled only when the last event has been taken, and leaving the
// loop stops the source.
func StreamText(chunks iter.Seq2[string, error], options TextOptions) iter.Seq2[Event, error] {
	region := cmp.Or(options.Region, "$.body")
	return func(yield func(Event, error) bool) {
		w := NewWriter(cmp.Or(options.DocID, "htmd"))
		opened, _ := w.Open() // A new Writer has no reason to refuse.
		declared, err := w.Region(region, options.RegionOptions)
		if err != nil {
			yield(Event{}, err)
			return
		}
		if !yield(opened, nil) || !yield(declared, nil) {
			return
		}
		for chunk, err := range chunks {
			if err != nil {
				if yield(w.Error(err.Error(), ErrorOptions{Region: region})) {
					yield(Event{}, err)
				}
				return
			}
			if chunk != "" && !yield(w.Stream(region, chunk)) {
				return
			}
		}
		if yield(w.Done(region)) {
			yield(w.Close())
		}
	}
}

// MaxChunk is the most bytes that [Chunks] yields at a time.
const MaxChunk = 32 << 10

// Chunks yields r's text as it arrives, never split inside a UTF-8 character.
func Chunks(r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		buffer := make([]byte, MaxChunk)
		for held := 0; ; {
			n, err := r.Read(buffer[held:])
			text := buffer[:held+n]
			end := len(text)
			if err == nil {
				end = wholeCharacters(text)
			}
			if end > 0 && !yield(string(text[:end]), nil) {
				return
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield("", err)
				}
				return
			}
			held = copy(buffer, text[end:])
		}
	}
}

// wholeCharacters gives the length of text without a last, unfinished character.
func wholeCharacters(text []byte) int {
	for i := max(0, len(text)-utf8.UTFMax+1); i < len(text); i++ {
		if !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}
