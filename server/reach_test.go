package server_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"htmlclay/server/control"
)

// load fetches an address as the page would resolve it.
func (p *tab) load(address string) answer {
	return p.fetch("GET", must(must(url.Parse(p.url)).Parse(address)).EscapedPath(), "")
}

func (p *tab) wantLoads(statuses map[string]int) {
	p.t.Helper()
	for address, want := range statuses {
		if got := p.load(address); got.StatusCode != want {
			p.t.Errorf("%s from %s: got %d, want %d", address, p.name, got.StatusCode, want)
		}
	}
}

// outside names a new folder beside home.
func (a *app) outside() string {
	return must(filepath.Rel(a.dirs.Home, must(filepath.EvalSymlinks(a.t.TempDir())))) + "/"
}

func TestAPageOutsideHomeReadsOnlyItsFolder(t *testing.T) {
	a := start(t)
	disk := a.outside()
	for _, name := range []string{"project/style.css", "project/deep/data.json", "project/.env", "other.txt"} {
		a.write(disk+name, "content")
	}
	a.write("mine.css", "content")
	p := a.open(disk+"project/a.html", page("a"))
	p.wantLoads(map[string]int{
		"style.css": 200, "/style.css": 200, "deep/data.json": 200, ".env": 404, "../other.txt": 403, "/mine.css": 403,
		filepath.ToSlash(a.path("mine.css")): 403,
	})
	equal(t, p.save(page("b")).StatusCode, 200)
	equal(t, a.read(p.name), page("b"))
	equal(t, p.fetch("POST", "/_/wire/send", `{"type":"wire/request","id":"1"}`, "Content-Type", "application/json", "Page-URL", p.url).StatusCode, 200)
}

func TestALoosePageReadsOnlyAssetsUntilItsFolderIsTrusted(t *testing.T) {
	for _, folder := range []string{"Downloads/", "Desktop/", "Documents/", ".agent/plans/", "project/.plans/", "shared"} {
		t.Run(folder, func(t *testing.T) {
			a := start(t)
			if folder == "shared" {
				folder = a.outside()
				t.Setenv("TMPDIR", a.path(folder))
				t.Setenv("TMP", a.path(folder))
			}
			for _, name := range []string{"style.css", "pictures/a.png", "taxes.json", ".secret.css", ".git/a.css", "../above.css"} {
				a.write(folder+name, "content")
			}
			p, other := a.open(folder+"a.html", page("a")), a.open(folder+"b.html", page("b"))
			equal(t, p.origin == other.origin, false)
			always := map[string]int{"style.css": 200, "pictures/a.png": 200, ".secret.css": 404, ".git/a.css": 404, "../above.css": 403}
			p.wantLoads(always)
			p.wantLoads(map[string]int{"taxes.json": 403, "b.html": 403})
			contains(t, p.load("taxes.json").body, "htmlclay trust ")
			equal(t, p.save(page("saved")).StatusCode, 200)
			equal(t, a.Status().Files[0].AgentFolder, a.path(p.name))

			a.do(control.Trust, folder)
			later := a.open(folder+"c.html", page("c"))
			for _, trusted := range []*tab{p, later} {
				trusted.wantLoads(always)
				trusted.wantLoads(map[string]int{"taxes.json": 200})
			}
			a.do(control.Untrust, folder)
			p.wantLoads(map[string]int{"taxes.json": 403})
			later.wantLoads(map[string]int{"taxes.json": 404})
		})
	}
}

func TestAnOpenHiddenPageStaysHiddenFromTheFolderAroundIt(t *testing.T) {
	a := start(t)
	a.write("project/data.json", "{}")
	a.do(control.Trust, "project")
	around := a.open("project/a.html", page("a"))
	for _, name := range []string{".plans/plan.html", ".plan.html"} {
		hidden := a.open("project/"+name, page("secret"))
		equal(t, hidden.origin == around.origin, false)
		around.wantLoads(map[string]int{name: 404})
		hidden.wantLoads(map[string]int{"/project/data.json": 403})
	}
}

func TestTrustReachesAPageThatIsOpenAlready(t *testing.T) {
	a := start(t)
	a.write("wiki/style.css", "p{}")
	p := a.open("wiki/topics/a.htmlclay", page("a"))
	contains(t, p.load("../style.css").body, "To let it load all of wiki")
	a.do(control.Trust, "wiki")
	p.wantLoads(map[string]int{"../style.css": 200})
	a.stop()
	a.boot()
	p.wantLoads(map[string]int{"../style.css": 200})
}

func TestNoPageReadsAboveItsFolderOnceTrustHasEnded(t *testing.T) {
	a := start(t)
	for _, name := range []string{"site/wiki/private.json", "site/wiki/topics/own.json", "site/data.json"} {
		a.write(name, "{}")
	}
	a.do(control.Trust, "site/wiki")
	inner := a.open("site/wiki/topics/a.html", page("a"))
	a.do(control.Trust, "site")
	outer, top := a.open("site/wiki/topics/b.html", page("b")), a.open("site/top.html", page("top"))
	a.do(control.Untrust, "site/wiki")
	inner.wantLoads(map[string]int{"../private.json": 200})

	a.do(control.Untrust, "site")
	inner.wantLoads(map[string]int{"../private.json": 404})
	equal(t, outer.save(page("too late")).StatusCode, 401)
	top.wantLoads(map[string]int{"data.json": 200})
	for _, name := range []string{inner.name, outer.name} {
		a.open(name, page("again")).wantLoads(map[string]int{"own.json": 200, "../private.json": 403})
	}
}

func TestNoFolderAroundHomeCanBeTrusted(t *testing.T) {
	a := start(t)
	for _, folder := range []string{a.dirs.Home, filepath.Dir(a.dirs.Home), filepath.VolumeName(a.dirs.Home) + string(os.PathSeparator)} {
		_, err := a.Do(t.Context(), control.Action{Verb: control.Trust, Path: folder})
		equal(t, err != nil && strings.Contains(err.Error(), "whole home folder"), true)
	}
}

func TestABrowsersCopyIsStaleAfterAWriteInTheSameSecond(t *testing.T) {
	a := start(t)
	p := a.open("site/a.html", page(""))
	second := time.Now().Truncate(time.Second)
	write := func(text string, after time.Duration) {
		a.write("site/a.css", text)
		equal(t, os.Chtimes(a.path("site/a.css"), second, second.Add(after)), nil)
	}
	write("red", 0)
	kept := p.load("a.css").Header
	askAgain := func() answer {
		return p.fetch("GET", "/site/a.css", "", "If-Modified-Since", kept.Get("Last-Modified"), "If-None-Match", kept.Get("ETag"))
	}
	equal(t, askAgain().StatusCode, 304)
	write("tan", time.Second/2)
	equal(t, askAgain().body, "tan")
}
