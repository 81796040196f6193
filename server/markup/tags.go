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
