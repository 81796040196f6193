package server_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"htmlclay/server/control"
)

func (p *tab) relay(body string) answer {
	return p.fetch("POST", "/_/sync", body, "Document-URL", p.url, "Content-Type", "application/json")
}

func TestEachLaneGetsItsFrames(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("one"))
	editing, _ := p.sync("")
	viewing, _ := p.sync("&lane=saved")
	equal(t, editing().name+viewing().name, "cursorcursor")

	equal(t, p.relay(`{"snapshot":"<html savetoken=\"x\">typing</html>","sender":"tab","identityMap":{"0":"a"}}`).StatusCode, 200)
	relayed := editing().data
	equal(t, fmt.Sprintln(relayed["html"], relayed["sender"], relayed["identityMap"]), "<html>typing</html> tab map[0:a]\n")

	p.save(page("two"))
	equal(t, viewing().data["html"], any(page("two")))

	if err := os.WriteFile(p.path(p.name), []byte(page("in place")), 0o644); err != nil {
		t.Fatal(err)
	}
	notice := editing()
	equal(t, notice.name, "")
	equal(t, fmt.Sprintf("%.0f", notice.data["seq"]), notice.id)
	equal(t, notice.data["msg"], "a.htmlclay changed on disk outside this tab")
	equal(t, fmt.Sprint(notice.data["data"]), fmt.Sprint(map[string]any{"kind": "external-change", "html": page("in place"), "sender": "file-system", "etag": etagOf(page("in place"))}))
	equal(t, viewing().data["html"], any(page("in place")))

	line := `"東京` + strings.Repeat("x", 90) + "\"\n"
	huge := page(strings.Repeat(line, 12<<20/len(line)+1))
	p.write(p.name, huge)
	equal(t, editing().data["data"], nil)
	equal(t, viewing().data["html"] == huge, true)
}

func TestBadRelays(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("one"))
	for body, want := range map[string]int{
		`{`: 400, `{}`: 400, `{"snapshot":"<html>","document":"<html>"}`: 400, `{"snapshot":"<html>","identityMap":[]}`: 400, `{"snapshot":"<p>"}`: 422,
	} {
		equal(t, p.relay(body).StatusCode, want)
	}
	equal(t, p.fetch("GET", "/_/sync", "").StatusCode, 400)
	equal(t, p.fetch("GET", "/_/sync?s=live:x:"+p.url, "").StatusCode, 400)
	equal(t, p.fetch("GET", "/_/sync?document-url="+p.origin+"/notes/b.html", "").StatusCode, 404)
}

func TestStreamsResume(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("one"))
	next, hangUp := p.sync("&resume-id=tab")
	from := next().id
	hangUp()
	p.relay(`{"snapshot":"<html>missed</html>"}`)
	for _, query := range []string{"&resume-id=tab", "&lastEventId=" + from} {
		next, _ = p.sync(query)
		equal(t, next().data["resync"], nil)
		equal(t, next().data["html"], "<html>missed</html>")
	}

	list, _ := p.events("/_/sync?s=live:0:"+url.QueryEscape(p.origin+"/notes/none.html")+"&s=live:"+from+":"+url.QueryEscape(p.url), "Sec-Fetch-Site", "same-origin")
	equal(t, list().data["error"], "not-found")
	equal(t, list().data["sub"], 1.0)
	equal(t, list().name, "s1")

	p.stop()
	p.boot()
	next, _ = p.sync("&lastEventId=" + from)
	equal(t, next().data["resync"], true)
}

func TestEveryOutsideWriteIsAVersion(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("0"))
	viewing, _ := p.sync("&lane=saved")
	viewing()
	for i := 1; i <= 20; i++ {
		p.write(p.name, page(fmt.Sprint(i)))
		equal(t, viewing().data["html"], any(page(fmt.Sprint(i))))
	}
	p.stop()
	p.write(p.name, page("while the app was down"))
	p.boot()
	versions := p.versions()
	equal(t, len(versions), 22)
	equal(t, versions[0].Who+versions[1].Who, "outsideoutside")
}

func TestARenamedFileIsFollowed(t *testing.T) {
	p := start(t).open("notes/a.htmlclay", page("one"))
	p.save(page("two"))
	if err := os.Rename(p.path(p.name), p.path("notes/b.htmlclay")); err != nil {
		t.Fatal(err)
	}
	p.name = "notes/b.htmlclay"
	eventually(t, "the new name is open", func() bool { files := p.Status().Files; return len(files) == 1 && files[0].Path == p.path(p.name) })
	equal(t, p.save(page("three")).StatusCode, 200)
	equal(t, p.read(p.name), page("three"))
	equal(t, len(p.versions()), 3)
}

func TestHostnamesArePermanentAndOtherKeysSurvive(t *testing.T) {
	a := start(t)
	first, second := a.open("one/a.html", page("a")), a.open("two/a.html", page("a"))
	contains(t, first.url, "//htmlclay.localhost:")
	contains(t, second.url, "//htmlclay1.localhost:")
	equal(t, a.Status().Files[1].Label, "a.html (~/two)")
	a.do(control.Close, first.name)
	a.stop()
	a.boot()
	contains(t, a.open("three/a.html", page("a")).url, "//htmlclay2.localhost:")
	equal(t, a.do(control.Open, first.name).URL, first.url)

	var config struct {
		Theirs    struct{ Kept int }
		SiteSlugs map[string]string
	}
	if err := json.Unmarshal([]byte(a.read("own/config/config.json")), &config); err != nil {
		t.Fatal(err)
	}
	equal(t, config.Theirs.Kept, 1)
	equal(t, config.SiteSlugs[a.path("two")], "htmlclay1")
}
