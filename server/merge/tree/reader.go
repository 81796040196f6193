package tree

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"htmlclay/server/scan"
)

// MaxDepth is the deepest nesting that Chromium's parser builds as written.
const MaxDepth = 512

// ErrTooDeep is the error for a document nested deeper than MaxDepth.
var ErrTooDeep = errors.New("elements are nested more than 512 deep; look for a tag that is opened again and again and never closed")

// Reader parses versions of one document, and skips the stretches that it has
// seen in an earlier one. The nodes refer to the sources, which must not change.
type Reader struct {
	// ShowsShadowRoots parses them as plain templates, where a browser would leave no node.
	ShowsShadowRoots bool

	sawHeaderCells bool

	runs   map[uint64]knownRun
	names  nameCache
	quirks func() bool
}

// NewReader returns a reader that parses in the mode that the doctype of
// source selects, since a serialised DOM does not keep its doctype.
func NewReader(source []byte) *Reader {
	r := &Reader{runs: map[uint64]knownRun{}}
	r.quirks = sync.OnceValue(func() bool { return r.isQuirky(source) })
	return r
}

// Parse returns the html element that a browser builds from src, but for any
// white space at the very end of the body.
func (r *Reader) Parse(src []byte) (*Node, error) {
	return parseDocument(&document{src: src, reader: r})
}

// ParseLiteral returns the html element of a serialised DOM, in which each
// tag nests as written.
func (r *Reader) ParseLiteral(src []byte) (*Node, error) {
	return parseDocument(&document{src: src, reader: r, literal: true})
}

// SawHeaderCells reports whether any source so far has a th.
func (r *Reader) SawHeaderCells() bool { return r.sawHeaderCells }

// isQuirky asks the reference parser whether, under this doctype, a table
// stays inside a paragraph: the one way in which quirks mode changes a tree.
func (r *Reader) isQuirky(source []byte) bool {
	s := scanner{src: source, names: &r.names}
	var t token
	for t.to < len(source) {
		s.scan(t.to, &t)
		if t.kind != commentToken && !isBlank(source[t.from:t.to]) {
			break
		}
	}
	if !scan.IsDoctype(source[t.from:t.to]) {
		return true
	}
	probe, err := html.Parse(strings.NewReader(string(source[t.from:t.to]) + "<p><table>"))
	return err == nil && slices.ContainsFunc(slices.Collect(probe.Descendants()), func(n *html.Node) bool {
		return n.Data == "table" && n.Parent.Data == "p"
	})
}
