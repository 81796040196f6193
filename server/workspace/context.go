package workspace

import (
	"errors"

	"htmlclay/server/target"
	"htmlclay/wire"
)

// This file is what an agent is told about a page, beyond its text.

const (
	maxErrors    = 20
	maxErrorText = 1000
	maxTargets   = 200
)

// NoteErrors keeps a tab's latest script errors, in place of any earlier report.
func (f *File) NoteErrors(messages []string) {
	var kept []string
	for _, message := range messages[max(0, len(messages)-maxErrors):] {
		kept = append(kept, wire.Cut(message, maxErrorText))
	}
	f.scriptErrors.Store(&kept)
}

// ScriptErrors gives the errors that the file's page has had since it was last loaded.
func (w *Workspace) ScriptErrors(path string) ([]string, error) {
	f := w.File(path)
	if f == nil {
		return nil, errNotOpen
	}
	if f.Document.Info().Tabs == 0 {
		return nil, errors.New("no tab shows it, so its scripts are not running")
	}
	if messages := f.scriptErrors.Load(); messages != nil {
		return *messages, nil
	}
	return nil, nil
}

// Locate finds elements of a tab in the file as it is on disk.
func (f *File) Locate(paths [][]target.Step) ([]target.Place, error) {
	if len(paths) > maxTargets {
		return nil, errors.New("too many targets")
	}
	state, err := f.Document.Current()
	if err != nil {
		return nil, err
	}
	return target.Locate(state.Text, paths)
}

// loadedFiles lists the resolved paths of the files that the page loads.
func (f *File) loadedFiles() []string {
	state, err := f.Document.Current()
	if err != nil {
		return nil
	}
	return f.loaded.Paths(state.Text)
}
