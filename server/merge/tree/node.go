// Package tree parses HTML into the tree that a browser builds, while every
// node remembers the bytes it came from.
//
// Large pages stay cheap: small elements drop their children and long lists
// of siblings are folded into runs, and both are parsed again when asked for.
package tree

import (
	"bytes"
	"iter"

	"htmlclay/server/scan"
)

// Kind tells what a Node is.
type Kind uint8

// The kinds of node.
const (
	Element Kind = iota
	Text
	Comment
	// Run stands for consecutive siblings, which are its Children.
	Run
)

type flags uint16

const (
	// irregular: the parser repaired or ignored something here, so these bytes
	// may mean something else in another place.
	irregular flags = 1 << iota
	// omitsTags: this node or a descendant has an implied start or end tag.
	omitsTags
	// ghost: the node's bytes lie inside another node, as with content that
	// the parser moves out of a table.
	ghost
	selfClosed
	// encoded: the text's bytes need decoding.
	encoded
	// verbatim: the text has no character references, as in a script.
	verbatim
	// collapsed: the children were dropped and must be parsed again.
	collapsed
	// placed: the children know their Parent, Pos and Index.
	placed
	repetitive
	// renamed: the node is a stand-in from WithName, whose end tag is not in the source.
	renamed
)

// Node is an element, a text, a comment or a run. It is not safe for
// concurrent use.
//
// Positions number a document regardless of its spelling: a start tag, an end
// tag and a comment take one each, written or not, and text takes one for each
// decoded byte.
type Node struct {
	Parent *Node
	// Hash is equal for nodes that a browser would parse to equal trees.
	Hash uint64
	// TagHash covers an element's name and attributes.
	TagHash uint64

	doc      *document
	name     *name
	children []Node
	extra    *extra

	pos, size, index, count int32
	// The node's bytes are start..end and its content is inner..innerEnd.
	// Markup that the parser ignores belongs to the node or end tag after it.
	start, inner, innerEnd, end int32
	// tag..tagEnd is the start tag or comment itself. An element that the
	// parser reopened borrows the tag of the original.
	tag, tagEnd int32

	Kind  Kind
	flags flags
	space namespace
	mode  mode
}

// extra holds what few nodes need.
type extra struct {
	tag      []byte // a start tag that is not in the source
	replaced bool   // the tag was set by WithTag
	parts    []part // of a text that is not one stretch of the source
	text     []byte
	anchors  []anchor
}

type document struct {
	src     []byte
	literal bool
	// hides is set if a shadow root was left out of the tree.
	hides  bool
	reader *Reader
}

// HidesShadowRoots reports whether the node's source has one that its tree lacks.
func (n *Node) HidesShadowRoots() bool { return n.doc.hides }

// Pos is the node's first position.
func (n *Node) Pos() int { return int(n.pos) }

// End is the position after the node.
func (n *Node) End() int { return int(n.pos + n.size) }

// Size is the number of positions that the node takes.
func (n *Node) Size() int { return int(n.size) }

// Index is the node's place among its parent's children in a DOM.
func (n *Node) Index() int { return int(n.index) }

// Count is the number of siblings that the node stands for: one, but for a run.
func (n *Node) Count() int { return int(n.count) }

// Name is an element's name in lower case, and empty for other nodes.
func (n *Node) Name() string {
	if n.Kind != Element {
		return ""
	}
	return n.name.text
}

// Foreign reports whether the node is an SVG or MathML element.
func (n *Node) Foreign() bool { return n.Kind == Element && n.space != htmlSpace }

// SameType reports whether one node could be edited into the other.
func (n *Node) SameType(other *Node) bool {
	return n.Kind == other.Kind && n.Name() == other.Name() && n.space == other.space
}

// TypeHash is equal for elements of the same type.
func (n *Node) TypeHash() uint64 { return mix(n.name.hash, uint64(n.space)) }

