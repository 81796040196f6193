package merge_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"htmlclay/server/merge"
	"htmlclay/server/merge/internal/reference"
)

// normalize joins adjacent texts and drops empty ones, which is how paths count them.
func normalize(n *html.Node) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch previous := child.PrevSibling; {
		case child.Type != html.TextNode:
			normalize(child)
		case previous != nil && previous.Type == html.TextNode:
			previous.Data += child.Data
			n.RemoveChild(child)
		case child.Data == "":
			n.RemoveChild(child)
		}
	}
}

func resolve(n *html.Node, path ...int) *html.Node {
	for _, index := range path {
		for n = n.FirstChild; index > 0; index-- {
			n = n.NextSibling
		}
	}
	return n
}

func setAttribute(n *html.Node, name string, value *string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return reference.AttributeName(a) == name })
	if value != nil {
		n.Attr = append(n.Attr, html.Attribute{Key: name, Val: *value})
	}
}

// patchTo does what a tab does with the ops for target, and checks the outcome.
func patchTo(t *testing.T, root *html.Node, target string) []merge.Op {
	t.Helper()
	normalize(root)
	dom := reference.Serialize(root)
	ops, err := merge.Patch([]byte(dom), []byte(target))
	if err != nil {
		t.Fatal(err)
	}
	var steps []func()
	for _, op := range ops {
		steps = append(steps, prepare(t, root, op))
	}
	for _, step := range steps {
		step()
	}
	if got, want := reference.Outline(root), reference.Outline(parse(t, target)); got != want {
		encoded, _ := json.Marshal(ops)
		t.Fatalf("%s\nturned %q into %q\nwant %q", encoded, dom, reference.Serialize(root), target)
	}
	return ops
}

func prepare(t *testing.T, root *html.Node, op merge.Op) func() {
	n, parent := resolve(root, op.At...), resolve(root, op.Parent...)
	var before *html.Node
	if op.Before != nil {
		before = resolve(parent, *op.Before)
	}
	removed, held := []*html.Node{n}, []*html.Node{}
	for len(removed) < op.Count {
		removed = append(removed, removed[len(removed)-1].NextSibling)
	}
	for _, path := range op.Holds {
		held = append(held, resolve(root, path...))
	}
	return func() {
		switch op.Op {
		case "attr":
			setAttribute(n, op.Name, op.Value)
		case "text":
			units := utf16.Encode([]rune(n.Data))
			for _, edit := range slices.Backward(op.Edits) {
				units = slices.Replace(units, edit.From, edit.To, utf16.Encode([]rune(edit.Text))...)
			}
			n.Data = string(utf16.Decode(units))
		case "remove":
			for _, n := range removed {
				n.Parent.RemoveChild(n)
			}
		case "move":
			n.Parent.RemoveChild(n)
			parent.InsertBefore(n, before)
		case "insert":
			context := &html.Node{Type: html.ElementNode, Data: parent.Data, DataAtom: parent.DataAtom, Namespace: parent.Namespace}
			if parent == root { // as Range.createContextualFragment does
				context.Data, context.DataAtom = "body", atom.Body
			}
			nodes, err := html.ParseFragment(strings.NewReader(op.HTML), context)
			if err != nil {
				t.Fatal(err)
			}
			for _, added := range nodes {
				parent.InsertBefore(added, before)
				for _, marker := range find(added, func(n *html.Node) bool { return n.Type == html.CommentNode && n.Data == op.Name && op.Holds != nil }) {
					held[0].Parent.RemoveChild(held[0])
					marker.Parent.InsertBefore(held[0], marker)
					marker.Parent.RemoveChild(marker)
					held = held[1:]
				}
			}
		}
	}
}

