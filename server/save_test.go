package server_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"htmlclay/server/control"
)

func etagOf(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:8])
}

func TestSaveStoresTheBodyAndVersionsIt(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("one"))
	body := "<!DOCTYPE html><HTML><p class='x'>two</HTML>"
	saved := p.save(body, "Save-ID", "s1").json()
	equal(t, fmt.Sprint(saved), fmt.Sprint(map[string]any{"ok": true, "msg": "Saved", "msgType": "success", "etag": etagOf(body), "saveId": "s1"}))
	equal(t, p.read(p.name), body)
	equal(t, p.fetch("GET", "/_/read/"+p.token, "").body, body)
	versions := p.versions()
	equal(t, len(versions), 2)
	equal(t, versions[0].Who+" "+versions[1].Who, "page opened")

	meta := p.fetch("GET", "/_/meta/"+p.token, "").json()
	facts := meta["document"].(map[string]any)
	equal(t, fmt.Sprint(meta["spec"], meta["extensions"]), "1 [conditional data-read data-write receipts sync sync-worker upload wire]")
	equal(t, fmt.Sprintln(facts["etag"], facts["saveId"], facts["path"], meta["name"]), etagOf(body)+" s1 notes/a.htmlclay a.htmlclay\n")
	p.write(p.name, page("outside"))
	equal(t, p.fetch("GET", "/_/meta/"+p.token, "").json()["document"].(map[string]any)["saveId"], nil)
}

func TestBadSavesChangeNothing(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("one"))
	for name, c := range map[string]struct {
		body, contentType string
		status            int
	}{
		"empty":        {" \n", "text/plain", 400},
		"a fragment":   {"<p>hello</p>", "text/html", 400},
		"in a comment": {"<!-- <html></html> -->", "text/html", 400},
		"cut off":      {"<!DOCTYPE html><html><body><p>hel", "text/html", 400},
		"JSON":         {page("two"), "application/json", 415},
	} {
		got := p.save(c.body, "Content-Type", c.contentType)
		if got.StatusCode != c.status || got.json()["msg"] == "" {
			t.Errorf("%s: got %d %s", name, got.StatusCode, got.body)
		}
	}
	equal(t, p.save(page(strings.Repeat("x", 50<<20)), "Expect", "100-continue").json()["code"], "too-large")
	equal(t, p.fetch("POST", "/_/save/"+strings.Repeat("A", 43), page("two")).json()["msg"], "invalid token")
	equal(t, p.read(p.name), page("one"))
	equal(t, len(p.versions()), 1)
}

func TestIfMatch(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("0"))
	for i, form := range []string{"%s", `"%s"`, `W/"%s"`, `"other", "%s"`, "*%.0s"} {
		equal(t, p.save(page(fmt.Sprint(i+1)), "If-Match", fmt.Sprintf(form, etagOf(p.read(p.name))), "Save-ID", "last").StatusCode, 200)
	}
	for _, stale := range []string{"", etagOf(page("0"))} {
		got := p.save(page("lost"), "If-Match", stale)
		equal(t, got.StatusCode, http.StatusPreconditionFailed)
		equal(t, fmt.Sprintln(got.json()["code"], got.json()["etag"], got.json()["changedBy"], got.json()["saveId"]), "conflict "+etagOf(page("5"))+" another-tab last\n")
	}
	p.write(p.name, page("outside"))
	equal(t, p.save(page("lost"), "If-Match", etagOf(page("5"))).json()["changedBy"], nil)
	equal(t, len(p.versions()), 7)
}

func TestAStaleTabErasesNothing(t *testing.T) {
	three := func(a, b, c string) string { return page("<p>" + a + "</p>\n<p>" + b + "</p>\n<p>" + c + "</p>") }
	a := start(t)
	first := a.open("notes/a.html", three("one", "two", "three"))
	second := a.visit(first.name, first.url)
	a.write(first.name, three("one", "two outside", "three"))

	equal(t, first.save(three("one first", "two", "three")).json()["msgType"], "success")
	equal(t, second.save(three("one", "two", "three second")).StatusCode, 200)
	equal(t, a.read(first.name), three("one first", "two outside", "three second"))

	// After a restart the tab's token still tells what it held, so taking its word back works.
	a.stop()
	a.boot()
	equal(t, first.save(three("one", "two", "three")).StatusCode, 200)
	equal(t, a.read(first.name), three("one", "two outside", "three second"))

	a.write(first.name, three("uno", "two outside", "three second"))
	equal(t, first.save(three("eins", "two", "three")).json()["msgType"], "warning")
	equal(t, a.read(first.name), three("eins", "two outside", "three second"))
}

