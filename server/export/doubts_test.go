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

func TestAnyCodeIsToldIfThereIsAFileToAskFor(t *testing.T) {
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
		if mayLack(t, code, map[string]string{}) {
			t.Errorf("%s\n is told, though the page may read no file", code)
		}
		if !mayLack(t, `<img src=a.png>`+code, map[string]string{"a.png": ""}) {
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
