package merge

import (
	"strings"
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
	matched := match.Nodes(before, after)
	p := patcher{moves: map[*tree.Node]*match.Pair{}}
	for _, move := range matched.Moves {
		p.moves[move.Old], p.moves[move.New] = move, move
	}
	p.patch(matched.Root)
	return p.ops, nil
}

type patcher struct {
	ops   []Op
	moves map[*tree.Node]*match.Pair // by old node and by new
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

// patch puts an element's children in place before it patches them, so that
// no element is ever moved into itself.
func (p *patcher) patch(pair *match.Pair) {
	switch {
	case pair.Old.Hash == pair.New.Hash, lacksOnlyItsBody(pair):
		return
	case pair.Old.Kind == tree.Comment:
		p.patchText(pair.Old, pair.New, 0)
		return
	}
	p.patchAttributes(pair.Old, pair.New)
	var children []*match.Pair
	index := 0
	for i, step := range pair.Steps {
		if len(step.Old) > 0 {
			last := step.Old[len(step.Old)-1]
			index = last.Index() + last.Count()
		}
		switch step.Kind {
		case match.Edited:
			children = append(children, step.Pair)
		case match.Replaced:
			children = append(children, p.replace(pair.Old, step, index)...)
		default:
			before, after := step.Old[len(step.Old)-1], step.New[len(step.New)-1]
			trailing := 0
			if before.Kind == tree.Text && i+1 < len(pair.Steps) {
				trailing = before.Trimmed() // it no longer ends the body, so it counts
			}
			if step.Kind == match.Reworded || trailing > 0 {
				p.patchText(before, after, trailing)
			}
		}
	}
	for _, child := range children {
		p.patch(child)
	}
}

// lacksOnlyItsBody is true of an unchanged table that a script gave rows
// without a tbody. Putting them in one would cost them their listeners.
func lacksOnlyItsBody(pair *match.Pair) bool {
	if pair.Old.Name() != "table" || childNamed(pair.Old, "tr") == nil {
		return false
	}
	var w tree.Writer
	w.Node(pair.Old, true)
	root, err := tree.NewReader(w.Bytes()).Parse(w.Bytes())
	if err != nil {
		return false
	}
	parsed := childNamed(childNamed(root, "body"), "table")
	return parsed != nil && parsed.Hash == pair.New.Hash
}

func childNamed(parent *tree.Node, name string) *tree.Node {
	for child := range parent.Unfolded() {
		if child.Name() == name {
			return child
		}
	}
	return nil
}

// replace swaps the nodes of a step, and returns those that moved in.
func (p *patcher) replace(parent *tree.Node, step match.Step, before int) (arrived []*match.Pair) {
	for _, n := range step.Old {
		if p.moves[n] == nil {
			p.ops = append(p.ops, Op{Op: "remove", At: pathOf(n)})
		}
	}
	for added := step.New; len(added) > 0; {
		op := Op{Op: "insert", Parent: pathOf(parent), Before: &before}
		if move := p.moves[added[0]]; move != nil {
			op.Op, op.At = "move", pathOf(move.Old)
			arrived, added = append(arrived, move), added[1:]
		} else {
			var w tree.Writer
			for ; len(added) > 0 && p.moves[added[0]] == nil; added = added[1:] {
				w.Node(added[0], true)
			}
			op.HTML = string(w.Bytes())
		}
		p.ops = append(p.ops, op)
	}
	return arrived
}

// patchText edits a text, and deletes as much white space again after it.
func (p *patcher) patchText(before, after *tree.Node, trailing int) {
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
		edits = append(edits, TextEdit{advance(c.Old.From), advance(c.Old.To), string(text[c.New.From:c.New.To])})
	}
	if trailing > 0 {
		edits = append(edits, TextEdit{From: advance(len(old)), To: units + trailing})
	}
	p.ops = append(p.ops, Op{Op: "text", At: pathOf(before), Edits: edits})
}

func (p *patcher) patchAttributes(before, after *tree.Node) {
	if before.TagHash == after.TagHash {
		return
	}
	have, want := before.AttributesByName(), after.AttributesByName()
	spelled := func(a tree.Attribute) string { return string(before.Tag()[a.From:a.NameEnd]) }
	list, _ := before.Attributes()
	for _, a := range list {
		if _, stays := want[a.Name]; !stays {
			p.ops = append(p.ops, Op{Op: "attr", At: pathOf(before), Name: spelled(a)})
		}
	}
	list, _ = after.Attributes()
	for _, a := range list {
		old, exists := have[a.Name]
		if want[a.Name] != a || exists && old.Value == a.Value {
			continue
		}
		op := Op{Op: "attr", At: pathOf(before), Name: a.Name, Value: &a.Value}
		if exists {
			op.Name = spelled(old)
		} else if after.Foreign() {
			op.Name = foreignSpelling(a.Name)
		}
		p.ops = append(p.ops, op)
	}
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
