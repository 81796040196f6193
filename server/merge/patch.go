package merge

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// Op is one change to a DOM. Paths are child indexes from the html element in
// the tree as it is before any op. docs/merge.md describes each kind.
type Op struct {
	Op     string     `json:"op"` // "attr", "text", "remove", "insert" or "move"
	At     []int      `json:"at,omitzero"`
	Name   string     `json:"name,omitzero"`
	Value  *string    `json:"value,omitzero"` // nil removes the attribute
	Edits  []TextEdit `json:"edits,omitzero"`
	Parent []int      `json:"parent,omitzero"`
	Before *int       `json:"before,omitzero"`
	HTML   string     `json:"html,omitzero"`
	// Count is how many siblings in a row are removed, if that is more than one.
	Count int `json:"count,omitzero"`
	// Holds are elements that move into the HTML, each to the next comment whose text is Name.
	Holds [][]int `json:"holds,omitzero"`
}

// TextEdit replaces part of a text. Its offsets count UTF-16 units of the old text.
type TextEdit struct {
	From int    `json:"from"`
	To   int    `json:"to"`
	Text string `json:"text"`
}

// Patch returns the few ops that turn a tab's DOM into what a browser parses
// from target. dom is a serialisation, in which each tag nests as written. The
// only error is ErrTooDeep.
func Patch(dom, target []byte) ([]Op, error) {
	reader := tree.NewReader(target)
	after, err := reader.Parse(target)
	if err != nil {
		return nil, err
	}
	before, err := reader.ParseLiteral(dom)
	if err != nil {
		return nil, err
	}
	p := patcher{Matching: match.Nodes(before, after), before: before, after: after}
	p.marker = sync.OnceValue(func() string { return markerFor(target) })
	p.patch(p.Root())
	// What moves out of a removed element must do so while that is in the page.
	for _, r := range p.removals {
		p.add(Op{Op: "remove", At: r.at, Count: r.count})
	}
	return p.ops, nil
}

type patcher struct {
	*match.Matching
	before, after *tree.Node
	scratch       [2]tree.Scratch
	ops           []Op
	removals      []removal
	writer        tree.Writer
	marker        func() string
	// done is the position of the target that the ops have reached.
	done int
}

// removal is a remove op that waits for its turn.
type removal struct {
	at    []int
	count int
}

// add appends an op. A long list is grown to its final size at once, where append would copy it many times.
func (p *patcher) add(op Op) {
	const long, mostGrowth = 4 << 10, 256
	if count := len(p.ops); count == cap(p.ops) && count >= long {
		expected := (count + len(p.removals)) * min(mostGrowth*p.done, p.after.Size()) / max(1, p.done)
		p.ops = slices.Grow(p.ops, max(count/4, expected*21/20-count))
	}
	p.ops = append(p.ops, op)
}

// markerFor returns the text of a comment that a source does not have.
func markerFor(source []byte) string {
	marker := "held"
	for i := 0; bytes.Contains(source, []byte("<!--"+marker+"-->")); i++ {
		marker = "held" + strconv.Itoa(i)
	}
	return marker
}

func pathOf(n *tree.Node) []int {
	depth := 0
	for above := n.Parent; above != nil; above = above.Parent {
		depth++
	}
	path := make([]int, depth)
	for ; depth > 0; depth, n = depth-1, n.Parent {
		path[depth-1] = n.Index()
	}
	return path
}

// patch puts each child of an element in place before it patches it, so that
// no element is ever moved into itself.
func (p *patcher) patch(l match.Link) {
	p.done = l.New.From
	if l.Kind == match.Equal {
		return
	}
	before, after := p.before.At(l.Old.From), p.after.At(l.New.From)
	if lacksOnlyItsBody(before, after) {
		return
	}
	p.scratch[0].Lend(before)
	p.scratch[1].Lend(after)
	p.patchAttributes(before, after)
	content := p.Inside(l)
	c := children{patcher: p, parent: before, newParent: after, departed: content.Departed, arrived: content.Arrived}
	// In a long list that was shuffled, the few that could stay move too, so that all the white space can stay.
	const long, oneIn = 1 << 10, 8
	shuffled := len(content.Arrived) > max(long, oneIn*len(content.Kept))
	stays := func(l match.Link) bool {
		return l.Direct && !l.Renamed && (!shuffled || spanOf(before.Child(l.Old.From)) != l.Old || l.Old.Len() > largestReworded)
	}
	if others := slices.DeleteFunc(slices.Clone(content.Kept), stays); len(others) > 0 {
		c.departed, c.arrived = merged(c.departed, others, oldOf), merged(c.arrived, others, newOf)
	}
	gap := l.Inner()
	for _, kept := range content.Kept {
		if stays(kept) {
			c.patchGap(align.Change{Old: span{From: gap.Old.From, To: kept.Old.From}, New: span{From: gap.New.From, To: kept.New.From}})
			gap.Old.From, gap.New.From = kept.Old.To, kept.New.To
			p.patch(kept)
		}
	}
	c.patchGap(gap)
	p.scratch[0].Reclaim(before)
	p.scratch[1].Reclaim(after)
}

