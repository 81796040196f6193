package workspace

import (
	"htmlclay/server/document"
	"htmlclay/wire"
	"htmlclay/wire/hub"
)

// hooks tell each document of the requests that may edit it.
func (w *Workspace) hooks() hub.Hooks {
	return hub.Hooks{
		Attaching: func(path string) error {
			if f := w.File(path); f != nil {
				return f.Document.Baseline()
			}
			_, err := w.HandlerFolder(path)
			return err
		},
		Began: func(r hub.Request) {
			if f := w.File(r.File); f != nil && r.Edits {
				f.Document.Begin(document.Request{ID: r.ID, Text: r.Text, Command: r.Command, Started: r.Started, InProcess: r.InProcess})
			}
		},
		Ending: func(r hub.Request, last wire.Frame) {
			f := w.File(r.File)
			if f == nil {
				return
			}
			if f.Document.End(r.ID, last.Type == wire.TypeDone) {
				w.putBack(f)
			}
			if r.Edits && last.Type == wire.TypeDone {
				f.Clients.RequestDone()
			}
		},
		Changed: w.changed.Raise,
	}
}
