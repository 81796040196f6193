package loaded

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"htmlclay/server/history"
	"htmlclay/server/merge"
)

// IsText tells a stylesheet or a script from an image.
func IsText(content []byte) bool { return utf8.Valid(content) && !bytes.Contains(content, []byte{0}) }

// Diff shows changes of files. Each begins with a span of the kind "file", whose text is name(path).
func Diff(store *history.Store, changes []history.FileChange, name func(path string) string) (spans []merge.Span) {
	for _, change := range changes {
		spans = append(spans, merge.Span{Kind: "file", Text: name(change.Path)})
		before, errBefore := Read(store, change.Path, change.Before)
		after, errAfter := Read(store, change.Path, change.After)
		switch {
		case errBefore != nil || errAfter != nil:
			spans = append(spans, merge.Span{Kind: "added", Text: "(changed, but history doesn't have both states)"})
		case IsText(before) && IsText(after):
			spans = append(spans, merge.Diff(before, after)...)
		default:
			spans = append(spans, merge.Span{Kind: "removed", Text: sized(before)}, merge.Span{Kind: "added", Text: sized(after)})
		}
	}
	return spans
}

func sized(content []byte) string { return fmt.Sprintf("(%d bytes)", len(content)) }
