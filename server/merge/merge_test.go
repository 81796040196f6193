package merge_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"htmlclay/server/merge"
	"htmlclay/server/merge/internal/reference"
)

func parse(t testing.TB, source string) *html.Node {
	t.Helper()
	root, err := reference.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// inBrowser returns what a tab sends once it has loaded source.
func inBrowser(t testing.TB, source string) string {
	t.Helper()
	return reference.Serialize(parse(t, source))
}

func mustMerge(t testing.TB, base, mine, theirs string) (string, []merge.Conflict) {
	t.Helper()
	merged, conflicts, err := merge.Merge([]byte(base), []byte(mine), []byte(theirs))
	if err != nil {
		t.Fatal(err)
	}
	return string(merged), conflicts
}

type scenario struct{ name, base, mine, theirs, want string }

func check(t *testing.T, conflicting bool, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			got, conflicts := mustMerge(t, s.base, s.mine, s.theirs)
			if got != s.want || (len(conflicts) > 0) != conflicting {
				t.Errorf("got  %q with conflicts %v\nwant %q", got, conflicts, s.want)
			}
		})
	}
}

func TestWordsOfOneParagraph(t *testing.T) {
	const base = "<p>one two three four five</p>"
	check(t, false, []scenario{
		{"other words", base, "<p>ONE two three four five</p>", "<p>one two three four 5</p>", "<p>ONE two three four 5</p>"},
		{"neighbouring words", base, "<p>one 2 three four five</p>", "<p>one two 3 four five</p>", "<p>one 2 3 four five</p>"},
		{"I split", base, "<p>one two</p><p>three four five</p>", "<p>1 two three four 5</p>", "<p>1 two</p><p>three four 5</p>"},
		{"I split a word", base, "<p>one two three four fi</p><p>ve</p>", "<p>one 2 three four five</p>", "<p>one 2 three four fi</p><p>ve</p>"},
		{"they split", base, "<p>one two three four five six</p>", "<p>one two</p>\n<p>three four five</p>", "<p>one two</p>\n<p>three four five six</p>"},
		{"both split", base, "<p>one</p><p>two three four five</p>", "<p>one two three</p><p>four five</p>", "<p>one</p><p>two three</p><p>four five</p>"},
		{"I join", "<p>one two</p>\n<p>three four</p>", "<p>one twothree four</p>", "<p>1 two</p>\n<p>three 4</p>", "<p>1 twothree 4</p>"},
		{"I bold", base, "<p>one <b>two</b> three four five</p>", "<p>one two 3 four five</p>", "<p>one <b>two</b> 3 four five</p>"},
		{"I bold what they reword", base, "<p>one <b>two three four</b> five</p>", "<p>one two 3 four five</p>", "<p>one <b>two 3 four</b> five</p>"},
		{"crossing formats", base, "<p><b>one two three</b> four five</p>", "<p>one <i>two three four</i> five</p>", "<p><b>one <i>two three</i></b><i> four</i> five</p>"},
		{"I split their bold", base, "<p>one two</p><p>three four five</p>", "<p>one <b>two three</b> four five</p>", "<p>one <b>two</b></p><p><b>three</b> four five</p>"},
		{"I split what they make plain", "<p>a <b>b c</b> d</p>", "<p>a <b>b</b></p><p><b>c</b> d</p>", "<p>a b c d</p>", "<p>a b</p><p>c d</p>"},
		{"they wrap", base, "<p>one two three four five six</p>", "<div class=note>" + base + "</div>", "<div class=note><p>one two three four five six</p></div>"},
		{"they make a heading", base, "<p>one two three four five six</p>", "<h2>one two three four five</h2>", "<h2>one two three four five six</h2>"},
		{"I split their heading", base, "<p>one two</p><p>three four five</p>", "<h2>one two three four five</h2>", "<h2>one two</h2><p>three four five</p>"},
		{"Chinese", "<p>今天天气很好</p>", "<p>明天天气很好</p>", "<p>今天天气不好</p>", "<p>明天天气不好</p>"},
		{"overlapping deletions", base, "<p>one four five</p>", "<p>one two five</p>", "<p>one five</p>"},
	})
}

