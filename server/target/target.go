// Package target finds, in a page's source, the elements that a person points at in a tab.
package target

import (
	"bytes"
	"slices"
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

// Place is an element in the source. Lines count from 1.
type Place struct {
	Line    int `json:"line"`
	EndLine int `json:"endLine"`
	// Markup is the element as it is written, with … in place of the end of a long one.
	Markup string `json:"markup"`
	// Found is unset if the path's last steps are not in the source. The place is then the last one that is.
	Found bool `json:"found"`
}

// Locate follows each path down from the html element.
func Locate(source []byte, paths [][]Step) ([]Place, error) {
	root, err := tree.NewReader(source).Parse(source)
	if err != nil {
		return nil, err
	}
	places := make([]Place, len(paths))
	for i, path := range paths {
		element, found := follow(root, path)
		from, to := element.Span()
		line := 1 + bytes.Count(source[:from], []byte("\n"))
		places[i] = Place{
			Line:    line,
			EndLine: line + bytes.Count(source[from:to], []byte("\n")),
			Markup:  excerpt(source[from:to]),
			Found:   found,
		}
	}
	return places, nil
}

// After returns where in the source the element at the end of a path ends.
func After(source []byte, path []Step) (offset int, found bool) {
	root, err := tree.NewReader(source).Parse(source)
	if err != nil {
		return 0, false
	}
	element, found := follow(root, path)
	_, offset = element.Span()
	return offset, found
}

func excerpt(markup []byte) string {
	if len(markup) <= maxMarkup {
		return string(markup)
	}
	return wire.Cut(string(markup[:maxMarkup+1]), maxMarkup) + "…"
}

func follow(element *tree.Node, path []Step) (last *tree.Node, found bool) {
	for _, step := range path {
		next := step.from(element)
		if next == nil {
			return element, false
		}
		element = next
	}
	return element, true
}

// from trusts the index only as far as it has to, since a script may have removed or reordered the children.
func (s Step) from(parent *tree.Node) *tree.Node {
	var alike []*tree.Node
	for child := range parent.Unfolded() {
		if child.Name() == s.Name {
			alike = append(alike, child)
		}
	}
	var counted *tree.Node
	if len(alike) == s.Count && 0 <= s.Index && s.Index < s.Count {
		counted = alike[s.Index]
	}
	if counted != nil && s.describes(counted) {
		return counted
	}
	described := slices.DeleteFunc(alike, func(child *tree.Node) bool { return !s.describes(child) })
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
