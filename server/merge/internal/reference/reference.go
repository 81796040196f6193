// Package reference parses HTML with golang.org/x/net/html, for tests to hold
// the merge and its own parser against.
package reference

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Parse returns the html element of a document.
func Parse(source string) (*html.Node, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, err
	}
	for root = root.FirstChild; root.Type != html.ElementNode; {
		root = root.NextSibling
	}
	return root, nil
}

// Outline describes a node one line each, but for white space that ends the
// body. Equal trees have equal outlines.
func Outline(n *html.Node) string {
	var out strings.Builder
	outline(&out, n, "")
	return out.String()
}

func outline(out *strings.Builder, n *html.Node, indent string) {
	if n.Type == html.CommentNode {
		fmt.Fprintf(out, "%s<!--%q-->\n", indent, n.Data)
		return
	}
	attributes := map[string]string{}
	for _, a := range slices.Backward(n.Attr) {
		attributes[strings.ToLower(AttributeName(a))] = a.Val
	}
	fmt.Fprintf(out, "%s<%s> %v %q\n", indent, strings.ToLower(n.Data), n.Namespace != "", attributes)
	text := ""
	endText := func() {
		if text != "" {
			fmt.Fprintf(out, "%s %q\n", indent, text)
		}
		text = ""
	}
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			text += child.Data
			continue
		}
		endText()
		outline(out, child, indent+" ")
	}
	if n.Data == "body" {
		text = strings.TrimRight(text, " \t\n\f\r")
	}
	endText()
}

var (
	voids     = strings.Fields("area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr")
	rawTexts  = strings.Fields("iframe noembed noframes noscript script style xmp")
	escapeAll = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;", "\r", "&#13;")
)

// Serialize writes a tree the way that a tab sends its DOM.
func Serialize(root *html.Node) string {
	var out strings.Builder
	out.WriteString("<!DOCTYPE html>")
	serialize(&out, root)
	return out.String()
}

func isOneOf(n *html.Node, names ...string) bool {
	return n.Namespace == "" && slices.Contains(names, n.Data)
}

func serialize(out *strings.Builder, n *html.Node) {
	switch {
	case n.Type == html.CommentNode:
		out.WriteString("<!--" + n.Data + "-->")
		return
	case n.Type == html.TextNode && isOneOf(n.Parent, rawTexts...):
		out.WriteString(n.Data)
		return
	case n.Type == html.TextNode:
		out.WriteString(escapeAll.Replace(n.Data))
		return
	}
	out.WriteString("<" + n.Data)
	for _, a := range n.Attr {
		value := strings.ReplaceAll(escapeAll.Replace(a.Val), `"`, "&quot;")
		out.WriteString(" " + AttributeName(a) + `="` + value + `"`)
	}
	out.WriteString(">")
	if isOneOf(n, voids...) {
		return
	}
	if first := n.FirstChild; isOneOf(n, "pre", "textarea", "listing") && first != nil &&
		first.Type == html.TextNode && strings.HasPrefix(first.Data, "\n") {
		out.WriteString("\n")
	}
	for child := range n.ChildNodes() {
		serialize(out, child)
	}
	out.WriteString("</" + n.Data + ">")
}

// AttributeName returns an attribute's name as a DOM spells it.
func AttributeName(a html.Attribute) string {
	if a.Namespace == "" {
		return a.Key
	}
	return a.Namespace + ":" + a.Key
}
