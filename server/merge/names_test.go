package merge_test

import (
	"strings"
	"testing"
)

// nearlyAlike is a page of items that read nearly alike. One side replaces old by new, and the other has a rewrite.
type nearlyAlike struct{ name, old, new, base, rewrite string }

func (c nearlyAlike) bothWays(t *testing.T, check func(got string, conflicts int) bool) {
	t.Helper()
	edited := strings.Replace(c.base, c.old, c.new, 1)
	for _, sides := range [...][2]string{{edited, c.rewrite}, {c.rewrite, edited}} {
		if got, conflicts := mustMerge(t, c.base, sides[0], sides[1]); !check(got, len(conflicts)) {
			t.Errorf("%s: got %q\nmine %q", c.name, marked(t, got, allPassages(conflicts)), sides[0])
		}
	}
}

func TestAnEditThatMayLandOnAnotherItemIsAConflict(t *testing.T) {
	for _, c := range []nearlyAlike{
		{
			"only a sign tells them apart", "A+ donors: none", "A+ donors: two",
			"<ul><li>A+ donors: none</li><li>A- donors: none</li><li>B+ donors: none</li><li>B- donors: none</li></ul>",
			"<ul><li class=a>A- donors: none</li><li class=a>A+ donors: none</li><li class=a>B- donors: none</li><li class=a>B+ donors: none</li></ul>",
		},
		{
			"only the order of words does", "Bob</td><td>open", "Bob</td><td>paid",
			"<table><tr><td>Ann</td><td>Bob</td><td>open</td></tr><tr><td>Bob</td><td>Ann</td><td>open</td></tr></table>",
			"<table><tr class=a><td>Bob</td><td>Ann</td><td>open</td></tr><tr class=a><td>Ann</td><td>Bob</td><td>open</td></tr></table>",
		},
		{
			"only a class does", `red">Empty`, `red">Empty now`,
			`<ul><li class="box red">Empty</li><li class="box green">Empty</li><li class="box blue">Empty</li></ul>`,
			`<ul><li role=x class="box blue">Empty</li><li role=x class="box green">Empty</li><li role=x class="box red">Empty</li></ul>`,
		},
		{
			"only part of an address does", `"a.png"`, `"a.png" alt="Sea"`,
			`<div><img src="a.png"><img src="b.png"><img src="c.png"></div>`,
			`<div><img src="x/c.webp"><img src="x/b.webp"><img src="x/a.webp"></div>`,
		},
		{
			"the winners change places", "Dune, unpaid", "Dune, paid",
			"<ul><li>Gold medal winner: Dune, unpaid</li><li>Silver cup holder: Cyan, unpaid</li></ul>",
			"<ul><li>Gold medal winner: Cyan, unpaid</li><li>Silver cup holder: Dune, unpaid</li></ul>",
		},
		{
			"the ids stay behind", "Dune open", "Dune paid",
			`<ul><li id="first">Dune open</li><li id="second">Cyan open</li><li id="third">Acme open</li></ul>`,
			`<ul><li id="first">Acme open</li><li id="second">Cyan open</li><li id="third">Dune open</li></ul>`,
		},
		{
			"a checkbox before its words", `<input type="checkbox"> Milk`, `<input type="checkbox" checked=""> Milk`,
			`<div><input type="checkbox"> Milk<br><input type="checkbox"> Eggs<br><input type="checkbox"> Bread<br></div>`,
			`<div><input type="checkbox"> Bread<br><input type="checkbox"> Eggs<br><input type="checkbox"> Milk<br></div>`,
		},
		{
			"a field after its label", "Mon</label><textarea>", "Mon</label><textarea>Dentist",
			"<label>Mon</label><textarea></textarea><label>Tue</label><textarea></textarea>",
			"<label>Tue</label><textarea></textarea><label>Mon</label><textarea></textarea>",
		},
		{
			"columns under plain cells", "Dune</td><td>no", "Dune</td><td>yes",
			"<table><tr><td>Name</td><td>Paid</td><td>Sent</td></tr><tr><td>Dune</td><td>no</td><td>no</td></tr></table>",
			"<table><tr><td>Name</td><td>Sent</td><td>Paid</td></tr><tr><td>Dune</td><td>no</td><td>no</td></tr></table>",
		},
		{
			"a new row in such columns", "5</td></tr>", "5</td></tr><tr><td>Zinc</td><td>7</td></tr>",
			"<table><tbody><tr><td>Name</td><td>Sum</td></tr><tr><td>Dune</td><td>5</td></tr></tbody></table>",
			"<table><tbody><tr><td>Sum</td><td>Name</td></tr><tr><td>5</td><td>Dune</td></tr></tbody></table>",
		},
		{
			"a marked cell whose word moved", "<td>Ann", `<td class="vip">Ann`,
			"<table><tbody><tr><td>Ann</td><td>Bob</td></tr><tr><td>Cid</td><td>Dan</td></tr></tbody></table>",
			"<table><tbody><tr><td>Dan</td><td>Bob</td></tr><tr><td>Cid</td><td>Ann</td></tr></tbody></table>",
		},
		{
			"a marked tag in a text", `"tag">red`, `"tag on">red`,
			`<p>Tags: <span class="tag">red</span> <span class="tag">blue</span></p>`,
			`<p>Tags: <span class="tag">blue</span> <span class="tag">red</span></p>`,
		},
		{
			"a new paragraph in a deleted section", "Gym</p>", "Gym</p><p>Dentist</p>",
			"<h2>Mon</h2><p>Swim</p><h2>Tue</h2><p>Gym</p><h2>Wed</h2><p>Run</p>",
			"<h2>Mon</h2><p>Swim</p><h2>Wed</h2><p>Run</p>",
		},
		{
			"sorted objects", "false,\n  \"name\": \"Dune\"", "true,\n  \"name\": \"Dune\"",
			"<script type=\"application/json\">[\n {\n  \"paid\": false,\n  \"name\": \"Dune\"\n },\n {\n  \"paid\": false,\n  \"name\": \"Cyan\"\n }\n]</script>",
			"<script type=\"application/json\">[\n {\n  \"paid\": false,\n  \"name\": \"Cyan\"\n },\n {\n  \"paid\": false,\n  \"name\": \"Dune\"\n }\n]</script>",
		},
		{
			"a replaced object", `"Dune","paid":false`, `"Dune","paid":true`,
			`<script type="application/json">[{"name":"Dune","paid":false},{"name":"Cyan","paid":false}]</script>`,
			`<script type="application/json">[{"name":"Zinc","paid":false},{"name":"Cyan","paid":false}]</script>`,
		},
		{
			"rows of common words that became lists", "Ann</td><td>late", "Ann</td><td>off",
			"<table><tr><th>Day</th><th>Who</th><th>Shift</th></tr><tr><td>Mon</td><td>Ann</td><td>early</td></tr><tr><td>Mon</td><td>Bob</td><td>late</td></tr>" +
				"<tr><td>Tue</td><td>Ann</td><td>late</td></tr><tr><td>Tue</td><td>Bob</td><td>early</td></tr></table>",
			"<h3>Ann</h3><ul><li>Mon: early</li><li>Tue: late</li></ul><h3>Bob</h3><ul><li>Mon: late</li><li>Tue: early</li></ul>",
		},
		{
			"its number only counts the items now", "2</h2><p>Empty", "2</h2><p>Empty now",
			"<ul><li><h2>Room 1</h2><p>Empty</p></li><li><h2>Room 2</h2><p>Empty</p></li><li><h2>Room 3</h2><p>Empty</p></li></ul>",
			"<ul><li><h2>1. Room 1</h2><p>Empty</p></li><li><h2>2. Room Aspen</h2><p>Empty</p></li><li><h2>3. Room 3</h2><p>Empty</p></li></ul>",
		},
		{
			"a word amid a replaced phrase", "Ann Lee", "Ann Marie Lee",
			"<p>The talk is given by Ann Lee on Friday</p>", "<p>The talk is given by Bob Ray on Friday</p>",
		},
		{
			"a deleted phrase", "1 kg apples", "2 kg apples",
			"<p>Buy 1 kg apples, 1 kg pears, 1 kg plums</p>",
			"<p>Buy 1 kg pears, 1 kg plums</p>",
		},
		{
			"a deleted row that became data", "<tr><td>Dune</td><td>open</td></tr>", "",
			"<table><tbody><tr><td>Dune</td><td>open</td></tr><tr><td>Cyan</td><td>open</td></tr></tbody></table>",
			`<table><tbody></tbody></table><script>rows=[["Dune","open"],["Cyan","open"]]</script>`,
		},
	} {
		c.bothWays(t, func(_ string, conflicts int) bool { return conflicts > 0 })
	}
}

