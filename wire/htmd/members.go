package htmd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

type key int

const (
	keyType key = iota
	keySeq
	keyTarget
	keyChunk
	keyID
	keySchemaVersion
	keyTag
	keyParent
	keyAttrs
	keyBody
	keyMessage
	keyRecoverable
	keyRegion
	keyCount
)

var keyNames = [keyCount]string{
	"type", "seq", "target", "chunk", "id", "schemaVersion", "tag",
	"parent", "attrs", "body", "message", "recoverable", "region",
}

// members holds the raw JSON value of each known key of one object, or nil.
type members [keyCount][]byte

func (m *members) split(data []byte) error {
	if m.splitFlat(data) {
		return nil
	}
	return m.splitAny(data)
}

func (m *members) splitAny(data []byte) error {
	var object map[string]json.RawMessage
	err := json.Unmarshal(data, &object)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%w: %w", ErrSyntax, err)
	}
	if object == nil {
		return fmt.Errorf("%w: expected an object", ErrInvalid)
	}
	for k, name := range keyNames {
		m[k] = object[name]
	}
	return nil
}

// splitFlat is the fast path, for an object whose keys are all known and
// whose values are strings or plain digits. It declines anything else, valid
// or not, and leaves the verdict to encoding/json.
func (m *members) splitFlat(data []byte) bool {
	clear(m[:])
	rest, ok := cutMark(data, '{')
	for ok {
		var name, value []byte
		if name, rest = cutScalar(rest); len(name) < 2 || name[0] != '"' {
			return false
		}
		k := slices.Index(keyNames[:], string(name[1:len(name)-1]))
		if rest, ok = cutMark(rest, ':'); !ok || k < 0 {
			return false
		}
		if value, rest = cutScalar(rest); value == nil {
			return false
		}
		m[k] = value
		if len(rest) == 1 {
			return rest[0] == '}'
		}
		rest, ok = cutMark(rest, ',')
	}
	return false
}

// cutMark removes a punctuation mark and the space that some encoders add.
func cutMark(data []byte, mark byte) (rest []byte, ok bool) {
	switch {
	case len(data) < 2 || data[0] != mark:
		return nil, false
	case data[1] == ' ':
		return data[2:], true
	}
	return data[1:], true
}

// cutScalar splits off a valid JSON string or run of digits, if data starts with one.
func cutScalar(data []byte) (scalar, rest []byte) {
	if len(data) > 0 && data[0] == '"' {
		return cutString(data)
	}
	end := 0
	for end < len(data) && '0' <= data[end] && data[end] <= '9' {
		end++
	}
	if end == 0 || end > 1 && data[0] == '0' {
		return nil, nil
	}
	return data[:end], data[end:]
}

func cutString(data []byte) (literal, rest []byte) {
	unusual := false
	for i := 1; i < len(data); i++ {
		c := data[i]
		if !mustEscape[c] {
			continue
		}
		if c == '"' && (!unusual || json.Valid(data[:i+1])) {
			return data[:i+1], data[i+1:]
		}
		if i++; c != '\\' || i == len(data) {
			break
		}
		unusual = unusual || strings.IndexByte(escapeLetters, data[i]) < 0
	}
	return nil, nil
}

// The characters that JSON escapes with one letter, and those letters.
const (
	escapedBytes  = "\n\"\\\t\r\b\f"
	escapeLetters = `n"\trbf`
)

var mustEscape = func() (table [256]bool) {
	for c := range table {
		table[c] = c < ' ' || c == '"' || c == '\\'
	}
	return table
}()

// unquote gives the text of a valid JSON value, if that is a string.
func unquote(raw []byte) (text string, ok bool) {
	if len(raw) == 0 || raw[0] != '"' {
		return "", false
	}
	rest := raw[1 : len(raw)-1]
	if !utf8.Valid(rest) {
		return unquoteAny(raw)
	}
	var out strings.Builder
	out.Grow(len(rest))
	for {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			out.Write(rest)
			return out.String(), true
		}
		letter := strings.IndexByte(escapeLetters, rest[at+1])
		if letter < 0 {
			return unquoteAny(raw)
		}
		out.Write(rest[:at])
		out.WriteByte(escapedBytes[letter])
		rest = rest[at+2:]
	}
}

func unquoteAny(raw []byte) (text string, ok bool) {
	err := json.Unmarshal(raw, &text)
	return text, err == nil
}
