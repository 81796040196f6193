package markup_test

import (
	"bytes"
	"strings"
	"testing"

	"htmlclay/server/markup"
)

func TestRuntimeOf(t *testing.T) {
	for page, want := range map[string]markup.Runtime{
		`<p>About clay.js and hyperclayjs`:                                                markup.NoRuntime,
		`<!-- <script src="/_/clay.js"></script> -->`:                                     markup.NoRuntime,
		`<pre>&lt;script src="/_/clay.js"></pre><script src="barclay.js"></script>`:       markup.NoRuntime,
		`<script type="application/json">{"a": "https://clayjs.com/v1/clay.js"}</script>`: markup.NoRuntime,
		`<SCRIPT defer SRC='/_/clay.js?plugins=sync'></SCRIPT>`:                           markup.OurRuntime,
		`<script src="https://clayjs.com/v1/clay.js"></script>`:                           markup.OtherRuntime,
		`<script src="lib/clay.min.js"></script>`:                                         markup.OtherRuntime,
		`<script type=module>await import("https://cdn.example/hyperclayjs@1")</script>`:  markup.OtherRuntime,
		`<script type=importmap>{"imports": {"h": "./vendor/hyperclay.js?a=b"}}</script>`: markup.OtherRuntime,
	} {
		if got := markup.RuntimeOf([]byte(page)); got != want {
			t.Errorf("%s: got %d, want %d", page, got, want)
		}
	}
}

func TestTheFirstScriptComesFirstAndGoesAgain(t *testing.T) {
	const element = "<script data-htmlclay-standin>go()</script>"
	for _, marked := range []string{
		"<!DOCTYPE html>\n<html>\n<!-- <head> -->\n<HEAD lang=en>^\n<meta http-equiv=a>",
		"<!doctype html><html>\n^<title>a</title>",
		"<?xml version='1.0'?>\r\n<html>\r\n^<body class=a>",
		"<html>^Words<head>",
		"<html>^<header>",
	} {
		page := strings.Replace(marked, "^", "", 1)
		served := bytes.Join(markup.Prepare([]byte(page), "", "", markup.Script{Code: "go()"}), nil)
		if want := strings.Replace(marked, "^", element, 1); string(served) != want {
			t.Errorf("got  %s\nwant %s", served, want)
		}
		if stripped := markup.Strip(served); string(stripped) != page {
			t.Errorf("got  %s\nwant %s", stripped, page)
		}
	}
}

func TestStripTakesOnlyTheRuntimesMarks(t *testing.T) {
	const authors = `<htmlclay-card clay="no-save">mine</htmlclay-card><p>a.css?htmlclay-swap=1</p>`
	page := `<html><img src="a.png?b=1&amp;htmlclay-swap=12#c">` + authors + `<htmlclay-ask clay="no-save no-watch"></htmlclay-ask></html>`
	want := `<html><img src="a.png?b=1#c">` + authors + `</html>`
	if got := markup.Strip([]byte(page)); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
