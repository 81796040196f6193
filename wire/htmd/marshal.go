package htmd

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MarshalJSON is [Event.AppendJSON] for an event that passes [Event.Validate].
func (e Event) MarshalJSON() ([]byte, error) {
	if err := e.Validate(); err != nil {
		return nil, err
	}
	return e.AppendJSON(nil), nil
}

// AppendJSON appends the event as one line of JSON, without a line end and
// without validating it. Keys are in the protocol's order, and only what JSON
// demands is escaped. Invalid UTF-8 becomes U+FFFD.
func (e Event) AppendJSON(b []byte) []byte {
	b = appendString(append(b, `{"type":`...), string(e.Type))
	b = strconv.AppendInt(appendKey(b, keySeq), e.Seq, 10)
	switch e.Type {
	case TypeDocOpen:
		b = appendMember(appendMember(b, keyID, e.ID), keySchemaVersion, e.SchemaVersion)
	case TypeRegion:
		b = appendMember(appendMember(b, keyID, e.ID), keyTag, e.Tag)
		b = appendAttrs(appendOptional(b, keyParent, e.Parent), e.Attrs)
	case TypeStream:
		b = appendMember(appendMember(b, keyTarget, e.Target), keyChunk, e.Chunk)
	case TypeRegionDone, TypeDocDone:
		b = appendMember(b, keyID, e.ID)
	case TypeRegionReplace:
		b = appendMember(appendMember(b, keyID, e.ID), keyBody, e.Body)
	case TypeError:
		b = appendMember(b, keyMessage, e.Message)
		b = strconv.AppendBool(appendKey(b, keyRecoverable), e.Recoverable)
		b = appendOptional(b, keyRegion, e.Region)
	}
	return append(b, '}')
}

func appendKey(b []byte, k key) []byte {
	return append(append(append(b, `,"`...), keyNames[k]...), `":`...)
}

func appendMember(b []byte, k key, value string) []byte {
	return appendString(appendKey(b, k), value)
}

func appendOptional(b []byte, k key, value string) []byte {
	if value == "" {
		return b
	}
	return appendMember(b, k, value)
}

func appendAttrs(b []byte, attrs map[string]string) []byte {
	if attrs == nil {
		return b
	}
	b = append(appendKey(b, keyAttrs), '{')
	for i, name := range slices.Sorted(maps.Keys(attrs)) {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendString(append(appendString(b, name), ':'), attrs[name])
	}
	return append(b, '}')
}

// appendString is not left to encoding/json, which always escapes U+2028 and
// allocates for each call.
func appendString(b []byte, text string) []byte {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	b = append(b, '"')
	start := 0
	for i := range len(text) {
		if !mustEscape[text[i]] {
			continue
		}
		b = append(b, text[start:i]...)
		start = i + 1
		if letter := strings.IndexByte(escapedBytes, text[i]); letter >= 0 {
			b = append(b, '\\', escapeLetters[letter])
		} else {
			b = fmt.Appendf(b, `\u%04x`, text[i])
		}
	}
	return append(append(b, text[start:]...), '"')
}
