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
	done := 0
	for _, p := range passages {
		if p.From < done || p.To < p.From || p.To > len(text) {
			t.Fatalf("the passages %v of %q overlap or are out of order", passages, text)
		}
		done = p.To
	}
	return string(merge.Replace([]byte(text), passages))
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
		"[<a title='a > b'>|<a title='a > c'>]link</a>",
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

// checkMarked wants each passage of a conflict as [mine|theirs].
func checkMarked(t *testing.T, count int, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			got, conflicts := mustMerge(t, s.base, s.mine, s.theirs)
			if got = marked(t, got, allPassages(conflicts)); got != s.want || len(conflicts) != count {
				t.Errorf("got  %s in %d conflicts\nwant %s", got, len(conflicts), s.want)
			}
		})
	}
}

func TestAConflictIsAWholePhraseOrElement(t *testing.T) {
	checkMarked(t, 1, []scenario{
		{"a word", "<p>on Monday</p>", "<p>on Tuesday</p>", "<p>on R&amp;D day</p>", "<p>on [Tuesday|R&amp;D day]</p>"},
		{
			"sentences with small words in common", "<p>First. Feed the cat at noon. Last.</p>",
			"<p>First. Walk the dog at six. Last.</p>", "<p>First. Close the door at night. Last!</p>",
			"<p>First. [Walk the dog at six|Close the door at night]. Last!</p>",
		},
		{
			"sentences that each keep a word", "<p>Call the bank</p>", "<p>Email the bank today</p>", "<p>Visit the office</p>",
			"<p>[Email the bank today|Visit the office]</p>",
		},
		{"a deleted element", "<p>a</p><p>b</p><hr>", "<p>a</p><p>b x</p><hr>", "<p>a</p><hr>", "<p>a</p>[<p>b x</p>|]<hr>"},
		{"my deletion", "<p>a</p><p>b</p><hr>", "<p>a</p><hr>", "<p>a</p><p>b x</p><hr>", "<p>a</p>[|<p>b x</p>]<hr>"},
		{"an attribute", "<a href=a>x</a>", `<a href="b" rel="me">x</a>`, "<a href=c>x</a>", `[<a href=b rel="me">|<a href=c rel="me">]x</a>`},
		{
			"a move", "<p>a</p><p>b</p><p>c</p><p>d</p><p>e</p>", "<p>b</p><p>c</p><p>a x</p><p>d</p><p>e</p>", "<p>b</p><p>c</p><p>d</p><p>e</p><p>a</p>",
			"<p>b</p><p>c</p>[<p>a x</p>|]<p>d</p><p>e</p>[|<p>a x</p>]",
		},
		{
			"omitted end tags", "<ul><li>a<li>b<li>c</ul>", "<ul><li>a<li>c</ul>", "<ul><li>a<li>b x<li>c</ul>",
			"<ul><li>a[|<li>b x</li>]<li>c</ul>",
		},
	})
	checkMarked(t, 2, []scenario{{
		"two in a paragraph", "<p>Ann comes on Monday</p>", "<p>Bob comes on Friday</p>", "<p>Eve comes on Sunday</p>",
		"<p>[Bob|Eve] comes on [Friday|Sunday]</p>",
	}})
}

func TestDoubtIsAConflictOfOnePassage(t *testing.T) {
	checkMarked(t, 1, []scenario{
		{
			"another row in the place of mine", "<ul><li>Dune, invoice sent</li><li>Cyan, invoice sent</li></ul>",
			"<ul><li>Dune, invoice sent PAID</li><li>Cyan, invoice sent</li></ul>", "<ol><li>Zeta, invoice sent</li><li>Cyan, invoice sent</li></ol>",
			"<ol><li>[Dune, invoice sent PAID|Zeta, invoice sent]</li><li>Cyan, invoice sent</li></ol>",
		},
		{
			"sorted lines", "<pre>card to Eve, soon\ncard to Bob, soon\ncard to Ann, soon</pre>",
			"<pre>card to Eve, soon\ncard to Bob, soon\ncard to Ann, soon PAID</pre>", "<pre>card to Ann, soon\ncard to Bob, soon\ncard to Eve, soon</pre>",
			"<pre>[card to Eve, soon\ncard to Bob, soon\ncard to Ann, soon PAID|card to Ann, soon\ncard to Bob, soon\ncard to Eve, soon]</pre>",
		},
		{
			"a word before some that became a list", "<p>We bought apples, bread and some cheese for the party.</p>",
			"<p>We bought apples, rye bread and some cheese for the party.</p>",
			"<p>We bought the following for the party.</p><ul><li>Apples</li><li>Bread</li><li>Cheese</li></ul>",
			"<p>We bought [apples, rye bread and some cheese|the following] for the party.</p><ul><li>[|Apples]</li><li>[|Bread]</li><li>[|Cheese]</li></ul>",
		},
		{
			"sorted rules stay whole", "<style>\n.a { color: red; top: 0; }\n.b { color: red; top: 0; }\n.c { color: blue; top: 0; }\n</style>",
			"<style>\n.a { color: green; top: 0; }\n.b { color: red; top: 0; }\n.c { color: blue; top: 0; }\n</style>",
			"<style>\n.c {\n color: blue;\n top: 0;\n}\n.b {\n color: red;\n top: 0;\n}\n.a {\n color: red;\n top: 0;\n}\n</style>",
			"<style>\n[.a { color: green; top: 0; }\n.b { color: red; top: 0; }\n.c { color: blue; top: 0; }\n|" +
				".c {\n color: blue;\n top: 0;\n}\n.b {\n color: red;\n top: 0;\n}\n.a {\n color: red;\n top: 0;\n}\n]</style>",
		},
		{
			"brackets stay in pairs", "<script>\nfunction add(a, b) { return a + b; }\nfunction sub(a, b) { return a - b; }\nconst size = 10;\n</script>",
			"<script>\nfunction add(a, b) { return a + b + 1; }\nfunction sub(a, b) { return a - b; }\nconst size = 10;\n</script>",
			"<script>\nconst SIZE = 10;\nconst sub = (a, b) => a - b;\nconst add = (a, b) => a + b;\n</script>",
			"<script>[\nfunction add(a, b) { return a + b + 1; }\nfunction sub(a, b) { return a - b; }\nconst size = 10;\n|" +
				"\nconst SIZE = 10;\nconst sub = (a, b) => a - b;\nconst add = (a, b) => a + b;\n]</script>",
		},
		{
			"an item that became data", "<ul><li>Emma by Austen</li><li>Ulysses by Joyce</li></ul>", "<ul><li>Emma by Austen</li><li>Ulysses by James Joyce</li></ul>",
			`<ul></ul><script>show([{title:"Emma",by:"Austen"},{title:"Ulysses",by:"Joyce"}])</script>`,
			`<ul>[<li>Ulysses by James Joyce</li>|]</ul><script>show([{title:"Emma",by:"Austen"},{title:"Ulysses",by:"Joyce"}])</script>`,
		},
		{
			"a sentence that they moved and I deleted", "<p>Keep all of this here. Pack warm socks</p><p>Second one stays as well.</p>",
			"<p>Keep all of this here.</p><p>Second one stays as well.</p>", "<p>Keep all of this here.</p><p>Second one stays as well. Pack warm socks</p>",
			"<p>Keep all of this here.</p><p>Second one stays as well. [|Pack warm socks]</p>",
		},
	})
}

