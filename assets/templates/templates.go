// Package templates makes the starter pages. Each is one self-contained file.
package templates

import (
	"bytes"
	"embed"
	"fmt"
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
