package data

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"htmlclay/server/merge/tree"
	"htmlclay/server/scan"
)

// page is a document in the form that the selector library reads. It comes from our parser, which knows
// where each node is written and is several times as fast as the library's.
type page struct {
	text      []byte
	root      *html.Node
	rulesTags []*html.Node
	// sources has the parser's nodes for the few that a write has asked about.
	sources map[*html.Node]*tree.Node
	// contents has what is in each <template>, where no selector reaches.
	contents map[*html.Node]*html.Node
	// steps counts the work that the rules have taken, and marks the names made up for selectors.
	steps, marks int

	scratch    tree.Scratch
	nodes      []html.Node
	attributes []html.Attribute
}

// mostSteps ends rules whose lists multiply each other, after some seconds. A byte of output is a step.
const mostSteps = 400 << 20

func (p *page) exhausted() error {
	if p.steps > mostSteps {
		return errorOf(TooMuch, "these rules match far more than the page holds; make the selectors of nested lists narrower")
	}
	return nil
}

// A script usually reads, writes and reads again, so the page of the last call is kept for a while, unless it is huge.
const (
	keptFor     = 30 * time.Second
	largestKept = 8 << 20
)

var (
	kept   atomic.Pointer[page]
	forget = sync.OnceValue(func() *time.Timer { return time.AfterFunc(keptFor, func() { kept.Store(nil) }) })
)

// takePage gives a page that is the caller's alone, until it calls keep.
func takePage(text []byte) (*page, error) {
	if p := kept.Swap(nil); p != nil && bytes.Equal(p.text, text) {
		p.steps = 0
		return p, nil
	}
	return parsePage(text)
}

func (p *page) keep() {
	if len(p.text) <= largestKept && p.marks == 0 { // some marks stay on their elements
		kept.Store(p)
		forget().Reset(keptFor)
	}
}

func parsePage(text []byte) (*page, error) {
	root, err := tree.NewReader(text).Parse(text)
	if err != nil {
		return nil, err
	}
	p := &page{text: text, root: &html.Node{Type: html.DocumentNode}, contents: map[*html.Node]*html.Node{}}
	p.add(p.root, root, false)
	p.sources = map[*html.Node]*tree.Node{p.root.FirstChild: root}
	return p, nil
}

// source returns the parser's node for an element or a text.
func (p *page) source(n *html.Node) *tree.Node {
	if p.sources[n] == nil {
		sibling := n.Parent.FirstChild
		for source := range p.source(n.Parent).Unfolded() {
			p.sources[sibling], sibling = source, sibling.NextSibling
		}
	}
	return p.sources[n]
}

// asString copies nothing. A page's bytes, and what the parser decodes from them, are never modified.
func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

const batch = 256

func (p *page) add(parent *html.Node, source *tree.Node, inTemplate bool) {
	if source.Kind != tree.Run {
		p.scratch.Lend(source)
		defer p.scratch.Reclaim(source)
		if len(p.nodes) == 0 {
			p.nodes = make([]html.Node, batch)
		}
		n := &p.nodes[0]
		p.nodes = p.nodes[1:]
		p.fill(n, source)
		parent.AppendChild(n)
		if parent = n; n.DataAtom == atom.Template {
			parent, inTemplate = &html.Node{Type: html.DocumentNode}, true
			p.contents[n] = parent
		} else if n.DataAtom == atom.Script && !inTemplate && isRulesTag(n) {
			p.rulesTags = append(p.rulesTags, n)
		}
	}
	if source.Kind == tree.Element || source.Kind == tree.Run {
		children := source.Children()
		for i := range children {
			p.add(parent, &children[i], inTemplate)
		}
	}
}

func (p *page) fill(n *html.Node, source *tree.Node) {
	switch source.Kind {
	case tree.Text:
		n.Type, n.Data = html.TextNode, asString(source.Text())
	case tree.Comment:
		n.Type, n.Data = html.CommentNode, asString(source.Text())
	default:
		n.Type, n.Data, n.Attr = html.ElementNode, source.Name(), p.attributesOf(source)
		if n.DataAtom = atom.Lookup([]byte(n.Data)); source.Foreign() {
			n.Namespace = asString(source.Tag()) // only to tell that it is, and how its names are spelled
		}
	}
}

func (p *page) attributesOf(source *tree.Node) []html.Attribute {
	tag := source.Tag()
	if cap(p.attributes)-len(p.attributes) < 8 {
		p.attributes = make([]html.Attribute, 0, batch)
	}
	start := len(p.attributes)
	var decoded []tree.Attribute
	a, found := scan.NextAttribute(tag, scan.NameEnd(tag, 1))
	for i := 0; found; i++ {
		name, value := strings.ToLower(asString(tag[a.From:a.NameEnd])), tag[a.ValueFrom:a.ValueTo]
		if decoded == nil && bytes.ContainsAny(value, "&\r\x00") {
			decoded, _ = source.Attributes()
		}
		added := html.Attribute{Key: name, Val: asString(value)}
		if decoded != nil {
			added.Val = decoded[i].Value
		}
		// The first of a name counts. Looking no further than this keeps an absurd tag cheap.
		if !slices.ContainsFunc(p.attributes[start:start+min(len(p.attributes)-start, 64)], func(a html.Attribute) bool { return a.Key == name }) {
			p.attributes = append(p.attributes, added)
		}
		a, found = scan.NextAttribute(tag, a.To)
	}
	return slices.Clip(p.attributes[start:])
}

func attribute(n *html.Node, name string) (string, bool) {
	for i := range n.Attr {
		if n.Attr[i].Key == name {
			return n.Attr[i].Val, true
		}
	}
	return "", false
}

func has(n *html.Node, name string) bool {
	_, found := attribute(n, name)
	return found
}

// textOf is the DOM's textContent.
func textOf(n *html.Node) string {
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
		return only.Data
	}
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}
