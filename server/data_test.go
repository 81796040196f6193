package server_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"htmlclay/server/control"
)

const (
	rulesTag = `<script data-rules-name="api" data-rules-version="1">{title:"h1",items:"li[]"}</script>`
	asJSON   = "application/json"
)

var shopping = page("<h1>Shop</h1>\n<ul>\n  <li>Milk</li>\n</ul>\n" + rulesTag)

func TestDataIsReadWhereThePageIs(t *testing.T) {
	a := start(t)
	bare := fmt.Sprintf("http://127.0.0.1:%d", a.Port)
	a.write("site/a b.html", shopping)
	equal(t, a.request("GET", bare+"/_/api/site/a%20b.html", "").StatusCode, 404)
	p := a.open("site/list.htmlclay", shopping)
	for _, name := range []string{"site/.hidden.html", "other/page.html", "site/plain.txt"} {
		a.write(name, shopping)
	}
	const all = `{"title":"Shop","items":["Milk"]}`
	for address, want := range map[string]string{
		p.origin + "/_/api/site/list.htmlclay":                 all,
		p.origin + "/_/api/site/a%20b.html":                    all,
		bare + "/_/api/site/a%20b.html":                        all,
		bare + "/site/list.htmlclay?data=h1":                   `"Shop"`,
		p.url + "/route?x=1&data=" + url.QueryEscape("{n:li}"): `{"n":"Milk"}`,
		p.origin + "/site/plain.txt?data=h1":                   shopping,
	} {
		equal(t, a.request("GET", address, "").body, want)
	}
	read := p.fetch("GET", "/_/api/site/list.htmlclay", "")
	equal(t, read.Header.Get("Etag"), `"`+must(a.File(a.path(p.name)).Document.Current()).Etag+`"`)
	equal(t, read.Header.Get("Access-Control-Allow-Origin")+read.Header.Get("Set-Cookie"), "")

	for path, status := range map[string]int{
		"site/list.htmlclay?data=": 400, "site/list.htmlclay?data={a": 400, "site/list.htmlclay?data=a&data=b": 400, "site/list.htmlclay?data=a>": 400,
		"site/none.html": 404, "site/.hidden.html": 404, "site/plain.txt": 404, "other/page.html": 403, "other/none.html": 403,
	} {
		refused := p.fetch("GET", "/_/api/"+path, "")
		if fields := refused.json(); refused.StatusCode != status || fields["error"] == nil || fields["message"] == nil {
			t.Errorf("%s gave %d %s", path, refused.StatusCode, refused.body)
		}
	}
	equal(t, a.request("GET", bare+"/_/api/other/page.html", "").StatusCode, 404)
	equal(t, a.request("GET", p.url+"?data=h1", "", "Sec-Fetch-Site", "cross-site").StatusCode, 403)
	if got := a.request("GET", bare+"/_/api/site/list.htmlclay", "", "Sec-Fetch-Site", "same-origin").body; strings.Contains(got, "Milk") {
		t.Fatal("a browser read data on the bare address")
	}
}

func TestDataIsWrittenLikeASave(t *testing.T) {
	a := start(t)
	p, other := a.open("site/list.htmlclay", shopping), a.open("site/other.html", shopping)
	const route = "/_/api/site/list.htmlclay"
	post := func(body string, headers ...string) answer {
		return a.request("POST", p.origin+route, body, append([]string{"Content-Type", asJSON}, headers...)...)
	}
	before := p.fetch("GET", route, "").Header.Get("Etag")

	equal(t, post(`{"title":"x"}`, "Content-Type", "text/plain").StatusCode, 415)
	equal(t, post(`"`+strings.Repeat("x", 1<<20)+`"`, "Expect", "100-continue").StatusCode, 413)
	equal(t, post(`{"title":"x","typo":1}`).json()["error"], "Write rejected")
	equal(t, a.request("POST", p.url+"?data=h1@onclick", `"x"`, "Content-Type", asJSON).json()["error"], "Write refused")
	for _, token := range []string{"", other.token} {
		equal(t, post(`{"title":"x"}`, "Sec-Fetch-Site", "same-origin", "Save-Token", token).StatusCode, 403)
	}
	equal(t, post(`{"title":"Shop"}`).Header.Get("Etag"), before)
	equal(t, len(p.versions()), 1)

	written := post(`{"items":["Milk","Tea"]}`, "If-Match", before, "Sec-Fetch-Site", "same-origin", "Save-Token", p.token)
	equal(t, written.body, `{"title":"Shop","items":["Milk","Tea"]}`)
	equal(t, written.Header.Get("Etag"), p.fetch("GET", route, "").Header.Get("Etag"))
	equal(t, a.read(p.name), strings.Replace(shopping, "</li>", "</li>\n  <li>Tea</li>", 1))
	equal(t, p.versions()[0].Who, "program")
	equal(t, post(`{"title":"x"}`, "If-Match", before).StatusCode, 412)

	// A tab that has not seen the write saves, and the undo takes back only the write.
	equal(t, p.save(strings.Replace(shopping, "Shop", "Shops", 1)).StatusCode, 200)
	equal(t, p.fetch("GET", route, "").body, `{"title":"Shops","items":["Milk","Tea"]}`)
	a.do(control.Undo, p.name)
	equal(t, a.read(p.name), strings.Replace(shopping, "Shop", "Shops", 1))
}

