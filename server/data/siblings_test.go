package data

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Marks stand in for ~ and :nth-child(), and must match what the library does without them.
func TestMarksMatchWhatTheLibraryMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var tree, chain func(depth int) string
	tree = func(depth int) (text string) {
		for range random.IntN(5) * min(depth, 1) {
			tag := pick("div", "span")
			text += fmt.Sprintf(`<%s id="n%d" class="%s">%s</%[1]s> `, tag, random.Int(), pick("a", "b", "a b"), tree(depth-1))
		}
		return text
	}
	chain = func(depth int) (text string) {
		for i := range 1 + random.IntN(4) {
			if i > 0 {
				text += pick("~", " ~ ", " ~", "+", " + ", " ", ">", " > ")
			}
			if text += pick("div", "span", ".a", "div.b", "[class~=b]", ".b:nth-child(2)", ".a:nth-last-of-type( 1 )"); depth > 0 && random.IntN(4) == 0 {
				text += ":not(" + chain(depth-1) + ")"
			}
		}
		return text
	}
	for range 2000 {
		source, selector := tree(3), chain(1)+pick("", "", ", "+chain(1))
		root, _ := html.Parse(strings.NewReader(source))
		want := []any{}
		for _, n := range cascadia.MustCompile(selector).MatchAll(root) {
			want = append(want, n.Attr[0].Val)
		}
		rules, _ := json.Marshal(selector + "@id[]")
		if got, err := Read([]byte(source), string(rules)); err != nil || !reflect.DeepEqual(decoded(t, got), want) {
			t.Fatalf("%s gave %s, %v; want %v\nin %s", selector, got, err, want, source)
		}
	}
}

func TestHasALaterSibling(t *testing.T) {
	const page = `<ul><li>a</li> <li>b</li> <li class="x"><b>c</b></li> <li>d</li></ul><ul><li>e</li></ul>`
	for selector, want := range map[string]string{
		"li:has(~ .x)": `["a","b"]`, "li:has(~ li b)": `["a","b"]`, "li:has(~ li + li)": `["a","b"]`,
		"li:has(+ .x)": `["b"]`, "li:has(~ .none, b)": `["c"]`, "li:not(:has(~ li))": `["d","e"]`,
	} {
		if got, err := Read([]byte(page), `"`+selector+`[]"`); err != nil || !reflect.DeepEqual(decoded(t, got), decoded(t, []byte(want))) {
			t.Errorf("%s gave %s, %v; want %s", selector, got, err, want)
		}
	}
}

// BenchmarkLongLists reads 40,000 rows. No selector should take many times as long as the first.
func BenchmarkLongLists(b *testing.B) {
	page := []byte("<ul>" + strings.Repeat("<li>row</li>\n", 40_000))
	for _, selector := range []string{"li", ".none ~ li", "li:first-child ~ li", "li:not(.none ~ li)", "li:nth-child(39999)", "li:has(~ .none)"} {
		b.Run(selector, func(b *testing.B) {
			for b.Loop() {
				if _, err := Read(page, `"`+selector+`[]"`); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
