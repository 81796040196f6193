package target_test

import (
	"strings"
	"testing"

	"htmlclay/server/target"
)

const source = `<!DOCTYPE html>
<title>List</title>
<ul>
  <li hidden>Pattern
  <li>Oats &amp; rye
  <li id=last>Rice,
     white
</ul>
<table>
  <tr><td>1</td></tr>
</table>
`

func TestLocate(t *testing.T) {
	only := func(name string) target.Step { return target.Step{Name: name, Count: 1, Text: "changed"} }
	list := []target.Step{only("body"), only("ul")}
	for name, test := range map[string]struct {
		path []target.Step
		want target.Place
	}{
		"by its place": {
			append(list, target.Step{Name: "li", Index: 1, Count: 3, Text: "Rewritten"}),
			target.Place{Line: 5, EndLine: 5, Markup: "<li>Oats &amp; rye", Found: true},
		},
		"by its words, after a script removed a sibling": {
			append(list, target.Step{Name: "li", Index: 0, Count: 2, Text: "Oats&rye"}),
			target.Place{Line: 5, EndLine: 5, Markup: "<li>Oats &amp; rye", Found: true},
		},
		"by its id, after a script sorted them": {
			append(list, target.Step{Name: "li", ID: "last", Index: 0, Count: 3}),
			target.Place{Line: 6, EndLine: 7, Markup: "<li id=last>Rice,\n     white", Found: true},
		},
		"through an implied element": {
			[]target.Step{only("body"), only("table"), only("tbody"), only("tr"), only("td")},
			target.Place{Line: 10, EndLine: 10, Markup: "<td>1</td>", Found: true},
		},
		"its ancestor, if it is not there": {
			append(list, target.Step{Name: "li", Index: 3, Count: 4, Text: "Beans"}),
			target.Place{Line: 3, EndLine: 8, Markup: source[strings.Index(source, "<ul>"):strings.Index(source, "\n<table>")]},
		},
	} {
		places, err := target.Locate([]byte(source), [][]target.Step{test.path})
		if err != nil || places[0] != test.want {
			t.Errorf("%s: got %+v, %v; want %+v", name, places, err, test.want)
		}
	}
}
