// Package target finds, in a page's source, the elements that a person points at in a tab.
package target

import (
	"bytes"
	"strings"

	"htmlclay/server/merge/tree"
	"htmlclay/wire"
)

const (
	maxMarkup = 2000
	// enoughText is more than a Step's Text holds.
	enoughText = 400
)

// Step leads from an element to one of its children. What scripts made is not counted.
type Step struct {
	Name string `json:"name"`
	ID   string `json:"id"`
	// Index is its place among the Count children of that name.
	Index int `json:"index"`
	Count int `json:"count"`
	// Text is the start of its text, without white space.
	Text string `json:"text"`
}

// place is an element in the source. Lines count from 1.
type place struct {
	line, endLine int
	// markup is the element as it is written, with … in place of the end of a long one.
	markup string
	// end is the offset after it.
	end int
	// found is unset if the path's last steps are not in the source. The place is then the last one that is.
	found bool
}

// page is a source and its html element, which is nil if the source can't be parsed.
type page struct {
	finder *Finder
	source []byte
	root   *tree.Node
}

// locate follows a path down from the html element.
func (p page) locate(path []Step) (at place, located bool) {
	if p.root == nil {
		return place{}, false
	}
	element, found := p.follow(p.root, path)
	from, to := element.Span()
	line := 1 + bytes.Count(p.source[:from], []byte("\n"))
	endLine := line + bytes.Count(p.source[from:to], []byte("\n"))
	return place{line: line, endLine: endLine, markup: excerpt(p.source[from:to]), end: to, found: found}, true
}

// After returns where in the source the element at the end of a path ends.
func After(source []byte, path []Step) (offset int, found bool) {
	at, _ := new(Finder).read(source).locate(path)
	return at.end, at.found
}

func excerpt(markup []byte) string {
	if len(markup) <= maxMarkup {
		return string(markup)
	}
	return wire.Cut(string(markup[:maxMarkup+1]), maxMarkup) + "…"
}

func (p page) follow(element *tree.Node, path []Step) (last *tree.Node, found bool) {
	for _, step := range path {
		next := step.from(element, p.finder)
		if next == nil {
			return element, false
		}
		element = next
	}
	return element, true
}

// from trusts the index only as far as it has to, since a script may have removed or reordered the children.
func (s Step) from(parent *tree.Node, finder *Finder) *tree.Node {
	counted, count := finder.nth(parent, s.Name, s.Index)
	if count != s.Count {
		counted = nil
	}
	if counted != nil && s.describes(counted) {
		return counted
	}
	var described []*tree.Node
	for child := range parent.Unfolded() {
		if child.Name() == s.Name && s.describes(child) {
			described = append(described, child)
		}
	}
	if len(described) == 1 {
		return described[0]
	}
	return counted
}

func (s Step) describes(element *tree.Node) bool {
	if id := element.AttributesByName()["id"].Value; s.ID != "" && id != "" {
		return id == s.ID
	}
	var text strings.Builder
	collectText(element, &text)
	return strings.HasPrefix(text.String(), s.Text) && (s.Text != "" || text.Len() == 0)
}

func collectText(node *tree.Node, text *strings.Builder) {
	for child := range node.Unfolded() {
		switch {
		case text.Len() > enoughText:
			return
		case child.Kind == tree.Text:
			text.WriteString(strings.Join(strings.Fields(string(child.Text())), ""))
		case child.Kind == tree.Element:
			collectText(child, text)
		}
	}
}
