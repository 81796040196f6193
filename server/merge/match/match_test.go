package match_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge/align"
	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// page is a parsed source.
type page struct{ *tree.Node }

func parse(t *testing.T, source string) page {
	t.Helper()
	root, err := tree.NewReader([]byte(source)).Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return page{root}
}

// name describes some siblings by the name of the first, and their text.
func (p page) name(where align.Span) string {
	var words []string
	for leaf := range p.Leaves(where.From, where.To) {
		if leaf.Part == tree.Characters {
			words = append(words, strings.Fields(string(leaf.Text()))...)
		}
	}
	return p.At(where.From).Name() + "(" + strings.Join(words, " ") + ")"
}

// links describes all links, as "old > new". One that moved has ">>", and one in doubt ends in "?".
func links(t *testing.T, matching func(before, after *tree.Node) *match.Matching, before, after string) (found []string) {
	t.Helper()
	old, changed := parse(t, before), parse(t, after)
	m := matching(old.Node, changed.Node)
	var visit func(l match.Link, arrow string)
	visit = func(l match.Link, arrow string) {
		doubt := map[bool]string{true: "?"}[l.Doubtful]
		found = append(found, old.name(l.Old)+arrow+changed.name(l.New)+doubt)
		if l.Kind == match.Equal {
			return
		}
		content := m.Inside(l)
		for _, kept := range content.Kept {
			visit(kept, " > ")
		}
		for _, departed := range content.Departed {
			visit(departed, " >> ")
		}
	}
	visit(m.Root(), " > ")
	return found
}

// Of two that change places, either may be the one that moved: "~" allows both.
func TestWhatBecameWhat(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{
			"one rare word says more than many common ones",
			"<p>Ann owes us a lot of money<p>Bob owes us a lot of money<p>Eve owes us a lot of money",
			"<p>Bob owes us a lot of money<p>Eve owes us a lot of money<p>Ann paid",
			"p(Ann owes us a lot of money) >> p(Ann paid)",
		},
		{
			"two common words together",
			"<p>Ann Mon<p>Ann Tue<p>Bob Mon<p>Bob Tue", "<p>Ann Tue x<p>Bob Mon x<p>Bob Tue x<p>Ann Mon x",
			"p(Ann Mon) >> p(Ann Mon x)",
		},
		{
			"a name says more than a number that counts the rows",
			"<p>1 Eve<p>2 Ann<p>3 Bob", "<p>1 Ann<p>2 Bob<p>3 Eve", "p(1 Eve) >> p(3 Eve)",
		},
		{
			"an id says more than a word",
			"<p id=ann>open<p id=bob>done", "<p id=ann>done<p id=bob>open", "p(open) > p(done)",
		},
		{
			"an address tells pictures apart",
			"<p>x<img src=a><p>y<img src=b><p>z<img src=c>", "<p>u<img src=b><p>v<img src=c><p>w<img src=a>", "p(x) >> p(w)",
		},
		{"a wrapper is no move", "<p>one<p>two", "<div><p>one</div><div><p>two</div>", "p(two) > p(two)"},
		{"another name", "<ul><li>one<li>two</ul>", "<table><tr><td>one<tr><td>two</table>", "li(two) > tr(two)"},
		{
			"a heading, not its entry in the contents",
			"<h2>Cats</h2><h2>Dogs</h2>", "<nav><a>Cats</a> <a>Dogs</a></nav><h3>Cats</h3><h3>Dogs</h3>", "h2(Dogs) > h3(Dogs)",
		},
		{
			"a column stays when its cards leave",
			"<div><h2>Todo</h2><p>feed the cat</div><div><h2>Done</h2><p>nap</div>", "<div><h2>Todo</h2></div><div><h2>Done</h2><p>nap<p>feed the cat</div>",
			"div(Todo feed the cat) > div(Todo)",
		},
		{
			"a paragraph goes with its heading",
			"<h2>Eve</h2><p>no plans yet<h2>Ann</h2><p>no plans yet", "<h2>Ann</h2><p>no plans yet A<h2>Eve</h2><p>no plans yet E",
			"p(no plans yet) ~ p(no plans yet A)",
		},
		{
			"a cell stays in its column",
			"<table><tr><th>a<th>b<tr><td>Ann<td>yes<td>no</table>", "<table><tr><th>a<th>b<tr><td>Ann<td>no<td>yes</table>", "td(yes) > td(no)",
		},
		{"a split", "<p>one two three<p>end", "<p>one<p>two three<p>end", "p(one two three) > p(one two three)"},
		{"a join", "<p>one two<p>three<p>end", "<p>one two three<p>end", "p(one two three) > p(one two three)"},
		{"twins that moved are in doubt", "<p>same<p>same<p>Ann<p>Bob", "<p>Bob<p>Ann<p>same<p>same", "p(same) ~ p(same)?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := links(t, match.Words, c.before, c.after)
			stayed, moved := strings.Replace(c.want, "~", ">", 1), strings.Replace(c.want, "~", ">>", 1)
			if !slices.Contains(found, stayed) && !slices.Contains(found, moved) {
				t.Errorf("%s is not among\n%s", c.want, strings.Join(found, "\n"))
			}
		})
	}
}

func TestANewItemIsNotTakenForADeletedLookAlike(t *testing.T) {
	item := func(name string) string { return "<li>Send the invoice to " + name }
	for _, link := range links(t, match.Words, item("Ann")+item("Bob")+item("Eve"), item("Bob")+item("Eve")+item("Zoe")) {
		if strings.HasPrefix(link, "li(Send the invoice to Ann)") {
			t.Errorf("got %s", link)
		}
	}
}

func TestOnlyAPatchLinksInlineElementsAmongWords(t *testing.T) {
	const before, after, link = "<p>see <a href=x>this</a> now", "<p>look at <a href=x>this</a> later", "a(this) > a(this)"
	if !slices.Contains(links(t, match.Nodes, before, after), link) || slices.Contains(links(t, match.Words, before, after), link) {
		t.Errorf("only Nodes should have %s", link)
	}
}

func TestEachRowOfALongListIsFound(t *testing.T) {
	const count = 3000
	var before, after strings.Builder
	for i := range count {
		fmt.Fprintf(&before, "<li>Order r%dx is on its way</li>\n", i)
		fmt.Fprintf(&after, "<li class=new><b>%d.</b> Order r%dx is on its way</li>\n", i+1, i*7%count)
	}
	rows := 0
	for _, link := range links(t, match.Words, before.String(), after.String()) {
		if words := strings.Fields(link); words[0] == "li(Order" {
			rows++
			if words[1] != words[9] {
				t.Fatalf("got %s", link)
			}
		}
	}
	if rows != count {
		t.Errorf("%d of %d rows are linked", rows, count)
	}
}
