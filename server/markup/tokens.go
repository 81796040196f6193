package markup

import (
	"bytes"
	"iter"
	"slices"
)

const whitespace = " \t\n\f\r"

type tokenKind int

const (
	startTag tokenKind = iota
	endTag
	comment // also a doctype, or anything else in <! > or <? >
	unfinished
)

// A token is one piece of markup, as offsets into the page. For a raw text
// element, such as a script, the start tag also locates the element's content.
type token struct {
	kind       tokenKind
	name       []byte
	start, end int
	contentEnd int // where raw text ends; otherwise end
	// nested is set inside a template, SVG or MathML, where <html> and <script> mean something else.
	nested bool
}

func (t token) is(kind tokenKind, name string) bool { return t.kind == kind && isName(t.name, name) }

func isName(name []byte, lower string) bool {
	return len(name) == len(lower) && bytes.EqualFold(name, []byte(lower))
}

var rawTextElements = []string{"script", "style", "textarea", "title", "noscript", "iframe", "noembed", "noframes", "xmp"}

// tokens yields a page's markup and skips its text. It follows the HTML tokenizer
// but, unlike x/net/html's, copies nothing: one inline script or image may be 50 MB.
func tokens(page []byte) iter.Seq[token] {
	return func(yield func(token) bool) {
		depth := 0
		for at := 0; ; {
			t, found := nextToken(page, at)
			if !found {
				return
			}
			t.contentEnd, t.nested = t.end, depth > 0
			selfClosing := bytes.HasSuffix(page[:t.end], []byte("/>"))
			foreign := isName(t.name, "svg") || isName(t.name, "math")
			switch {
			case t.kind == startTag && (foreign && !selfClosing || isName(t.name, "template")):
				depth++
			case t.kind == endTag && (foreign || isName(t.name, "template")):
				depth = max(depth-1, 0)
			case t.kind == startTag && (!t.nested || !selfClosing):
				t.contentEnd = rawTextEnd(page, t)
			}
			if !yield(t) {
				return
			}
			at = t.contentEnd
		}
	}
}

func nextToken(page []byte, at int) (token, bool) {
	for {
		at = indexFrom(page, at, "<")
		rest := page[at:]
		switch {
		case len(rest) == 0:
			return token{}, false
		case len(rest) == 1:
			return token{kind: unfinished, start: at, end: len(page)}, true
		case isLetter(rest[1]):
			return readTag(page, startTag, at, at+1), true
		case rest[1] == '/' && len(rest) > 2 && isLetter(rest[2]):
			return readTag(page, endTag, at, at+2), true
		case bytes.HasPrefix(rest, []byte("<!--")):
			return closedAt(page, token{kind: comment, start: at}, commentClose(page, at)), true
		case rest[1] == '!' || rest[1] == '?' || rest[1] == '/':
			return closedAt(page, token{kind: comment, start: at}, indexFrom(page, at, ">")), true
		}
		at++
	}
}

// closedAt ends t with the ">" at the given offset, which is the page's length if there is none.
func closedAt(page []byte, t token, bracket int) token {
	if bracket == len(page) {
		return token{kind: unfinished, start: t.start, end: len(page)}
	}
	t.end = bracket + 1
	return t
}

func commentClose(page []byte, start int) int {
	for at := start + len("<!--"); ; at++ {
		at = indexFrom(page, at, ">")
		if at == len(page) || bytes.HasSuffix(page[:at], []byte("--")) || bytes.HasSuffix(page[start+len("<!--"):at], []byte("--!")) {
			return at
		}
	}
}

func readTag(page []byte, kind tokenKind, start, nameStart int) token {
	at := skipWhile(page, nameStart, func(b byte) bool { return !endsName(b) })
	t := token{kind: kind, name: page[nameStart:at], start: start}
	for more := true; more; {
		var a attribute
		a, more = nextAttribute(page, at)
		at = a.end
	}
	return closedAt(page, t, at)
}

// An attribute's value is as written, without its quotes.
type attribute struct {
	name, value []byte
	start, end  int
}

func attributes(page []byte, tag token) iter.Seq[attribute] {
	return func(yield func(attribute) bool) {
		a, found := nextAttribute(page, tag.start+len("<")+len(tag.name))
		for found && yield(a) {
			a, found = nextAttribute(page, a.end)
		}
	}
}

// nextAttribute reads the attribute at or after at. When there is none, end is where the tag's ">" should be.
func nextAttribute(page []byte, at int) (attribute, bool) {
	start := skipWhile(page, at, func(b byte) bool { return isSpace(b) || b == '/' })
	if start == len(page) || page[start] == '>' {
		return attribute{end: start}, false
	}
	end := skipWhile(page, start+1, func(b byte) bool { return !endsName(b) && b != '=' })
	a := attribute{name: page[start:end], start: start, end: end}
	at = skipWhile(page, end, isSpace)
	if at == len(page) || page[at] != '=' {
		return a, true
	}
	at = skipWhile(page, at+1, isSpace)
	if at < len(page) && (page[at] == '"' || page[at] == '\'') {
		end = indexFrom(page, at+1, string(page[at:at+1]))
		a.value, a.end = page[at+1:end], min(end+1, len(page))
	} else {
		end = skipWhile(page, at, func(b byte) bool { return !isSpace(b) && b != '>' })
		a.value, a.end = page[at:end], end
	}
	return a, true
}

// rawTextEnd finds the end tag of an element whose content is not markup.
func rawTextEnd(page []byte, tag token) int {
	if isName(tag.name, "plaintext") {
		return len(page)
	}
	which := slices.IndexFunc(rawTextElements, func(name string) bool { return isName(tag.name, name) })
	if which < 0 {
		return tag.end
	}
	name := rawTextElements[which]
	// In a script, after "<!--" and before "-->", a "<script" hides the next "</script".
	commented, hidden := false, false
	for at := tag.end; ; at++ {
		from := at
		at = indexFrom(page, at, "<")
		if commented && bytes.Contains(page[from:at], []byte("-->")) {
			commented, hidden = false, false
		}
		switch rest := page[at:]; {
		case len(rest) == 0:
			return at
		case opensWith(rest, "</", name):
			if !hidden {
				return at
			}
			hidden = false
		case commented && opensWith(rest, "<", name):
			hidden = true
		case name == "script" && bytes.HasPrefix(rest, []byte("<!--")):
			commented = true
		}
	}
}

func opensWith(text []byte, bracket, name string) bool {
	rest, found := bytes.CutPrefix(text, []byte(bracket))
	return found && len(rest) > len(name) && isName(rest[:len(name)], name) && endsName(rest[len(name)])
}

// indexFrom returns the page's length when there is no match.
func indexFrom(page []byte, at int, needle string) int {
	if i := bytes.Index(page[at:], []byte(needle)); i >= 0 {
		return at + i
	}
	return len(page)
}

func skipWhile(page []byte, at int, skip func(byte) bool) int {
	for at < len(page) && skip(page[at]) {
		at++
	}
	return at
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
func isSpace(b byte) bool  { return b == ' ' || b == '\n' || b == '\t' || b == '\r' || b == '\f' }
func endsName(b byte) bool { return isSpace(b) || b == '/' || b == '>' }
