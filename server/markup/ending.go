package markup

import (
	"bytes"

	"htmlclay/server/lazy"
	"htmlclay/server/scan"
)

var closingTags = lazy.Regexp(`(?i)(\s|</body>|</html>)*$`)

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

// lastWords returns the end of a page without its closing tags, and whether it has any.
func lastWords(page []byte) (tail []byte, closed bool) {
	tail = page[max(0, len(page)-256):]
	ending := closingTags().Find(tail)
	return tail[:len(tail)-len(ending)], len(bytes.TrimSpace(ending)) > 0
}

// LostItsEnd reports whether a page that never had closing tags has become shorter and ends
// otherwise. That is the only sign of such a page being cut off after a tag.
func LostItsEnd(previous, next []byte) bool {
	tail, closed := lastWords(previous)
	_, closedNow := lastWords(next)
	return !closed && !closedNow && len(next) < len(previous) && !bytes.Contains(next, tail[max(0, len(tail)-32):])
}

// CouldBeWhole reports whether a text that looks cut off may just do without closing tags: it ends
// as the page did before them, or its writer says that it is finished.
func CouldBeWhole(previous, next []byte, finished bool) bool {
	tail, closed := lastWords(previous)
	if next = bytes.TrimSpace(next); !bytes.HasSuffix(next, []byte(">")) {
		return len(next) > 0 && bytes.HasSuffix(next, tail) || !CutOff(previous, next)
	}
	return !closed || bytes.HasSuffix(next, tail[max(0, len(tail)-64):]) || finished && !bytes.HasPrefix(previous, next)
}
