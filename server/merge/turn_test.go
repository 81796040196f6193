package merge_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestMyRewriteTakesTheirSmallEditAndKeepsTheirBytes(t *testing.T) {
	const base = "<ul><li>Cy</li><li>Bo &amp; Jo</li><li>Al</li></ul>"
	const sorted = `<ul><li class="a">Al</li><li class="a">Bo &amp; Jo</li><li class="a">Cy</li></ul>`
	check(t, false, []scenario{
		{
			"their new item", base, sorted, "<!doctype html><UL><li>Cy</li><li>New</li><li>Bo & Jo</li><li>Al</li></UL>",
			`<!doctype html><UL><li class="a">Al</li><li class="a">Bo & Jo</li><li class="a">Cy</li><li>New</li></UL>`,
		},
		{"their deletion", base, sorted, "<ul><li>Cy</li><li>Al</li></ul>", `<ul><li class="a">Al</li><li class="a">Cy</li></ul>`},
		{
			"their first word", base, "<ul><li>1. Cy</li><li>2. Bo &amp; Jo</li><li>3. Al</li></ul>", strings.Replace(base, "Cy", "Dear Cy", 1),
			"<ul><li>1. Dear Cy</li><li>2. Bo &amp; Jo</li><li>3. Al</li></ul>",
		},
		{"an earlier stage of my typing", "<p>a<p>b<p>c", "<p>a one two<p>b x<p>c y", "<p>a one tw<p>b<p>c", "<p>a one two<p>b x<p>c y"},
	})
	checkMarked(t, 1, []scenario{{
		"a conflict keeps mine", base, strings.Replace(sorted, "Jo", "Flo", 1), "<UL><li>Cy</li><li>Bo & Max</li><li>Al</li></UL>",
		`<UL><li class="a">Al</li><li class="a">Bo & [Flo|Max]</li><li class="a">Cy</li></UL>`,
	}})
}

func TestBothSidesOfAConflictSuitTheirParent(t *testing.T) {
	const (
		table = "<table><tbody><tr><td>Acme</td><td>sent</td></tr><tr><td>Borg</td><td>late</td></tr></tbody></table>"
		divs  = "<div><div><div><div>Acme</div><div>sent</div></div><div><div>Borg</div><div>late</div></div></div></div>"
	)
	const withoutRow, withoutDiv = "<tr><td>Borg</td><td>late</td></tr>", "<div><div>Borg</div><div>late</div></div>"
	// Many more edits of theirs, so that mine are the ones carried over.
	before, after := strings.Repeat("<p>a</p><hr>", 20), strings.Repeat("<p>a b</p><hr>", 20)
	for _, s := range []scenario{
		{name: "I make divs", base: table, mine: strings.Replace(divs, withoutDiv, "", 1), theirs: strings.Replace(table, "late", "late again", 1)},
		{name: "I make a table", base: divs, mine: strings.Replace(table, withoutRow, "", 1), theirs: strings.Replace(divs, "late", "late again", 1)},
		{name: "they make divs", base: table, mine: strings.Replace(table, "late", "late again", 1), theirs: strings.Replace(divs, withoutDiv, "", 1)},
		{name: "they make a table", base: divs, mine: strings.Replace(divs, "late", "late again", 1), theirs: strings.Replace(table, withoutRow, "", 1)},
	} {
		for _, rest := range [][3]string{{}, {before, before, after}, {before, after, before}} {
			got, conflicts := mustMerge(t, s.base+rest[0], s.mine+rest[1], s.theirs+rest[2])
			kept := got
			if strings.Contains(s.theirs, "again") {
				kept = replaced(t, got, allPassages(conflicts))
			}
			var texts []string
			for _, n := range find(parse(t, kept), isProse) {
				texts = append(texts, n.Data)
			}
			if len(conflicts) == 0 || !strings.HasPrefix(strings.Join(texts, "|"), "Acme|sent|Borg|late again") {
				t.Errorf("%s: got %s", s.name, marked(t, got, allPassages(conflicts)))
			}
		}
	}
}