func TestPatchesAreSmall(t *testing.T) {
	for _, c := range []struct{ name, from, to, want string }{
		{"equal", handWritten, handWritten, `null`},
		{"the end of the body", "<p>a</p>\n\n", "<p>a</p>", `null`},
		{"words", "<p>😀 a b c</p>", "<p>😀 x b</p>", `[{"op":"text","at":[1,0,0],"edits":[{"from":3,"to":4,"text":"x"},{"from":6,"to":8,"text":""}]}]`},
		{"words before a typed space", "<p>a. </p>", "<p>a. b </p>", `[{"op":"text","at":[1,0,0],"edits":[{"from":2,"to":2,"text":" b"}]}]`},
		{"the root's attributes", "<html a=1>", "<html b>", `[{"op":"attr","at":[],"name":"a"},{"op":"attr","at":[],"name":"b","value":""}]`},
		{"SVG names", "<svg></svg>", "<svg viewbox=0></svg>", `[{"op":"attr","at":[1,0],"name":"viewBox","value":"0"}]`},
		{"an insertion", "<ul><li>a</ul>", "<ul><li>n<li>a</ul>", `[{"op":"insert","parent":[1,0],"before":0,"html":"<li>n</li>"}]`},
		{"a removal", "<p>a<p>b<p>c", "<p>a<p>c", `[{"op":"remove","at":[1,1]}]`},
		{"a move", "<ul><li id=a>a<li>b</ul><ol></ol>", "<ul><li>b</ul><ol><li id=a>z</ol>", `[{"op":"move","at":[1,0,0],"parent":[1,1],"before":0},{"op":"text","at":[1,0,0,0],"edits":[{"from":0,"to":1,"text":"z"}]}]`},
		{"removals in a row", "<p>a<p>b<p>c<p>d", "<p>a<p>d", `[{"op":"remove","at":[1,1],"count":2}]`},
		{"a wrapper", "<hr><p>a</p>", "<hr><div><p>a</p></div>", `[{"op":"insert","name":"held","parent":[1],"before":2,"html":"<div><!--held--></div>","holds":[[1,1]]}]`},
		{"a wrapper taken off", "<div><p>a</p></div>", "<p>a</p>", `[{"op":"move","at":[1,0,0],"parent":[1],"before":1},{"op":"remove","at":[1,0]}]`},
		{"a comment like the marker", "<p>a</p>", "<div><!--held--><p>a</p></div>", `[{"op":"insert","name":"held0","parent":[1],"before":1,"html":"<div><!--held--><!--held0--></div>","holds":[[1,0]]}]`},
		{"after the last text", "a\n", "a<hr>", `[{"op":"text","at":[1,0],"edits":[{"from":1,"to":2,"text":""}]},{"op":"insert","parent":[1],"before":1,"html":"<hr>"}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got strings.Builder
			encoder := json.NewEncoder(&got)
			encoder.SetEscapeHTML(false)
			if err := encoder.Encode(patchTo(t, parse(t, c.from), c.to)); err != nil || got.String() != c.want+"\n" {
				t.Errorf("got  %swant %s", got.String(), c.want)
			}
		})
	}
}

func TestAShuffleMovesEachItemAndLittleElse(t *testing.T) {
	const count = 1200
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf("<li>Item n%dx</li>\n", i)
	}
	dom := parse(t, "<ul>"+strings.Join(items, "")+"</ul>")
	newAuthor(1).Shuffle(count, func(i, j int) { items[i], items[j] = items[j], items[i] })
	ops := patchTo(t, dom, "<ul>"+strings.Join(items, "")+"</ul>")
	if others := slices.DeleteFunc(ops, func(op merge.Op) bool { return op.Op == "move" }); len(others) > count/100 {
		t.Errorf("%d ops are no moves", len(others))
	}
}

func TestPatchBuildsTheBrowsersTree(t *testing.T) {
	patchTo(t, parse(t, ""), handWritten)
	patchTo(t, parse(t, handWritten), "")

	unparsable := parse(t, "<p>a</p><div>b</div>")
	paragraph, block := resolve(unparsable, 1, 0), resolve(unparsable, 1, 1)
	block.Parent.RemoveChild(block)
	paragraph.AppendChild(block)
	patchTo(t, unparsable, reference.Serialize(unparsable))
}
