package merge_test

import (
	"fmt"
	"strings"
	"testing"

	"htmlclay/server/merge"
	"htmlclay/server/merge/internal/reference"
)

const handWritten = `<!-- licence -->
<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01//EN">
<HTML LANG=en>
<title>Caf&eacute;</title>
<BODY Class='page'>
  <P>Fish &amp; chips &mdash; alpha &copy 2020
  <ul>
    <li>bravo
    <li data-id = 'x' >charlie&hellip;
    <li>delta
  </ul>
  <pre>
echo
</pre>
  <table><tr><td>foxtrot<td>golf</table>
  <svg viewbox="0 0 1 1"><path d='M0 0'/><text>hotel</text></svg>
  <noscript><p>Turn it on</noscript>
  <template><b>india</template>
  <div><b>juliet<p>kilo</b>lima</p></div>
  <p><i>mike<u>november</i>oscar</u></span> papa</p>
  <table>stray<tr><td>quebec</td></tr><em>out</em></table>
  <p>romeo
</BODY>
<!-- after the body -->
</HTML>
`

// typeInto loads source in a tab, changes the tab's DOM, and merges as each keystroke does.
func typeInto(t *testing.T, source string, replacements ...string) string {
	t.Helper()
	dom := inBrowser(t, source)
	edited := strings.NewReplacer(replacements...).Replace(dom)
	if edited == dom {
		t.Fatalf("%q is not in %q", replacements, dom)
	}
	merged, conflicts := mustMerge(t, dom, edited, source)
	if got, want := reference.Outline(parse(t, merged)), reference.Outline(parse(t, edited)); got != want || conflicts != nil {
		t.Fatalf("%q, with conflicts %v, parses as\n%s\nwant\n%s", merged, conflicts, got, want)
	}
	return merged
}

func TestOpeningAPageChangesNothing(t *testing.T) {
	for _, source := range []string{handWritten, strings.ReplaceAll(handWritten, "\n", "\r\n"), "plain", "<p>a<table></table>"} {
		if got, _ := mustMerge(t, source, inBrowser(t, source), source+"x"); got != source+"x" {
			t.Errorf("%q became %q", source, got)
		}
	}
}

func TestTypingChangesOnlyWhatWasTyped(t *testing.T) {
	for _, source := range []string{handWritten, strings.ReplaceAll(handWritten, "\n", "\r\n")} {
		for word := range strings.FieldsSeq("alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec romeo stray out") {
			if got, want := typeInto(t, source, word, word+" new"), strings.Replace(source, word, word+" new", 1); got != want {
				t.Errorf("after %s: got\n%s", word, got)
			}
		}
	}
}

func TestAShadowRootStaysInTheSource(t *testing.T) {
	const source = "<div><template shadowrootmode=open><slot></slot></template>a</div>"
	if got, _ := mustMerge(t, source, inBrowser(t, "<div><hr></div>"), source); got != strings.Replace(source, "a<", "<hr><", 1) {
		t.Errorf("got %q", got)
	}
	if ops, err := merge.Patch([]byte(inBrowser(t, "<div>a</div>")), []byte(source)); ops != nil || err != nil {
		t.Errorf("got %v, %v, want no ops", ops, err)
	}
}

