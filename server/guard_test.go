package server_test

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/control"
)

func TestEveryRouteAdmitsOnlyItsCallers(t *testing.T) {
	a := start(t)
	mine, other := a.open("mine/a.htmlclay", page("mine")), a.open("other/b.htmlclay", page("other"))
	home := strings.TrimSuffix(a.Status().HomeURL, "/")
	ownPage, file := url.QueryEscape(mine.url), url.QueryEscape(a.path(mine.name))
	version := mine.fetch("GET", "/_/versions/"+mine.token, "").json()["versions"].([]any)[0].(map[string]any)["name"].(string)
	socket := []string{"Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="}
	asJSON := []string{"Content-Type", "application/json", "Page-URL", mine.url}
	frame := `{"type":"wire/status","id":"1","file":"` + strings.ReplaceAll(a.path(mine.name), `\`, `\\`) + `"}`
	form := "--b\r\nContent-Disposition: form-data; name=file; filename=a.png\r\n\r\nx\r\n--b--\r\n"

	const pagesOnly, anyoneLocal = false, true
	routes := []struct {
		method, address, body string
		headers               []string
		programs              bool
		status                int
	}{
		{"GET", mine.url, "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/clay.js", "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/sync/worker.js", "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/meta", "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/meta/" + mine.token, "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/read/" + mine.token, "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/versions/" + mine.token, "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/version/" + mine.token + "/" + version, "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/uploads/none.png", "", nil, anyoneLocal, 404},
		{"GET", mine.origin + "/_/wire/subscribe?file=" + file + "&page-url=" + ownPage, "", nil, anyoneLocal, 200},
		{"GET", mine.origin + "/_/wire/answer?id=none&file=" + file + "&page-url=" + ownPage, "", nil, anyoneLocal, 404},
		{"POST", mine.origin + "/_/wire/send", frame, asJSON, anyoneLocal, 200},
		{"GET", mine.origin + "/_/carry/parcels/none", "", nil, pagesOnly, 200},
		{"GET", mine.origin + "/_/socket", "", socket, pagesOnly, 101},
		{"GET", mine.origin + "/_/proof", "", socket, pagesOnly, 101},
		{"POST", mine.origin + "/_/save/" + mine.token, page("mine"), nil, pagesOnly, 200},
		{"POST", mine.origin + "/_/save", page("mine"), nil, pagesOnly, 401},
		{"POST", mine.origin + "/_/restore/" + mine.token + "/" + version, "", nil, pagesOnly, 200},
		{"POST", mine.origin + "/_/upload/" + mine.token, form, []string{"Content-Type", "multipart/form-data; boundary=b"}, pagesOnly, 200},
		{"POST", mine.origin + "/_/workspace-request/" + mine.token, "", nil, pagesOnly, 200},
		{"GET", mine.origin + "/_/sync?document-url=" + ownPage, "", nil, pagesOnly, 200},
		{"GET", mine.origin + "/_/sync?s=live:0:" + ownPage, "", nil, pagesOnly, 200},
		{"GET", mine.origin + "/_/live-sync/stream?page-url=" + ownPage, "", nil, pagesOnly, 200},
		{"POST", mine.origin + "/_/sync", `{"snapshot":"<html></html>"}`, asJSON, pagesOnly, 200},
		{"POST", mine.origin + "/_/live-sync/save", `{"html":"<p>"}`, asJSON, pagesOnly, 200},
		{"GET", home + "/", "", nil, anyoneLocal, 200},
		{"GET", home + "/history?file=" + file, "", nil, anyoneLocal, 200},
		{"GET", home + "/api/status", "", socket, pagesOnly, 101},
		{"GET", home + "/open?file=" + file, "", nil, anyoneLocal, 200},
		{"GET", home + "/api/preview?version=1&file=" + file, "", nil, pagesOnly, 200},
		{"GET", home + "/api/browse", "", nil, pagesOnly, 200},
		{"GET", home + "/api/timeline?file=" + file, "", socket, pagesOnly, 101},
		{"GET", home + "/api/history?file=" + file, "", nil, pagesOnly, 200},
		{"GET", home + "/api/diff?to=1&file=" + file, "", nil, pagesOnly, 200},
		{"GET", home + "/api/version?version=1&file=" + file, "", nil, pagesOnly, 200},
		{"POST", home + "/api/action", `{"verb":"quit"}`, nil, pagesOnly, 200},
	}
	for _, route := range routes {
		target := must(url.Parse(route.address))
		callers := []struct {
			name     string
			headers  []string
			admitted bool
		}{
			{"the page", []string{"Sec-Fetch-Site", "same-origin", "Origin", "http://" + target.Host}, true},
			{"a program", nil, route.programs},
			{"another folder's page", []string{"Sec-Fetch-Site", "cross-site", "Referer", other.url}, false},
			{"another folder's socket", []string{"Origin", other.origin}, false},
			{"another port's page", []string{"Sec-Fetch-Site", "same-site"}, false},
			{"a foreign site", []string{"Sec-Fetch-Site", "cross-site", "Origin", "https://example.com"}, false},
			{"a foreign link", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document", "Referer", "https://example.com/"}, false},
			{"a sandboxed frame", []string{"Origin", "null"}, false},
			{"a wrong Host", []string{"Host", "example.com:" + target.Port()}, false},
			{"a look-alike Host", []string{"Host", target.Hostname() + ".example.com:" + target.Port()}, false},
		}
		for _, caller := range callers {
			response := a.send(route.method, route.address, route.body, slices.Concat(route.headers, caller.headers)...)
			response.Body.Close()
			want := http.StatusForbidden
			if caller.admitted {
				want = route.status
			}
			if response.StatusCode != want {
				t.Errorf("%s %s from %s: got %d, want %d", route.method, target.Path, caller.name, response.StatusCode, want)
			}
			equal(t, response.Header.Get("Access-Control-Allow-Origin"), "")
		}
	}
}

func TestAPageSpeaksOnlyForItself(t *testing.T) {
	a := start(t)
	mine, sibling, other := a.open("notes/a.html", page("a")), a.open("notes/b.html", page("b")), a.open("other/c.html", page("c"))
	send := func(headers ...string) int {
		return mine.fetch("POST", "/_/wire/send", `{"type":"wire/request","id":"1"}`, append(headers, "Content-Type", "application/json")...).StatusCode
	}
	equal(t, send("Page-URL", mine.url+"/route?x#y", "Referer", mine.url, "Save-Token", mine.token), 200)
	equal(t, send("Page-URL", sibling.url, "Referer", mine.url), 403)
	equal(t, send("Page-URL", sibling.url, "Save-Token", mine.token), 403)
	equal(t, send("Page-URL", other.url), 404)
	equal(t, send("Page-URL", mine.origin+"/other/c.html"), 404)
	equal(t, mine.fetch("POST", "/_/save/"+other.token, page("taken over")).StatusCode, 401)
	equal(t, a.read(other.name), page("c"))
}

func TestAPageReadsOnlyItsFolder(t *testing.T) {
	a := start(t)
	p := a.open("own/a.htmlclay", page("a"))
	outside := t.TempDir()
	for _, name := range []string{"own/style.css", "own/deep/data.json", "own/.env", "own/.git/config", "private/taxes.txt", "ownership.txt"} {
		a.write(name, "content of "+name)
	}
	for link, target := range map[string]string{"up.txt": a.path("private/taxes.txt"), "out": outside, "hidden.txt": a.path("own/.env"), "near.css": "style.css"} {
		if err := os.Symlink(target, a.path("own/"+link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	must(os.Create(outside + "/secret.txt")).Close()
	for path, want := range map[string]int{
		"/own/style.css": 200, "/own/deep/data.json": 200, "/own/near.css": 200,
		"/own/": 404, "/own/deep/": 404, "/own/missing.css": 404,
		"/own/.env": 404, "/own/.git/config": 404, "/own/%2eenv": 404, "/own/hidden.txt": 404,
		"/own/config/config.json": 404, "/own/data/open-files.json": 404, "/own/DATA/open-files.json": 404,
		"/own/../private/taxes.txt": 404, "/own/%2e%2e/private/taxes.txt": 404, "/own/..%2fprivate%2ftaxes.txt": 404,
		"/own/up.txt": 404, "/own/out/secret.txt": 404, "/own/style.css%00": 404, "/_/../own/style.css": 404,
		"/private/taxes.txt": 403, "/private/missing.txt": 403, "/ownership.txt": 403,
	} {
		got := p.fetch("GET", path, "")
		if got.StatusCode != want || (want == 200) != strings.HasPrefix(got.body, "content of") {
			t.Errorf("%s: got %d %.40q, want %d", path, got.StatusCode, got.body, want)
		}
	}
	equal(t, p.fetch("GET", "/private/taxes.txt", "").Header.Get("X-HTMLClay-Error"), "read-access-required")
}

func TestAPageLooseInHomeLoadsAssetsButNotDocuments(t *testing.T) {
	a := start(t)
	p := a.open("loose.html", page("a"))
	a.write("style.css", "p{}")
	a.write("Documents/taxes.txt", "private")
	equal(t, p.fetch("GET", "/style.css", "").StatusCode, 200)
	equal(t, p.fetch("GET", "/Documents/taxes.txt", "").StatusCode, 403)
	equal(t, p.save(page("b")).StatusCode, 200)
}

func TestTokensGoOnlyToNavigations(t *testing.T) {
	a := start(t)
	p := a.open("notes/a.htmlclay", page("a"))
	for _, destination := range []string{"empty", "iframe", "script", "object"} {
		got := p.fetch("GET", "/notes/a.htmlclay", "", "Sec-Fetch-Dest", destination)
		equal(t, got.body, page("a"))
		equal(t, got.Header.Get("Set-Cookie"), "")
	}
	got := a.request("GET", p.url+"/an/inner/route", "")
	contains(t, got.body, `htmlclaytoken="`)
	equal(t, got.Header.Get("Cache-Control"), "no-store")
	equal(t, got.Header.Get("Set-Cookie"), "isAdminOfCurrentResource=true; Path=/; SameSite=Lax")

	equal(t, p.save(strings.Replace(p.served, "\na\n", "\nb\n", 1)).StatusCode, 200)
	equal(t, a.read(p.name), page("b"))
}

func TestTrustedFolders(t *testing.T) {
	a := start(t)
	index := a.open("wiki/index.htmlclay", page("index"))
	a.write("wiki/sub/linked.htmlclay", page("linked"))
	a.write("wiki/plain.html", page("plain"))
	follow := func(path string) answer { return index.fetch("GET", path, "", "Sec-Fetch-Dest", "document") }
	readOnly := func(got answer) {
		t.Helper()
		contains(t, got.body, "This page is read-only")
		equal(t, tokenAttribute.MatchString(got.body), false)
	}
	readOnly(follow("/wiki/sub/linked.htmlclay"))

	a.do(control.Trust, "wiki")
	a.do(control.Close, index.name)
	a.stop()
	a.boot()
	linked := a.visit("wiki/sub/linked.htmlclay", index.origin+"/wiki/sub/linked.htmlclay")
	equal(t, linked.save(page("edited")).StatusCode, 200)
	readOnly(follow("/wiki/plain.html"))

	next, _ := linked.sync("")
	equal(t, next().name, "cursor")
	a.do(control.Untrust, "wiki")
	equal(t, next().name, "end")
	equal(t, linked.save(page("too late")).StatusCode, 404)
	equal(t, a.read(linked.name), page("edited"))
}

func TestALinkLeadsToTheFilesOwnAddress(t *testing.T) {
	a := start(t)
	top, below := a.open("top/a.html", page("a")), a.open("top/below/b.html", page("b"))
	got := top.fetch("GET", "/top/below/b.html?x=1", "", "Sec-Fetch-Dest", "document")
	equal(t, got.Header.Get("Location"), below.url+"?x=1")
	arrived := a.request("GET", below.url, "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document", "Referer", top.origin+"/")
	equal(t, tokenAttribute.MatchString(arrived.body), true)
}