func TestLiveKeysInOneWord(t *testing.T) {
	for _, s := range []scenario{
		{"in one word", "<p>end</p>", "<p>endx</p>", "<p>endy</p>", "<p>endxy</p>"},
		{"backspace", "<p>word</p>", "<p>ord</p>", "<p>words</p>", "<p>ords</p>"},
		{"in an empty paragraph", "<p><br></p>", "<p>a</p>", "<p>b</p>", "<p>ab</p>"},
	} {
		if got, conflicts, err := merge.Fresh([]byte(s.base), []byte(s.mine), []byte(s.theirs)); string(got) != s.want || conflicts != nil {
			t.Errorf("%s: got %q with conflicts %v, %v", s.name, got, conflicts, err)
		}
	}
}

func TestTypingAtOnePlace(t *testing.T) {
	check(t, false, []scenario{
		{"both append", "<p>end.</p>", "<p>end. A</p>", "<p>end. B</p>", "<p>end. A B</p>"},
		{"their letter stays with its word", "<p>en</p>", "<p>en go</p>", "<p>end</p>", "<p>end go</p>"},
		{"their words stay on their line", "<div>a</div>", "<div>a<div><br></div></div>", "<div>a b</div>", "<div>a b<div><br></div></div>"},
		{"the same change", "<p>a</p><p>b</p>", "<p>a x</p><p>b y</p>", "<p>a x</p><p>b</p>", "<p>a x</p><p>b y</p>"},
		{"an earlier stage", "<p>a</p>", "<p>a one two three</p>", "<p>a one tw</p>", "<p>a one two three</p>"},
		{"an earlier stage amid words", "<p>a z</p>", "<p>a one two z</p>", "<p>a one tw z</p>", "<p>a one two z</p>"},
		{"an earlier stage of paragraphs", "<p>a</p>", "<p>a one</p><p>two three</p><p>four</p>", "<p>a one</p><p>tw</p>", "<p>a one</p><p>two three</p><p>four</p>"},
		{"an earlier stage after Enter", "<p><br></p>", "<p>one</p><p>two</p>", "<p>one</p><p><br></p>", "<p>one</p><p>two</p>"},
		{"an earlier stage of a split", "<p>a b c d</p>", "<p>a b</p><p>one two c d</p>", "<p>a b</p><p>on c d</p>", "<p>a b</p><p>one two c d</p>"},
		{"they went on from my words", "<p>a</p>", "<p>a one</p>", "<p>a one two</p>", "<p>a one two</p>"},
		{"my space is not theirs", "<p>a</p>", "<p>a&nbsp;</p>", "<p>a two</p>", "<p>a&nbsp; two</p>"},
		{"no-break space", "<p>a&nbsp;</p>", "<p>a b</p>", "<p>a&nbsp;&nbsp;</p>", "<p>a b&nbsp;</p>"},
		{"no-break space after a replaced word", "<p>cat&nbsp;</p>", "<p>cat b</p>", "<p>dog&nbsp;</p>", "<p>dog b</p>"},
		{"look-alike new items", "<ul></ul>", "<ul><li>Buy milk</li></ul>", "<ul><li>Buy eggs</li></ul>", "<ul><li>Buy milk</li><li>Buy eggs</li></ul>"},
		{"a shared new item", "<ul></ul>", "<ul><li>x</li><li>y</li></ul>", "<ul><li>w</li><li>x</li></ul>", "<ul><li>w</li><li>x</li><li>y</li></ul>"},
	})
}

func TestFreshInsertionsAreNeverTakenForTheirs(t *testing.T) {
	for _, s := range []scenario{
		{"one letter", "<p>a </p>", "<p>a x</p>", "<p>a x</p>", "<p>a xx</p>"},
		{"the start of mine", "<p>a</p>", "<p>a one two</p>", "<p>a one</p>", "<p>a one two one</p>"},
		{"Enter", "<p>a</p>", "<p>a</p><p><br></p>", "<p>a</p><p><br></p>", "<p>a</p><p><br></p><p><br></p>"},
		{"one deletion", "<p>a b</p>", "<p>a</p>", "<p>a</p>", "<p>a</p>"},
	} {
		got, conflicts, err := merge.Fresh([]byte(s.base), []byte(s.mine), []byte(s.theirs))
		if string(got) != s.want || conflicts != nil || err != nil {
			t.Errorf("%s: got %q, %v, %v, want %q", s.name, got, conflicts, err, s.want)
		}
	}
}

