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

// ExpectTargets does the slow part of WithLines while the person is still typing.
func (f *File) ExpectTargets() {
	f.workspace.running.Go(func() {
		if state, err := f.Document.Current(); err == nil {
			f.targets.Prepare(state.Text)
		}
	})
}

// WithLines completes the targets in a tab's encoded frame, from the file as it is on disk.
func (f *File) WithLines(encoded []byte) []byte {
	if !target.AreIn(encoded) {
		return encoded
	}
	frame, err := wire.Parse(encoded)
	state, unreadable := f.Document.Current()
	if err != nil || unreadable != nil || frame.Payload == nil {
		return encoded
	}
	frame.Payload = f.targets.Complete(state.Text, frame.Payload)
	return wire.JSON(frame)
}

// loadedFiles lists the resolved paths of the files that the page loads.
func (f *File) loadedFiles() []string {
	state, err := f.Document.Current()
	if err != nil {
		return nil
	}
	return f.loaded.Paths(state.Text)
}
