package workspace

import (
	"slices"

	"htmlclay/server/document"
	"htmlclay/server/markup"
	"htmlclay/server/target"
)

// Insert adds blocks of HTML to the file as the person's own edit: after the element at the end of the
// first path, or else at the end of the page's content.
func (f *File) Insert(blocks string, paths [][]target.Step) error {
	state, err := f.Document.Current()
	if err != nil {
		return err
	}
	at, added := endOfContent(state.Text), blocks+"\n"
	if len(paths) > 0 {
		if after, found := target.After(state.Text, paths[0]); found {
			at, added = after, "\n"+blocks
		}
	}
	text := slices.Concat(state.Text[:at], []byte(added), state.Text[at:])
	_, err = f.Document.Save(document.Save{Text: text, Base: state.Etag, Check: func(document.State) error { return nil }})
	return err
}

func endOfContent(page []byte) int {
	if at := markup.EndTagAt(page, "main", "body", "html"); at >= 0 {
		return at
	}
	return len(page)
}