func TestConflictsKeepMine(t *testing.T) {
	check(t, true, []scenario{
		{"one word", "<p>on Monday at ten</p>", "<p>on Tuesday at ten</p>", "<p>on Sunday at six</p>", "<p>on Tuesday at six</p>"},
		{"no mix of letters", "<p>a cat</p>", "<p>a cats</p>", "<p>a dog</p>", "<p>a cats</p>"},
		{"a number", "<p>3.14</p>", "<p>4.14</p>", "<p>3.15</p>", "<p>4.14</p>"},
		{"a phrase", "<p>the quick brown fox</p>", "<p>the slow brown fox</p>", "<p>the very fast red fox</p>", "<p>the slow brown fox</p>"},
		{"they delete what I edit", "<p>a</p><p>b</p><p>c</p><hr>", "<p>a</p><p>b x</p><p>c</p><hr>", "<hr>", "<p>b x</p><hr>"},
		{"I delete what they edit", "<p>a</p><hr>", "<hr>", "<p>a x</p><hr>", "<hr>"},
		{"I delete half of their bold", "<p>a b c d e</p>", "<p>a e</p>", "<p>a b <b>c d e</b></p>", "<p>a e</p>"},
		{"I delete what they mark", "<p>a</p><p>b</p>", "<p>b</p>", "<p data-done=yes>a</p><p>b</p>", "<p>b</p>"},
		{"an attribute", "<a href=a>x</a>", `<a href="b">x</a>`, "<a href='c' id=i>x</a>", "<a href='b' id=i>x</a>"},
		{"a comment", "<p><!--a--></p>", "<p><!--b--></p>", "<p><!--c--></p>", "<p><!--b--></p>"},
		{"JSON that would break", `<script>{}</script>`, `<script>{"a":1}</script>`, `<script>{"b":2}</script>`, `<script>{"a":1}</script>`},
		{"a number in JSON", `<script>[1]</script>`, `<script>[12]</script>`, `<script>[13]</script>`, `<script>[12]</script>`},
	})
	_, conflicts := mustMerge(t, "<p>on Monday</p>", "<p>on Tuesday</p>", "<p>on R&amp;D day</p>")
	if len(conflicts) != 1 || conflicts[0].Mine != "Tuesday" || conflicts[0].Theirs != "R&D day" {
		t.Errorf("got %v", conflicts)
	}
}

func TestLineBreaksAndCommentsBetweenBlocksStayOnce(t *testing.T) {
	check(t, false, []scenario{{
		"in a reformatted page", "<p>a</p><br> <!--c--><p>b</p>", "<p>a x</p><br> <!--c--><p>b y</p>",
		"<p>a</p>\n<br>\n<!--c-->\n<p>b</p>", "<p>a x</p>\n<br>\n<!--c-->\n<p>b y</p>",
	}})
}

func TestNewElementsStayWithTheirNeighbours(t *testing.T) {
	const (
		sections = "<h2>Cats</h2><p>purr</p><h2>Dogs</h2><p>bark</p><h2>Ants</h2><p>march</p>"
		added    = "<h2>Cats</h2><p>purr</p><p>nap</p><h2>Dogs</h2><p>bark</p><h2>Ants</h2><p>march</p><p>dig</p>"
		sorted   = "<h2>Ants</h2><p>march</p><h2>Cats</h2><p>purr</p><h2>Dogs</h2><p>bark</p>"
		both     = "<h2>Ants</h2><p>march</p><p>dig</p><h2>Cats</h2><p>purr</p><p>nap</p><h2>Dogs</h2><p>bark</p>"
	)
	check(t, false, []scenario{
		{"they sort", sections, added, sorted, both},
		{"I sort", sections, sorted, added, both},
		{"I sort what they leave alone", "<main>" + sections + "</main>", "<main>" + sorted + "</main>", "<hr><main>" + sections + "</main>", "<hr><main>" + sorted + "</main>"},
		{
			"they give each column a header, and take a card out of mine",
			"<div class=col><h2>Doing</h2><p>Fix logout bug</p></div><div class=col><h2>Done</h2></div>",
			"<div class=col><h2>Doing</h2><p>Fix logout bug</p><p>Buy cake</p></div><div class=col><h2>Done</h2></div>",
			"<section class=col><header><h2>Doing</h2></header></section><section class=col><header><h2>Done</h2></header><div><p>Fix logout bug</p></div></section>",
			"<section class=col><header><h2>Doing</h2></header><p>Buy cake</p></section><section class=col><header><h2>Done</h2></header><div><p>Fix logout bug</p></div></section>",
		},
		{
			"they make a table of the list", "<ul><li>Ann</li><li>Bob</li></ul>", "<ul><li>Ann</li><li>Eve</li><li>Bob</li></ul>",
			"<table><tbody><tr><td>Bob</td></tr><tr><td>Ann</td></tr></tbody></table>",
			"<table><tbody><tr><td>Bob</td></tr><tr><td>Ann</td></tr><tr><td>Eve</td></tr></tbody></table>",
		},
	})
}

