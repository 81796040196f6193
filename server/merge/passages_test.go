package merge_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge"
)

// replaced returns a text with each passage replaced by its Other.
func replaced(t testing.TB, text string, passages []merge.Passage) string {
	t.Helper()
	var out strings.Builder
	done := 0
	for _, p := range passages {
		if p.From < done || p.To < p.From || p.To > len(text) {
			t.Fatalf("the passages %v of %q overlap or are out of order", passages, text)
		}
		out.WriteString(text[done:p.From] + string(p.Other))
		done = p.To
	}
	return out.String() + text[done:]
}

func allPassages(conflicts []merge.Conflict) (passages []merge.Passage) {
	for _, c := range conflicts {
		passages = append(passages, c.Passages...)
	}
	slices.SortStableFunc(passages, func(a, b merge.Passage) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	return passages
}

// marked shows each passage of a text as [mine|other].
func marked(t testing.TB, text string, passages []merge.Passage) string {
	t.Helper()
	passages = slices.Clone(passages)
	for i, p := range passages {
		passages[i].Other = []byte("[" + text[p.From:p.To] + "|" + string(p.Other) + "]")
	}
	return replaced(t, text, passages)
}

func TestPassagesAreWholeWordsTagsAndElements(t *testing.T) {
	for _, want := range []string{
		"<p>on [Monday|Mondays] at ten</p>",
		"<p>[Feed the cat|Walk the dog] before you leave for [work|school]</p>",
		"<p>caf[&eacute;|&egrave;]</p>",
		"[<a href='a b'>|<a href='a c'>]link</a>",
		"<ul><li>one</li>[|<li>two</li>]<li>three</li></ul>",
		"<hr>[<p>one and two</p>|<h2>one and two</h2>]",
		"<p>a [very long phrase|<b>very long phrase</b>] here</p>",
		"<p>[one<br>|]two</p>",
	} {
		var text, other strings.Builder
		for part := range strings.SplitSeq(want, "]") {
			same, both, _ := strings.Cut(part, "[")
			mine, theirs, _ := strings.Cut(both, "|")
			text.WriteString(same + mine)
			other.WriteString(same + theirs)
		}
		if got := marked(t, text.String(), merge.Passages([]byte(text.String()), []byte(other.String()))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func checkPassages(t *testing.T, text, other string) {
	t.Helper()
	if got := replaced(t, text, merge.Passages([]byte(text), []byte(other))); got != other {
		t.Fatalf("the passages turn %.500q into %.500q, not %.500q", text, got, other)
	}
}

func TestPassagesAddUpToTheOtherText(t *testing.T) {
	for seed := range 60 {
		a := newAuthor(seed)
		source := page(a.blocks(1 + 3*seed)...)
		checkPassages(t, inBrowser(t, source), a.edited(t, source, 5, allEdits))
		checkPassages(t, source, page(a.blocks(seed)...))
	}
}

func TestEachConflictHasItsPassages(t *testing.T) {
	for _, s := range []scenario{
		{"a word", "<p>on Monday</p>", "<p>on Tuesday</p>", "<p>on R&amp;D day</p>", "<p>on [Tuesday|R&amp;D day]</p>"},
		{
			"two in a paragraph", "<p>Ann comes on Monday</p>", "<p>Bob comes on Friday</p>", "<p>Eve comes on Sunday</p>",
			"<p>[Bob|Eve] comes on [Friday|Sunday]</p>",
		},
		{"a deleted element", "<p>a</p><p>b</p><hr>", "<p>a</p><p>b x</p><hr>", "<p>a</p><hr>", "<p>a</p>[<p>b x</p>|]<hr>"},
	} {
		got, conflicts := mustMerge(t, s.base, s.mine, s.theirs)
		if got = marked(t, got, allPassages(conflicts)); got != s.want {
			t.Errorf("%s: got  %s\nwant %s", s.name, got, s.want)
		}
	}
}
