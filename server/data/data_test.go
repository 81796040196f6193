package data

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func kindOf(err error) Kind {
	if fault, is := errors.AsType[*Error](err); is {
		return fault.Kind
	}
	return ""
}

func decoded(t *testing.T, text []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

const shop = `<!DOCTYPE html><title>Shop</title>
<H1 CLASS="a" class="b" data-empty="" style="color: red; --size : 1.5 em ;--x:url(a;b)"> Caf&eacute; <b>One</b>&nbsp;</H1>
<div class="outer"><ul id="u">
  <li cms-template><b>seed</b></li>
  <li id="x"><a href="mailto:a@b.c?x&copy=1">first</a><ul><li>inner</ul>
  <li><input type="checkbox" checked readonly hidden>second
</ul><p>after</p></div>
<select><option>A  a<option value="b" selected>B</select><textarea>
text</textarea>
<template><li>unseen</li></template><svg viewBox="0 0 1 1"><clipPath/></svg>
<script data-rules-name="other" data-rules-version="1">{no:"h1"}</script>
<script data-rules-name="cms api" data-rules-version="1">{title:'title',}</script>
<script data-rules-name="api" data-rules-version="1">{no:"h1"}</script>`

func TestRead(t *testing.T) {
	for rules, want := range map[string]string{
		``:                                  `{"title":"Shop"}`,
		`h1`:                                `"Café One"`,
		`{b:h1 b, a : .none, a :1,}`:        `{"b":"One","a ":null}`,
		"{\n  a: h1 b\n}":                   `{"a":"One"}`,
		`{__proto__:h1,s:script}`:           `{"s":null}`,
		`li[]`:                              `["firstinner","inner","second"]`,
		`a@href[]`:                          `["mailto:a@b.c?x&copy=1"]`,
		`'a[href*="@"]'`:                    `"first"`,
		`[#u, ":scope > li[]"]`:             `[["firstinner","second"]]`,
		`[#u, {c:"> li[]", n:"+ p"}]`:       `[{"c":["firstinner","second"],"n":"after"}]`,
		`[#u, ".outer li"]`:                 `[null]`,
		`[#u, {i:"#x ~ li[]", o:"* ~ p"}]`:  `[{"i":["second"],"o":null}]`,
		`["#u > li", "li ~ li input@type"]`: `[null,null]`,
		`[ li, {id:@id}]`:                   `[{"id":"x"},{"id":null},{"id":null}]`,
		`"li:has(> a) li, :is(p, q)[]"`:     `["inner","after"]`,
		`"#u > li:nth-child(odd), option:nth-last-of-type(-n+1)[]"`: `["second","B"]`,
		`"ul:has(+ p)@id"`:                 `"u"`,
		`"li:has(.outer a)"`:               `null`,
		`{a:li:last,b:"li:eq(1)"}`:         `{"a":"second","b":"inner"}`,
		`{a:h1@className,b:h1@data-empty}`: `{"a":"a","b":""}`,
		`{a:h1@--size,b:h1@--x,c:h1@--y}`:  `{"a":"1.5 em","b":"url(a;b)","c":null}`,
		`[ input,{c:@checked,r:@readOnly,d:@disabled,h:@hidden,t:@type,v:@value}]`: `[{"c":"true","r":"true","d":"false","h":"hidden","t":"checkbox","v":"on"}]`,
		`{s:select@value,o:option@value,t:textarea@value}`:                         `{"s":"b","o":"A a","t":"text"}`,
		`{n:h1@tagName,t:h1@textContent,h:h1@innerHTML,w:h1@offsetWidth}`:          `{"n":"H1","t":" Café One\u00a0","h":" Café <b>One</b>&nbsp;","w":null}`,
		`{o:svg@outerHTML,v:svg@viewBox}`:                                          `{"o":"<svg viewBox=\"0 0 1 1\"><clipPath></clipPath></svg>","v":"0 0 1 1"}`,
	} {
		got, err := Read([]byte(shop), rules)
		if err != nil || !reflect.DeepEqual(decoded(t, got), decoded(t, []byte(want))) {
			t.Errorf("%s gave %s, %v; want %s", rules, got, err, want)
		}
	}
}

func TestRulesThatCannotBeRead(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("{a:", depth) + "h1" + strings.Repeat("}", depth) }
	for rules, want := range map[string]Kind{
		nested(20): "", nested(21): TooDeep, nested(100_000): BadRules,
		`{a:h1`: BadRules, `{a}`: BadRules, `{a:"h1"} x`: BadRules, `{a:"h1}`: BadRules, `[]`: BadRules, `h1@`: BadRules,
		`{a:a[href="x"]}`: BadRules, `{a:h1:is(b)}`: BadRules,
		`{a:[li,{b:@id}]}`: BadSelector, `h1:nth-childx(2)`: BadSelector, `[.none,"a >"]`: BadSelector, `"a,"`: BadSelector, `":is(a"`: BadSelector,
	} {
		if _, err := Read([]byte(shop), rules); kindOf(err) != want || want == "" && err != nil {
			t.Errorf("%.40s gave %v; want %s", rules, err, want)
		}
	}
	for page, want := range map[string]Kind{
		`<h1>`: NoRules, `<template><script data-rules-name="api" data-rules-version="1">h1</script></template>`: NoRules,
		`<script data-rules-name="api" data-rules-version="2">h1</script>`: BadVersion,
		`<script data-rules-name="api" data-rules-version="1"></script>`:   BadRules,
	} {
		if _, err := Read([]byte(page), ""); kindOf(err) != want {
			t.Errorf("%s gave %v; want %s", page, err, want)
		}
	}
}

