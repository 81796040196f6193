package workspace

import (
	"errors"

	"htmlclay/server/data"
	"htmlclay/server/document"
	"htmlclay/server/markup"
)

// ErrStale refuses a write to a file that has changed since its writer read it.
var ErrStale = errors.New("the file has changed since that ETag; read it again, and send the change anew")

// Data is a page's data, and the etag of the file that it came from.
type Data struct {
	JSON    []byte
	Etag    string
	Changed bool
}

// ReadData reads a page's data by these rules, or with none by its own. The page need not be open.
func (w *Workspace) ReadData(path, rules string) (Data, error) {
	state, err := w.StateOf(path)
	if err != nil {
		return Data{}, err
	}
	w.dataReadsOf(path).note(state.Etag)
	return dataOf(state, rules)
}

func dataOf(state document.State, rules string) (Data, error) {
	read, err := data.Read(markup.Strip(state.Text), rules)
	return Data{JSON: read, Etag: state.Etag}, err
}

// DataWrite is JSON for a page.
type DataWrite struct {
	Rules string
	Body  []byte
	// IfMatch is that header, if there is one.
	IfMatch []string
	// Writer is who history names.
	Writer string
}

// WriteData puts data in a page, and returns its data as they are then. The page need not be open.
func (w *Workspace) WriteData(path string, write DataWrite) (written Data, err error) {
	var state document.State
	changed, reads := false, w.dataReadsOf(path)
	var read []string
	if write.IfMatch == nil {
		read = reads.etags()
	}
	err = w.withDocument(path, func(d *document.Document) (err error) {
		state, changed, err = d.Edit(document.Edit{Command: write.Writer, Text: "Set the page's data", Read: read, Make: func(state document.State) ([]byte, error) {
			if write.IfMatch != nil && !state.Matches(write.IfMatch) {
				return nil, ErrStale
			}
			return data.Write(state.Text, write.Rules, write.Body)
		}})
		return err
	})
	if err != nil {
		return Data{Etag: state.Etag}, err
	}
	reads.answer(state.Etag)
	written, err = dataOf(state, write.Rules)
	written.Changed = changed
	return written, err
}
