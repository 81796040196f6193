package workspace

import (
	"bytes"
	"slices"
	"strings"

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
	at := endOfContent(state.Text)
	added := indented(blocks, indentAt(bytes.TrimSpace(state.Text[:at]))) + "\n"
	if line := bytes.TrimRight(state.Text[:at], " \t"); bytes.HasSuffix(line, []byte("\n")) {
		at = len(line)
	}
	if len(paths) > 0 {
		if after, found := target.After(state.Text, paths[0]); found {
			at, added = after, "\n"+indented(blocks, indentAt(state.Text[:after]))
		}
	}
	text := slices.Concat(state.Text[:at], []byte(added), state.Text[at:])
	_, err = f.Document.Save(document.Save{Text: text, Base: state.Etag, Check: func(document.State) error { return nil }})
	return err
}

// indentAt gives the indentation of the last line of text.
func indentAt(text []byte) string {
	line := text[bytes.LastIndexByte(text, '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// indented indents the lines that start with a tag, which leaves those of a block of code as they are.
func indented(blocks, indent string) string {
	var out strings.Builder
	for line := range strings.Lines(blocks) {
		if tag := strings.TrimLeft(line, " "); strings.HasPrefix(tag, "<") && !strings.HasPrefix(tag, "</code>") {
			out.WriteString(indent)
		}
		out.WriteString(line)
	}
	return out.String()
}

func endOfContent(page []byte) int {
	if at := markup.EndTagAt(page, "main", "body", "html"); at >= 0 {
		return at
	}
	return len(page)
}
