package match

import "slices"

// candidate is an item that may be the partner of another.
type candidate struct {
	index int32
	// owner is its nearest linked ancestor.
	owner int32
	// shared is the weight of the words that both have, and distance that of the
	// words that only one has. Words that the other tree lacks altogether say nothing.
	shared, distance float64
}

// search is the memory for finding an item's partner.
type search struct {
	// counts has how often the item has each word.
	counts     []int32
	used       []wordID
	candidates []candidate
	totals     []float64
	// seen has, for each item, the last round in which it was a candidate.
	seen  []int32
	round int32
	// nearest has, for each side, the item whose words were nearest in the last search there.
	nearest [2]int32
	// unique is set if the item has a word that each tree has once.
	unique bool
	// twins is set if several candidates have just the words of the item.
	twins bool
	// work counts the words compared. It is bounded, so no page takes more than linear time.
	work int
}

const (
	// mostPlaces is how often a word can come and still be followed to candidates.
	mostPlaces = 48
	// mostClues is how many of an item's words are followed.
	mostClues = 8
)

func (m *Matching) outline(side int) *outline {
	if side == oldSide {
		return m.old
	}
	return m.new
}

func (m *Matching) exhausted() bool {
	const perWord, spare = 24, 16 << 20
	return m.search.work > perWord*(len(m.old.words)+len(m.new.words))+spare
}

// hold makes some words the ones that others are compared with, until release.
func (m *Matching) hold(words []wordID) {
	if m.search.counts == nil {
		m.search.counts = make([]int32, len(m.vocabulary.entries))
	}
	for _, id := range words {
		if id >= 0 {
			m.search.counts[id]++
		}
	}
}

func (m *Matching) release(words []wordID) {
	for _, id := range words {
		if id >= 0 {
			m.search.counts[id] = 0
		}
	}
}

// overlap returns the weight and the number of the held words that are among these.
func (m *Matching) overlap(words []wordID) (weight float64, count int) {
	s := &m.search
	s.used, s.work = s.used[:0], s.work+len(words)+1
	for _, id := range words {
		if id >= 0 && s.counts[id] > 0 {
			s.counts[id]--
			s.used = append(s.used, id)
			weight += float64(m.vocabulary.entries[id].weight)
		}
	}
	for _, id := range s.used {
		s.counts[id]++
	}
	return weight, len(s.used)
}

// mostAlike returns the free item, within a scope of the other side, whose
// words are nearest to those of i. It is sure if no other comes close.
func (m *Matching) mostAlike(side int, i, scope int32) (best candidate, sure bool) {
	own, other := &m.outline(side).items[i], m.outline(1-side)
	m.search.twins = false
	if own.weight == 0 || m.exhausted() {
		return best, false
	}
	candidates := m.candidatesFor(side, i, scope)
	hasSameWords := func(c candidate) bool { return other.items[c.index].sum == own.sum }
	isTaken := func(c candidate) bool {
		return hasSameWords(c) && (m.isUnchanged(1-side, c.index, scope) || m.isUnchanged(1-side, c.owner, scope))
	}
	if slices.ContainsFunc(candidates, isTaken) && slices.ContainsFunc(candidates, func(c candidate) bool { return hasSameWords(c) && !isTaken(c) }) {
		candidates = slices.DeleteFunc(slices.Clone(candidates), isTaken)
	}
	if len(candidates) == 0 {
		return best, false
	}
	home := m.outline(side).items[m.outline(side).owner(i)].partner
	unlike := func(c candidate) int {
		steps := unlikeness(own, &other.items[c.index])
		if !other.whole(c.owner).holds(home) {
			steps += elsewhere
		}
		return steps
	}
	weight := float64(own.weight)
	noise := 1e-6 * weight
	best = candidates[0]
	for _, c := range candidates[1:] {
		if c.distance+noise*float64(unlike(c)) < best.distance+noise*float64(unlike(best)) {
			best = c
		}
	}
	nearest := best
	m.search.nearest[1-side] = nearest.index
	for _, c := range candidates {
		if other.nested(c.index, nearest.index) {
			continue
		}
		margin := c.distance - nearest.distance
		isClose := margin <= nearest.distance/4+2*elsewhere*noise
		if isClose && unlike(c) <= unlike(nearest) && !halves(own, other, nearest, c) {
			m.search.twins = hasSameWords(c)
			return best, false
		}
	}
	// Of an element and the wrappers in and around it, take the one with the likest tag.
	least := -1.0
	for _, c := range candidates {
		it := &other.items[c.index]
		cost := c.distance + min(weight, 1)*tagCost(own, it)
		if side == newSide && it.sum != own.sum {
			cost += min(weight, 1) * lostWords
		}
		if it.free() && other.nested(c.index, nearest.index) && (least < 0 || cost <= least+noise) && c.shared >= nearest.shared/2 {
			best, least = c, cost
		}
	}
	return best, least >= 0 && (other.items[nearest.index].free() || best.distance <= nearest.distance+weight/2)
}