func merged(a, b []match.Link, where func(match.Link) span) []match.Link {
	links := slices.Concat(a, b)
	slices.SortFunc(links, func(x, y match.Link) int { return where(x).From - where(y).From })
	return links
}

// lacksOnlyItsBody is true of an unchanged table that a script gave rows
// without a tbody. Putting them in one would cost them their listeners.
func lacksOnlyItsBody(before, after *tree.Node) bool {
	if before.Name() != "table" || childNamed(before, "tr") == nil {
		return false
	}
	var w tree.Writer
	w.Node(before, true)
	root, err := tree.NewReader(w.Bytes()).Parse(w.Bytes())
	if err != nil {
		return false
	}
	parsed := childNamed(childNamed(root, "body"), "table")
	return parsed != nil && parsed.Hash == after.Hash
}

func childNamed(parent *tree.Node, name string) *tree.Node {
	for child := range parent.Unfolded() {
		if child.Name() == name {
			return child
		}
	}
	return nil
}

// patchText edits a text, and deletes as much white space again after it.
func (p *patcher) patchText(before, after *tree.Node, trailing int) {
	if before.Hash == after.Hash && trailing == 0 {
		return
	}
	old, text := before.Text(), after.Text()
	offset, units := 0, 0
	advance := func(to int) int {
		for offset < to {
			r, size := utf8.DecodeRune(old[offset:])
			offset, units = offset+size, units+utf16.RuneLen(r)
		}
		return units
	}
	var edits []TextEdit
	for _, c := range align.Words(align.Text{Bytes: old}, align.Text{Bytes: text}) {
		for c.Old.From > offset && followsTypedSpace(old, text, c) {
			c = align.Change{Old: c.Old.Shifted(-1), New: c.New.Shifted(-1)}
		}
		edits = append(edits, TextEdit{advance(c.Old.From), advance(c.Old.To), string(text[c.New.From:c.New.To])})
	}
	if trailing > 0 {
		edits = append(edits, TextEdit{From: advance(len(old)), To: units + trailing})
	}
	p.add(Op{Op: "text", At: pathOf(before), Edits: edits})
}

// followsTypedSpace reports whether an insertion lies after a space that no word follows, and could as well
// lie before it. Whoever typed that space has the caret after it, and must not end up among the new words.
func followsTypedSpace(old, text []byte, c align.Change) bool {
	at := c.Old.From
	return c.Old.Len() == 0 && old[at-1] == ' ' && text[c.New.To-1] == ' ' && (at == len(old) || old[at] <= ' ')
}

func (p *patcher) patchAttributes(before, after *tree.Node) {
	if before.TagHash == after.TagHash {
		return
	}
	have, want := attributesOf(before), attributesOf(after)
	spelled := func(a tree.Attribute) string { return string(before.Tag()[a.From:a.NameEnd]) }
	for _, a := range have {
		if _, stays := slices.BinarySearchFunc(want, a, byName); !stays {
			p.add(Op{Op: "attr", At: pathOf(before), Name: spelled(a)})
		}
	}
	slices.SortFunc(want, func(a, b tree.Attribute) int { return a.From - b.From })
	for _, a := range want {
		i, exists := slices.BinarySearchFunc(have, a, byName)
		if exists && have[i].Value == a.Value {
			continue
		}
		op := Op{Op: "attr", At: pathOf(before), Name: a.Name, Value: new(a.Value)}
		if exists {
			op.Name = spelled(have[i])
		} else if after.Foreign() {
			op.Name = foreignSpelling(a.Name)
		}
		p.add(op)
	}
}

func byName(a, b tree.Attribute) int { return strings.Compare(a.Name, b.Name) }

// attributesOf returns the attributes that a browser keeps, by name.
func attributesOf(n *tree.Node) []tree.Attribute {
	list, _ := n.Attributes()
	slices.SortStableFunc(list, byName)
	return slices.CompactFunc(list, func(a, b tree.Attribute) bool { return a.Name == b.Name })
}

// foreignSpelling returns the mixed case that a parser gives some attributes
// of SVG and MathML, such as viewBox.
func foreignSpelling(name string) string {
	context := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	probes, _ := html.ParseFragment(strings.NewReader("<svg "+name+"></svg><math "+name+">"), context)
	for _, probe := range probes {
		if len(probe.Attr) == 1 && probe.Attr[0].Key != name && strings.EqualFold(probe.Attr[0].Key, name) {
			return probe.Attr[0].Key
		}
	}
	return name
}
