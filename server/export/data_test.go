package export

import (
	"strings"
	"testing"
)

const (
	webScript  = "https://example.test/l.js"
	fromTheWeb = `<script src="` + webScript + `"></script>`
)

var dataSite = map[string]string{
	"a.png": "", "b c.png": "", "docs/d.png": "", "private.png": "", "private.md": "", "private.html": "", "rows.json": "[]",
	"docs/talk.md": "![](d.png)\n\n![](a.png) [more](../private.md)", "part.html": "<p>\n\n    <img src=a.png>",
	"posts.json": `[{"body": "See ![x](a.png)", "next": "private.md"}, {"body": "<img src=\"docs/d.png\">"}]`, "note.txt": "![](a.png)",
}

func TestWhatDataNamesIsInside(t *testing.T) {
	for page, want := range map[string]string{
		`<script type="text/markdown">![](a.png "A") ![](<b c.png>)</script>`:             "a.png b c.png",
		"<script type=text/markdown>\n\t\t![one][1]\n\n\t\t[1]: b%20c.png\n</script>":     "b c.png",
		"<script type=text/markdown>Text\n\n<video poster=a.png></video></script>":        "a.png",
		`<script type=text/markdown src=docs/talk.md></script>`:                           "a.png docs/d.png docs/talk.md",
		`<script type=application/json>{"body": "![](a.png)"}</script>`:                   "a.png",
		`<script>const text = "# Title\n![](a.png)"</script>`:                             "a.png",
		`<script>o.innerHTML = '\x3cimg src="b\u0020c.png">'</script>`:                    "b c.png",
		`<script>fetch("posts.json")</script>`:                                            "a.png docs/d.png posts.json",
		`<script>fetch("note.txt")</script>`:                                              "a.png note.txt",
		"<textarea>background-image: url(a.png)\n\nIt's\n---\n![](docs/d.png)</textarea>": "a.png docs/d.png",
		`<textarea><img src=a.png></textarea>`:                                            "a.png",
		`<template>![](a.png)</template><div hidden>![](docs/d.png)</div>`:                "a.png docs/d.png",
		`<md-block>![](a.png)</md-block><zero-md src=note.txt></zero-md>`:                 "a.png note.txt",
		`<pre id=m>![](a.png)</pre><script>draw(m.textContent)</script>`:                  "a.png",
		`<p class=m>&lt;img src=a.png></p><script>draw($("p.m").text())</script>`:         "a.png",
		`<section data-markdown=docs/talk.md></section>`:                                  "a.png docs/d.png docs/talk.md",
		`<p data-markdown><textarea><!-- .slide: data-background="a.png" --></textarea>`:  "a.png",
		`<img data-srcset="a.png 1x,docs/d.png 2x"><p data-bg="url('b c.png')">`:          "a.png b c.png docs/d.png",
		`<p data-options='{"icon": "a.png"}' data-content="<img src=docs/d.png>">`:        "a.png docs/d.png",
		`<button hx-get=part.html></button>`:                                              "a.png part.html",
		`<iframe data-src=part.html></iframe>`:                                            "a.png part.html",
		`<p>{{ show('a.png') }}</p><!-- ko foreach: ['docs/d.png'] --><!-- /ko -->`:       "a.png docs/d.png",
		`<script>eval("fetch('rows.json')")</script>`:                                     "rows.json",
		`<a href="javascript:fetch('rows.json')"></a>`:                                    "rows.json",
	} {
		if inside, _ := lists(t, fromTheWeb+page, dataSite); inside != want {
			t.Errorf("%s\n has %q inside, want %q", page, inside, want)
		}
	}
}

