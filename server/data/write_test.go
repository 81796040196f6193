package data

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWrite(t *testing.T) {
	const list = "<ul>\n\t<li class=a>A</li>\n\t<li class=b>B</li>\n\t<li class=c>C</li>\n</ul>"
	for _, c := range []struct{ page, rules, body, want string }{
		{"<H1 a = b>\n  Caf&eacute; one\n</H1>", `h1`, `"Café <b>&"`, "<H1 a = b>\n  Caf&eacute; &lt;b&gt;&amp;\n</H1>"},
		{`<p>A <b>bold</b> word</p>`, `p`, `"A bold move"`, `<p>A <b>bold</b> move</p>`},
		{`<p>A <b>bold</b> word</p>`, `p`, `"A brave word"`, `<p>A <b>brave</b> word</p>`},
		{`<p>A <b>bold</b> word</p>`, `p`, `"Other"`, `<p>Other</p>`},
		{`<p><a href=x>old</a></p>`, `p`, `"new"`, `<p><a href=x>new</a></p>`},
		{`<p><input> old</p><q>x</q>`, `{a:p,b:q}`, `{"a":12,"b":null}`, `<p><input> 12</p><q></q>`},
		{`<p><input></p><div><br></div>`, `{a:p,b:div}`, `{"a":"x","b":"y"}`, `<p><input>x</p><div>y<br></div>`},
		{"<title>a</title>\r\n<pre></pre>", `{a:title,b:pre@textContent}`, `{"a":"</title>","b":"\nx"}`, "<title>&lt;/title&gt;</title>\r\n<pre>\r\n\r\nx</pre>"},
		{`<p>a <</p>`, `p`, `"a <img"`, `<p>a <<!---->img</p>`},
		{`<a HREF='x' b=1 c d="e">`, `[ a,{h:@href,b:@b,c:@c,d:@d,e:@e}]`, `[{"h":"it's","b":"\"","c":"1","d":null,"e":"&"}]`, `<a HREF='it&#39;s' b="&quot;" c="1" e="&amp;">`},
		{`<input checked><input />`, `[ input,@checked]`, `["false",true]`, `<input><input checked />`},
		{`<select><option selected>a<option>b</select><textarea>t</textarea>`, `{s:select@value,t:textarea@value}`, `{"s":"b","t":"<"}`, `<select><option>a<option selected>b</select><textarea>&lt;</textarea>`},
		{`<p style="color:red; --a: 1;--b:2">`, `{a:p@--a,b:p@--b,c:p@--c}`, `{"a":"5%","b":null,"c":"rgb(1 2 3)"}`, `<p style="color:red; --a: 5%; --c: rgb(1 2 3)">`},
		{`<h1>a</h1>`, `{a:h1,b:h1,c:.none,d:h1@outerHTML}`, `{"a":"x","b":"a","c":null,"d":"<h1>a</h1>"}`, `<h1>x</h1>`},

		{list, `li[]`, `["A","C"]`, "<ul>\n\t<li class=a>A</li>\n\t<li class=c>C</li>\n</ul>"},
		{list, `li[]`, `["N","A","B","M","C"]`, "<ul>\n\t<li class=a>N</li>\n\t<li class=a>A</li>\n\t<li class=b>B</li>\n\t<li class=a>M</li>\n\t<li class=c>C</li>\n</ul>"},
		{list, `li[]`, `["C","A","B"]`, "<ul>\n\t<li class=c>C</li>\n\t<li class=a>A</li>\n\t<li class=b>B</li>\n</ul>"},
		{list, `li[]`, `["B","C","D"]`, "<ul>\n\t<li class=a>B</li>\n\t<li class=b>C</li>\n\t<li class=c>D</li>\n</ul>"},
		{list, `[ li,{t:.,c:@class}]`, `[{"t":"X","c":"c"},{"t":"A","c":"a"}]`, "<ul>\n\t<li class=c>X</li>\n\t<li class=a>A</li>\n</ul>"},
		{list, `[ li,{t:.,c:@class}]`, `[{"t":"B"},{"t":"A"},{}]`, "<ul>\n\t<li class=a>B</li>\n\t<li class=b>A</li>\n\t<li class=c>C</li>\n</ul>"},
		{list, `li[]`, `[]`, "<ul>\n</ul>"},
		{"<ul>\r\n  <li id=a>A\r\n</ul>", `li[]`, `["A","B"]`, "<ul>\r\n  <li id=a>A\r\n  <li>B\r\n</ul>"},
		{"<ul>\n  <li cms-template hidden><b></b></li>\n</ul>", `[ li,b]`, `["x"]`, "<ul>\n  <li cms-template hidden><b></b></li>\n  <li><b>x</b></li>\n</ul>"},
		{"<table>\n <tr>\n  <td>1\n  <td>2\n</table>", `[ tr,td[]]`, `[["1","2"],["3","4","5"]]`, "<table>\n <tr>\n  <td>1\n  <td>2\n <tr>\n  <td>3\n  <td>4\n  <td>5\n</table>"},
		{`<p><i>1</i></p><p><i>2</i></p>`, `i[]`, `["2","1"]`, `<p><i>2</i></p><p><i>1</i></p>`},
	} {
		if got, err := Write([]byte(c.page), c.rules, []byte(c.body)); string(got) != c.want {
			t.Errorf("%s in %q\n gave %q, %v\n want %q", c.body, c.page, got, err, c.want)
		}
	}
}

