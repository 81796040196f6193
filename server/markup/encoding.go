package markup

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

const utf8Name = "utf-8"

var byteOrderMarks = map[string]string{utf8Name: "\xef\xbb\xbf", "utf-16le": "\xff\xfe", "utf-16be": "\xfe\xff"}

// Encoding is how a file stores its text. The zero value is plain UTF-8.
type Encoding struct {
	name string // empty for UTF-8
	bom  string
	// strays is set when the text has stand-ins for bytes that are invalid in this encoding.
	strays bool
}

// Name is the encoding's label for a Content-Type header.
func (e Encoding) Name() string { return cmp.Or(e.name, utf8Name) }

func (e Encoding) codec() encoding.Encoding {
	codec, _ := htmlindex.Get(e.Name()) // The name came from this index.
	return codec
}

// Decode returns a file's text as valid UTF-8 without a byte order mark, and the
// Encoding that turns it back. For a UTF-8 file the text aliases raw.
func Decode(raw []byte) (text []byte, enc Encoding) {
	codec, name, _ := charset.DetermineEncoding(raw, "")
	// The bare charmap is the library's guess from the first kilobyte; a declared one comes wrapped.
	// Browsers refuse to decode the "replacement" encodings, so those count as undeclared too.
	if codec == charmap.Windows1252 && utf8.Valid(raw) || name == "replacement" {
		name = utf8Name
	}
	if bom := byteOrderMarks[name]; bytes.HasPrefix(raw, []byte(bom)) {
		enc.bom, raw = bom, raw[len(bom):]
	}
	if name == utf8Name {
		if enc.strays = !utf8.Valid(raw); enc.strays {
			raw = keepUTF8Strays(raw)
		}
		return raw, enc
	}
	enc.name = name
	text, _ = enc.codec().NewDecoder().Bytes(raw) // Decoders substitute U+FFFD and never fail.
	if kept, found := keepStrays(enc.codec(), raw, text); found {
		text, enc.strays = kept, true
	}
	return text, enc
}

// Encode returns the file's bytes for text. A character that the encoding lacks
// becomes a character reference or, in a script or style, that language's escape.
// For plain UTF-8 the result is text itself.
func (e Encoding) Encode(text []byte) []byte {
	switch {
	case e == Encoding{}:
		return text
	case e.name == "" && !e.strays:
		return slices.Concat([]byte(e.bom), text)
	}
	w := pageWriter{Encoding: e, encoder: e.codec().NewEncoder()}
	room := len(e.bom) + len(text) + 1024
	if strings.HasPrefix(e.name, "utf-16") {
		room *= 2
	}
	w.out = append(make([]byte, 0, room), e.bom...)
	at := 0
	for t := range tokens(text) {
		if escape, special := escapeWithin(text, t); special {
			w.write(text[at:t.To], characterReference)
			w.write(text[t.To:t.contentEnd], escape)
			at = t.contentEnd
		}
	}
	w.write(text[at:], characterReference)
	return w.out
}
