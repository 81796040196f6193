package loaded

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"htmlclay/server/atomicfile"
	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/merge"
)

var errEditedSince = errors.New("it has been edited there since")

// TakeBack undoes changes of files as the work of by, and keeps what else has been done to them since.
// It returns the changes that this makes, or with preview would make, and why it had to leave any.
func (f *Files) TakeBack(changes []history.FileChange, by history.Version, preview bool) (made []history.FileChange, left []error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, change := range changes {
		undo, err := f.takeBack(change, by, preview)
		if err != nil {
			left = append(left, fmt.Errorf("%s stays as it is, because %w", filepath.Base(change.Path), err))
		} else if undo.Before != undo.After {
			made = append(made, undo)
		}
	}
	return made, left
}

func (f *Files) takeBack(change history.FileChange, by history.Version, preview bool) (undo history.FileChange, err error) {
	path := change.Path
	if change.After != "" && change.Before != "" && stat(path) == nil {
		return undo, errors.New("it has been moved or deleted since")
	}
	if !f.mayKeep(path) {
		return undo, errors.New("the page no longer reaches it")
	}
	undo = history.FileChange{Path: path, Before: f.keep(path, history.Version{Who: "outside"}), After: change.Before}
	if undo.Before == undo.After {
		return undo, nil
	}
	var states [3][]byte
	for i, etag := range []string{change.Before, change.After, undo.Before} {
		if states[i], err = Read(f.store, path, etag); err != nil {
			return undo, err
		}
	}
	content, current := states[0], states[2]
	if undo.Before != change.After {
		if change.Before == "" || change.After == "" || undo.Before == "" {
			return undo, errEditedSince
		}
		if content, err = revert(states[0], states[1], current); err != nil {
			return undo, err
		}
		undo.After = history.Etag(content)
	}
	if preview {
		// Where later edits stay, no version has the outcome. The request's own change describes it as well.
		return history.FileChange{Path: path, Before: change.After, After: change.Before}, nil
	}
	switch {
	case undo.After == "":
		return undo, os.Remove(path)
	case undo.Before == "":
		err = atomicfile.Write(path, content, 0o644)
	default:
		err = atomicfile.Replace(path, content, current)
	}
	if err != nil {
		return undo, err
	}
	by.Base = undo.Before
	return undo, f.record(path, content, by)
}

// An edit replaces a stretch of a text.
type edit struct {
	from, to int
	text     string
}

func editsBetween(before, after []byte) (edits []edit) {
	at := 0
	for _, span := range merge.Diff(before, after) {
		end := at + len(span.Text)
		switch span.Kind {
		case "added":
			edits = append(edits, edit{at, at, span.Text})
			continue
		case "removed":
			edits = append(edits, edit{at, end, ""})
		}
		at = end
	}
	return edits
}

// revert returns current, which descends from after, without the change from before to after.
// Code is not prose, so it gives up where both have touched one line.
func revert(before, after, current []byte) ([]byte, error) {
	if !IsText(before) || !IsText(after) || !IsText(current) {
		return nil, errEditedSince
	}
	back, since := editsBetween(after, before), editsBetween(after, current)
	for _, a := range back {
		for _, b := range since {
			if from, to := min(a.to, b.to), max(a.from, b.from); from >= to || !bytes.Contains(after[from:to], []byte("\n")) {
				return nil, errEditedSince
			}
		}
	}
	var both markup.Edits
	for _, e := range slices.Concat(back, since) {
		both.Replace(e.from, e.to, e.text)
	}
	return both.Apply(after), nil
}
