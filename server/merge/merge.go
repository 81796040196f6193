// Package merge combines two people's edits of one HTML document, and keeps
// the source as its author wrote it. docs/merge.md gives the rules.
//
// The result is their version with my edits carried over, in these stages:
//
//  1. Package tree parses the three versions, and package match links the
//     elements of each side to those of the base. Before that, columns.go gives
//     a table the same columns in all three.
//  2. edits.go lists my edits as ranges of positions in the base. Theirs are
//     worked out only where I made some (side.go).
//  3. review.go holds each of mine against theirs. One that collides, or rests
//     on a doubtful match (doubt.go, labels.go, names.go), becomes a clash,
//     which clashes.go widens to a phrase or an element.
//  4. splices.go turns edits and clashes into splices of their version.
//  5. assemble.go applies those, and check.go sends what went wrong back to 3.
//  6. render.go writes the tree out, and checks that it parses back.
//
// If mine is the larger change, the two sides change places first (turn.go). A huge
// change needs no stage but the first if they changed nothing (transcribe.go).
//
// All texts are UTF-8 with no BOM. Inputs are never modified, and results may
// share memory with them.
package merge

import (
	"bytes"
	"slices"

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
	return settings{}.merge(base, mine, theirs)
}

// Fresh is Merge for changes of mine that theirs cannot hold yet, such as a key
// that was just pressed. What both sides inserted at one place is there twice.
func Fresh(base, mine, theirs []byte) (merged []byte, conflicts []Conflict, err error) {
	return settings{fresh: true}.merge(base, mine, theirs)
}

// Again is Merge for when one side brings back old text, as an undo does. A new
// word that both sides have then has one origin, and so has the text around it:
// that is there once, or is a conflict.
func Again(base, mine, theirs []byte) (merged []byte, conflicts []Conflict, err error) {
	return settings{again: true}.merge(base, mine, theirs)
}

// settings are how a merge is made.
type settings struct {
	fresh, again bool
	// shadowRoots takes them for plain templates. A tab's DOM has none, and must not delete them.
	shadowRoots bool
	// prepared is set once that is decided, and the tables of all three have the same columns.
	prepared bool
	// oriented is set once it is decided whose edits are carried over, and turned if the sides changed places.
	oriented, turned bool
	// displaced is set once theirs has my edits of what a browser moves out of tables.
	displaced bool
}

func (s settings) newReader(theirs []byte) *tree.Reader {
	reader := tree.NewReader(theirs)
	reader.ShowsShadowRoots = s.shadowRoots
	return reader
}

func (s settings) merge(base, mine, theirs []byte) (merged []byte, conflicts []Conflict, err error) {
	if bytes.Equal(base, mine) || !s.fresh && bytes.Equal(mine, theirs) {
		return theirs, nil, nil
	}
	reader := s.newReader(theirs)
	var roots [3]*tree.Node
	for i, source := range [...][]byte{base, mine, theirs} {
		if roots[i], err = reader.Parse(source); err != nil {
			return nil, nil, err
		}
	}
	if !s.prepared && roots[1].HidesShadowRoots() && (roots[0].HidesShadowRoots() || !roots[2].HidesShadowRoots()) {
		s.shadowRoots = true
		return s.merge(base, mine, theirs)
	}
	if roots[0].Hash == roots[1].Hash || !s.fresh && roots[1].Hash == roots[2].Hash {
		return theirs, nil, nil
	}
	aligns := !s.prepared && roots[0].Hash != roots[2].Hash && reader.SawHeaderCells()
	s.prepared = true
	if aligns {
		if base, mine, theirs, changed := alignColumns(base, mine, theirs); changed {
			merged, conflicts, err = s.merge(base, mine, theirs)
			return withoutColumnIDs(merged, conflicts), conflicts, err
		}
	}
	m := s.newMerger(compare(roots[0], roots[1]), compare(roots[0], roots[2]))
	if merged, ok := m.transcribe(reader, len(mine)); ok {
		return merged, nil, nil
	}
	if !s.oriented && m.shouldTurn() {
		if merged, conflicts, ok := m.turn(reader, mine, theirs); ok {
			merged, conflicts = keepOneOption(base, theirs, merged, conflicts)
			return merged, conflicts, nil
		}
		m = s.newMerger(compare(roots[0], roots[1]), compare(roots[0], roots[2]))
	}
	if merged, conflicts, err = m.carryOver(reader, theirs); err != nil {
		return nil, nil, err
	}
	if !s.oriented && slices.ContainsFunc(m.edits, func(e *edit) bool { return e.tags || e.kind == retagged }) {
		merged, conflicts = keepOneOption(base, theirs, merged, conflicts)
	}
	return merged, conflicts, nil
}

func (s settings) newMerger(mine, theirs *side) *merger {
	mine.wholeDeletions = true
	return &merger{settings: s, base: mine.base, mine: mine, theirs: theirs, answers: newAnswers()}
}

// carryOver makes my edits in their source.
func (m *merger) carryOver(reader *tree.Reader, theirs []byte) ([]byte, []Conflict, error) {
	m.listEdits()
	m.checkEdits()
	m.review()
	result := m.checkedResult()
	merged, level, err := render(reader, result.root, m.theirs.root)
	if err != nil {
		return nil, nil, err
	}
	conflicts := conflictsOf(merged, result.passages)
	if level > atSeams && !m.displaced {
		if edits := m.editsOfDisplaced(result.splices); len(edits) > 0 {
			m.displaced = true
			merged, _ = m.respell(merged, conflicts, replaceOutermost(theirs, edits))
		}
	}
	return merged, conflicts, nil
}

type merger struct {
	settings
	base         *tree.Node
	mine, theirs *side

	// edits are mine, and moves the arrivals among them, by where the element was.
	edits   []*edit
	moves   map[span]*edit
	clashes []clash
	claims  []claim

	// rearranges is set if I changed the markup in several places, as a program would.
	rearranges bool
	// reversed is set while their edits are held against my version.
	reversed bool
	// namesChecked bounds the work of clashOfName.
	namesChecked int
	answers
}

// answers are those that many edits ask for.
type answers struct {
	mislabelled map[*tree.Node]span
	relabelled  map[*tree.Node]bool
	addedTo     map[*content]bool
	landmarks   map[*edit][]landmark
	theirWords  map[span][]placedWord
	listWords   map[*content][2]bag
	fields      map[span]map[string]span
}

func newAnswers() answers {
	return answers{
		mislabelled: map[*tree.Node]span{}, relabelled: map[*tree.Node]bool{}, addedTo: map[*content]bool{},
		landmarks: map[*edit][]landmark{}, theirWords: map[span][]placedWord{}, listWords: map[*content][2]bag{},
		fields: map[span]map[string]span{},
	}
}

func (m *merger) listEdits() {
	m.edits, m.moves = m.mine.allEdits(), map[span]*edit{}
	markup := 0
	for _, e := range m.edits {
		if e.kind == arrival || e.kind == retagged || e.tags && !e.spacing {
			markup++
		}
		if e.kind == arrival {
			m.moves[e.link.Old] = e
		}
	}
	m.rearranges = markup > 2
}
