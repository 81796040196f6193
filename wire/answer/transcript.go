package answer

import (
	"errors"
	"strings"

	"htmlclay/wire/htmd"
)

// MaxText is the size limit of an answer's text, which may all be in one region.
const MaxText = 4_000_000

// Transcript follows a document for a reader that can only append, such as a pipe.
// It gives text for as long as the document grows at its end, and the rest when asked.
type Transcript struct {
	document *htmd.Document
	given    strings.Builder
	// tail is the region whose text was given last.
	tail string
	// diverged is set once text has changed anywhere but at the end.
	diverged bool
}

// NewTranscript starts with an empty document.
func NewTranscript() *Transcript {
	return &Transcript{document: htmd.NewDocument(htmd.Limits{RegionBytes: MaxText, DocumentBytes: MaxText})}
}

// Apply gives the text that the event adds at the end, if any. As any consumer
// does, it skips an event that is out of order, and fails only past a limit.
func (t *Transcript) Apply(e htmd.Event) (added string, err error) {
	applied, err := t.document.Apply(e)
	if errors.Is(err, htmd.ErrLimit) {
		return "", err
	}
	switch {
	case !applied || t.diverged:
	case e.Type == htmd.TypeStream && e.Target == t.tail:
		added = e.Chunk
	case e.Type == htmd.TypeStream && e.Chunk != "", e.Type == htmd.TypeRegionReplace:
		return t.turn(e), nil
	}
	t.given.WriteString(added)
	return added, nil
}

// turn handles text that goes elsewhere than the last did, which may still be the document's end.
func (t *Transcript) turn(e htmd.Event) string {
	added, extends := strings.CutPrefix(t.document.Text(), t.given.String())
	if t.diverged = !extends; t.diverged {
		return ""
	}
	if t.tail = ""; e.Type == htmd.TypeStream && lastWithText(t.document.Region(htmd.RootID)) == e.Target {
		t.tail = e.Target
	}
	t.given.WriteString(added)
	return added
}

func lastWithText(r *htmd.Region) (id string) {
	if r.Text() != "" {
		id = r.ID
	}
	for _, child := range r.Children {
		if last := lastWithText(child); last != "" {
			id = last
		}
	}
	return id
}

// Rest gives what Apply has held back. If replaces is set, the text is the whole answer, and what was given is void.
func (t *Transcript) Rest() (text string, replaces bool) {
	text, extends := strings.CutPrefix(t.document.Text(), t.given.String())
	return text, !extends
}