func TestOddNames(t *testing.T) {
	a := start(t)
	names := []string{"n/a b.html", "n/a%20b.html", "n/100%.html", "n/#1.html", "n/[x] (1).html", "n/café.html", "n/東京.htmlclay", "n/LOUD.HTML", "n/site.html/in.html", "_/a.html", "n/a+b;c.html"}
	if runtime.GOOS != "windows" {
		names = append(names, "n/why?.html")
	}
	for _, name := range names {
		p := a.open(name, page("before"))
		equal(t, p.save(page(name)).StatusCode, 200)
		next, _ := p.sync("")
		equal(t, next().name, "cursor")
	}
	for _, name := range names {
		equal(t, a.read(name), page(name))
	}
}

func TestEncodingsSurviveASave(t *testing.T) {
	a := start(t)
	declared := func(charset, body string) string { return "<html><meta charset=" + charset + "><p>" + body + "</html>" }
	for charset, c := range map[string]encoding.Encoding{
		"windows-1252": charmap.Windows1252,
		"utf-16le":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"utf-8":        unicode.UTF8BOM,
	} {
		stored := func(body string) string { return must(c.NewEncoder().String(declared(charset, body))) }
		p := a.open("n/"+charset+".html", stored("café"))
		served := a.request("GET", p.url, "")
		equal(t, served.Header.Get("Content-Type"), "text/html; charset="+charset)
		contains(t, must(c.NewDecoder().String(served.body)), "café")
		equal(t, p.save(declared(charset, "café crème")).StatusCode, 200)
		equal(t, a.read(p.name), stored("café crème"))
	}
}

func TestFilesThatMustNotBeWritten(t *testing.T) {
	p := start(t).open("notes/a.html", page("one"))
	if err := os.Chmod(p.path(p.name), 0o444); err != nil {
		t.Fatal(err)
	}
	contains(t, p.save(page("two")).json()["msg"], "read-only")
	contains(t, p.Status().Files[0].Problem, "read-only")
	equal(t, p.read(p.name), page("one"))

	os.Remove(p.path(p.name))
	eventually(t, "the file is reported gone", func() bool { return strings.Contains(p.Status().Files[0].Problem, "deleted") })
	equal(t, p.save(page("two")).StatusCode, 404)
	_, err := os.Stat(p.path(p.name))
	equal(t, os.IsNotExist(err), true)

	p.write(p.name, page("back"))
	eventually(t, "the problem has passed", func() bool { return p.Status().Files[0].Problem == "" })
}

func TestASaveWaitsForAHalfwayWriter(t *testing.T) {
	p := start(t).open("notes/a.html", page("<p>one</p><p>two</p>"))
	p.write(p.name, "")
	equal(t, p.save(page("<p>one!</p><p>two</p>")).StatusCode, http.StatusConflict)
	contains(t, p.request("GET", p.url, "").body, "<p>one</p>")
	p.write(p.name, page("<p>one</p><p>two?</p>"))
	equal(t, p.save(page("<p>one!</p><p>two</p>")).StatusCode, 200)
	equal(t, p.read(p.name), page("<p>one!</p><p>two?</p>"))
}

func TestVersionRoutes(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("one"))
	p.save(page("two"))
	listed := p.fetch("GET", "/_/versions/"+p.token, "").json()["versions"].([]any)
	oldest := url.QueryEscape(listed[1].(map[string]any)["name"].(string))
	preview := p.fetch("GET", "/_/version/"+p.token+"/"+oldest, "")
	equal(t, preview.body, page("one"))
	contains(t, preview.Header.Get("Content-Security-Policy"), "sandbox")
	equal(t, p.fetch("GET", "/_/version/"+p.token+"/config.json", "").StatusCode, 400)
	equal(t, p.fetch("POST", "/_/restore/"+p.token+"/2020-01-01-00-00-00-000-0400.html", "").StatusCode, 404)

	equal(t, p.fetch("POST", "/_/restore/"+p.token+"/"+oldest, "").StatusCode, 200)
	equal(t, p.read(p.name), page("one"))
	equal(t, p.save(page("two<hr>")).StatusCode, 200)
	equal(t, p.read(p.name), page("one<hr>"))
}

