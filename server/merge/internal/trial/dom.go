package trial

import (
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func find(within *html.Node, wanted func(*html.Node) bool) []*html.Node {
	return slices.DeleteFunc(slices.Collect(within.Descendants()), func(n *html.Node) bool { return !wanted(n) })
}

func isElement(n *html.Node) bool { return n.Type == html.ElementNode }

func is(n *html.Node, names string) bool {
	return isElement(n) && strings.Contains(" "+names+" ", " "+n.Data+" ")
}

const inlineNames = "a abbr b bdi cite code data del dfn em font i ins kbd mark q s samp small span strong sub sup time tt u var"

func isBlock(n *html.Node) bool { return isElement(n) && !is(n, inlineNames) }

func isProse(n *html.Node) bool {
	return n.Type == html.TextNode && len(wordsOf(n.Data)) > 0 && n.Parent.Namespace == "" &&
		!is(n.Parent, "script style textarea title option noscript iframe")
}

func elementsIn(n *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(n.ChildNodes()), func(n *html.Node) bool { return !isElement(n) })
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func setAttribute(n *html.Node, name, value string) {
	n.Attr = slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool { return a.Key == name })
	n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
}

func text(data string) *html.Node { return &html.Node{Type: html.TextNode, Data: data} }

func element(name string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode}
	rename(n, name)
	for _, child := range children {
		n.AppendChild(detach(child))
	}
	return n
}

func rename(n *html.Node, name string) { n.Data, n.DataAtom = name, atom.Lookup([]byte(name)) }

func detach(n *html.Node) *html.Node {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
	return n
}

// wrap puts some siblings, and all between them, in a new element.
func wrap(wrapper *html.Node, nodes ...*html.Node) *html.Node {
	first, last := nodes[0], nodes[len(nodes)-1]
	first.Parent.InsertBefore(wrapper, first)
	for wrapper.LastChild != last {
		wrapper.AppendChild(detach(wrapper.NextSibling))
	}
	return wrapper
}

// putAfter puts nodes after another, each on a line of its own.
func putAfter(previous *html.Node, nodes ...*html.Node) {
	for _, n := range nodes {
		previous.Parent.InsertBefore(detach(n), previous.NextSibling)
		previous.Parent.InsertBefore(text("\n"), n)
		previous = n
	}
}

// takeOut detaches nodes with the white space before each.
func takeOut(nodes ...*html.Node) {
	for _, n := range nodes {
		if before := n.PrevSibling; before != nil && before.Type == html.TextNode && strings.TrimSpace(before.Data) == "" {
			detach(before)
		}
		detach(n)
	}
}

// clone copies a node without its marks and ids.
func clone(n *html.Node) *html.Node {
	copied := &html.Node{Type: n.Type, Data: marks.Replace(n.Data), DataAtom: n.DataAtom, Namespace: n.Namespace}
	for _, a := range n.Attr {
		if a.Key != editedAttribute && a.Key != anchorAttribute && a.Key != "id" && a.Key != "data-id" {
			copied.Attr = append(copied.Attr, a)
		}
	}
	for child := range n.ChildNodes() {
		copied.AppendChild(clone(child))
	}
	return copied
}