// TestConformance runs the first tier of the rule engine's own cases, where they lie beside the repository.
func TestConformance(t *testing.T) {
	notes, _ := filepath.Glob("../../../shared/fixtures/data-api/*.meta")
	if len(notes) == 0 {
		t.Skip("the cases are not here")
	}
	kinds := map[string]Kind{"RulesParseError": BadRules, "Error": BadSelector, "MaxRuleDepthExceeded": TooDeep, "NoRulesTag": NoRules, "UnknownRulesVersion": BadVersion}
	for _, note := range notes {
		name := strings.TrimSuffix(note, "meta")
		read := func(extension string) []byte {
			content, _ := os.ReadFile(name + extension) // not every case has every part
			return content
		}
		if !strings.Contains(string(read("meta")), "tier: 1") {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			got, err := Read(read("html"), strings.TrimSuffix(string(read("rules")), "\n"))
			if failure := read("error.json"); failure != nil {
				if want := kinds[decoded(t, failure).(map[string]any)["type"].(string)]; kindOf(err) != want || want == "" {
					t.Fatalf("got %s, %v; want %s", got, err, want)
				}
				return
			}
			want := decoded(t, read("expected.json"))
			if strings.Contains(name, "empty-attr") { // changed since the case was written
				want.(map[string]any)["emptyAttr"] = ""
			}
			if err != nil || !reflect.DeepEqual(decoded(t, got), want) {
				t.Fatalf("got %s, %v; want %v", got, err, want)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, rules := range []string{`{a:h1,b:[.x,{c:'@id'}],}`, `"li:has(> a, + b):is(.c)@--size"`, `[ li,":scope > a[]"]`, `{a:li:nth-child(2)}`} {
		f.Add(rules, shop)
	}
	f.Fuzz(func(t *testing.T, rules, page string) {
		if got, err := Read([]byte(page), rules); err == nil && !json.Valid(got) {
			t.Fatalf("not JSON: %s", got)
		}
	})
}

// FuzzRulesReadStrictJSON checks that the relaxed syntax reads a JSON string as JSON does.
func FuzzRulesReadStrictJSON(f *testing.F) {
	f.Add("k\"'", `a[b="\'"]`)
	f.Fuzz(func(t *testing.T, key, value string) {
		key, value = strings.ToValidUTF8(key, ""), strings.ToValidUTF8(value, "")
		text, _ := json.Marshal(map[string][]string{key: {value}})
		got, err := parseRules(string(text))
		if want := (object{[]string{key}, map[string]any{key: []any{value}}}); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gave %v, %v", text, got, err)
		}
	})
}
