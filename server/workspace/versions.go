package workspace

import (
	"errors"
	"fmt"
	"os"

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
	if f := w.File(path); f != nil {
		// With a full disk, the versions that were stored are still worth listing.
		_ = f.Document.Baseline()
	}
	list := []control.Version{}
	for v, err := range w.store.Versions(path) {
		if err != nil {
			return nil, err
		}
		if !v.Hidden {
			list = append(list, control.Version{Number: v.Number, Time: v.Time, Size: v.Size, Who: v.Who, Command: v.Command, Request: v.Request, Text: v.Text})
		}
	}
	if len(list) == 0 {
		return nil, missing(path + " has no history; it begins when the file is first opened")
	}
	return list, nil
}

// Content returns a version's bytes. Version 0 is the file as it is now, which is nothing if it is gone.
func (w *Workspace) Content(path string, number int) ([]byte, error) {
	if number != 0 {
		raw, err := w.store.Read(path, number)
		if errors.Is(err, history.ErrNoVersion) {
			err = missing(fmt.Sprintf("%s has no version %d; `htmlclay history` lists them", path, number))
		}
		return raw, err
	}
	opened, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer opened.Close()
	state, err := document.Read(opened)
	return state.Raw, err
}

// Diff compares two versions. A negative from means the version before to.
func (w *Workspace) Diff(path string, from, to int) ([]merge.Span, error) {
	versions, err := w.Versions(path)
	if err != nil {
		return nil, err
	}
	after, err := w.Content(path, to)
	if err != nil {
		return nil, err
	}
	for _, version := range versions {
		if from < 0 && (version.Number < to || to == 0) {
			from = version.Number
		}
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
