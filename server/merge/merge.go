// Package merge combines two people's edits of one HTML document, and keeps
// the source as its author wrote it. docs/merge.md gives the rules.
//
// A merge has five stages. Package tree parses the three versions. Package
// match relates each side to the base. From that, edits.go lists each side's
// edits as ranges of positions in the base, and resolve.go drops those that
// cannot stand together. Last, assemble.go applies the rest to make a tree,
// and render.go writes it out and checks what it wrote.
//
// All texts are UTF-8 with no BOM. Inputs are never modified, and results may
// share memory with them.
package merge

import (
	"bytes"

	"htmlclay/server/merge/tree"
)

// ErrTooDeep is the error for a document with absurdly deep nesting.
var ErrTooDeep = tree.ErrTooDeep

// Conflict is a place that both sides changed, where mine stayed.
type Conflict struct {
	// Mine and Theirs are short excerpts of plain text, empty for a deletion.
	Mine, Theirs string
	// Passages of the merged text, ascending. Replacing each by its Other decides
	// this conflict their way. They overlap those of no other conflict.
	Passages []Passage
}

// Merge returns theirs with the changes from base to mine applied. It compares
// documents as a browser parses them, and keeps the bytes of theirs wherever
// mine changed nothing. What both sides inserted at one place counts once, since
// theirs may hold some of my changes already. The only error is ErrTooDeep.
func Merge(base, mine, theirs []byte) (merged []byte, conflicts []Conflict, err error) {
	return merger{}.merge(base, mine, theirs)
}

// Fresh is Merge for changes of mine that theirs cannot hold yet, such as a key
// that was just pressed. What both sides inserted at one place is there twice.
func Fresh(base, mine, theirs []byte) (merged []byte, conflicts []Conflict, err error) {
	return merger{fresh: true}.merge(base, mine, theirs)
}

func (m merger) merge(base, mine, theirs []byte) (merged []byte, conflicts []Conflict, err error) {
	if bytes.Equal(base, mine) || !m.fresh && bytes.Equal(mine, theirs) {
		return theirs, nil, nil
	}
	reader := tree.NewReader(theirs)
	var roots [3]*tree.Node
	for i, source := range [...][]byte{base, mine, theirs} {
		if roots[i], err = reader.Parse(source); err != nil {
			return nil, nil, err
		}
		if (i == 1 || i == 2 && !m.fresh) && roots[i].Hash == roots[i-1].Hash {
			return theirs, nil, nil
		}
	}
	m.mine = compare(roots[0], roots[1], nil)
	m.theirs = compare(roots[0], roots[2], m.mine)
	m.resolve()
	if merged, err = render(reader, m.assemble(), m.theirs.root); err != nil {
		return nil, nil, err
	}
	if len(m.conflicts) == 0 {
		return merged, nil, nil
	}
	m.yield()
	other, err := render(reader, m.assemble(), m.theirs.root)
	if err != nil {
		return nil, nil, err
	}
	return merged, conflictsBetween(merged, other), nil
}

type merger struct {
	mine, theirs *side
	conflicts    []Conflict
	// won and lost are my edits and theirs that were in a conflict.
	won, lost []*edit
	yielding  bool
	fresh     bool
}
