// Package markup works on a page's bytes without parsing it into a tree: its
// character encoding, what is added when it is served, and whether it is whole.
package markup

import (
	"bytes"

	"htmlclay/server/scan"
)

// MaxSize is the largest page in bytes. It leaves a page of 50 MB room to grow.
const MaxSize = 64 << 20

// IsDocument reports whether text has a real <html> tag, not one in a comment, script or attribute.
func IsDocument(text []byte) bool {
	_, found := findTag(text, scan.StartTag, "html")
	return found
}

// CutOff reports whether next looks like an unfinished write over previous: it
// is blank, or lacks the </html> or </body> that previous had. When previous had
// neither, next is cut off if it ends inside a tag or is only a start of previous.
func CutOff(previous, next []byte) bool {
	next = bytes.TrimRight(next, whitespace)
	if len(next) == 0 {
		return true
	}
	if scan.EqualFold(next[max(len(next)-len("</html>"), 0):], "</html>") {
		return false
	}
	for _, name := range []string{"html", "body"} {
		if _, has := findTag(next, scan.EndTag, name); has {
			return false
		}
		if _, had := findTag(previous, scan.EndTag, name); had {
			return true
		}
	}
	previous = bytes.TrimRight(previous, whitespace)
	if bytes.HasPrefix(previous, next) {
		return len(next) < len(previous)
	}
	var last token
	for last = range tokens(next) {
		continue
	}
	return unfinishedAt(next, last) < len(next) || last.contentEnd > last.To && !scan.EqualFold(last.name, "plaintext")
}

func findTag(text []byte, kind scan.Kind, name string) (token, bool) {
	for t := range tokens(text) {
		// An unclosed <svg> or <template> must not hide the end of a page.
		if t.is(kind, name) && (!t.nested || kind == scan.EndTag) {
			return t, true
		}
	}
	return token{}, false
}
