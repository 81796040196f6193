package document

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"strings"

	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/merge"
)

// State is one content of the file. Its bytes are never modified.
type State struct {
	Raw []byte
	// Text is Raw as UTF-8.
	Text     []byte
	Encoding markup.Encoding
	Etag     string
}

func stateOf(raw []byte) State {
	text, encoding := markup.Decode(raw)
	return State{Raw: raw, Text: text, Encoding: encoding, Etag: history.Etag(raw)}
}

// withText is the state that has this text, in the same encoding.
func (s State) withText(text []byte) State {
	if bytes.Equal(text, s.Text) {
		return s
	}
	return stateOf(s.Encoding.Rewrite(s.Raw, s.Text, text))
}

// Matches evaluates an If-Match header, whose tags may be bare, quoted or weak.
func (s State) Matches(ifMatch []string) bool {
	for tag := range strings.SplitSeq(strings.Join(ifMatch, ","), ",") {
		tag = strings.TrimSpace(tag)
		if tag == "*" && len(bytes.TrimSpace(s.Raw)) > 0 || strings.Trim(strings.TrimPrefix(tag, "W/"), `"`) == s.Etag {
			return true
		}
	}
	return false
}

const hugePage = 8 << 20

// MakeRoom is called before work on a page of this size. Go lets garbage grow as large as the
// live heap, which with a huge page is several copies of it.
func MakeRoom(size int) {
	if size > hugePage {
		debug.FreeOSMemory()
	}
}

// A merger is merge.Merge, merge.Fresh or merge.Again.
type merger func(base, mine, theirs []byte) ([]byte, []merge.Conflict, error)

func merged(base, mine, theirs []byte) ([]byte, []merge.Conflict, error) {
	return mergedBy(merge.Merge, base, mine, theirs)
}

// mergedBy merges, without the work when mine has not changed.
func mergedBy(how merger, base, mine, theirs []byte) ([]byte, []merge.Conflict, error) {
	if bytes.Equal(base, mine) {
		return theirs, nil, nil
	}
	MakeRoom(len(theirs))
	text, conflicts, err := how(base, mine, theirs)
	if err != nil {
		return nil, nil, fmt.Errorf("the page can't be merged: %w", err)
	}
	return text, conflicts, nil
}