// Inline reports whether the node flows with the words around it.
func (n *Node) Inline() bool { return n.Kind == Text || n.is(inline) }

// Cell reports whether the node is a td or a th.
func (n *Node) Cell() bool { return n.is(tablePart) && n.is(marksFormatting) && !n.named("caption") }

// TablePart reports whether the node is an element that only a table can hold.
func (n *Node) TablePart() bool { return n.is(tablePart) }

// TableFrame reports whether the node is a table, a group of rows or a row.
func (n *Node) TableFrame() bool { return n.is(tableFrame) }

// Heading reports whether the node is one of h1 to h6.
func (n *Node) Heading() bool { return n.is(heading) }

// Large reports whether the node is an element with too many bytes to be collapsed or folded.
func (n *Node) Large() bool { return n.Kind == Element && n.end-n.start > smallNode }

// Void reports whether an element can have no content.
func (n *Node) Void() bool { return n.is(void) }

// HoldsText reports whether an element can hold text only, as a script does.
func (n *Node) HoldsText() bool { return n.is(rawText | escapableText) }

// HoldsCode reports whether an element's text is taken verbatim.
func (n *Node) HoldsCode() bool { return n.is(rawText) }

// Skeleton reports whether the node is the html, head or body element.
func (n *Node) Skeleton() bool { return n.is(skeleton) }

// Irregular reports whether the parser repaired or ignored markup in the node.
func (n *Node) Irregular() bool { return n.flags&irregular != 0 }

// Repetitive reports whether a run repeats its own nodes, so that an equal
// run could as well be found a few siblings further on.
func (n *Node) Repetitive() bool { return n.flags&repetitive != 0 }

// Blank reports whether the node is a text of white space only.
func (n *Node) Blank() bool { return n.Kind == Text && isBlank(n.Text()) }

// SameDocument reports whether two nodes were parsed from one source.
func (n *Node) SameDocument(other *Node) bool { return n.doc == other.doc }

// Follows reports whether the node's bytes come directly after those of previous.
func (n *Node) Follows(previous *Node) bool {
	return n.doc == previous.doc && n.start == previous.end
}

func (n *Node) is(t traits) bool {
	return n.Kind == Element && n.space == htmlSpace && n.name.traits&t != 0
}

// Children returns the child nodes, some of which may be runs.
func (n *Node) Children() []Node {
	if n.flags&placed != 0 {
		return n.children
	}
	if n.flags&collapsed != 0 {
		n.children = parseAgain(n)
	}
	n.flags = n.flags&^collapsed | placed
	parent, pos, index := n, n.pos+1, int32(0)
	if n.Kind == Run {
		parent, pos, index = n.Parent, n.pos, n.index
	}
	for i := range n.children {
		child := &n.children[i]
		child.Parent, child.pos, child.index = parent, pos, index
		pos += child.size
		index += child.count
	}
	return n.children
}

// Unfolded yields the children, with each run replaced by its nodes.
func (n *Node) Unfolded() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		children := n.Children()
		for i := range children {
			if children[i].Kind != Run {
				if !yield(&children[i]) {
					return
				}
				continue
			}
			members := children[i].Children()
			for j := range members {
				if !yield(&members[j]) {
					return
				}
			}
		}
	}
}

const whiteSpace = " \t\n\f\r"

func isBlank(text []byte) bool { return scan.LeadingSpace(text) == len(text) }

// TrimSpaceRight drops trailing white space, as HTML defines it.
func TrimSpaceRight(text []byte) []byte { return bytes.TrimRight(text, whiteSpace) }

// IsVoid reports whether an HTML element of this name, in lower case, can have no content.
func IsVoid(name string) bool { return knownNames[name] != nil && knownNames[name].traits&void != 0 }

// IsInline reports whether an HTML element of this name, in lower case, flows with the words around it.
func IsInline(name string) bool {
	return knownNames[name] != nil && knownNames[name].traits&inline != 0
}
