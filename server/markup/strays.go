package markup

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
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

// isControlByte reports whether browsers take the byte r for the control character r, where x/text does not.
// Such bytes are common in a UTF-8 file that claims to be Windows-1252.
func isControlByte(codec encoding.Encoding, r rune) bool {
	if table, singleByte := codec.(*charmap.Charmap); singleByte {
		return 0x80 <= r && r <= 0x9F && table.DecodeByte(byte(r)) == utf8.RuneError
	}
	return r == 0x80 && codec == japanese.ShiftJIS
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
		switch {
		case bytes.Equal(source, validReplacement):
			kept = utf8.AppendRune(kept, r)
		case len(source) == 1 && isControlByte(codec, rune(source[0])):
			kept, found = utf8.AppendRune(kept, rune(source[0])), true
		default:
			kept, found = appendStrays(kept, source), found || r == utf8.RuneError
		}
	}
}
