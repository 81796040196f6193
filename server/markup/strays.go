package markup

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// A stray is a byte that is invalid in its file's encoding. In text it is a
// private-use character, which survives merges and browsers as U+FFFD would not.
// In such a file, a real character from this range is kept as strays too.
const firstStray = 0x10FE00

func isStray(r rune) bool { return firstStray <= r && r <= firstStray+0xFF }

func appendStrays(text, source []byte) []byte {
	for _, b := range source {
		text = utf8.AppendRune(text, firstStray+rune(b))
	}
	return text
}

// keepUTF8Strays returns raw with a stray for each invalid byte.
func keepUTF8Strays(raw []byte) []byte {
	text := make([]byte, 0, len(raw)+1024)
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if r == utf8.RuneError && size == 1 || isStray(r) {
			text = appendStrays(text, raw[:size])
		} else {
			text = append(text, raw[:size]...)
		}
		raw = raw[size:]
	}
	return text
}

// keepStrays rewrites text, which codec decoded from raw, with a stray for each invalid byte.
func keepStrays(codec encoding.Encoding, raw, text []byte) (kept []byte, found bool) {
	if !bytes.ContainsRune(text, utf8.RuneError) {
		return nil, false
	}
	validReplacement, _ := codec.NewEncoder().Bytes([]byte(string(utf8.RuneError)))
	decoder := codec.NewDecoder()
	// Decoding again into exactly the room that a stretch of text took shows which bytes it came from.
	advance := func(size int) (source []byte) {
		_, read, _ := decoder.Transform(text[:size], raw, true)
		source, raw, text = raw[:read], raw[read:], text[size:]
		return source
	}
	kept = make([]byte, 0, len(text)+utf8.UTFMax)
	for {
		at := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || isStray(r) })
		if at < 0 {
			return append(kept, text...), found
		}
		kept = append(kept, text[:at]...)
		advance(at)
		r, size := utf8.DecodeRune(text)
		source := advance(size)
		if bytes.Equal(source, validReplacement) {
			kept = utf8.AppendRune(kept, r)
			continue
		}
		kept, found = appendStrays(kept, source), found || r == utf8.RuneError
	}
}
