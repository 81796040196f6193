package merge_test

import (
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge"
)

func TestDiffShowsWholeWordsAndPhrases(t *testing.T) {
	got := merge.Diff([]byte("<p>The quick brown fox 今天</p>"), []byte("<p>The quiet red fox 明天</p>"))
	want := []merge.Span{
		{Kind: "same", Text: "<p>The "},
		{Kind: "removed", Text: "quick brown"},
		{Kind: "added", Text: "quiet red"},
		{Kind: "same", Text: " fox "},
		{Kind: "removed", Text: "今"},
		{Kind: "added", Text: "明"},
		{Kind: "same", Text: "天</p>"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestDiffCoversWholeLinesAndElements(t *testing.T) {
	const plan, tidy = `<li id="plan"><p>Plan</p><i>x</i></li>`, `<li id="tidy"><p>Tidy</p><i>x</i></li>`
	tall := func(word string) string { return "<li>\r\n  <p>" + word + "</p>\r\n</li>\r\n" }
	for _, c := range []struct{ head, piece, tail string }{
		{"<ul>\n", "  " + plan + "\n", "  " + tidy + "\n</ul>"},
		{"<ul>\n  " + plan + "\n", "  " + tidy + "\n", "</ul>"},
		{"<ul>", plan, tidy + "</ul>"},
		{"<ul>" + plan, tidy, "</ul>"},
		{tall("one"), tall("two"), tall("three")},
		{"<p>See", `<img src="/_/a.png">`, "</p>"},
		{"", tall("one"), tall("two")},
		{"<main>\n  ", "<p>Noted</p>\n", "</main>"},
	} {
		short, long := []byte(c.head+c.tail), []byte(c.head+c.piece+c.tail)
		for kind, spans := range map[string][]merge.Span{"added": merge.Diff(short, long), "removed": merge.Diff(long, short)} {
			changed := slices.DeleteFunc(spans, func(span merge.Span) bool { return span.Kind == "same" })
			if want := []merge.Span{{Kind: kind, Text: c.piece}}; !slices.Equal(changed, want) {
				t.Errorf("got %q, want %q", changed, want)
			}
		}
	}
}

func checkDiff(t *testing.T, before, after string) {
	t.Helper()
	var old, current strings.Builder
	for _, span := range merge.Diff([]byte(before), []byte(after)) {
		if span.Kind != "added" {
			old.WriteString(span.Text)
		}
		if span.Kind != "removed" {
			current.WriteString(span.Text)
		}
	}
	if old.String() != before || current.String() != after {
		t.Fatalf("the diff of %.500q and %.500q does not add up to them", before, after)
	}
}

func TestDiffAddsUpToBothTexts(t *testing.T) {
	for seed := range 60 {
		a := newAuthor(seed)
		source := page(a.blocks(1 + 3*seed)...)
		checkDiff(t, inBrowser(t, source), a.edited(t, source, 5, allEdits))
		checkDiff(t, source, page(a.blocks(seed)...))
	}
}
