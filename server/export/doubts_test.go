package export

import (
	"strings"
	"testing"
)

func mayLack(t *testing.T, page string, files map[string]string) bool {
	t.Helper()
	result, err := exported(page, files)
	if err != nil {
		t.Fatal(err)
	}
	for _, words := range []string{result.Summary(), strings.Join(result.Lines(false), "\n")} {
		if strings.Contains(strings.ToLower(words), "may ") != result.MayLack {
			t.Errorf("%s\n has MayLack %v, and says %s", page, result.MayLack, words)
		}
	}
	return result.MayLack
}

func TestAnyCodeIsToldUnlessItCanGetEveryFile(t *testing.T) {
	for _, code := range []string{
		fromTheWeb,
		`<script>location = next</script>`,
		`<script type=module>document.head.lastChild.href = theme</script>`,
		`<script>window[name](address); setTimeout(code)</script>`,
		`<script>image.src = address</script>`,
		`<script src="data:text/javascript,go()"></script>`,
		`<svg><script>go()</script></svg>`,
		`<p onclick="go()">`,
		`<a href=" JavaScript:go()"></a>`,
		`<iframe src="javascript:go()"></iframe>`,
	} {
		page := `<img src=a.png><link rel=stylesheet href=s.css>` + code
		site := map[string]string{"a.png": "", "s.css": "p{b:url(b.png)}", "b.png": ""}
		if mayLack(t, page, site) {
			t.Errorf("%s\n is told, though every file is inside", code)
		}
		if site["other.png"] = ""; !mayLack(t, page, site) {
			t.Errorf("%s\n is not told", code)
		}
	}
}

func TestAPageWithoutCodeLacksOnlyWhatIsNamed(t *testing.T) {
	for _, page := range []string{
		`<img src=a.png>`, `<script src="/_/clay.js"></script>`, `<script type=application/ld+json>{}</script>`, `<img :src="photo">`,
	} {
		if mayLack(t, page, files) {
			t.Errorf("%s\n is told", page)
		}
	}
}

func TestAFileThatScriptsCantGetCountsAsLacking(t *testing.T) {
	const code = `<script>go()</script>`
	for page, site := range map[string]map[string]string{
		code + `<template><img src=a.png></template>`:             {"a.png": ""},
		code + `<svg><use href="a.svg#a"/></svg>`:                 {"a.svg": "<svg id=a>"},
		code + `<iframe srcdoc="<img src=a.png>"></iframe>`:       {"a.png": ""},
		`<img src=a.png><iframe srcdoc="` + code + `"></iframe>`:  {"a.png": ""},
		`<script>fetch("part.html"); location = next</script>`:    {"part.html": ""},
		`<script>icon.setAttribute("href", "a.svg#b")</script>`:   {"a.svg": ""},
		`<img src=a.png><script>new Worker(address)</script>`:     {"a.png": ""},
		`<img src=a.png><script>new Worker("worker.js")</script>`: {"a.png": "", "worker.js": "fetch(address)"},
		`<img src=a.png><script type=module>not code(</script>`:   {"a.png": ""},
		`<object data=a.svg></object><link rel=icon href=b.svg>`:  {"a.svg": "<svg>" + code, "b.svg": ""},
	} {
		if !mayLack(t, page, site) {
			t.Errorf("%s\n is not told", page)
		}
	}
}

func TestWhatMarkupNamesIsInsideOrNamed(t *testing.T) {
	site := map[string]string{"a.png": "", "a.svg": "", "next.html": "", "x.xhtml": `<img src="a.png"/>`, "s.svg": `<?xml-stylesheet href="s.css"?>`}
	for page, want := range map[string][2]string{
		`<table><tbody background=a.png>`:                      {"a.png", ""},
		`<svg><image><set attributeName=href to=a.png />`:      {"a.png", ""},
		`<svg><animate attributeName=href values="a.png;#b"/>`: {"", "a.png"},
		`<svg><pattern href="a.svg#p"/><pattern href="#q"/>`:   {"", "a.svg"},
		`<svg><a xlink:href=next.html>`:                        {"", "next.html"},
		`<button formaction=next.html>`:                        {"", "next.html"},
		`<a href=a.png><img src=a.png></a>`:                    {"a.png", ""},
		`<a href=next.html></a><iframe src=next.html>`:         {"next.html", "next.html"},
		`<iframe src=x.xhtml></iframe><object data=s.svg>`:     {"s.svg x.xhtml", "files that x.xhtml may load; files that s.svg may load"},
	} {
		if inside, left := lists(t, page, site); [2]string{inside, left} != want {
			t.Errorf("%s\n gave %q\n want %q", page, [2]string{inside, left}, want)
		}
	}
}
