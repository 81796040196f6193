package target

import (
	"sync"

	"htmlclay/server/merge/tree"
)

// Below this size an element is quick to search.
const largeElement = 32 << 10

// Finder locates targets in the versions of one document. Its zero value is ready, and it is safe for concurrent use.
//
// The parser folds long lists of siblings into runs, and unfolding them all is most of the cost of finding the
// 5,000th paragraph. So the finder remembers how many elements of each name a run has.
type Finder struct {
	mu sync.Mutex
	// counts are by the run's hash. earlier has those of the last version, which are dropped unless they are used.
	counts, earlier map[uint64]map[string]int
}

// Prepare does ahead of time what doesn't depend on the target.
func (f *Finder) Prepare(source []byte) {
	if len(source) < largeElement {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if page := f.read(source); page.root != nil {
		f.countBelow(page.root)
	}
}

func (f *Finder) countBelow(parent *tree.Node) {
	children := parent.Children()
	for i := range children {
		if child := &children[i]; child.Kind == tree.Run {
			f.namesIn(child)
		} else if from, to := child.Span(); child.Kind == tree.Element && to-from > largeElement {
			f.countBelow(child)
		}
	}
}

func (f *Finder) read(source []byte) page {
	f.earlier, f.counts = f.counts, map[uint64]map[string]int{}
	root, err := tree.NewReader(source).Parse(source)
	if err != nil {
		return page{}
	}
	return page{f, source, root}
}

func (f *Finder) namesIn(run *tree.Node) map[string]int {
	if f.counts[run.Hash] == nil {
		f.counts[run.Hash] = f.earlier[run.Hash]
	}
	if f.counts[run.Hash] == nil {
		names := map[string]int{}
		for child := range run.Unfolded() {
			names[child.Name()]++
		}
		f.counts[run.Hash] = names
	}
	return f.counts[run.Hash]
}

// nth returns the child with that place among those of its name, or nil, and how many have the name.
func (f *Finder) nth(parent *tree.Node, name string, index int) (found *tree.Node, count int) {
	children := parent.Children()
	for i := range children {
		switch child := &children[i]; {
		case child.Kind == tree.Run:
			inside := f.namesIn(child)[name]
			if count <= index && index < count+inside {
				found, _ = f.nth(child, name, index-count)
			}
			count += inside
		case child.Name() == name:
			if count == index {
				found = child
			}
			count++
		}
	}
	return found, count
}
