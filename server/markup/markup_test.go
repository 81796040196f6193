package markup_test

import (
	"bytes"
	"strings"
	"testing"

	"htmlclay/server/markup"
)

const (
	added   = ` savetoken="T" htmlclaytoken="T" documentetag="E"`
	clayTag = `<script src="https://clayjs.com/v1/clay.js?plugins=sync,wire"></script>`
	standIn = `<script src="/_/clay.js?plugins=sync,wire" data-htmlclay-standin clay="no-save no-snapshot"></script>`
)

func prepare(page string) string {
	return string(bytes.Join(markup.Prepare([]byte(page), "T", "E"), nil))
}

func strip(page string) string { return string(markup.Strip([]byte(page))) }

// In these pages, @ marks where the attributes go and + where the stand-in goes.
var servedPages = []string{
	`<html@>`,
	"<!doctype html>\r\n<HTML@\r\n  lang='a>b'>",
	`<!-- <html> --><!DOCTYPE html><!--> <html@/>`,
	`<?xml version="1.0"?><html@ xmlns="x">`,
	`<html@><p title="savetoken=1"> savetoken="x" <script>"<html savetoken=1>"</script>`,
	`<html@>` + clayTag + `+<script>clay.ready</script>` + clayTag,
	`<html@><!--` + clayTag + `--><textarea>` + clayTag + `</textarea><template>` + clayTag + `</template>`,
	`<html@><script><!--<script></script>` + clayTag + `<p>`,
	`<html@><svg><title/></svg><a href="//clayjs.com">` + clayTag + `+`,
	`<html@><SCRIPT SRC=//www.clayjs.com/clay.js?plugins=sync,wire></SCRIPT >+`,
	`<html@><script src="https://clayjs.com/v1/clay.js?plugins=sync,people"></script>`,
	`<html@><script src="https://notclayjs.com/v1/clay.js"></script>`,
	`<html@><script src="https://example.com/clayjs.com/clay.js"></script>`,
	`<html@><script src="https://clayjs.com/v1/other.js"></script>`,
	`<html@><script async src="https://clayjs.com/v1/clay.js"></script>`,
	`<html@><script src="https://clayjs.com/v1/clay.js">`,
	`<html@><script>"<!--htmlclay-banner-->x<!--/htmlclay-banner-->"</script><p>data-htmlclay-standin`,
}

func TestPrepareAddsOnlyItsOwnBytesAndStripTakesThemBack(t *testing.T) {
	for _, marked := range servedPages {
		source := strings.NewReplacer("@", "", "+", "").Replace(marked)
		want := strings.NewReplacer("@", added, "+", standIn).Replace(marked)
		if got := prepare(source); got != want {
			t.Errorf("Prepare\n got %s\nwant %s", got, want)
		}
		if got := prepare(want); got != want {
			t.Errorf("Prepare over stale copies\n got %s\nwant %s", got, want)
		}
		if got := strip(want); got != source {
			t.Errorf("Strip\n got %s\nwant %s", got, source)
		}
	}
}