func TestAttributesAndCode(t *testing.T) {
	check(t, false, []scenario{
		{"one by one", "<p a=1 b=2 c=3>", `<p a="4" b="2" d="x y">`, "<P A=1  b='5' c=3>", `<P A=4  b='5' d="x y">`},
		{"classes", `<p class="a b">`, `<p class="b c">`, `<p class='a b d'>`, `<p class='b d c'>`},
		{"on an implied body", "<p>a", `<body class="x"><p>a`, "<p>a b", `<body class="x"><p>a b`},
		{"JSON", `<script>{"a":1,"b":[2]}</script>`, `<script>{"a":7,"b":[2]}</script>`, `<script>{"a":1,"b":[2,3]}</script>`, `<script>{"a":7,"b":[2,3]}</script>`},
		{"style", "<style>a>b{top:0;left:0}</style>", "<style>a>b{top:1px;left:0}</style>", "<style>a>b{top:0;left:2px}</style>", "<style>a>b{top:1px;left:2px}</style>"},
	})
}

// board draws columns of cards, one letter each, with or without ids.
func board(ids bool, columns ...string) string {
	var out strings.Builder
	for i, column := range columns {
		out.WriteString("<section><h2>" + []string{"Todo", "Done"}[i] + "</h2>")
		for _, card := range column {
			id, title := "", "Task "+strings.ToLower(string(card))
			if ids {
				id = " data-id=" + strings.ToLower(string(card))
			}
			if card < 'a' {
				title = "Urgent " + title
			}
			out.WriteString("<div class=card" + id + "><h3>" + title + "</h3><button>Delete this card</button></div>")
		}
		out.WriteString("</section>")
	}
	return out.String()
}

func TestMovedCards(t *testing.T) {
	for _, ids := range []bool{true, false} {
		cards := func(name string, boards ...string) scenario {
			for i := range boards {
				boards[i] = board(ids, strings.Split(boards[i], "|")...)
			}
			return scenario{name, boards[0], boards[1], boards[2], boards[3]}
		}
		// A capital is a retitled card.
		check(t, false, []scenario{
			cards("within a list", "abc|", "bca|", "Abc|n", "bcA|n"),
			cards("to another column", "abc|d", "ac|db", "aBcn|d", "acn|dB"),
			cards("the only card", "a|", "|a", "An|", "n|A"),
			cards("swapped", "abc|", "cba|", "Abc|", "cbA|"),
			cards("swapped between columns", "ab|cd", "ad|cb", "aB|cd", "ad|cB"),
			cards("by them", "abc|d", "aBc|d", "ac|bd", "ac|Bd"),
			cards("and edited by them", "abc|d", "abC|d", "ac|dB", "aC|dB"),
			cards("by both alike", "abc|d", "aC|db", "Ac|db", "AC|db"),
		})
		check(t, true, []scenario{
			cards("by both, differently", "abc|d", "ac|db", "ac|bd", "ac|db"),
			cards("and deleted by them", "abc|d", "ac|db", "ac|d", "ac|db"),
			cards("and deleted by me", "abc|d", "ac|d", "ac|db", "ac|d"),
		})
	}
	check(t, false, []scenario{{
		"between bare columns", "<ul><li>a long card</li></ul><ul><li>b</li></ul>",
		"<ul></ul><ul><li>b</li><li>a long card</li></ul>", "<ul><li>a new card</li><li>c</li></ul><ul><li>b</li></ul>",
		"<ul><li>c</li></ul><ul><li>b</li><li>a new card</li></ul>",
	}})
	check(t, true, []scenario{{
		"into each other", "<div id=a></div><div id=b></div>",
		"<div id=b><div id=a></div></div>", "<div id=a><div id=b></div></div>", "<div id=b><div id=a></div></div>",
	}})
}

