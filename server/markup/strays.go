package markup

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// A stray is a byte that is invalid in its file's encoding. In text it is a
// private-use character, which survives merges and browsers as U+FFFD would not.
const firstStray = 0x10FE00

func isStray(r rune) bool { return firstStray <= r && r <= firstStray+0xFF }

// keepStrays rewrites text, which codec decoded from raw, with a stray for each
// invalid byte. A real character in the strays' range is kept as its bytes too.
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
		found = found || r == utf8.RuneError
		for _, b := range source {
			kept = utf8.AppendRune(kept, firstStray+rune(b))
		}
	}
}