func TestWhatDataOnlyMentionsStaysOut(t *testing.T) {
	const samples = "Not private.png or url(private.png), nor `![](private.png)` or `<img src=private.png>`.\n\n" +
		"```\n![](private.png)\n<img src=private.png>\n```\n\n    <img src=private.png>\n\n<!-- ![](private.png) -->\n\n[unused]: private.png\n"
	for page, named := range map[string]string{
		"<script type=text/markdown>" + samples + "</script>":                                          "",
		"<textarea>" + samples + "</textarea>":                                                         "",
		`<script type=text/markdown>[a](private.png) [b](private.md) <a href=private.html></script>`:   "; private.png; private.md; private.html",
		`<script type=text/markdown>![](private.html) <iframe src=private.html></iframe></script>`:     "; private.html",
		`<p>![](private.png) &lt;img src=private.png></p><script>document.querySelector("p")</script>`: "",
		`<pre>![](private.png)</pre><pre id=m><code>![](private.png)</code></pre><script>m</script>`:   "",
		`<tr data-href=private.html data-file=private.md title=private.png aria-label=private.png>`:    "; private.md; private.html",
		`<script type=application/json>["private.md"]</script>`:                                        "; private.md",
		`<script>location.href = "private.html"</script>`:                                              "; private.html",
	} {
		if inside, left := lists(t, fromTheWeb+page, dataSite); inside != "" || left != webScript+named {
			t.Errorf("%s\n has %q inside, and leaves out %q", page, inside, left)
		}
	}
	// With no script, nothing can draw these.
	if inside, left := lists(t, `<textarea>![](private.png)</textarea><p data-include=private.html>`, dataSite); inside != "" || left != "private.html" {
		t.Errorf("a page without scripts has %q inside, and leaves out %q", inside, left)
	}
}

func TestWhatDataNamesInVainIsTold(t *testing.T) {
	for page, want := range map[string]string{
		`<script type=text/markdown>![](gone.png)</script>`: "gone.png",
		`<script>o.innerHTML = "<use href=a.png>"</script>`: "a.png",
	} {
		if inside, left := lists(t, page, dataSite); strings.Contains(inside, want) || left != want {
			t.Errorf("%s\n has %q inside, and leaves out %q", page, inside, left)
		}
	}
}

func TestDataAndCodeThatAPageListsStayOut(t *testing.T) {
	site := map[string]string{"src/auth.js": "", "keys.json": "", "rows.json": "[]"}
	const list = `<script>const changed = ["src/auth.js", "keys.json"]; o.innerHTML = changed.join()</script>`
	for page, want := range map[string]string{
		list:              "",
		list + fromTheWeb: "",
		list + `<script>fetch("rows.json"); fetch("https://example.test/" + id)</script>`:            "rows.json",
		`<script type=application/json>["src/auth.js"]</script><p data-file=src/auth.js>`:            "",
		`<script>addRow("keys.json")</script>`:                                                       "",
		fromTheWeb + `<script>console.log("keys.json"); Papa.parse("rows.json")</script>`:            "rows.json",
		list + `<script>for (const name of changed) fetch(name)</script>`:                            "keys.json src/auth.js",
		`<script>const s = document.createElement("script"); s.src = pick(["src/auth.js"])</script>`: "src/auth.js",
	} {
		if inside, _ := lists(t, page, site); inside != want {
			t.Errorf("%s\n has %q inside, want %q", page, inside, want)
		}
	}
}

func TestADocsifySiteHasThePagesThatAReaderCanGetTo(t *testing.T) {
	site := map[string]string{
		"README.md": "[Guide](guide) [Rows](rows.csv) [Web](https://example.test/private.md) `[no](private.md)`", "guide.md": "[Back](/) ![](a.png)",
		"_sidebar.md": "[More](/more/#top)", "more/README.md": "[Next](./next.md)", "more/next.md": "", "more/_sidebar.md": "",
		"a.png": "", "rows.csv": "", "private.md": "", "_navbar.md": "",
	}
	for settings, want := range map[string]string{
		`{loadSidebar: true, loadNavbar: false}`:   "README.md _sidebar.md a.png guide.md more/README.md more/_sidebar.md more/next.md",
		`{basePath: "more/", homepage: "next.md"}`: "more/next.md",
		`{basePath: "https://example.test/"}`:      "",
	} {
		if inside, _ := lists(t, `<script>window.$docsify = `+settings+`</script>`+fromTheWeb, site); inside != want {
			t.Errorf("%s\n has %q inside, want %q", settings, inside, want)
		}
	}
}

func TestLongMarkdownIsReadInParts(t *testing.T) {
	filler := strings.Repeat("Some words.\n\n", 30_000)
	site := map[string]string{"a.png": "", "b.png": "", "private.png": ""}
	site["long.md"] = "![one][last]\n\n```\n" + filler + "![](private.png)\n```\n\n" + filler +
		strings.Repeat("[a](", 50_000) + " ![](b.png)\n\n[last]: a.png\n"
	if parts := len(partsOfMarkdown(site["long.md"])); parts < 3 {
		t.Errorf("it has %d parts", parts)
	}
	if inside, _ := lists(t, `<script>fetch("long.md")</script>`, site); inside != "a.png b.png long.md" {
		t.Errorf("it has %q inside", inside)
	}
}