func TestDataOfAClosedFileIsWrittenOnlyByTrust(t *testing.T) {
	a := start(t)
	p := a.open("site/list.htmlclay", shopping)
	latin := must(charmap.Windows1252.NewEncoder().String("<meta charset=windows-1252>\r\n<h1>Café</h1><p>é</p>"))
	a.write("site/closed.htmlclay", latin)
	a.write("site/closed.html", latin)
	post := func(name string) answer {
		return a.request("POST", p.origin+"/site/"+name+"?data=h1", `"Thé ☕"`, "Content-Type", asJSON)
	}
	equal(t, post("closed.htmlclay").json()["error"], "Not writable")
	a.do(control.Trust, "site")
	equal(t, post("closed.html").StatusCode, 403)
	equal(t, post("closed.htmlclay").body, `"Thé ☕"`)
	equal(t, a.read("site/closed.htmlclay"), strings.Replace(latin, "Caf\xe9", "Th\xe9 &#9749;", 1))
	a.do(control.Undo, "site/closed.htmlclay")
	equal(t, a.read("site/closed.htmlclay"), latin)
}

// A script reads, the person types and that is saved, and the script sends all that it has read.
func TestDataThatWasReadBeforeTypingIsMergedWithIt(t *testing.T) {
	const typed, old = `{"title":"Shop today","items":["Milk","Tea"]}`, `{"title":"Shop","items":["Milk","Tea"]}`
	for name, c := range map[string]struct {
		readsBefore, readsAfter bool
		sent, want, offered     string
	}{
		"other words":               {true, false, old, typed, ""},
		"the same words":            {true, false, `{"items":["Butter"]}`, `{"title":"Shop","items":["Cream"]}`, "conflict Butter"},
		"nothing new":               {true, false, `{"title":"Shop"}`, `{"title":"Shop today","items":["Milk"]}`, "kept today"},
		"it has the typing anyway":  {true, false, typed, typed, ""},
		"it never read":             {false, false, old, old, ""},
		"it read the typing":        {false, true, old, old, ""},
		"it or another read it too": {true, true, old, old, "dropped today"},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t).open("site/list.htmlclay", shopping)
			address, saved := p.origin+"/_/api/site/list.htmlclay", strings.Replace(shopping, "Shop", "Shop today", 1)
			if name == "the same words" {
				saved = strings.Replace(shopping, "Milk", "Cream", 1)
			}
			if c.readsBefore {
				p.request("GET", address, "")
			}
			p.save(saved)
			if c.readsAfter {
				p.request("GET", address, "")
			}
			written := p.request("POST", address, c.sent, "Content-Type", asJSON)
			equal(t, written.body, c.want)
			equal(t, p.request("GET", address, "").body, c.want)
			choices := p.File(p.path(p.name)).Document.Info().Choices
			if kind, words, isOffered := strings.Cut(c.offered, " "); isOffered {
				equal(t, string(choices[0].Kind), kind)
				contains(t, choices[0].Places[0], words)
			} else {
				equal(t, len(choices), 0)
			}
			if c.want == typed {
				p.do(control.Undo, p.name)
				equal(t, p.read(p.name), saved)
			}
		})
	}
}
