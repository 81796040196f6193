package merge

import "htmlclay/server/merge/tree"

// care is how much of the source gets spelled out, so that it cannot be misread.
type care uint8

const (
	asWritten care = iota
	// atSeams adds the omitted end tags before whatever is newly adjacent.
	atSeams
	// aroundEdits also repairs the elements around and beside each edit.
	aroundEdits
	everywhere
)

// render writes the merged tree with the least care that makes it parse back
// to that tree. home is the root whose line ends are followed.
func render(reader *tree.Reader, root *built, home *tree.Node) ([]byte, care, error) {
	write := func(level care) ([]byte, uint64, error) {
		r := renderer{tree.Writer{Home: home}, level}
		r.write(root, false)
		source := r.Bytes()
		parsed, err := reader.Parse(source)
		if err != nil {
			return nil, 0, err
		}
		return source, parsed.Hash, nil
	}
	intended := root.hash()
	var hashes [everywhere + 1]uint64
	for level := range everywhere + 1 {
		source, hash, err := write(level)
		if err == nil && hash == intended || err != nil && level == everywhere {
			return source, level, err
		}
		hashes[level] = hash
	}
	// No source gives this tree, as with a list in a paragraph. Settle for what
	// a browser makes of it when all is spelled out.
	level := asWritten
	for hashes[level] != hashes[everywhere] {
		level++
	}
	source, _, err := write(level)
	return source, level, err
}

type renderer struct {
	tree.Writer
	level care
}

func (r *renderer) write(e *built, spelled bool) {
	r.setMarks(e.marks)
	switch e.Part {
	case tree.Characters:
		r.Text(e.Piece, spelled)
	case tree.Whole:
		r.Node(e.Node, spelled && (r.level == everywhere || !e.Node.Skeleton()))
	default:
		repaired := r.level == everywhere || r.level == aroundEdits && !e.Node.Skeleton()
		spelled = repaired || spelled && !e.Node.Skeleton()
		r.Start(e.Node, repaired, len(e.children) > 0)
		for i, child := range e.children {
			last := i == len(e.children)-1
			r.write(child, r.needsSpelling(e.children, i) || last && (spelled || r.level >= atSeams && e.end != child.Node.Parent))
		}
		r.setMarks(e.endMarks)
		r.End(e.Node, e.end, spelled, len(e.children) > 0)
	}
}

func (r *renderer) setMarks(marks []*int) {
	for _, offset := range marks {
		*offset = r.Len()
	}
}

// renderFragment writes a holder's children so that they mean the same in any company.
func renderFragment(holder *built, home *tree.Node) []byte {
	r := renderer{tree.Writer{Home: home}, everywhere}
	for i, child := range holder.children {
		r.write(child, i == len(holder.children)-1 || r.needsSpelling(holder.children, i))
	}
	return r.Bytes()
}

func (r *renderer) needsSpelling(siblings []*built, i int) bool {
	seamAfter := func(i int) bool { return i >= 0 && i+1 < len(siblings) && !siblings[i+1].follows(siblings[i]) }
	opened := func(i int) bool { return i >= 0 && i < len(siblings) && siblings[i].Part == tree.Start }
	switch r.level {
	case asWritten:
		return false
	case atSeams:
		return seamAfter(i)
	case aroundEdits:
		return seamAfter(i) || seamAfter(i-1) || opened(i-1) || opened(i+1)
	}
	return siblings[i].Node.Irregular() || seamAfter(i) || opened(i+1) || i+1 < len(siblings) && siblings[i+1].Node.Irregular()
}

// follows reports whether e stands directly after previous in its source too.
func (e *built) follows(previous *built) bool {
	before := previous.Node
	if previous.Part == tree.Start {
		before = previous.end
	}
	if previous.Part == tree.Characters && previous.To < before.Size() || e.From > 0 {
		return e.Node == before && e.From == previous.To
	}
	return before != nil && e.Node.Follows(before)
}
