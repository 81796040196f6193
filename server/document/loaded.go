package document

import (
	"log/slog"
	"path/filepath"
	"strings"

	"htmlclay/server/history"
)

// Loaded is the files that the page loads. What a request does to them is part of that request. *loaded.Files is one.
type Loaded interface {
	// Mark puts them in history, and returns their etags by path.
	Mark(page []byte) map[string]string
	// Since versions those that differ from a mark.
	Since(mark map[string]string, by history.Version) []history.FileChange
	// TakeBack undoes changes. It returns those that this makes, and why it had to leave any.
	TakeBack(changes []history.FileChange, by history.Version, preview bool) (made []history.FileChange, left []error)
}

type nothingLoaded struct{}

func (nothingLoaded) Mark([]byte) map[string]string { return nil }

func (nothingLoaded) Since(map[string]string, history.Version) []history.FileChange { return nil }

func (nothingLoaded) TakeBack([]history.FileChange, history.Version, bool) ([]history.FileChange, []error) {
	return nil, nil
}

// claimFiles gives a request that has ended the changes of the page's files since it began.
func (d *Document) claimFiles(ended *request) {
	changes := d.loaded.Since(ended.Files, ended.label(history.Version{}))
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
