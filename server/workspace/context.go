package workspace

import (
	"errors"
	"net/url"
	"slices"

	"htmlclay/server/markup"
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
func (f *File) loadedFiles() (paths []string) {
	state, err := f.Document.Current()
	if err != nil {
		return nil
	}
	sites := f.workspace.Sites
	page, _ := url.Parse(sites.URLPath(f.Path)) // it is escaped
	for _, address := range markup.Addresses(state.Text) {
		loaded, err := page.Parse(address)
		if err != nil || loaded.IsAbs() || loaded.Host != "" {
			continue
		}
		path, err := sites.Locate(loaded.Path)
		if err == nil {
			path, err = sites.Reach(f.Anchor, path)
		}
		if err == nil {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
