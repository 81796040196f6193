// Package templates makes the starter pages. Each is one self-contained file.
package templates

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
)

//go:embed source
var source embed.FS

// Names lists the templates.
func Names() []string {
	return []string{"blank", "welcome", "notes", "kanban", "report"}
}

// Page returns the named template with title, which is plain text, as its title.
func Page(name, title string) ([]byte, error) {
	if !slices.Contains(Names(), name) {
		return nil, fmt.Errorf("there is no template named %q; choose one of %s", name, strings.Join(Names(), ", "))
	}
	// html/template would drop the comments, which are there for whoever edits the page.
	layout, err := template.New("layout.gohtml").
		Funcs(template.FuncMap{"include": include}).
		ParseFS(source, "source/layout.gohtml", "source/"+name+".gohtml")
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = layout.Execute(&page, title)
	return page.Bytes(), err
}

// Write makes a file of the named template, and its folder. It fails with fs.ErrExist rather than overwrite a file.
func Write(path, name, title string) error {
	page, err := Page(name, title)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(page)
	return errors.Join(err, file.Close())
}

// include returns a style sheet or script, indented to sit inside its tag.
func include(name string) (string, error) {
	text, err := source.ReadFile("source/" + name)
	var indented strings.Builder
	for line := range strings.Lines(string(text)) {
		if line != "\n" {
			indented.WriteString("    ")
		}
		indented.WriteString(line)
	}
	return strings.TrimSpace(indented.String()), err
}