func TestCopiedRowsGetIdsOfTheirOwn(t *testing.T) {
	got, _ := Write([]byte(`<li data-id="a">A</li>`), `[ li,{t:.,id:@data-id}]`, []byte(`[{"t":"A","id":"a"},{"t":"B"},{"t":"C","id":"c"}]`))
	if !regexp.MustCompile(`^<li data-id="a">A</li><li data-id="\w{8}">B</li><li data-id="c">C</li>$`).Match(got) {
		t.Fatal(string(got))
	}
}

func TestWritesThatAreTurnedDown(t *testing.T) {
	const page = `<head><meta name=a content=b></head><h1>T</h1><a href=x>a</a><img><div>a <script>b</script></div><style>c</style>
<ul><li>a<ul><li>b</ul></ul><table><tr><td>1</table><select><option>a</select><iframe></iframe><svg><set to=a /></svg>`
	for _, c := range []struct {
		rules, body string
		kind        Kind
		names       string
	}{
		{`h1`, ``, BadBody, "empty"},
		{`h1`, `{a:1}`, BadBody, "not JSON"},
		{`h1`, `"a" "b"`, BadBody, "more follows"},
		{`{t:h1}`, `{"t":"x","typo":1}`, Rejected, "typo"},
		{`{t:h1,l:a[]}`, `{"t":[],"l":null}`, Rejected, "t: it should be a string or null; l: it should be a list"},
		{`{rows:[ a,{b:b}]}`, `{"rows":[{"b":"x"}]}`, Rejected, "rows[0].b"},
		{`q[]`, `["x"]`, Rejected, "cms-template"},
		{`{a:h1,b:h1}`, `{"a":"x","b":"y"}`, Rejected, "same place"},
		{`{a:a[],b:a}`, `{"a":[],"b":"y"}`, Rejected, "same place"},
		{`li[]`, `["b"]`, Rejected, "inside rows"},
		{`img`, `"x"`, Rejected, "<img>"},
		{`tbody@id`, `"x"`, Rejected, "implies"},
		{`select@value`, `"z"`, Rejected, "no option"},
		{`"h1@a b"`, `"x"`, Rejected, "name"},
		{`h1`, `"\u0000"`, Rejected, "U+0000"},
		{`h1@onClick`, `"x"`, Refused, "code"},
		{`h1@STYLE`, `"x"`, Refused, "code"},
		{`iframe@srcdoc`, `"x"`, Refused, "code"},
		{`h1@innerHTML`, `"x"`, Refused, "markup"},
		{`h1@outerHTML`, `"x"`, Refused, "markup"},
		{`h1@tagName`, `"x"`, Refused, "read"},
		{`html@autosave`, `""`, Refused, "saved"},
		{`h1@clay`, `"no-save"`, Refused, "saved"},
		{`a@href`, `" Java\tScript:x"`, Refused, "address"},
		{`img@src`, `"data:,x"`, Refused, "address"},
		{`img@srcset`, `"a 1x, data:x"`, Refused, "address"},
		{`h1@--a`, `"1;color:red"`, Refused, "plain"},
		{`h1@--a`, `"url(x)"`, Refused, "plain"},
		{`h1@--a`, `"a("`, Refused, "plain"},
		{`script`, `"x"`, Refused, "<script>"},
		{`div`, `"a c"`, Refused, "<script>"},
		{`style[]`, `[]`, Refused, "<style>"},
		{`meta@content`, `"x"`, Refused, "<meta>"},
		{`iframe@src`, `"x"`, Refused, "<iframe>"},
		{`set@to`, `"x"`, Refused, "<set>"},
	} {
		if got, err := Write([]byte(page), c.rules, []byte(c.body)); kindOf(err) != c.kind || !strings.Contains(err.Error(), c.names) || got != nil {
			t.Errorf("%s by %s gave %q, %v; want %s", c.body, c.rules, got, err, c.kind)
		}
	}
}

