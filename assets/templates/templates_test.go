package templates_test

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"htmlclay/assets/templates"
)

func TestTitleStaysText(t *testing.T) {
	const title = `</title><img src=x> & "{{.}}" 日本語`
	for _, name := range templates.Names() {
		t.Run(name, func(t *testing.T) {
			page, err := templates.Page(name, title)
			if err != nil {
				t.Fatal(err)
			}
			root, err := html.Parse(bytes.NewReader(page))
			if err != nil {
				t.Fatal(err)
			}
			titled := 0
			for node := range root.Descendants() {
				if node.Type == html.TextNode && node.Data == title {
					titled++
				}
			}
			if titled != 2 {
				t.Errorf("the title is the text of %d elements, want <title> and <h1>", titled)
			}
		})
	}
}

func TestUnknownNameListsTheChoices(t *testing.T) {
	for _, name := range []string{"", "layout", "../templates", "*"} {
		_, err := templates.Page(name, "Title")
		if err == nil || !strings.Contains(err.Error(), "notes, kanban, report") {
			t.Errorf("Page(%q): got error %v", name, err)
		}
	}
}
