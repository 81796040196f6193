package export

import (
	"strings"
	"testing"
)

const (
	fromTheWeb = `<script src="https://example.test/l.js"></script>`
	// webLines are what the report says of that script.
	webLines = "files that a script on the web may load; https://example.test/l.js"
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
		if inside, left := lists(t, fromTheWeb+page, dataSite); inside != "" || left != webLines+named {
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
		`<script type=text/markdown>![](gone.png)</script>`:    "gone.png",
		`<script>o.innerHTML = "<object data=a.png>"</script>`: "a.png",
	} {
		if inside, left := lists(t, page, dataSite); strings.Contains(inside, want) || left != want {
			t.Errorf("%s\n has %q inside, and leaves out %q", page, inside, left)
		}
	}
}
