package match

import (
	"slices"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/tree"
)

// candidate is a node of a gap that may be linked.
type candidate struct {
	node  *tree.Node
	index int
	id    uint64
	bag   bag
}

// linkSimilar adds links between the nodes that are most alike.
func (m *matcher) linkSimilar(g *gap) {
	if len(g.old) == 0 || len(g.new) == 0 {
		return
	}
	inText := slices.ContainsFunc(g.old, isWords) || slices.ContainsFunc(g.new, isWords)
	candidates := func(nodes []*tree.Node, from, to int) []candidate {
		list := make([]candidate, 0, (to-from+1)/2)
		for i, n := range nodes[from:to] {
			flows := m.acrossTags && (n.Kind == tree.Text || inText && n.Inline() && n.Size() <= largestReworded)
			if !flows && !n.Blank() && !m.moved[n] {
				list = append(list, candidate{node: n, index: from + i, id: n.ID()})
			}
		}
		return list
	}
	var links []link
	i, j := 0, 0
	for _, l := range append(g.links, linkOf(len(g.old), len(g.new))) {
		links = append(appendLinks(links, candidates(g.old, i, l.Old.From), candidates(g.new, j, l.New.From)), l)
		i, j = l.Old.To, l.New.To
	}
	g.links = links[:len(links)-1]
}

// window is the side of the largest square of candidates compared all with all.
const window = 16

func appendLinks(links []link, a, b []candidate) []link {
	if len(a) == 0 || len(b) == 0 {
		return links
	}
	if len(a) > 1 || len(b) > 1 || a[0].id != b[0].id {
		for _, list := range [...][]candidate{a, b} {
			for i := range list {
				list[i].bag = bagOf(list[i].node)
			}
		}
	}
	i, j := 0, 0
	if len(a)*len(b) > window*window {
		for _, anchor := range rareWordAnchors(a, b) {
			links = appendBestLinks(links, a[i:anchor.A], b[j:anchor.B])
			i, j = anchor.A, anchor.B
		}
	}
	return appendBestLinks(links, a[i:], b[j:])
}

// rareWordAnchors finds alike candidates by a word that no others have.
func rareWordAnchors(a, b []candidate) []align.Match {
	spread := func(list []candidate) (words []uint64, owners []int32) {
		count := 0
		for i := range list {
			count += len(list[i].bag.words)
		}
		words, owners = make([]uint64, 0, count), make([]int32, 0, count)
		for i, c := range list {
			for _, word := range c.bag.words {
				words, owners = append(words, word), append(owners, int32(i))
			}
		}
		return words, owners
	}
	aWords, aOwners := spread(a)
	bWords, bOwners := spread(b)
	var anchors []align.Match
	last, tried := align.Match{A: -1, B: -1}, align.Match{A: -1}
	for _, word := range align.Unique(aWords, bWords) {
		owners := align.Match{A: int(aOwners[word.A]), B: int(bOwners[word.B])}
		if owners != tried && owners.A > last.A && owners.B > last.B && likeness(a[owners.A].bag, b[owners.B].bag) >= 0.5 {
			anchors, last = append(anchors, owners), owners
		}
		tried = owners
	}
	return anchors
}

// score is the worth of linking two nodes, or zero if they cannot be one.
func score(a, b *candidate) float64 {
	if !a.node.SameType(b.node) {
		return 0
	}
	if a.id != b.id && a.id != 0 && b.id != 0 && !slices.Equal(a.bag.words, b.bag.words) {
		return 0
	}
	worth := 0.2 + likeness(a.bag, b.bag)
	if a.node.TagHash == b.node.TagHash {
		worth += 0.2
	}
	if a.bag.heading == b.bag.heading && a.bag.heading != 0 {
		worth += 0.3
	}
	return worth
}

// appendBestLinks appends the ascending links with the highest total score,
// early ones if there is a tie. Long lists are taken a window at a time.
func appendBestLinks(links []link, a, b []candidate) []link {
	for len(a) > 0 && len(b) > 0 {
		rows, columns := len(a), len(b)
		if min(rows, columns) > window/2 {
			rows, columns = min(rows, window), min(columns, window)
		}
		// best[i*width+j] is the best total for a[i:rows] and b[j:columns].
		width := columns + 1
		best := make([]float64, (rows+1)*width)
		for i := rows - 1; i >= 0; i-- {
			for j := columns - 1; j >= 0; j-- {
				at := i*width + j
				best[at] = max(best[at+1], best[at+width], best[at+width+1]+score(&a[i], &b[j]))
			}
		}
		i, j := 0, 0
		for i < rows && j < columns {
			at := i*width + j
			switch worth := score(&a[i], &b[j]); {
			case worth > 0 && best[at+width+1]+worth >= best[at]-1e-9:
				l := linkOf(a[i].index, b[j].index)
				l.weak = len(a[i].bag.words) > 0 && likeness(a[i].bag, b[j].bag) < 0.35
				links = append(links, l)
				i, j = i+1, j+1
			case best[at+width] > best[at+1] || best[at+width] == best[at+1] && len(a)-i > len(b)-j:
				i++
			default:
				j++
			}
		}
		a, b = a[i:], b[j:]
	}
	return links
}