func TestEditsFollowTheSource(t *testing.T) {
	for _, c := range []struct{ name, source, old, new, want string }{
		{"line ends", "<pre>a\r\nb</pre>\r\n", "b<", "b\nc<", "<pre>a\r\nb\r\nc</pre>\r\n"},
		{"a newline that starts a pre", "<pre>a</pre>", ">a<", ">\n\na<", "<pre>\n\na</pre>"},
		{"a move", "<ul><li CLASS=x>a &eacute;</li><li>b</li><li>c</li></ul>", `<li class="x">a é</li><li>b</li><li>c</li>`, `<li>b</li><li>c</li><li class="x">a é</li>`, "<ul><li>b</li><li>c</li><li CLASS=x>a &eacute;</li></ul>"},
		{"a split", "<P>a &eacute; b &ouml;</P>", " b", "</p><p>b", "<P>a &eacute;</p><p>b &ouml;</P>"},
		{"an item among omitted tags", "<ul><li>a<li>b</ul>", "<li>b", "<li>n</li><li>b", "<ul><li>a<li>n</li><li>b</ul>"},
		{"text after an omitted tag", "<p>a<div><p>b</div>", "b</p>", "b</p>c", "<p>a<div><p>b</p>c</div>"},
		{"a name that starts the old one", "<pre>one two</pre>\n<hr>", "<pre>one two</pre>", "<p>one two</p>", "<p>one two</p>\n<hr>"},
		{"words that came out of a table", "<div editable><table><thead><tr><th>a<th>b<tbody><tr><td>c</table></div>", "<table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>c</td></tr></tbody></table>", "<p>a b</p>", "<div editable><p>a b</p></div>"},
		{"a bare ampersand", "<p>R&</p>", "&amp;", "&amp;amp", "<p>R&amp;amp</p>"},
		{"a child for a self-closed tag", "<svg><g /></svg>", "<g>", "<g>a", "<svg><g>a</g></svg>"},
		{"an attribute on a self-closed tag", "<svg><g id=a /></svg>", `id="a"`, `id="b" x="1"`, `<svg><g id=b x="1" /></svg>`},
		{"an attribute on an implied tag", "<table><tr><td>a</table>", "<tbody>", `<tbody id="t">`, `<table><tbody id="t"><tr><td>a</table>`},
		{"text moved out of an unclosed table", "<table>a", "a<table>", "a b<table>", "<table>a b"},
		{"text moved out of a table", "<b><i>x</b></i><hr><table>a<tr><td>b</table>", "a<table>", "a c<table>", "<b><i>x</b></i><hr><table>a c<tr><td>b</table>"},
		{"words retyped in a table", "<p>x</p>\r\n<TABLE>\r\n R&amp;D caf&eacute; now\r\n<tr><td>b</table>", "café", "tea &amp; cake", "<p>x</p>\r\n<TABLE>\r\n R&amp;D tea &amp; cake now\r\n<tr><td>b</table>"},
		{"words deleted from two places in a table", "<table>one two <tr><td>b</tr>three four</table>", "two three ", "", "<table>one <tr><td>b</tr>four</table>"},
		{"all the text in a table deleted", "<hr><table>one<tr><td>b</table>", "one", "", "<hr><table><tr><td>b</table>"},
		{"words made bold in a table", "<table>one two<tr><td>b</table>", "two", "<b>two</b>", "<table>one <b>two</b><tr><td>b</table>"},
		{"an element in a table deleted", "<table><tr><td>b</tr><p>one</p><p>two</p></table>", "<p>one</p>", "", "<table><tr><td>b</tr><p>two</p></table>"},
		{"in a table and in its cell", "<table>one<tr><td>b</table>", "one<table><tbody><tr><td>b", "two<table><tbody><tr><td>c", "<table>two<tr><td>c</table>"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := typeInto(t, c.source, c.old, c.new); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestARegionKeepsItsTagWhenItsWordsGoIntoATable(t *testing.T) {
	const line = "<p>|a|b|</p>"
	const table = `<table>
    <thead>
      <tr><th>a</th><th>b</th></tr>
    </thead>
    <tbody>
      <tr><td>c</td><td>d</td></tr>
    </tbody>
  </table>
  <p><br></p>`
	const source = "<section id=s1>\n<div editable><p><br></p></div>\n</section>\n" +
		"<section id=s2>\n<div editable>\n  " + line + "\n</div>\n</section>\n" +
		"<section id=s3>\n<div editable><table><tr><td>a<td>b<tr><td>c<td>d</table></div>\n</section>\n"
	if got, want := typeInto(t, source, line, table), strings.Replace(source, line, table, 1); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestRegionsKeepTheirTagsWhenTheirWordsChangePlaces(t *testing.T) {
	const short, table = "<p>a</p>", "<table><tbody><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></tbody></table>"
	contents := []string{"<p><br></p>", short, "<h3>a</h3><p>e</p>", table, strings.Replace(table, "b<", "b x<", 1)}
	for _, heading := range [...]string{"", "<h2>Part</h2>"} {
		page := func(choice int) string {
			return "<section id=s1>" + heading + "<div editable>" + contents[choice%len(contents)] + "</div></section>\n" +
				"<section id=s2>" + heading + "<div editable>" + contents[choice/len(contents)] + "</div></section>"
		}
		for before := range len(contents) * len(contents) {
			for after := range len(contents) * len(contents) {
				if got, _ := mustMerge(t, inBrowser(t, page(before)), inBrowser(t, page(after)), page(before)); got != page(after) {
					t.Errorf("%q\nbecame %q\nnot    %q", page(before), got, page(after))
				}
			}
		}
	}
}

func TestAConflictKeepsTheSpellingOfWhatNobodyChanged(t *testing.T) {
	card := func(title, note string) string {
		return "<div class=card><h3>" + title + "</h3><p lang=fr>Caf&eacute; <img src=a.png></p><p class=note>" + note + "</p></div>"
	}
	base, mine := card("Acme", "Due")+card("Borg", "Due"), card("Acme", "Due today")+card("Borg", "Due")
	got, conflicts := mustMerge(t, inBrowser(t, base), inBrowser(t, mine), card("Zinc", "Due")+card("Borg", "Due"))
	if got != mine || len(conflicts) != 1 {
		t.Errorf("got %q with conflicts %v", got, conflicts)
	}
}

func TestAHugeRewriteOfMineKeepsTheirSpelling(t *testing.T) {
	const rows = 4000
	page := func(class, note string, reversed bool) string {
		var out strings.Builder
		out.WriteString("<!-- by hand -->\r\n<!doctype html>\r\n<P>" + note + "</P>\r\n<TABLE>")
		for i := range rows {
			if reversed {
				i = rows - 1 - i
			}
			fmt.Fprintf(&out, "<TR lang=fr class='%s'><TD>Caf&eacute; w%dx %[1]s<TD><A href=%[2]d>more</A>", class, i)
		}
		return out.String() + "</TABLE>"
	}
	base, mine := page("old", "Note", false), page("new", "Note", true)
	for _, note := range [...]string{"Note", "Their note"} {
		got, conflicts := mustMerge(t, inBrowser(t, base), inBrowser(t, mine), page("old", note, false))
		if want := page("new", note, true); got != want || conflicts != nil {
			t.Errorf("got %.300q with %d conflicts\nwant %.300q", got, len(conflicts), want)
		}
	}
}
