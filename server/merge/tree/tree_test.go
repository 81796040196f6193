package tree_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"htmlclay/server/merge/internal/reference"
	"htmlclay/server/merge/tree"
)

func convert(n *tree.Node) *html.Node {
	switch n.Kind {
	case tree.Text:
		return &html.Node{Type: html.TextNode, Data: string(n.Text())}
	case tree.Comment:
		return &html.Node{Type: html.CommentNode, Data: string(n.Text())}
	}
	out := &html.Node{Type: html.ElementNode, Data: n.Name()}
	if n.Foreign() {
		out.Namespace = "foreign"
	}
	for name, a := range n.AttributesByName() {
		out.Attr = append(out.Attr, html.Attribute{Key: name, Val: a.Value})
	}
	for child := range n.Unfolded() {
		out.AppendChild(convert(child))
	}
	return out
}

// rewrite writes a node piece by piece, as a merge does with what it opens up.
func rewrite(w *tree.Writer, n *tree.Node) {
	if n.Kind != tree.Element || n.Irregular() && !n.Skeleton() {
		w.Node(n, false)
		return
	}
	w.Start(n, false, n.Size() > 2)
	for child := range n.Unfolded() {
		rewrite(w, child)
	}
	w.End(n, n, false, n.Size() > 2)
}

// checkSpans checks what holds for any input: the nodes account for each byte
// once, and their sizes add up.
func checkSpans(t *testing.T, source string, root *tree.Node) {
	t.Helper()
	var w tree.Writer
	rewrite(&w, root)
	if got := string(w.Bytes()); got != source {
		t.Fatalf("%q was written back as %q", source, got)
	}
	next := 0
	for leaf := range root.Leaves(0, root.End()) {
		if leaf.Pos() != next {
			t.Fatalf("%q: a piece at %d, want %d", source, leaf.Pos(), next)
		}
		next += max(1, leaf.To-leaf.From)
	}
	if next != root.End() {
		t.Fatalf("%q: the pieces end at %d, want %d", source, next, root.End())
	}
}

func checkAgainstReference(t *testing.T, source string) {
	t.Helper()
	want, err := reference.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	// The second parse skips what the first has seen.
	reader := tree.NewReader([]byte(source))
	for range 2 {
		root, err := reader.Parse([]byte(source))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := reference.Outline(convert(root)), reference.Outline(want); got != want {
			t.Fatalf("%.2000q parsed as\n%.2000s\nwant\n%.2000s", source, got, want)
		}
		checkSpans(t, source, root)
	}
}

var oddSources = []string{
	"",
	"just text",
	"<p>a</p>\x00 ",
	"<!-- a --><!doctype html>\n<HTML Lang=en>\n<title>a &amp b</title>\n<p>one\n<p>two\n</body>\n</html>\n",
	"<p>a</p></body><!-- b -->\n</html><!-- c -->",
	"<p>a</p></body><!-- b --><script>late()</script></html>",
	"<head></head>\n<link rel=x>\n<body>a",
	"text<body class=late><html lang=de>",
	"<pre>\n\nkept</pre><textarea>\r\na&lt;</textarea>",
	"<b>1<p>2</b>3</p>",
	"<p><b>bold<i>both</b>italic</i>",
	"<a href=1>one<div><a href=2>two</a></div>",
	"<table>oops<tr><td>1<td>2<div>in</div></tr><b>out</b></table>",
	"<p><table></table>",
	"<!doctype html><p><table></table>",
	"<svg viewBox='0 0 1 1'><path d=M0 /><foreignObject><p>x</p></foreignObject><![CDATA[a<b]]></svg>",
	"<template><tr><td>x</template><noscript><p>raw</noscript>",
	"<script><!-- <script> </script> --></script>after",
	"<a href='?a&copy=1&copy;&amp'>&copyright &#x41;&#66 &notanentity; &semi; &",
	"<form><div></form>a</div>b<select><option>1<optgroup><option>2</select>",
	"<frameset><frame></frameset>",
	"a</p></br></span>b<?pi><!><!-->",
	"<p a=1 a=2 b = '3'/ c",
}

func TestOddSourcesParseAsInABrowser(t *testing.T) {
	for _, source := range oddSources {
		checkAgainstReference(t, source)
	}
}

// soup leaves out three things on which x/net/html differs from Chromium: th in
// a caption, an ignored tag after <pre>, and white space after </body>.
func soup(random *rand.Rand, length int) string {
	names := strings.Fields("p p div div b i a span ul li dd dt h1 h2 table tbody tr td caption colgroup col " +
		"br hr button head em section object ruby rt")
	others := []string{
		"text", " ", "\n", "\r\n", "a &amp; b", "<!--c-->", "<style>a<b</style>", "<b class=x>", "<img src='a>b'>",
		"<svg><g/><title>t</title></svg>", "<select><option>a<option>b</select>", "<template><td>x</template>",
		"<pre>\n\nx", "<body id=b>", "</body>x", "</html><!--c-->x",
	}
	var source strings.Builder
	for range length {
		switch name := names[random.IntN(len(names))]; random.IntN(7) {
		case 0, 1, 2:
			source.WriteString("<" + name + ">")
		case 3, 4:
			source.WriteString("</" + name + ">")
		default:
			source.WriteString(others[random.IntN(len(others))])
		}
	}
	return source.String()
}

func TestTagSoupParsesAsInABrowser(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 2500 {
		checkAgainstReference(t, soup(random, 2+i/100))
	}
}

func TestLongPagesParseAsInABrowser(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, rows := range []string{"<p>Row %d", "<li>Row <b>%d</b></li>\n", "<tr><td>%d<td>x", "<div><p>a<p>%d</div> text"} {
		for _, opening := range []string{"", "<ul>", "<table>", "<template>"} {
			source := []string{opening}
			for i := range 900 {
				source = append(source, fmt.Sprintf(rows, i))
				if i%400 == 399 {
					source = append(source, soup(random, 3))
				}
			}
			checkAgainstReference(t, strings.Join(source, ""))
		}
	}
}

func TestAbsurdNestingIsRefused(t *testing.T) {
	var unclosed strings.Builder
	for i := range 400 {
		fmt.Fprintf(&unclosed, "<b id=%d>", i)
	}
	for _, source := range []string{
		strings.Repeat("<div>", 1_000_000),
		"<p>" + unclosed.String() + strings.Repeat("<p>x", 100_000),
	} {
		if _, err := tree.NewReader(nil).Parse([]byte(source)); !errors.Is(err, tree.ErrTooDeep) {
			t.Errorf("%.20q…: got %v, want ErrTooDeep", source, err)
		}
	}
	checkAgainstReference(t, strings.Repeat("<div>", 510))
}

func FuzzParse(f *testing.F) {
	for _, source := range oddSources {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		reader := tree.NewReader([]byte(source))
		if root, err := reader.Parse([]byte(source)); err == nil {
			checkSpans(t, source, root)
		}
		if root, err := reader.ParseLiteral([]byte(source)); err == nil {
			convert(root)
		}
	})
}