func TestMyDeletionOfWhatTheyMovedAndRewrote(t *testing.T) {
	const (
		item    = "<li>Phone the plumber about the leaking boiler before winter comes</li>"
		rest    = "<li>Buy milk</li><li>Feed the cat</li>"
		rewrite = "<li>Get someone round, since that boiler needs a service soon</li>"
		other   = "<li>Renew my passport</li>"
	)
	lists := func(first, second string) string {
		return "<ul>" + first + "</ul><h2>Later</h2><ol><li>Paint</li>" + second + "</ol>"
	}
	base, mine := lists(item+rest, ""), lists(rest, "")
	checkMarked(t, 1, []scenario{
		{"in its list", base, mine, lists(rest+rewrite, ""), lists(rest+"[|"+rewrite+"]", "")},
		{"to another list", base, mine, lists(rest, rewrite), lists(rest, "[|"+rewrite+"]")},
	})
	check(t, false, []scenario{{
		"my new item follows it", base, lists(item+other+rest, ""), lists(rest+rewrite, ""), lists(rest+rewrite+other, ""),
	}, {"with none of its words, it is a new item", base, mine, lists(rest+other, ""), lists(rest+other, "")}})
}

func TestMyDeletionInAVeryLongListThatTheyRewrote(t *testing.T) {
	list := func(figure, without int) string {
		var out strings.Builder
		for i := range 1500 {
			if i != without {
				fmt.Fprintf(&out, "<li>Reading %d</li>", figure+i)
			}
		}
		return "<ul>" + out.String() + "</ul>"
	}
	got, conflicts := mustMerge(t, list(10000, -1), list(10000, 700), list(20000, -1))
	if got != list(20000, 700) || len(conflicts) != 1 || replaced(t, got, allPassages(conflicts)) != list(20000, -1) {
		t.Errorf("got %d items and conflicts %v", strings.Count(got, "<li>"), conflicts)
	}
}

func TestNumbersAndIDsThatWereGivenAnew(t *testing.T) {
	check(t, false, []scenario{
		{
			"numbers", "<li>Room 1<li>Room 2<li>Room 3", "<li>Room 1<li>Room 2 is free<li>Room 3",
			"<li>1. Room 3<li>2. Room 1<li>3. Room 2", "<li>1. Room 3<li>2. Room 1<li>3. Room 2 is free",
		},
		{
			"a number that I delete", "<li>Room 1<li>Room 2<li>Room 3<li>Room", "<li>Room 1<li>Room<li>Room 3<li>Room",
			"<li>Room 1<li class=a>Room 2<li>Room 3<li class=b>Room", "<li>Room 1<li class=a>Room<li>Room 3<li class=b>Room",
		},
		{
			"ids", "<p id=a>Ann</p><p id=b>Bob</p><p id=c>Cy</p>", "<p id=b>Bob</p><p id=c>Cy</p>",
			"<p id=x>Bob</p><p id=y>Cy</p><p id=z>Ann</p>", "<p id=x>Bob</p><p id=y>Cy</p>",
		},
	})
}

func TestShadowRootsOfASourceAreMerged(t *testing.T) {
	page := func(inner, outer string) string {
		return "<div><template shadowrootmode=open><p>" + inner + "</p></template></div><p>" + outer + "</p>"
	}
	check(t, false, []scenario{
		{"apart", page("a b", "c"), page("a b x", "c"), page("y a b", "c z"), page("y a b x", "c z")},
		{"a new one", "<div></div><p>c</p>", page("a", "c"), "<div></div><p>c z</p>", page("a", "c z")},
		{"a DOM has none", page("a", "c"), "<div></div><p>c x</p>", page("a y", "c"), page("a y", "c x")},
	})
}
