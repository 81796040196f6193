package merge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// author writes random pages and edits them as a person or a program would.
type author struct {
	*rand.Rand
	count int
	// added are the words that edits put in, each of which is unique.
	added []string
}

func newAuthor(seed int) *author { return &author{Rand: rand.New(rand.NewPCG(uint64(seed), 0))} }

func pick[T any](a *author, from []T) T { return from[a.IntN(len(from))] }

func (a *author) word() string {
	a.count++
	return fmt.Sprintf("w%05dx", a.count)
}

func (a *author) newWord() string {
	a.added = append(a.added, a.word())
	return a.added[len(a.added)-1]
}

// In these, each @ becomes a unique word.
var blockShapes = []string{
	"<p>The @ and the @ of the day, and more.</p>",
	"<P CLASS='a b'>Caf&eacute; <B>@ bold</B> &amp; <a href=x>a link</a> @<br>next line</P>",
	"<p>今天天气很好，我们去 @ 公园散步。</p>",
	"<ul>\n  <li>Item @\n  <li>Item @\n  <li>Item @\n</ul>",
	"<table>\n<tr><td>@<td>1\n<tr><td>@<td>1\n</table>",
	"<svg viewBox='0 0 9 9'><path d=M0 /><text x=1>label @</text></svg>",
	"<template><p>Row @</p></template>",
	`<script type="application/json">{"list": [1, 2], "name": "@"}</script>`,
	"<div class=column><h2>@</h2>\n<div id=@><p>Card @</p></div>\n<div><p>Card @</p></div></div>",
	"<pre>\ncode @\n  more</pre><!-- @ -->",
	"<div>" + strings.Repeat("<p>Lorem ipsum dolor @ sit amet.</p>\n", 12) + "</div>",
}

func (a *author) block() string {
	block := pick(a, blockShapes)
	for strings.Contains(block, "@") {
		block = strings.Replace(block, "@", a.word(), 1)
	}
	return block
}

func (a *author) blocks(count int) []string {
	blocks := make([]string, count)
	for i := range blocks {
		blocks[i] = a.block()
	}
	return blocks
}

func page(blocks ...string) string {
	return "<!doctype html>\n<title>Test</title>\n<body>\n" + strings.Join(blocks, "\n") + "\n</body>\n"
}

func element(name string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: name, DataAtom: atom.Lookup([]byte(name))}
	for _, child := range children {
		n.AppendChild(child)
	}
	return n
}

func text(data string) *html.Node { return &html.Node{Type: html.TextNode, Data: data} }

func find(within *html.Node, wanted func(*html.Node) bool) []*html.Node {
	return slices.DeleteFunc(slices.Collect(within.Descendants()), func(n *html.Node) bool { return !wanted(n) })
}

func isProse(n *html.Node) bool {
	return n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" && n.Parent.Data != "script"
}

func moveChildren(first, to *html.Node) {
	for first != nil {
		next := first.NextSibling
		first.Parent.RemoveChild(first)
		to.AppendChild(first)
		first = next
	}
}

// Edits below keepingEdits delete no word.
const keepingEdits, allEdits = 9, 12

// edit makes one edit of the first so many kinds inside a node.
func (a *author) edit(within *html.Node, kinds int) {
	texts := find(within, isProse)
	if len(texts) == 0 {
		return
	}
	n := pick(a, texts)
	parent := n.Parent
	words := strings.SplitAfter(n.Data, " ")
	cut := a.IntN(len(words))
	head, word, tail := strings.Join(words[:cut], ""), words[cut], strings.Join(words[cut+1:], "")
	isBlock := (parent.Data == "p" || parent.Data == "li") && parent != within
	switch kind := a.IntN(kinds); {
	case kind == 0:
		parent.Attr = append(parent.Attr, html.Attribute{Key: "data-" + a.word(), Val: `"a" & b`})
	case kind == 1 && isBlock:
		parent.Parent.InsertBefore(element(parent.Data, text("New "+a.newWord())), parent.NextSibling)
	case kind == 2 && isBlock: // Enter
		second := element(parent.Data, text(word+tail))
		n.Data = head
		moveChildren(n.NextSibling, second)
		parent.Parent.InsertBefore(second, parent.NextSibling)
	case kind == 3 && parent.Namespace == "":
		n.Data = tail
		parent.InsertBefore(text(head), n)
		parent.InsertBefore(element("em", text(word)), n)
	case kind == 4 && isBlock:
		if beside := pick(a, find(within, func(other *html.Node) bool { return other.Data == parent.Data })); beside != parent {
			parent.Parent.RemoveChild(parent)
			beside.Parent.InsertBefore(parent, beside)
		}
	case kind == 5 && isBlock: // join
		next := parent.NextSibling
		if next != nil && next.Type == html.TextNode {
			next = next.NextSibling
		}
		if next != nil && next.Data == parent.Data {
			parent.AppendChild(text(" "))
			moveChildren(next.FirstChild, parent)
			next.Parent.RemoveChild(next)
		}
	case kind == 9:
		n.Data = head + tail
	case kind == 10:
		n.Data = head + a.newWord() + " " + tail
	case kind == 11 && isBlock:
		parent.Parent.RemoveChild(parent)
	default:
		n.Data = head + a.newWord() + " " + word + tail
	}
}
