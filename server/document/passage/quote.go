package passage

import (
	"bytes"
	"html"
	"strings"

	"htmlclay/server/lazy"
	"htmlclay/server/merge"
)

const (
	longestQuote = 400
	context      = 48
	// So much source is read for a quote, and for its context on each side.
	reach, contextReach = 4 << 10, 512
)

// Quote is a passage as plain text.
type Quote struct {
	Current string `json:"current"`
	Other   string `json:"other"`
	// IsSource is set if those two are markup, because their words are the same or they lie in a tag.
	IsSource bool `json:"isSource,omitempty"`
	// Before and After are the words around it, and Position its place in the text from 0 to 100.
	// With them a page finds it.
	Before   string `json:"before"`
	After    string `json:"after"`
	Position int    `json:"position"`
}

var (
	blockTags = lazy.Regexp(`(?i)</?(p|div|li|[ou]l|t[dhr]|h[1-6]|br|section|blockquote|pre|d[dt])\b[^>]*>`)
	markup    = lazy.Regexp(`(?is)<(script|style)\b.*?(</(script|style)>|$)|<!--.*?(-->|$)|<[a-z/!][^>]*(>|$)`)
)

// Quotes quotes the first passages that differ in more than white space.
func Quotes(text []byte, passages []merge.Passage, most int) (quotes []Quote) {
	for i, p := range passages {
		if len(quotes) < most && !Moot(text, passages[i:i+1]) {
			quotes = append(quotes, quote(text, p))
		}
	}
	return quotes
}

// Count counts the passages that Quotes would quote.
func Count(text []byte, passages []merge.Passage) (count int) {
	for i := range passages {
		if !Moot(text, passages[i:i+1]) {
			count++
		}
	}
	return count
}

func quote(text []byte, p merge.Passage) Quote {
	before, current, after := text[max(0, p.From-reach):p.From], text[p.From:p.To], text[p.To:min(len(text), p.To+reach)]
	q := Quote{Current: plain(current), Other: plain(p.Other), Position: 100 * p.From / max(len(text), 1)}
	if inTag := bytes.LastIndexByte(before, '<') > bytes.LastIndexByte(before, '>'); inTag {
		q.Current, q.Other, after = "", "", after[bytes.IndexByte(after, '>')+1:]
	}
	if q.Current == q.Other {
		q.Current, q.Other, q.IsSource = oneLine(current), oneLine(p.Other), true
	}
	words := []rune(plain(before[max(0, len(before)-contextReach):]))
	q.Before = string(words[max(0, len(words)-context):])
	words = []rune(plain(after[:min(len(after), contextReach)]))
	q.After = string(words[:min(len(words), context)])
	q.Current, q.Other = Shorten(q.Current, longestQuote), Shorten(q.Other, longestQuote)
	return q
}

// plain returns the words at the start of a source.
func plain(source []byte) string {
	source = blockTags().ReplaceAll(source[:min(len(source), reach)], []byte(" "))
	return oneLine([]byte(html.UnescapeString(string(markup().ReplaceAll(source, nil)))))
}

func oneLine(text []byte) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(string(text[:min(len(text), reach)]), "")), " ")
}

// Resembles reports whether the words of a source hold an excerpt, or are part of it.
func Resembles(source []byte, excerpt string) bool {
	words, excerpt := plain(source), strings.TrimSuffix(excerpt, "…")
	return strings.Contains(words, excerpt) || words != "" && strings.Contains(excerpt, words)
}

// Shorten cuts a text to so many characters.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
