package markup

import (
	"bytes"
	"iter"

	"htmlclay/server/scan"
)

// Tag is a start or an end tag, for a caller that rewrites a page.
type Tag struct {
	scan.Token
	// Name is in lower case.
	Name string
	// ContentEnd is where the text of a script, a style or the like ends. For other tags it is To.
	ContentEnd int
	// Nested is set inside a template, SVG or MathML.
	Nested bool
}

// Tags yields a page's tags, in the order of the source.
func Tags(page []byte) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		for t := range tokens(page) {
			if t.isTag() && !yield(Tag{t.Token, string(bytes.ToLower(t.name)), t.contentEnd, t.nested}) {
				return
			}
		}
	}
}

// Attributes yields where a tag's attributes are, repeated names included.
func (t Tag) Attributes(page []byte) iter.Seq[scan.Attribute] {
	return attributes(page, token{Token: t.Token})
}

// Values decodes a tag's attributes, by their names in lower case.
func (t Tag) Values(page []byte) map[string]string {
	return attributeValues(page, token{Token: t.Token})
}

// Edits are changes to a text, each in the offsets of the text as it was.
type Edits struct{ list []edit }

// Replace notes that a stretch gives way to text. Insertions at one place keep their order.
func (e *Edits) Replace(from, to int, text string) { e.list = append(e.list, edit{from, to, text}) }

// Apply returns the text with the changes made.
func (e *Edits) Apply(text []byte) []byte { return bytes.Join(apply(text, e.list), nil) }

// WithFirstScript returns the page with markup added ahead of all of its own scripts.
func WithFirstScript(page []byte, markup string) []byte {
	first := addFirstScript(page, Script{})
	first.text = markup
	return bytes.Join(apply(page, []edit{first}), nil)
}
