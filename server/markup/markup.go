// Package markup works on a page's bytes without parsing it into a tree: its
// character encoding, what is added when it is served, and whether it is whole.
package markup

import (
	"htmlclay/server/scan"
)

// MaxSize is the largest page in bytes. It leaves a page of 50 MB room to grow.
const MaxSize = 64 << 20

// IsDocument reports whether text has a real <html> tag, not one in a comment, script or attribute.
func IsDocument(text []byte) bool {
	_, found := findTag(text, scan.StartTag, "html")
	return found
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
