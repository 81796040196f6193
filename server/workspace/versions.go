package workspace

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/markup"
	"htmlclay/server/merge"
)

// missing is a history.ErrNoVersion that names what is missing.
type missing string

func (m missing) Error() string { return string(m) }
func (missing) Unwrap() error   { return history.ErrNoVersion }

// Versions lists a file's history, newest first. The file need be neither open nor there.
func (w *Workspace) Versions(path string) ([]control.Version, error) {
	path = w.Find(path)
	current := w.catchUp(path)
	list := []control.Version{}
	for v, err := range w.store.Versions(path) {
		if err != nil {
			return nil, err
		}
		if !v.Hidden {
			list = append(list, control.Version{
				Number: v.Number, Time: v.Time, Size: v.Size, Who: v.Who, Command: v.Command, Request: v.Request, Text: v.Text,
				Current: v.Etag == current && current != "",
			})
			if v.Etag == current {
				current = ""
			}
		}
	}
	if len(list) == 0 {
		return nil, missing(path + " has no history; it begins when the file is first opened")
	}
	return list, nil
}

// catchUp adds the file as it is now to its history, if it has one, and returns its etag. A missing file has none.
// With a full disk, the versions that were stored are still worth listing, so it reports no error.
func (w *Workspace) catchUp(path string) (etag string) {
	f := w.File(path)
	if f != nil && f.Document.Baseline() == nil && f.Document.Info().Problem == "" {
		if state, err := f.Document.Current(); err == nil {
			return state.Etag
		}
	}
	newest := w.NewestVersions(path)
	if len(newest) == 0 {
		return ""
	}
	raw, err := w.Content(path, 0)
	if err != nil || raw == nil {
		return ""
	}
	if etag = history.Etag(raw); f == nil && etag != newest[0].Etag {
		_ = w.withDocument(path, (*document.Document).Baseline)
	}
	return etag
}

// NewestVersions gives the last few versions. Any news in a file's history shows in them.
func (w *Workspace) NewestVersions(path string) (newest []history.Version) {
	const few = 4
	for v, err := range w.store.Versions(path) {
		if err == nil && !v.Hidden {
			newest = append(newest, v)
		}
		if len(newest) == few {
			break
		}
	}
	return newest
}

// Content returns a version's bytes. Version 0 is the file as it is now, which is nothing if it is gone.
func (w *Workspace) Content(path string, number int) ([]byte, error) {
	path = w.Find(path)
	if number != 0 {
		raw, err := w.store.Read(path, number)
		if errors.Is(err, history.ErrNoVersion) {
			err = missing(fmt.Sprintf("%s has no version %d; `htmlclay history` lists them", path, number))
		}
		return raw, err
	}
	state, err := document.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return state.Raw, err
}

// Preview returns a version as UTF-8, with the files that it loads inside, as they are now.
func (w *Workspace) Preview(path string, number int) ([]byte, error) {
	path = w.Find(path)
	raw, err := w.Content(path, number)
	if err != nil {
		return nil, err
	}
	text, encoding := markup.Decode(raw)
	if whole, err := w.withFilesInside(path, text, encoding); err == nil {
		return whole.HTML, nil
	}
	return text, nil // too large with them
}

// Diff compares two versions. A negative from means the version before to.
func (w *Workspace) Diff(path string, from, to int) ([]merge.Span, error) {
	path = w.Find(path)
	if from < 0 {
		versions, err := w.Versions(path)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(versions, func(v control.Version) bool { return v.Number < to || to == 0 }); i >= 0 {
			from = versions[i].Number
		}
	}
	after, err := w.Content(path, to)
	if err != nil {
		return nil, err
	}
	var before []byte
	if from >= 0 {
		if before, err = w.Content(path, from); err != nil {
			return nil, err
		}
	}
	beforeText, _ := markup.Decode(before)
	afterText, _ := markup.Decode(after)
	return append(merge.Diff(beforeText, afterText), w.filesDiff(path, from, to)...), nil
}