func TestUploads(t *testing.T) {
	p := start(t).open("notes/my page.htmlclay", page("one"))
	upload := func(name, content string) answer {
		form := "--b\r\nContent-Disposition: form-data; name=file; filename=\"" + name + "\"\r\n\r\n" + content + "\r\n--b--\r\n"
		return p.fetch("POST", "/_/upload/"+p.token, form, "Content-Type", "multipart/form-data; boundary=b")
	}
	urlOf := func(got answer) string { return got.json()["uploads"].([]any)[0].(map[string]any)["url"].(string) }
	first, second := urlOf(upload("../../cat photo.PNG", "one")), urlOf(upload("cat photo.png", "two"))
	equal(t, strings.HasPrefix(first, "assets-my-page/cat-photo-"), true)
	equal(t, p.read("notes/"+first), "one")
	equal(t, p.load("my%20page.htmlclay/a/route/"+first).body, "one")
	p.write("htmlclay/uploads/assets-a/old.png", "as the first release stored it")
	equal(t, p.load("/_/uploads/assets-a/old.png").body, "as the first release stored it")
	equal(t, p.load(first).body+p.load(second).body, "onetwo")
	equal(t, p.load(urlOf(upload("a.svg", "<svg/>"))).Header.Get("Content-Disposition"), "attachment")
	equal(t, upload("a.HTML", "x").StatusCode, 415)
	equal(t, upload("a.png", "").StatusCode, 400)
	equal(t, upload("a.bin", strings.Repeat("x", 25<<20)).StatusCode, 200)
	equal(t, upload("a.bin", strings.Repeat("x", 25<<20+1)).StatusCode, 413)
	equal(t, p.fetch("GET", "/_/uploads/..%2f..%2fnotes/my%20page.htmlclay", "").StatusCode, 404)
}

func TestClosingRevokesTokens(t *testing.T) {
	a := start(t)
	p, sibling := a.open("notes/a.html", page("a")), a.open("notes/b.html", page("b"))
	a.do(control.Close, p.name)
	equal(t, p.save(page("late")).StatusCode, 401)
	equal(t, a.Status().Recent[0], a.path(p.name))
	equal(t, a.do(control.Open, p.name).URL, p.url)
	equal(t, p.save(page("late")).StatusCode, 401)

	a.do(control.Close, p.name)
	a.do(control.Close, sibling.name)
	recovery := a.request("GET", p.url, "")
	equal(t, recovery.StatusCode, 404)
	contains(t, recovery.Header.Get("Content-Type"), "text/html")
	contains(t, recovery.body, "htmlclay open")
}

func TestASaveBringsNoAddressOfOursIntoTheFile(t *testing.T) {
	a := start(t)
	other := a.open("other/b.html", page("b"))
	authored := `<a href="` + other.url + `">kept</a>`
	p := a.open("my notes/deep/a.html", page(authored))
	sent := strings.NewReplacer("OURS", p.origin, "OTHER", other.origin).Replace(`<img src="OURS/my%20notes/deep/assets-a/b.png" ` +
		`srcset="OURS/my%20notes/c.png 1x,OURS/_/uploads/d.png 2x"><a href='OURS/my%20notes/deep/a.html#top'>OURS/</a>` +
		`<p style="background:url(&quot;OTHER/other/e.png&quot;)"><a href="http://a.localhost:1/f"></a></p>`)
	equal(t, p.save(page(authored+sent)).StatusCode, 200)
	equal(t, a.read(p.name), page(authored+`<img src="assets-a/b.png" srcset="../c.png 1x,/_/uploads/d.png 2x"><a href='#top'>`+p.origin+`/</a>`+
		`<p style="background:url(&quot;../../other/e.png&quot;)"><a href="http://a.localhost:1/f"></a></p>`))
}
