package data

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) markup(depth int) string {
	var text strings.Builder
	for range 1 + g.IntN(4) {
		name := g.pick("div", "div", "ul", "li", "li", "p", "span", "b", "a", "SECTION", "table><tr><td")
		tag := "<" + name + g.pick("", "", ` class="a"`, ` class='a b'`, " CLASS=b", " id=x", ` href="u?a=1&amp;b&copy=2"`, ` data-k="v w"`, " disabled", " hidden")
		switch kind := g.IntN(12); {
		case kind < 3 || depth == 0:
			text.WriteString(g.pick("one", " two ", "\r\n", "&lt;3 &amp; é", "&nbsp;x", "<!-- c -->", "<br>", `<input value=v type=checkbox checked>`))
		case kind == 3:
			text.WriteString(`<div cms-template class="a"><b>seed</b></div>`)
		case kind == 4 && name != "b" && name != "a":
			text.WriteString(tag + ">" + g.markup(depth-1))
		default:
			text.WriteString(tag + ">" + g.markup(depth-1) + "</" + strings.Split(name, ">")[0] + ">")
		}
	}
	return text.String()
}

func (g generator) selector() string {
	compound := func() string {
		return g.pick("div", "li", "p", "b", "td", "input", ".a", ".b", "#x", "a[href]", "[data-k~=w]", "div.a") +
			g.pick("", "", "", "", "", ":first-child", ":last-child", ":nth-child(2n+1)", ":not(.a)", ":is(.a, li)", ":nth-of-type(2)", ":nth-last-of-type(odd)", ":nth-last-child(-n + 2)", ":nth-child(n+3)", ":nth-of-type(even)", ":has(> b)", ":has(+ p)", ":has(b)")
	}
	switch g.IntN(8) {
	case 0, 1:
		return compound() + g.pick(" ", " > ", " + ", " ~ ") + compound()
	case 2:
		return compound() + ", " + compound()
	}
	return compound()
}

func (g generator) rule(depth int, inRow bool) string {
	property := g.pick("", "", "", "@href", "@className", "@id", "@data-k", "@checked", "@disabled", "@hidden", "@tagName", "@textContent", "@innerHTML", "@outerHTML")
	selector := g.selector()
	if inRow && g.IntN(5) == 0 {
		selector = g.pick(":scope > ", "> ") + g.pick("li", "b", ".a", "div p")
	}
	switch kind := g.IntN(6); {
	case kind == 0 && depth > 0:
		return fmt.Sprintf(`{a:%s, "b c":%s,}`, g.rule(depth-1, inRow), g.rule(depth-1, inRow))
	case kind <= 2 && depth > 0:
		return fmt.Sprintf(`["%s", %s]`, selector, g.rule(depth-1, true))
	case kind == 3:
		return `'` + selector + `[]'`
	case kind == 4 && inRow && property != "":
		return `"` + property + `"`
	}
	return `"` + selector + property + `"`
}

// TestAgainstReference compares random reads with hyper-html-api's. HYPER_HTML_API names a folder in which
// npm has installed that and cheerio.
func TestAgainstReference(t *testing.T) {
	folder := os.Getenv("HYPER_HTML_API")
	if folder == "" {
		t.Skip("HYPER_HTML_API is not set")
	}
	var cases []map[string]string
	for seed := range uint64(10_000) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		cases = append(cases, map[string]string{"page": "<!DOCTYPE html><body>" + g.markup(4) + "end", "rules": "{r:" + g.rule(3, false) + "}"})
	}
	input, _ := json.Marshal(cases)
	script, _ := filepath.Abs("testdata/reference.mjs")
	node := exec.CommandContext(t.Context(), "node", script)
	node.Dir, node.Stdin, node.Stderr = folder, bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	different, filled := 0, 0
	for i, want := range decoded(t, output).([]any) {
		got, err := Read([]byte(cases[i]["page"]), cases[i]["rules"])
		if len(got) > len(`{"r":null}`) {
			filled++
		}
		if err != nil || !reflect.DeepEqual(decoded(t, got), want) {
			if different++; len(cases[i]["page"]) < 300 {
				t.Logf("%q\n%s\n got  %s %v\n want %v", cases[i]["page"], cases[i]["rules"], got, err, want)
			}
		}
	}
	t.Logf("%d of %d reads found something", filled, len(cases))
	if different > 0 || filled < len(cases)/4 {
		t.Errorf("%d reads differ", different)
	}
}

func BenchmarkRead(b *testing.B) {
	var page bytes.Buffer
	for i := 0; page.Len() < 1<<20; i++ {
		fmt.Fprintf(&page, "\n  <li class=\"item\" data-id=\"p%d\">\n    <a class=\"name\" href=\"/p/%d\">Product %[2]d</a>\n    <span class=\"price\">%[2]d.50</span>\n    <p>Some words about it, and <b>a few more</b> to fill the line.</p>\n  </li>", i, i)
	}
	for b.Loop() {
		if _, err := Read(page.Bytes(), `[.item,{id:@data-id,name:.name,link:a@href,price:.price}]`); err != nil {
			b.Fatal(err)
		}
	}
}
