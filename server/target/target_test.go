package target_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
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
		completed := new(target.Finder).Complete([]byte(source), wire.JSON(map[string]any{"comments": []any{remark}}))
		var got struct{ Comments []struct{ Target place } }
		if err := json.Unmarshal(completed, &got); err != nil || got.Comments[0].Target != test.want || target.AreIn(completed) {
			t.Errorf("%s: got %s, %v; want %+v", name, completed, err, test.want)
		}
	}
}

func TestLongListsThatChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var names, lines []string
	var finder target.Finder
	for round := range 30 {
		for range 3000 / (1 + 100*round) {
			name, at := []string{"p", "div", "h2"}[random.IntN(3)], random.IntN(len(names)+1)
			names = slices.Insert(names, at, name)
			lines = slices.Insert(lines, at, fmt.Sprintf("<%s>Words %d</%[1]s>", name, random.IntN(3)))
		}
		page, at := []byte("<!DOCTYPE html><body>\n"+strings.Join(lines, "\n")), random.IntN(len(names))
		if round%7 == 0 {
			finder.Prepare(page)
		}
		step := target.Step{Name: names[at], Text: "Words"}
		for i, name := range names {
			if i == at {
				step.Index = step.Count
			}
			if name == step.Name {
				step.Count++
			}
		}
		path := []target.Step{{Name: "body", Count: 1}, step}
		var got struct{ Target place }
		err := json.Unmarshal(finder.Complete(page, wire.JSON(map[string]any{"target": map[string]any{"htmlclayPath": path}})), &got)
		if want := (place{at + 2, at + 2, lines[at]}); err != nil || got.Target != want {
			t.Fatalf("round %d: got %v, %v, want %v", round, got.Target, err, want)
		}
	}
}

func BenchmarkComplete(b *testing.B) {
	half := ""
	for i := range 5000 {
		half += fmt.Sprintf("<p>The survey team walked the north ridge again and found marker %d where they had left it.</p>\n", i)
	}
	page := []byte("<!DOCTYPE html><body>\n" + half + "<p>Edition</p>\n" + half)
	path := []target.Step{{Name: "body", Count: 1, Text: "The"}, {Name: "p", Index: 5000, Count: 10001, Text: "Edition"}}
	payload := wire.JSON(map[string]any{"target": map[string]any{"htmlclayPath": path}})
	var finder target.Finder
	finder.Prepare(page)
	for b.Loop() {
		finder.Complete(page, payload)
	}
}
