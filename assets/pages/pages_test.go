package pages_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"htmlclay/assets/pages"
)

// textsAndLinks parses markup as a browser does.
func textsAndLinks(t *testing.T, markup string) (texts, links []string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			texts = append(texts, node.Data)
		}
		if node.Type == html.ElementNode && node.Data == "a" {
			i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "href" })
			links = append(links, node.Attr[i].Val)
		}
	}
	return texts, links
}

func TestNoticeShowsNamesAsText(t *testing.T) {
	var page strings.Builder
	err := pages.Notice(&page, pages.NoticeData{
		Title:   "<b>title</b>",
		Text:    "<i>text</i> &amp;",
		Command: "open <u>",
		HomeURL: "http://localhost:1212/",
		Links:   []pages.Link{{Label: "<s>.html", URL: "/a%20b.html"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	texts, links := textsAndLinks(t, page.String())
	for _, want := range []string{"<b>title</b>", "<i>text</i> &amp;", "open <u>", "<s>.html"} {
		if !slices.Contains(texts, want) {
			t.Errorf("the page lacks the text %q", want)
		}
	}
	if want := []string{"/a%20b.html", "http://localhost:1212/"}; !slices.Equal(links, want) {
		t.Errorf("links = %q, want %q", links, want)
	}
}

func TestCommandsAreSafeToPasteAndToShow(t *testing.T) {
	for path, want := range map[string]string{
		"/home/me/notes.htmlclay":    `htmlclay open /home/me/notes.htmlclay`,
		"/home/me/my notes.htmlclay": `htmlclay open '/home/me/my notes.htmlclay'`,
		"/home/me/it's $(x) <b>-->":  `htmlclay open '/home/me/it'\''s $(x) <b>-->'`,
	} {
		if got := pages.OpenCommand(path); got != want {
			t.Errorf("the command is %q, want %q", got, want)
		}
		_, links := textsAndLinks(t, pages.Banner(path, "http://localhost:1212/"))
		if !slices.Equal(links, []string{"http://localhost:1212/"}) {
			t.Errorf("links = %q, want only the one that it was given", links)
		}
	}
}