func TestMyEditFollowsItsItemThroughARewrite(t *testing.T) {
	each := func(unit string, names ...string) string {
		var page strings.Builder
		for _, name := range names {
			page.WriteString(strings.Replace(unit, "@", name, 1))
		}
		return page.String()
	}
	const (
		row     = "<tr><td>@</td><td>Invoice sent</td></tr>"
		classed = "<tr class=row><td>@</td><td>Invoice sent</td></tr>"
		day     = "<section><h2>@</h2><p>Nothing planned yet</p></section>"
		card    = "<div class=card>" + day + "</div>"
	)
	paid := strings.NewReplacer("Dune</td><td>Invoice sent", "Dune</td><td>Invoice sent PAID")
	rows, sorted := "<table>"+each(row, "Dune", "Cyan", "Borg", "Acme"), "<table>"+each(classed, "Acme", "Borg", "Cyan", "Dune")
	typed := strings.NewReplacer("Mon</h2><p>Nothing", "Mon</h2><p>Still nothing")
	week := "<main>" + each(day, "Mon", "Tue", "Wed", "Thu", "Fri") + "</main>"
	cards := "<main>" + each(card, "Fri", "Wed", "Mon", "Thu", "Tue") + "</main>"
	check(t, false, []scenario{
		{"sorted rows with a class", rows, paid.Replace(rows), sorted, paid.Replace(sorted)},
		{"sections in cards", week, typed.Replace(week), cards, typed.Replace(cards)},
		{
			"a moved item in a span", each("<li>Send a card to @</li>", "Ann", "Bob", "Eve"), each("<li>Send a card to @</li>", "Ann", "Bob", "Eve soon"),
			each("<li><span>Send a card to @</span></li>", "Eve", "Ann", "Bob"), each("<li><span>Send a card to @</span></li>", "Eve soon", "Ann", "Bob"),
		},
		{
			"a split inside their wrapper", "<ul><li>one two</li></ul>", "<ul><li>one</li><li>two</li></ul>",
			"<ul><li><div>one two</div></li></ul>", "<ul><li><div>one</div></li><li><div>two</div></li></ul>",
		},
		{
			"two on one empty line, beside another", "<p><br></p><p><br></p>", "<p>pears</p><p><br></p>", "<p>apples</p><p><br></p>",
			"<p>apples</p><p>pears</p>",
		},
	})
}

func TestAWrapperThatGotAnIDIsNotTakenForItsGroup(t *testing.T) {
	const (
		base    = "<div><div><p>Kept by the whole team</p></div><div><p>Release from last spring</p></div><div><div class=note>Mail us any time</div></div></div>"
		grouped = "<div><div id=a><p>Kept by the whole team</p></div><div id=b><p>Release from last spring</p></div></div>" +
			"<div><div id=c><p>Something else</p></div><div id=d><div class=note>Mail us any time</div></div></div>"
	)
	hide := strings.NewReplacer("><div class=note>", " hidden><div class=note>").Replace
	check(t, false, []scenario{{"I hide it", base, hide(base), grouped, hide(grouped)}})
}

func TestIdenticalRows(t *testing.T) {
	rows := func(changed map[int]string) string {
		var out strings.Builder
		for i := range 3000 {
			out.WriteString("<li>same old row" + changed[i] + "</li>\n")
		}
		return out.String()
	}
	got, _ := mustMerge(t, rows(nil), rows(map[int]string{700: " a", 702: " b"}), rows(map[int]string{3: " c", 701: " d", 2900: " e"}))
	if got != rows(map[int]string{3: " c", 700: " a", 701: " d", 702: " b", 2900: " e"}) {
		t.Error("the edits are not in their rows")
	}
	for row := 0; row < 3000; row += 271 {
		changed := map[int]string{row: strings.Repeat(" more", row%40) + " x"}
		ops, _ := merge.Patch([]byte(inBrowser(t, rows(nil))), []byte(rows(changed)))
		if len(ops) != 1 || !slices.Equal(ops[0].At, []int{1, 2 * row, 0}) {
			t.Errorf("row %d: got %d ops, want one in that row", row, len(ops))
		}
	}
}

func TestAbsurdNestingIsRefused(t *testing.T) {
	deep := []byte(strings.Repeat("<div>", 100_000))
	if _, _, err := merge.Merge([]byte("a"), deep, []byte("b")); !errors.Is(err, merge.ErrTooDeep) {
		t.Errorf("Merge: got %v", err)
	}
	if _, err := merge.Patch([]byte("<html></html>"), deep); !errors.Is(err, merge.ErrTooDeep) {
		t.Errorf("Patch: got %v", err)
	}
	nest := strings.Repeat("<div>", 510)
	check(t, false, []scenario{{"below the limit", nest + "a b", nest + "x b", nest + "a y", nest + "x y"}})
}
