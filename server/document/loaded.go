package document

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"htmlclay/server/history"
)

// Loaded is the files that the page loads. What a request does to them is part of that request. *loaded.Files is one.
type Loaded interface {
	// Mark puts them in history, and returns their etags by path.
	Mark(page []byte) map[string]string
	// Since versions those that differ from a mark.
	Since(mark map[string]string, by history.Version) []history.FileChange
	// IsCutOff reports whether a change has left half a file, or none.
	IsCutOff(change history.FileChange) bool
	// TakeBack undoes changes. It returns those that this makes, and why it had to leave any.
	TakeBack(changes []history.FileChange, by history.Version, preview bool) (made []history.FileChange, left []error)
}

type nothingLoaded struct{}

func (nothingLoaded) Mark([]byte) map[string]string { return nil }

func (nothingLoaded) Since(map[string]string, history.Version) []history.FileChange { return nil }

func (nothingLoaded) IsCutOff(history.FileChange) bool { return false }

func (nothingLoaded) TakeBack([]history.FileChange, history.Version, bool) ([]history.FileChange, []error) {
	return nil, nil
}

// claimFiles gives a request that has ended the changes of the page's files since it began.
func (d *Document) claimFiles(ended *request, ok bool) {
	changes := slices.DeleteFunc(d.loaded.Since(ended.Files, ended.label(history.Version{})), func(change history.FileChange) bool {
		return (!ok || slices.Contains(ended.suspects, change.Path)) && d.putBackIfCutOff(change)
	})
	if len(changes) == 0 {
		return
	}
	for _, other := range d.requests {
		for _, change := range changes {
			if _, marked := other.Files[change.Path]; marked {
				other.Files[change.Path] = change.After
			}
		}
	}
	d.store()
	isItsWrite := func(v history.Version) bool {
		return v.Request == ended.ID && v.Who == whoProgram && !v.Torn || v.Time.Before(ended.Since)
	}
	if last, found := d.journal.find(isItsWrite); found && last.Number > 0 && !last.Time.Before(ended.Since) {
		last.Files = changes
		if err := d.journal.store.Update(d.path, last); err != nil {
			slog.Warn("noting a request's other files", "file", d.path, "error", err)
		}
		return
	}
	// The page itself is as it was, but its history is where the request is listed and undone.
	version := ended.label(history.Version{Base: d.file.Etag, Files: changes, Time: d.tick()})
	d.record(d.file, version)
	d.noteAction(version)
	d.stored.stale = true
}

// putBackIfCutOff mends what a failed program has left, and reports whether the change is of that kind.
func (d *Document) putBackIfCutOff(change history.FileChange) bool {
	if !d.loaded.IsCutOff(change) {
		return false
	}
	// Another request's program may be the one that is writing, so the last to end decides.
	for _, other := range d.requests {
		other.suspects = append(other.suspects, change.Path)
	}
	if len(d.requests) > 0 {
		return true
	}
	_, left := d.loaded.TakeBack([]history.FileChange{change}, lastWhole, false)
	if len(left) > 0 {
		slog.Warn("putting back a file that a failed program cut off", "error", left[0])
	}
	return len(left) == 0
}

func filesOf(versions []history.Version) (changes []history.FileChange) {
	for _, version := range versions {
		changes = append(changes, version.Files...)
	}
	return changes
}

// aboutFiles continues an undo's message.
func (u Undone) aboutFiles(preview bool) (words string) {
	var names []string
	for _, change := range u.Files {
		names = append(names, filepath.Base(change.Path))
	}
	if len(names) > 0 && preview {
		words = " It would change " + strings.Join(names, ", ") + "."
	} else if len(names) > 0 {
		words = " It changed " + strings.Join(names, ", ") + "."
	}
	for _, why := range u.FilesLeft {
		words += " " + why.Error() + "."
	}
	return words
}