// lostWords is what speaks for the one item that is left of a list, against the list.
const lostWords = 0.35

// elsewhere is the unlikeness of an item that lies in the partner of another. Staying is likelier than moving.
const elsewhere = 16

// unlikeness breaks a tie between items whose known words are the same.
func unlikeness(a, b *item) (steps int) {
	for _, differs := range [...]bool{a.is(inline) != b.is(inline), a.name != b.name, a.class != 0 && a.class != b.class, a.sum != b.sum} {
		steps *= 2
		if differs {
			steps++
		}
	}
	return steps
}

// tagCost is how unlike the tags of two items are, where one rare word counts 1.
func tagCost(a, b *item) (cost float64) {
	for _, trait := range [...]struct {
		differs bool
		cost    float64
	}{
		{a.is(inline) != b.is(inline), 0.6},
		{a.class != 0 && a.class != b.class, 0.4},
		{a.name != b.name, 0.3},
		{a.is(cell) != b.is(cell), 0.3},
		{a.is(row) != b.is(row), 0.3},
		{a.is(holdsBlocks) != b.is(holdsBlocks), 0.1},
		{a.class != b.class, 0.05},
		{a.is(wraps) != b.is(wraps), 0.03},
		{a.tag != b.tag, 0.02},
	} {
		if trait.differs {
			cost += trait.cost
		}
	}
	return cost
}

// halves reports whether two candidates are parts of an item that was split.
func halves(own *item, other *outline, a, b candidate) bool {
	isPart := func(c candidate) bool { return c.shared >= 0.7*float64(other.items[c.index].weight) }
	return isPart(a) && isPart(b) && a.shared+b.shared <= 1.05*float64(own.weight)
}

// candidatesFor follows an item's rarest words to the items that have them, inner ones first.
func (m *Matching) candidatesFor(side int, i, scope int32) []candidate {
	s, own, other := &m.search, m.outline(side), m.outline(1-side)
	words, within := own.wordsOf(i), &other.items[scope]
	clues := m.cluesIn(words, 1-side, within)
	if clues.count == 0 {
		return nil
	}
	if s.seen == nil {
		s.seen = make([]int32, max(len(m.old.items), len(m.new.items)))
	}
	s.round++
	s.candidates = s.candidates[:0]
	weight := float64(own.items[i].weight)
	m.hold(words)
	for _, id := range clues.words[:clues.count] {
		for _, place := range m.vocabulary.placesIn(id, 1-side, within) {
			owner := int32(none)
			for c := other.holder(place); c != scope && s.seen[c] != s.round; c = other.items[c].parent {
				it := &other.items[c]
				s.seen[c] = s.round
				if it.is(large) || float64(it.weight) > 3*weight+2 || m.exhausted() {
					break
				}
				if owner == none || owner == c {
					owner = other.owner(c)
				}
				if m.linkable(it) {
					shared, _ := m.overlap(other.wordsOf(c))
					s.candidates = append(s.candidates, candidate{c, owner, shared, max(0, weight+float64(it.weight)-2*shared)})
				}
			}
		}
	}
	m.release(words)
	return s.candidates
}

type clues struct {
	words [mostClues]wordID
	count int
}

// cluesIn picks the weightiest of some words that a scope has in few places.
// Those of a long text are taken from all over it.
func (m *Matching) cluesIn(words []wordID, side int, scope *item) (found clues) {
	v := &m.vocabulary
	m.search.unique = false
	m.search.work += len(words)
	heaviest := float32(0)
	// A word that comes this often in all is not worth counting in the scope.
	tooCommon := 4 * mostPlaces * (len(m.outline(side).words) / int(max(1, scope.last-scope.first)))
	for part := range min(len(words), mostClues) {
		parts := min(len(words), mostClues)
		clue, weight := wordID(none), float32(0)
		for _, id := range words[part*len(words)/parts : (part+1)*len(words)/parts] {
			if id < 0 || v.entries[id].weight <= weight || int(v.entries[id].count[side]) > tooCommon {
				continue
			}
			if places := len(v.placesIn(id, side, scope)); 0 < places && places <= mostPlaces {
				clue, weight = id, v.entries[id].weight
			}
		}
		if clue != none {
			found.words[found.count] = clue
			found.count++
			heaviest = max(heaviest, weight)
			m.search.unique = m.search.unique || v.entries[clue].count == [2]int32{1, 1}
		}
	}
	// A rival that lacks all the weighty words is no rival.
	found.count = len(slices.DeleteFunc(found.words[:found.count], func(id wordID) bool { return v.entries[id].weight < heaviest/8 }))
	return found
}
