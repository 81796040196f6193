package tree

import "iter"

// Bytes is a range of the source.
type Bytes struct{ From, To int }

// Displaced returns the bytes of some positions, or of a point, if the parser
// moved any of them away from where they stand. Otherwise it returns nil.
func (n *Node) Displaced(from, to int) (all []Bytes) {
	found := false
	pieces := n.Pieces(from, to)
	if from == to {
		pieces = n.Leaves(from-1, to+1)
	}
	for piece := range pieces {
		node := piece.Node
		switch {
		case piece.Part == Characters:
			for where, isGhost := range node.bytesOf(from-node.Pos(), to-node.Pos()) {
				isGhost = isGhost || node.Parent.inGhost()
				if from == to && isGhost {
					return []Bytes{where}
				}
				all, found = append(all, where), found || isGhost
			}
		case from == to || node.Kind == Run || node.tag < node.start:
		case piece.Part == End:
			all, found = append(all, Bytes{int(node.innerEnd), int(node.end)}), found || node.inGhost()
		case piece.Part == Start:
			all, found = append(all, Bytes{int(node.tag), int(node.tagEnd)}), found || node.inGhost()
		default:
			all, found = append(all, Bytes{int(node.tag), int(node.end)}), found || node.inGhost()
		}
	}
	if !found {
		return nil
	}
	return all
}

func (n *Node) inGhost() bool {
	for n != nil && n.flags&ghost == 0 {
		n = n.Parent
	}
	return n != nil
}

// bytesOf yields what each part of a text has of its decoded bytes from..to, and whether it is a ghost.
func (n *Node) bytesOf(from, to int) iter.Seq2[Bytes, bool] {
	return func(yield func(Bytes, bool) bool) {
		done := 0
		for _, p := range n.parts() {
			first, last := from-done, to-done
			where := Bytes{max(0, first), last}
			length := len(decode(nil, n.doc.src[p.from:p.to], n.decoding(p.flags), func(written, read int) {
				if written <= first {
					where.From = first + read - written
				}
				if written <= last {
					where.To = last + read - written
				}
			}))
			done += length
			reaches := first < length && last > 0 || from == to && 0 <= first && first <= length
			if reaches && !yield(Bytes{int(p.from) + where.From, min(int(p.from)+where.To, int(p.to))}, p.flags&ghost != 0) {
				return
			}
		}
	}
}
