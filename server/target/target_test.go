package target_test

import (
	"encoding/json"
	"testing"

	"htmlclay/server/target"
	"htmlclay/wire"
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

type place struct {
	Line, EndLine int
	Markup        string
}

func TestComplete(t *testing.T) {
	only := func(name string) target.Step { return target.Step{Name: name, Count: 1, Text: "changed"} }
	list := []target.Step{only("body"), only("ul")}
	for name, test := range map[string]struct {
		path []target.Step
		want place
	}{
		"by its place": {
			append(list, target.Step{Name: "li", Index: 1, Count: 3, Text: "Rewritten"}),
			place{Line: 5, EndLine: 5, Markup: "<li>Oats &amp; rye"},
		},
		"by its words, after a script removed a sibling": {
			append(list, target.Step{Name: "li", Index: 0, Count: 2, Text: "Oats&rye"}),
			place{Line: 5, EndLine: 5, Markup: "<li>Oats &amp; rye"},
		},
		"by its id, after a script sorted them": {
			append(list, target.Step{Name: "li", ID: "last", Index: 0, Count: 3}),
			place{Line: 6, EndLine: 7, Markup: "<li id=last>Rice,\n     white"},
		},
		"through an implied element": {
			[]target.Step{only("body"), only("table"), only("tbody"), only("tr"), only("td")},
			place{Line: 10, EndLine: 10, Markup: "<td>1</td>"},
		},
		"its ancestor, if it is not there": {
			append(list, target.Step{Name: "li", Index: 3, Count: 4, Text: "Beans"}),
			place{Line: 3, EndLine: 8, Markup: "as in the tab"},
		},
	} {
		remark := map[string]any{"target": map[string]any{"htmlclayPath": test.path, "markup": "as in the tab"}}
		completed := target.Complete([]byte(source), wire.JSON(map[string]any{"comments": []any{remark}}))
		var got struct{ Comments []struct{ Target place } }
		if err := json.Unmarshal(completed, &got); err != nil || got.Comments[0].Target != test.want || target.AreIn(completed) {
			t.Errorf("%s: got %s, %v; want %+v", name, completed, err, test.want)
		}
	}
}
