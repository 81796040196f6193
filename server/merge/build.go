package merge

import (
	"slices"

	"htmlclay/server/merge/tree"
)

// built is a node of the merged tree: a piece of either side, or, if the
// piece is a start tag, an element that is put together from pieces.
type built struct {
	tree.Piece
	children []*built
	end      *tree.Node // whose end tag closes it, if any
	// marks come before it, and endMarks before its end tag.
	marks, endMarks []*int
}

// builder nests a series of pieces. The two sides' tags may cross, as when one
// splits a paragraph inside words that the other made bold.
type builder struct {
	open []*built // the first is a holder for the root
	// interrupted are inline elements that had to end early and go on with the next words.
	interrupted []*tree.Node
	// dissolved are inline elements that one side split and the other took
	// away: their second half must not start either.
	dissolved []*tree.Node
	// marks wait for the next piece. Each is set to its offset in the source that is written.
	marks []*int
	// inPassage is set if the last of them starts a passage.
	inPassage bool
}

func newBuilder() *builder { return &builder{open: []*built{{}}} }

// holder returns a node whose children are all that was added.
func (b *builder) holder() *built { return b.open[0] }

// parent returns the element that the next piece goes into, if any.
func (b *builder) parent() *tree.Node { return b.open[len(b.open)-1].Node }

func (b *builder) mark(offset *int, startsPassage bool) {
	b.marks, b.inPassage = append(b.marks, offset), startsPassage
}

func (b *builder) add(piece tree.Piece) {
	if piece.Part == tree.End {
		b.close(piece.Node)
		return
	}
	if i := slices.IndexFunc(b.dissolved, piece.Node.SameType); i >= 0 && piece.Part == tree.Start {
		b.dissolved = slices.Delete(b.dissolved, i, i+1)
		return
	}
	if piece.Part == tree.Characters && !isSpacing(piece.Text()) {
		b.dissolved = nil
	}
	if top := len(b.open) - 1; top > 0 && b.open[top].Node.Void() {
		b.open = b.open[:top]
	}
	if len(b.interrupted) > 0 && piece.Node.Inline() && !piece.Node.Blank() {
		b.resume()
	}
	b.append(piece)
}

// resume starts the interrupted elements again, outside of a passage that starts here.
func (b *builder) resume() {
	var waiting []*int
	if b.inPassage {
		waiting, b.marks = b.marks, nil
	}
	for _, n := range b.interrupted {
		b.append(tree.Piece{Node: n, Part: tree.Start})
	}
	b.interrupted, b.marks = nil, waiting
}

func (b *builder) append(piece tree.Piece) {
	parent, child := b.open[len(b.open)-1], &built{Piece: piece, marks: b.marks}
	b.marks, b.inPassage = nil, false
	parent.children = append(parent.children, child)
	if piece.Part == tree.Start {
		b.open = append(b.open, child)
	}
}

func (b *builder) close(end *tree.Node) {
	if i := slices.IndexFunc(b.interrupted, end.SameType); i >= 0 {
		b.interrupted = slices.Delete(b.interrupted, i, i+1)
		return
	}
	depth := b.closedBy(end)
	if depth == 0 {
		if end.Inline() {
			b.dissolved = append(b.dissolved, end)
		}
		return
	}
	if b.open[depth].Node.SameType(end) {
		b.open[depth].end = end
	}
	var inner []*tree.Node
	for _, element := range b.open[depth+1:] {
		if element.Node.Inline() && !element.Node.Void() {
			inner = append(inner, element.Node)
		}
	}
	b.interrupted = append(inner, b.interrupted...)
	innermost := b.open[len(b.open)-1]
	innermost.endMarks, b.marks, b.inPassage = b.marks, nil, false
	b.open = b.open[:depth]
}

// closedBy returns the depth of the element that an end tag closes, or zero.
// A block's end closes the innermost block, which may have changed its name.
func (b *builder) closedBy(end *tree.Node) int {
	for depth := len(b.open) - 1; depth > 0; depth-- {
		switch n := b.open[depth].Node; {
		case n.SameType(end):
			return depth
		case n.Inline() || n.Void() || end.Skeleton():
		case end.Inline() || end.Void() || n.Skeleton():
			return 0
		default:
			return depth
		}
	}
	return 0
}

// hash predicts the hash of the element once it is written and parsed.
func (e *built) hash() uint64 {
	if e.Part != tree.Start {
		return e.Node.Hash
	}
	children := e.children
	trims := e.Node.Skeleton() && e.Node.Name() == "body"
	for trims && len(children) > 0 && children[len(children)-1].isBlank() {
		children = children[:len(children)-1]
	}
	var digest tree.Digest
	for i, child := range children {
		switch {
		case child.Part != tree.Characters:
			digest.Add(child.hash(), child.Node.Count())
		case trims && i == len(children)-1:
			digest.AddText(tree.TrimSpaceRight(child.Text()))
		default:
			digest.AddText(child.Text())
		}
	}
	return digest.Element(e.Node)
}

func (e *built) isBlank() bool {
	return e.Part == tree.Characters && len(tree.TrimSpaceRight(e.Text())) == 0
}
