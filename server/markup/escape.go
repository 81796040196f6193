package markup

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"htmlclay/server/lazy"
	"htmlclay/server/scan"
)

// An escape spells, in ASCII, a character that follows the given text.
type escape func(before []byte, r rune) string

func characterReference(_ []byte, r rune) string { return fmt.Sprintf("&#%d;", r) }

func scriptEscape(before []byte, r rune) string {
	if high, low := utf16.EncodeRune(r); high != utf8.RuneError {
		return fmt.Sprintf(`%su%04x\u%04x`, backslashAfter(before), high, low)
	}
	return fmt.Sprintf("%su%04x", backslashAfter(before), r)
}

func styleEscape(before []byte, r rune) string {
	return fmt.Sprintf("%s%x ", backslashAfter(before), r)
}

// backslashAfter is empty when the author has already escaped the next character.
func backslashAfter(before []byte) string {
	if run := len(before) - len(bytes.TrimRight(before, `\`)); run%2 == 1 {
		return ""
	}
	return `\`
}

// codeTypes matches the types of script that hold JavaScript or JSON. The rest are mostly HTML templates.
var codeTypes = lazy.Regexp(`(?i)^\s*$|module|importmap|speculationrules|json|script|babel|jsx`)

// escapeWithin returns the escape for an element in which character references don't work.
func escapeWithin(text []byte, t token) (escape, bool) {
	if t.is(scan.StartTag, "script") && codeTypes().MatchString(attributeValues(text, t)["type"]) {
		return scriptEscape, true
	}
	return styleEscape, t.is(scan.StartTag, "style")
}

// A pageWriter encodes a page one stretch at a time.
type pageWriter struct {
	Encoding
	encoder *encoding.Encoder
	out     []byte
}

func (w *pageWriter) write(text []byte, spell escape) {
	for w.strays {
		at := bytes.IndexFunc(text, isStray)
		if at < 0 {
			break
		}
		w.writeCharacters(text[:at], spell)
		r, size := utf8.DecodeRune(text[at:])
		w.out, text = append(w.out, byte(r-firstStray)), text[at+size:]
	}
	w.writeCharacters(text, spell)
}

func (w *pageWriter) writeCharacters(text []byte, spell escape) {
	for {
		at := w.encode(text)
		if at == len(text) {
			return
		}
		r, size := utf8.DecodeRune(text[at:])
		if isControlByte(w.codec(), r) {
			w.out = append(w.out, byte(r))
		} else {
			w.encode([]byte(spell(text[:at], r)))
		}
		text = text[at+size:]
	}
}

// encode appends text up to the first character that the encoding lacks, and returns how far it got.
func (w *pageWriter) encode(text []byte) (read int) {
	w.out = slices.Grow(w.out, 16) // Append doubles its room when it runs out, so it needs some.
	w.out, read, _ = transform.Append(w.encoder, w.out, text)
	return read
}
