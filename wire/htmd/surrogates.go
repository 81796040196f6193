package htmd

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// splitPairs mends characters that a JavaScript producer cut between two
// chunks, which a Go string cannot hold by halves. It maps a region to the
// first half that its last chunk ended with.
type splitPairs map[string]rune

const (
	replacement = string(utf8.RuneError)
	escapeSize  = len(`\ud83e`)
)

// mend corrects a stream event, given the JSON of its chunk.
func (s *splitPairs) mend(e *Event, raw []byte) {
	raw = raw[1 : len(raw)-1]
	if first, ok := (*s)[e.Target]; ok && len(raw) > 0 {
		delete(*s, e.Target)
		whole := utf16.DecodeRune(first, escapedUnit(raw[:min(escapeSize, len(raw))]))
		if whole != utf8.RuneError {
			e.Chunk = e.Chunk[len(replacement):]
		}
		e.Chunk = string(whole) + e.Chunk
	}
	if !strings.HasSuffix(e.Chunk, replacement) || len(*s) >= defaultRegions {
		return
	}
	if last := escapedUnit(raw[max(0, len(raw)-escapeSize):]); 0xd800 <= last && last < 0xdc00 {
		if *s == nil {
			*s = splitPairs{}
		}
		(*s)[e.Target] = last
		e.Chunk = strings.TrimSuffix(e.Chunk, replacement)
	}
}

// escapedUnit gives the value of a \uXXXX escape, and 0 for anything else.
func escapedUnit(escape []byte) rune {
	digits, ok := bytes.CutPrefix(escape, []byte(`\u`))
	unit, err := strconv.ParseUint(string(digits), 16, 16)
	if !ok || err != nil {
		return 0
	}
	return rune(unit)
}