func TestANewLookAlikeDoesNotTakeTheEdit(t *testing.T) {
	for _, c := range []nearlyAlike{
		{
			"an object before mine", `false,"name":"Dune"`, `true,"name":"Dune"`,
			`<script type="application/json">[{"paid":false,"name":"Dune"},{"paid":false,"name":"Cyan"}]</script>`,
			`<script type="application/json">[{"paid":false,"name":"Zinc"},{"paid":false,"name":"Dune"},{"paid":false,"name":"Cyan"}]</script>`,
		},
		{
			"a line before mine", "[ ] call Ann", "[x] call Ann",
			"<pre>\n[ ] call Ann\n[ ] call Bob\n</pre>",
			"<pre>\n[ ] call Eve\n[ ] call Ann\n[ ] call Bob\n</pre>",
		},
		{
			"a line that starts like mine", "Call Ann", "Do not call Ann",
			"<p>Call Ann about the lease<br>Water plants</p>",
			"<p>Call the dentist tomorrow<br>Call Ann about the lease<br>Water plants</p>",
		},
		{
			"a phrase before mine", "1 Dune", "2 Dune",
			"<p>Guests: 1 Dune, 1 Cyan, 1 Acme</p>",
			"<p>Guests: 1 Zinc, 1 Dune, 1 Cyan, 1 Acme</p>",
		},
		{
			"a tag before mine", `"tag">red`, `"tag on">red`,
			`<p>Tags: <span class="tag">red</span> <span class="tag">blue</span></p>`,
			`<p>Tags: <span class="tag">green</span> <span class="tag">red</span> <span class="tag">blue</span></p>`,
		},
		{
			"a section after my new paragraph", "Tue</h2><p>Gym</p>", "Tue</h2><p>Gym</p><p>Dentist</p>",
			"<h2>Mon</h2><p>Gym</p><h2>Tue</h2><p>Gym</p>",
			"<h2>Mon</h2><p>Gym</p><h2>Tue</h2><p>Gym</p><h2>Wed</h2><p>Gym</p>",
		},
		{
			"a sorted grid with no rows", "Dune</div><div>open", "Dune</div><div>paid",
			"<div class=grid><div>Dune</div><div>open</div><div>Cyan</div><div>open</div><div>Acme</div><div>open</div></div>",
			"<div class=grid><div>Acme</div><div>open</div><div>Cyan</div><div>open</div><div>Dune</div><div>open</div></div>",
		},
		{
			"answers that read alike, each in a new wrapper", "time.</p><!--1-->", "time, by mail.</p><!--1-->",
			"<h3>Can I cancel?</h3><p>Yes, at any time.</p><!--1--><h3>Can I pause?</h3><p>Yes, at any time.</p><h3>A trial?</h3><p>Two weeks.</p>",
			"<details><summary>A trial?</summary><div><p>Two weeks.</p></div></details><details><summary>Can I pause?</summary><div><p>Yes, at any time.</p></div></details>" +
				"<details><summary>Can I cancel?</summary><div><p>Yes, at any time.</p><!--1--></div></details>",
		},
		{
			"columns that were added and spelled out", "<td></td></tr><tr><td>Run", "<td>x</td></tr><tr><td>Run",
			"<table><tbody><tr><th>Habit</th><th>Mon</th><th>Tue</th></tr><tr><td>Read</td><td></td><td></td></tr><tr><td>Run</td><td></td><td></td></tr></tbody></table>",
			"<table><tbody><tr><th>Habit</th><th>Sunday</th><th>Monday</th><th>Tuesday</th></tr>" +
				"<tr><td>Read</td><td></td><td></td><td></td></tr><tr><td>Run</td><td></td><td></td><td></td></tr></tbody></table>",
		},
		{
			"a word beside an empty element, in a new wrapper", "</div>Swapping</div>", "</div></div>",
			"<div><div><div class=dot></div>Swapping</div></div><div><div><div class=dot></div>Swapping</div><div><div class=dot></div>Sorted</div></div>",
			"<div><div><div class=body><div class=dot></div>Swapping</div></div></div><div><div><div class=dot></div>Swapping</div><div><div class=dot></div>Sorted</div></div>",
		},
		{
			"a list that lost most of its words", "red kites", "two red kites",
			"<div><p>Saw red kites</p><p>Walked along the estuary towards Whitstable harbour</p><p>Collected seventeen different pebbles yesterday</p></div><div><p>Later</p></div>",
			"<div><p>Saw red kites</p></div><div><p>Later</p></div>",
		},
	} {
		c.bothWays(t, func(got string, conflicts int) bool {
			return got == strings.Replace(c.rewrite, c.old, c.new, 1) && conflicts == 0
		})
	}
}

func TestAnItemThatWasReplacedIsOneConflictEvenIfBothChangedOneWord(t *testing.T) {
	list := func(first string) string {
		return "<ul><li>" + first + "</li><li>Carmen owes us 70 for the stationery</li><li>Dmitri owes us 15 for the postage</li></ul>"
	}
	mine := list("Annika owes us 55 for the groceries")
	got, conflicts := mustMerge(t, list("Annika owes us 50 for the groceries"), mine, list("Bastian owes us 20 for the electricity"))
	if got != mine || len(conflicts) != 1 {
		t.Errorf("got %q", marked(t, got, allPassages(conflicts)))
	}
}

func TestALineWithANameOfItsOwnNeedsNoLabel(t *testing.T) {
	c := nearlyAlike{"one is ticked, and one unticked", "Eggs bought", "Eggs", "<p>Milk</p><p>Eggs bought</p>", "<p>Milk bought</p><p>Eggs bought</p>"}
	c.bothWays(t, func(got string, conflicts int) bool { return got == "<p>Milk bought</p><p>Eggs</p>" && conflicts == 0 })
}