func TestTextThatIsBroughtBackHasOneOrigin(t *testing.T) {
	base, mine, theirs := []byte("<hr>"), []byte("<hr><p>Call Ann</p>"), []byte("<hr><p>Call Bob</p>")
	if got, conflicts, _ := merge.Merge(base, mine, theirs); string(got) != "<hr><p>Call Ann</p><p>Call Bob</p>" || conflicts != nil {
		t.Errorf("Merge gave %s and %v", got, conflicts)
	}
	got, conflicts, _ := merge.Again(base, mine, theirs)
	if shown := marked(t, string(got), allPassages(conflicts)); shown != "<hr>[<p>Call Ann</p>|<p>Call Bob</p>]" {
		t.Errorf("Again gave %s", shown)
	}
}

func TestWhatBothAddedIsThereOnce(t *testing.T) {
	checkMarked(t, 0, []scenario{
		{"after more of theirs", "<p>a z</p>", "<p>a plum z</p>", "<p>a fig plum z</p>", "<p>a fig plum z</p>"},
		{"after more of mine", "<p>a z</p>", "<p>a fig plum z</p>", "<p>a plum z</p>", "<p>a fig plum z</p>"},
		{"a paragraph in two places", "<p>a</p><p>b</p>", "<p>a</p><p>plum</p><p>b</p>", "<p>a</p><p>b</p><p>plum</p>", "<p>a</p><p>b</p><p>plum</p>"},
		{"one word in two rows", "<p>Ann</p><p>Bob</p>", "<p>Ann PAID</p><p>Bob</p>", "<p>Ann</p><p>Bob PAID</p>", "<p>Ann PAID</p><p>Bob PAID</p>"},
		{
			"they move and join what I edit", "<p>one two three</p><p>four five six</p><p>seven eight nine</p>",
			"<p>one two x three</p><p>four five six</p><p>seven eight nine</p>", "<p>seven eight nine</p><p>one two three four five six</p>",
			"<p>seven eight nine</p><p>one two x three four five six</p>",
		},
		{
			"they move and split what I edit", "<p>one two three four</p><p>five</p><p>six</p>",
			"<p>one two three x four</p><p>five</p><p>six</p>", "<p>five</p><p>six</p><p>one two</p><p>three four</p>",
			"<p>five</p><p>six</p><p>one two</p><p>three x four</p>",
		},
	})
	checkMarked(t, 1, []scenario{
		{"with other neighbours", "<p>a b c z</p>", "<p>a plum b c z</p>", "<p>a b c plum z</p>", "<p>a [plum |]b c[| plum] z</p>"},
		{
			"a paragraph with a word more", "<p>a</p><p>b</p>", "<p>a</p><p>ripe plum</p><p>b</p>", "<p>a</p><p>b</p><p>ripe red plum</p>",
			"<p>a</p>[<p>ripe plum</p>|]<p>b</p>[|<p>ripe red plum</p>]",
		},
		{
			"they join what I edit to a paragraph elsewhere", "<p>one two three</p><p>four</p><p>five six seven eight nine</p>",
			"<p>one x two three</p><p>four</p><p>five six seven eight nine</p>", "<p>four</p><p>five six seven eight nine one two three</p>",
			"[<p>one x two three</p>|]<p>four</p><p>five six seven eight nine [|one two three]</p>",
		},
	})
}
