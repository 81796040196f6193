package merge

import "htmlclay/server/merge/tree"

// keepWordsApart gives my words the white space around them, where they would run into another
// word. A side that reformats may delete spaces that I left in place. Live keys may join a word.
func (p *plan) keepWordsApart() {
	isMyText := func(each part) bool {
		return each.cut == nil && each.Part == tree.Characters && each.Node.SameDocument(p.mine.root)
	}
	for i, s := range p.splices {
		if len(s.parts) == 0 || s.dispute == nil && (p.fresh || s.at.Len() == 0) {
			continue
		}
		if first := &s.parts[0]; isMyText(*first) && first.From > 0 && isSpacing(first.Node.Text()[first.From-1:first.From]) &&
			runTogether(p.textBeside(i, -1), spelling{text: first.Text()}) {
			first.From--
		}
		if last := &s.parts[len(s.parts)-1]; isMyText(*last) && last.To < last.Node.Size() && isSpacing(last.Node.Text()[last.To:last.To+1]) &&
			runTogether(spelling{text: last.Text()}, p.textBeside(i, 1)) {
			last.To++
		}
	}
}

// textBeside returns some text that the result has right before a splice, for a step of -1, or right after it.
func (p *plan) textBeside(i, step int) spelling {
	edges := func(s *splice) (near, far int) {
		if step < 0 {
			return s.at.To, s.at.From
		}
		return s.at.From, s.at.To
	}
	_, pos := edges(p.splices[i])
	for i += step; 0 <= i && i < len(p.splices); i += step {
		other := p.splices[i]
		near, far := edges(other)
		if near != pos {
			break
		}
		if len(other.parts) > 0 {
			next := other.parts[0]
			if step < 0 {
				next = other.parts[len(other.parts)-1]
			}
			if next.cut != nil || next.Part != tree.Characters {
				return spelling{}
			}
			return spelling{text: next.Text()}
		}
		pos = far
	}
	if n := p.theirs.root.At(pos + min(step, 0)); n.Kind == tree.Text && step < 0 {
		return spelling{text: n.Text()[:pos-n.Pos()]}
	} else if n.Kind == tree.Text {
		return spelling{text: n.Text()[pos-n.Pos():]}
	}
	return spelling{}
}