// TestRandomListWrites edits a list at random. It knows the source that must come out, byte for byte.
func TestRandomListWrites(t *testing.T) {
	type row struct {
		Name string   `json:"name"`
		Tags []string `json:"tags"`
		mark int
	}
	source := func(rows []row) string {
		var text strings.Builder
		for _, r := range rows {
			fmt.Fprintf(&text, "\n  <li mark=%d>\n    <b>%s</b>\n    <i>%s</i>\n  </li>", r.mark, r.Name, strings.Join(r.Tags, "</i>\n    <i>"))
		}
		return "<ul>" + text.String() + "\n</ul>"
	}
	for seed := range uint64(2000) {
		random, made := rand.New(rand.NewPCG(seed, 0)), 0
		fresh := func() string { made++; return fmt.Sprint("w", made) }
		var rows []row
		for i := range 1 + random.IntN(8) {
			rows = append(rows, row{fresh(), []string{fresh(), fresh()}, i})
		}
		before, wanted := source(rows), slices.Clone(rows)
		at := random.IntN(len(rows))
		if random.IntN(2) == 0 {
			wanted[at].Name = fresh()
		} else {
			wanted[at].Tags = append(slices.Clone(wanted[at].Tags), fresh())
		}
		if random.IntN(2) == 0 {
			random.Shuffle(len(wanted), func(i, j int) { wanted[i], wanted[j] = wanted[j], wanted[i] })
		}
		for n, grows := random.IntN(3), random.IntN(2) == 0; n > 0 && len(wanted) > 0; n-- {
			if at := random.IntN(len(wanted)); grows {
				wanted = slices.Insert(wanted, at+random.IntN(2), row{fresh(), []string{fresh()}, 0})
			} else {
				wanted = slices.Delete(wanted, at, at+1)
			}
		}
		body, _ := json.Marshal(wanted)
		if got, err := Write([]byte(before), `["li",{name:b,tags:i[]}]`, body); string(got) != source(wanted) {
			t.Fatalf("seed %d: %s in %s\ngave %s, %v", seed, body, before, got, err)
		}
	}
}

// FuzzWrite checks that what is written reads back, and that writing what was read changes nothing.
func FuzzWrite(f *testing.F) {
	for _, page := range []string{`<p title=a>x <b>y</b> &amp z</p>`, `<table><p>a<tr><td><p title>b`, `<b><p>x</b>y<pre>z`, "<p>\r\n a &#x41 <", `<svg><p/>`} {
		f.Add(page, "x new & <b>")
	}
	f.Fuzz(func(t *testing.T, page, text string) {
		if !utf8.ValidString(page + text) {
			t.Skip()
		}
		for _, rules := range []string{`p`, `p@title`, `p@textContent`} {
			read, err := Read([]byte(page), rules)
			if err != nil {
				t.Skip()
			}
			if same, err := Write([]byte(page), rules, read); string(same) != page {
				t.Fatalf("writing %s back gave %q, %v", read, same, err)
			}
			want := text
			if rules == `p` {
				want = trimmed(text)
			}
			body, _ := json.Marshal(text)
			if written, err := Write([]byte(page), rules, body); err == nil {
				if got, _ := Read(written, rules); !reflect.DeepEqual(decoded(t, got), want) {
					t.Fatalf("%s: %q became %q, which reads %s", rules, page, written, got)
				}
			}
		}
	})
}
