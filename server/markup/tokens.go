package markup

import (
	"bytes"
	"html"
	"iter"
	"slices"

	"htmlclay/server/scan"
)

const whitespace = " \t\n\f\r"

// A token is one piece of a page's markup. For a raw text element, such as a
// script, the start tag also locates the element's content.
type token struct {
	scan.Token
	name       []byte
	contentEnd int // where raw text ends; otherwise To
	// nested is set inside a template, SVG or MathML, where <html> and <script> mean something else.
	nested bool
}

func (t *token) is(kind scan.Kind, name string) bool {
	return t.Kind == kind && scan.EqualFold(t.name, name)
}

func (t *token) isTag() bool { return t.Kind == scan.StartTag || t.Kind == scan.EndTag }

var rawTextElements = []string{"script", "style", "textarea", "title", "noscript", "iframe", "noembed", "noframes", "xmp", "plaintext"}

// tokens yields a page's markup and skips its text.
func tokens(page []byte) iter.Seq[token] {
	return func(yield func(token) bool) {
		var t token
		depth := 0
		for at := scan.NextMarkup(page, 0); at < len(page); at = scan.NextMarkup(page, t.contentEnd) {
			t.Read(page, at)
			t.name, t.contentEnd, t.nested = page[t.NameFrom:t.NameTo], t.To, depth > 0
			foreign := scan.EqualFold(t.name, "svg") || scan.EqualFold(t.name, "math")
			template := scan.EqualFold(t.name, "template")
			switch {
			case t.Kind == scan.StartTag && (foreign && !t.SelfClosing || template):
				depth++
			case t.Kind == scan.EndTag && (foreign || template):
				depth = max(depth-1, 0)
			case t.Kind == scan.StartTag && (!t.nested || !t.SelfClosing):
				t.contentEnd = contentEnd(page, &t)
			}
			if !yield(t) {
				return
			}
		}
	}
}

func contentEnd(page []byte, tag *token) int {
	for _, name := range rawTextElements {
		if scan.EqualFold(tag.name, name) {
			end, _ := scan.RawTextEnd(page, tag.To, name)
			return end
		}
	}
	return tag.To
}

// unfinishedAt returns where a tag or comment that the page ends in starts, or the page's length.
func unfinishedAt(page []byte, last token) int {
	if last.Unfinished {
		return last.From
	}
	for _, opening := range []string{"<", "</"} { // Until more follows, these count as text.
		if bytes.HasSuffix(page[last.contentEnd:], []byte(opening)) {
			return len(page) - len(opening)
		}
	}
	return len(page)
}

func attributes(page []byte, tag token) iter.Seq[scan.Attribute] {
	return func(yield func(scan.Attribute) bool) {
		a, found := scan.NextAttribute(page, tag.NameTo)
		for found && yield(a) {
			a, found = scan.NextAttribute(page, a.To)
		}
	}
}

// attributeValues decodes a tag's attributes. As in a browser, the first of a name counts.
func attributeValues(text []byte, tag token) map[string]string {
	values := map[string]string{}
	for _, a := range slices.Backward(slices.Collect(attributes(text, tag))) {
		values[string(bytes.ToLower(text[a.From:a.NameEnd]))] = html.UnescapeString(string(text[a.ValueFrom:a.ValueTo]))
	}
	return values
}
