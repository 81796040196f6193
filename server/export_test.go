package server_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"htmlclay/server/control"
)

func TestExportHasOnlyWhatThePageMayRead(t *testing.T) {
	a := start(t)
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for _, name := range []string{"site/.env", "other/a.png", "loose.txt"} {
		a.write(name, "SECRET")
	}
	a.write("site/own.png", "own")
	a.write("htmlclay/uploads/assets-a/old.png", "pasted")
	_ = os.Symlink(a.path("other/a.png"), a.path("site/link.png")) // where there are none, it is only missing
	p := a.open("site/a.htmlclay", page(`<img src="own.png"><img src="/_/uploads/assets-a/old.png">
<img src=".env"><img src="../other/a.png"><img src="link.png"><img src="/_/uploads/../../other/a.png"><img src="%2e%2e/other/a.png">
<script>fetch(".env"); fetch("../loose.txt")</script>`))

	download := p.fetch("GET", "/_/export/"+p.token, "")
	equal(t, download.Header.Get("Content-Disposition"), "attachment; filename=a.html")
	contains(t, download.body, encoded("own"))
	contains(t, download.body, encoded("pasted"))
	for _, private := range []string{encoded("SECRET"), p.token, "savetoken", a.dirs.Home} {
		equal(t, strings.Contains(download.body, private), false)
	}
	equal(t, p.fetch("GET", "/_/export/wrong", "").StatusCode, 401)
	fromHome := a.Status().HomeURL + "api/export?file=" + url.QueryEscape(a.path(p.name))
	equal(t, a.request("GET", fromHome, "", "Sec-Fetch-Site", "same-origin").body, download.body)

	a.write("site/a.html", "mine")
	result := a.do(control.Export, p.name)
	equal(t, result.Written, a.path("site/a-2.html"))
	equal(t, a.read("site/a.html")+a.read("site/a-2.html"), "mine"+download.body)
	for _, name := range []string{".env", "../other/a.png", "link.png", "../loose.txt"} {
		contains(t, fmt.Sprint(result.LeftOut), name+": ")
	}

	// A page that is loose in home gets no data files.
	a.write("loose.html", page(`<script>fetch("loose.txt")</script>`))
	contains(t, a.do(control.Export, "loose.html").Message, "leaves out loose.txt")
	equal(t, strings.Contains(a.read("loose-export.html"), encoded("SECRET")), false)
}

func TestStylesAndScriptsKeepTheirEncoding(t *testing.T) {
	a := start(t)
	p := a.open("site/a.html", page(`<meta charset=windows-1251><link rel=stylesheet href=own.css><script src=old.js></script><script src=new.js></script>`))
	files := []struct{ name, raw, text, mediaType string }{
		{"own.css", "@charset \"latin1\";/*\xe9*/", `@charset "latin1";/*é*/`, "text/css"},
		{"old.js", "'\xe9'", "'й'", "text/javascript"},
		{"new.js", "'é'", "'é'", "text/javascript; charset=utf-8"},
	}
	for _, file := range files {
		a.write("site/"+file.name, file.raw)
		served := p.load(file.name)
		equal(t, served.Header.Get("Content-Type")+served.body, file.mediaType+file.raw)
		contains(t, p.fetch("GET", "/_/export/"+p.token, "").body, base64.StdEncoding.EncodeToString([]byte(file.text)))
	}
}

func TestExportIsUnsureOnlyWhileThePageMayReadAnotherFile(t *testing.T) {
	a := start(t)
	isUnsure := func(name string) bool {
		return strings.Contains(a.do(control.Export, name).Message, "may load files that it lacks")
	}
	body := page(`<script type="text/markdown" id="m">![](/a.png) ![](../other/b.png)</script><script src="https://example.test/l.js"></script><script>image.src = address</script>`)
	for _, name := range []string{"site/a.png", "site/.env", "site/.git/config", "other/b.png"} {
		a.write(name, "")
	}
	a.write("site/a.html", body)
	contains(t, a.do(control.Export, "site/a.html").Message, "Inside it: ../a.png. It leaves out ../other/b.png")
	equal(t, isUnsure("site/a.html"), false) // The first export is beside it by now.
	for _, name := range []string{"site/a-export-7.html", "htmlclay/uploads/assets-old/b.png"} {
		a.write(name, "Not an export")
		equal(t, isUnsure("site/a.html"), true)
		equal(t, os.Remove(a.path(name)), nil)
		equal(t, isUnsure("site/a.html"), false)
	}
	a.write("site/deep/rows.csv", "")
	equal(t, isUnsure("site/a.html"), true)
	equal(t, strings.Contains(fmt.Sprint(a.do(control.Export, "site/a.html")), "rows.csv"), false)

	// A loose page may read no data.
	a.write("Downloads/a.html", body)
	a.write("Downloads/rows.csv", "")
	equal(t, isUnsure("Downloads/a.html"), false)
	a.write("Downloads/c.png", "")
	equal(t, isUnsure("Downloads/a.html"), true)
}
