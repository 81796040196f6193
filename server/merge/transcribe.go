package merge

import (
	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// If they changed nothing, the result is my tree in their spelling. For a huge
// change that is written in one pass, with no list of edits and no merged tree.

// hugeChange is how many elements of the two versions make a change huge.
const hugeChange = 20 << 10

// transcribe returns the result if only I changed the tree, and that much.
func (m *merger) transcribe(reader *tree.Reader, size int) (merged []byte, ok bool) {
	const manyEdits = 256
	if m.base.Hash != m.theirs.root.Hash || m.mine.matching.Changed() <= hugeChange {
		return nil, false
	}
	if _, hasMore := m.mine.extent(manyEdits); !hasMore {
		return nil, false
	}
	for _, spelled := range [...]bool{false, true} {
		t := transcriber{side: m.mine, home: m.theirs.root, spelled: spelled, out: make([]byte, 0, size+size/32)}
		t.Home, t.tags = t.home, map[[2]uint64][]byte{}
		t.write(m.mine.top.link)
		merged = t.Drain(t.out)
		if parsed, err := reader.Parse(merged); err == nil && parsed.Hash == m.mine.root.Hash {
			return merged, true
		}
	}
	return nil, false
}

type transcriber struct {
	tree.Writer
	*side
	// home is their version, which has the positions of the base.
	home *tree.Node
	// spelled adds omitted end tags.
	spelled bool
	scratch [2]tree.Scratch
	out     []byte
	// tags are those that were rewritten, since a rewrite often changes many alike.
	tags map[[2]uint64][]byte
}

func (t *transcriber) write(l match.Link) {
	if l.Kind == match.Equal {
		t.copy(t.home, l.Old)
		return
	}
	if l.Kind == match.Group {
		t.writeContent(l)
		return
	}
	before, after := t.home.At(l.Old.From), t.root.At(l.New.From)
	t.scratch[0].Lend(before)
	t.scratch[1].Lend(after)
	tag := t.withTagOf(before, after)
	t.Start(tag, false, after.Size() > 2)
	t.writeContent(l)
	t.End(tag, tag, t.spelled && !before.Skeleton(), after.Size() > 2)
	t.out = t.Drain(t.out)
	t.scratch[0].Reclaim(before)
	t.scratch[1].Reclaim(after)
}

// withTagOf returns an element's start with the name and attributes of another.
func (t *transcriber) withTagOf(before, after *tree.Node) *tree.Node {
	const mostKept = 1 << 10
	if before.TagHash == after.TagHash {
		return before
	}
	if !before.SameType(after) {
		before = before.WithName(after.Name())
	}
	key := [2]uint64{align.Key(before.Tag()), after.TagHash}
	tag, known := t.tags[key]
	if !known {
		changed, values, _ := mergeAttributes(before, after, before)
		if tag = rewriteTag(before, after, changed, values); len(t.tags) < mostKept {
			t.tags[key] = tag
		}
	}
	return before.WithTag(tag)
}

func (t *transcriber) writeContent(l match.Link) {
	c := content{side: t.side, link: l, Content: t.matching.Inside(l)}
	for i := range len(c.Kept) + 1 {
		gap := c.gapBounds(i)
		moves := overlapping(c.Arrived, newOf, gap.New)
		if len(moves) == 0 && t.hasSpelling(gap.Old) {
			t.writeEdits(c.editsOf(gap))
		} else {
			for _, move := range moves {
				t.copy(t.root, span{From: gap.New.From, To: move.New.From})
				t.write(move)
				gap.New.From = move.New.To
			}
			t.copy(t.root, gap.New)
		}
		if i < len(c.Kept) {
			t.write(c.Kept[i])
		}
	}
}

// hasSpelling reports whether a short span of theirs has tags or entities, which may be written in several ways.
func (t *transcriber) hasSpelling(where span) bool {
	if where.Len() > largestReworded {
		return false
	}
	for piece := range t.home.Pieces(where.From, where.To) {
		if piece.Part != tree.Characters {
			return true
		}
		if from, to := piece.Node.TextSpan(piece.From, piece.To); to-from != piece.To-piece.From {
			return true
		}
	}
	return false
}

func (t *transcriber) writeEdits(edits []*edit) {
	for _, e := range edits {
		if e.kind != unchanged {
			t.copy(t.root, e.New)
			continue
		}
		for leaf := range t.home.Leaves(e.Old.From, e.Old.To) {
			if leaf.Part == tree.Start {
				leaf.Node = t.withTagOf(leaf.Node, t.root.At(leaf.Pos()+e.New.From-e.Old.From))
			}
			t.writePiece(leaf)
		}
	}
}

func (t *transcriber) copy(root *tree.Node, where span) {
	for piece := range root.Pieces(where.From, where.To) {
		t.writePiece(piece)
	}
	t.out = t.Drain(t.out)
}

func (t *transcriber) writePiece(p tree.Piece) {
	switch hasContent := p.Node.Size() > 2; p.Part {
	case tree.Start:
		t.Start(p.Node, false, hasContent)
	case tree.End:
		t.End(p.Node, p.Node, t.spelled, hasContent)
	case tree.Characters:
		t.Text(p, false)
	default:
		t.Node(p.Node, t.spelled && !p.Node.Irregular() && !p.Node.Skeleton())
	}
}