func TestPrepareAddsARootTagWhereABrowserImpliesIt(t *testing.T) {
	for _, marked := range []string{
		"@", "@hello", "@<p>hi", "<!doctype html>\n<!-- a -->\n@<title>t</title>", "@text<!-- a --><p>",
		`@<script>"<html>"</script>`, "@<p><html lang=en>", "@<htmlx>",
	} {
		want := strings.Replace(marked, "@", "<html"+added+">", 1)
		if got := prepare(strings.Replace(marked, "@", "", 1)); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestPrepareWithoutATokenDropsAStaleOne(t *testing.T) {
	if got := bytes.Join(markup.Prepare([]byte(`<html savetoken=old lang=en>`), "", ""), nil); string(got) != `<html lang=en>` {
		t.Errorf("got %s", got)
	}
}

func TestStandInCopiesQueryDeferAndNonceAsText(t *testing.T) {
	got := prepare(`<html><script defer nonce='a"b' src='https://clayjs.com/clay.js?plugins=ask&amp;x="y"'></script>`)
	want := `<script src="/_/clay.js?plugins=ask&amp;x=&#34;y&#34;" data-htmlclay-standin clay="no-save no-snapshot" defer nonce="a&#34;b"></script>`
	if !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestStripAfterABrowser(t *testing.T) {
	for page, want := range map[string]string{
		`<html lang="en" savetoken="T" editmode="true" documentetag="E"><head>`:  `<html lang="en" editmode="true"><head>`,
		`<html SaveToken='T'lang=en htmlclaytoken = T savetoken>`:                `<html lang=en>`,
		`<html><script data-htmlclay-standin="" src="/_/clay.js"></script></p>`:  `<html></p>`,
		`<body>a<!--htmlclay-banner--><div>b</div><!--/htmlclay-banner-->c`:      `<body>ac`,
		`<body><!--htmlclay-banner-->the person's text, after half of a banner.`: `<body><!--htmlclay-banner-->the person's text, after half of a banner.`,
	} {
		if got := strip(page); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestBannerGoesInTheBodyAndStripsAway(t *testing.T) {
	for _, marked := range []string{
		`<html><script>"<body>"</script><BODY class="a>b">@<p>`, `<html><p>hi@</html>`, `<p>hi@`, `<p>hi@<!-- open`,
	} {
		source := strings.Replace(marked, "@", "", 1)
		got := string(markup.WithBanner([]byte(source), "<b>!</b>"))
		if got != strings.Replace(marked, "@", "<!--htmlclay-banner--><b>!</b><!--/htmlclay-banner-->", 1) || strip(got) != source {
			t.Errorf("%s became %s", marked, got)
		}
	}
}

func TestIsDocument(t *testing.T) {
	for page, want := range map[string]bool{
		"<html>": true, "<!doctype html><HTML\nlang=en>": true, "hello <html>": true,
		"": false, "<p>hi</p>": false, "<html": false, `<html lang="en>`: false, "<!-- <html> -->": false,
		"<script><html></script>": false, `<a title="<html>">`: false, "<html-x>": false, "<template><html></template>": false,
	} {
		if got := markup.IsDocument([]byte(page)); got != want {
			t.Errorf("IsDocument(%q) = %v", page, got)
		}
	}
}

func TestCutOff(t *testing.T) {
	const whole = "<html><body><p>one</p></body></html>\n"
	for _, c := range []struct {
		previous, next string
		want           bool
	}{
		{whole, " \n", true},
		{"", "", true},
		{whole, "<html><body><p>two</p></body>", true},
		{whole, `<html><body><script>"</html>";`, true},
		{whole, "<p>short</HTML>\r\n", false},
		{whole, "<html></html >\n<!-- signed -->", false},
		{"<body>a</body>", "<body>b", true},
		{"<body>a</body>", "<body>b</body>", false},
		{"<p>one<p>two", "<p>one", true},
		{"<p>one<p>two", "<p>uno<a href='x", true},
		{"<p>one<p>two", "<p>uno<script>let a", true},
		{"<p>one<p>two", "<p>uno<script>a</script>", false},
		{"<p>one<p>two", "<p>uno", false},
		{"<p>one\n", "<p>one", false},
		{"<p>one", "<p>one more", false},
	} {
		if got := markup.CutOff([]byte(c.previous), []byte(c.next)); got != c.want {
			t.Errorf("CutOff(%q, %q) = %v", c.previous, c.next, got)
		}
	}
	for size := range len(strings.TrimSpace(whole)) {
		if !markup.CutOff([]byte(whole), []byte(whole[:size])) {
			t.Errorf("%q passed for whole", whole[:size])
		}
	}
}

func TestAPlainPageIsNeverCopied(t *testing.T) {
	raw := []byte("<html><p>caf\u00e9</p></html>")
	text, enc := markup.Decode(raw)
	for name, result := range map[string][]byte{
		"Decode": text, "Encode": enc.Encode(raw), "Strip": markup.Strip(raw), "Prepare": markup.Prepare(raw, "T", "E")[0],
	} {
		if &result[0] != &raw[0] {
			t.Errorf("%s made a copy", name)
		}
	}
}

func FuzzServe(f *testing.F) {
	for _, page := range servedPages {
		f.Add(page)
	}
	f.Fuzz(func(t *testing.T, page string) {
		markup.CutOff([]byte("<p>"), markup.WithBanner([]byte(page), "!"))
		served := prepare(page)
		if !markup.IsDocument([]byte(served)) {
			t.Fatalf("%q is not a document", served)
		}
		if stripped := strip(served); strings.Count(stripped, `token="T"`) > strings.Count(page, `token="T"`) {
			t.Fatalf("the token survived in %q", stripped)
		}
	})
}

func BenchmarkMegabyte(b *testing.B) {
	page := []byte("<html><body>" + strings.Repeat("<p class=note>Some <b>words</b> in a paragraph.</p>\n", 20_000) + clayTag + "</body></html>")
	served := []byte(prepare(string(page)))
	for name, run := range map[string]func(){
		"Decode":  func() { markup.Decode(page) },
		"Prepare": func() { markup.Prepare(page, "T", "E") },
		"Strip":   func() { markup.Strip(served) },
		"Clean":   func() { markup.Strip(page) },
		"CutOff":  func() { markup.CutOff(page, served) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}
