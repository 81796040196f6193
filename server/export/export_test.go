package export

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

func exported(page string, files map[string]string, loaded ...string) (Result, error) {
	address := &url.URL{Scheme: "http", Host: "site.localhost:1", Path: "/me/site/page.html"}
	read := func(path string) ([]byte, error) {
		if content, found := files[strings.TrimPrefix(path, "/me/site/")]; found {
			return []byte(content), nil
		}
		return nil, fs.ErrNotExist
	}
	has := func(path string) bool { _, err := read(path); return err == nil }
	others := func(paths []string) bool { return len(paths) < len(files) }
	return within(4<<20, Source{Text: []byte(page), Address: address, Loaded: loaded, Read: read, Has: has, MayReadOthers: others})
}

var inlined = regexp.MustCompile(`data:[^,"]*;base64,([\w+/=]*)`)

// readable shows each inlined file in ‹ ›.
func readable(text string) string {
	return inlined.ReplaceAllStringFunc(text, func(address string) string {
		content, _ := base64.StdEncoding.DecodeString(inlined.FindStringSubmatch(address)[1])
		return "‹" + readable(string(content)) + "›"
	})
}

var files = map[string]string{
	"a.png": "A", "b,c.png": "BC", "é 5%.png": "E", "sub/a.png": "SUB", "f.woff2": "F", "d.csv": "D",
	"sub/s.css": `@import "t.css" print;a{b:URL( a.png )}`, "sub/t.css": `@import url(s.css);@font-face{src:url("../f.woff2?#x")}`,
}

func TestWhatIsInlined(t *testing.T) {
	for page, want := range map[string]string{
		`<IMG  SRC=a.png alt=a.png><!-- <img src=a.png> -->`:                                        `<IMG  src="‹A›" alt=a.png><!-- <img src=a.png> -->`,
		`<img src="é 5%.png"><img src=" %C3%A9%205%25.png?x">`:                                      `<img src="‹E›"><img src="‹E›">`,
		`<img src="sub\a.png"><img src="http://site.localhost:1/me/site/a.png">`:                    `<img src="‹SUB›"><img src="‹A›">`,
		`<img srcset="a.png,  b,c.png 2x,gone.png 3x">`:                                             `<img srcset="‹A›,  ‹BC› 2x,data:,0 3x">`,
		`<link rel=stylesheet href=sub/s.css integrity=x>`:                                          `<link rel=stylesheet href="‹@import url("‹@import url("‹›");@font-face{src:url("‹F›#x")}›") print;a{b:url("‹SUB›")}›" >`,
		`<style>@namespace url(a.png);/* url(a.png) */a{b:image-set("a.png" 1x);c:url(#d)}</style>`: `<style>@namespace url(a.png);/* url(a.png) */a{b:image-set(url("‹A›") 1x);c:url(#d)}</style>`,
		`<p style="b:url(a.png)"><noscript><img src=a.png></noscript>`:                              `<p style="b:url(&#34;‹A›&#34;)"><noscript><img src="‹A›"></noscript>`,
		`<base href="sub/"><template><video poster=a.png></template>`:                               `<base ><template><video poster="‹SUB›"></template>`,
		`<meta charset=latin1><a href="page.html#x"><a href=d.csv download>`:                        `<a href="#x"><a href="‹D›" download="d.csv">`,
		`<script src="//example.test/a.js"></script><img src=gone.png>`:                             `<script src="https://example.test/a.js"></script><img src="data:,">`,
		`<html savetoken="x"><textarea><img src=a.png></textarea>`:                                  `<html><textarea><img src=a.png></textarea>`,
	} {
		result, err := exported(page, files)
		if got := strings.Replace(readable(string(result.HTML)), opening, "", 1); got != want || err != nil {
			t.Errorf("%s\n gave %s, %v\n want %s", page, got, err, want)
		}
	}
}

func TestReport(t *testing.T) {
	result, _ := exported(`<a href=next.html></a><img src="https://example.test/a.png"><img src=a.png><img src=../gone.png>
<script>fetch("rows/" + id + ".json"); const unused = "d.csv.bak"</script><script>not code(</script>`, files, "/me/site/sub/a.png")
	var left []string
	for _, omission := range result.LeftOut {
		left = append(left, omission.Address)
	}
	const want = "[a.png sub/a.png] [../gone.png rows/….json files that a script in page.html may load https://example.test/a.png next.html]"
	if got := fmt.Sprint(result.Included, left); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func TestSummaryNamesDataInsideAndLoadsThatMayBeMissing(t *testing.T) {
	const unknown = "It has no other file inside. Its scripts may load files that it lacks, so try it before you send it."
	for code, want := range map[string]string{
		`fetch(location.hash.slice(1))`:           unknown,
		`fetch(new URL(folder + name, location))`: unknown,
		`import(name)`:                                                         unknown,
		`request.open("GET", address)`:                                         unknown,
		`request.open("get", "gone.csv")`:                                      "It has no other file inside. It leaves out gone.csv. " + scriptsMayAsk,
		`fetch("https://example.test/" + id); open("GET")`:                     "It has no other file inside. " + scriptsMayAsk,
		`["a.png", "b,c.png", "f.woff2", "sub/a.png"].map(go)`:                 "Inside it: a.png, b,c.png, f.woff2 and 1 more. " + scriptsMayAsk,
		`["a.png", "b,c.png", "f.woff2", "sub/a.png"].map(go); fetch("d.csv")`: "Inside it: d.csv, a.png, b,c.png, f.woff2 and 1 more. " + scriptsMayAsk,
	} {
		if result, _ := exported("<script>"+code+"</script>", files); result.Summary() != want {
			t.Errorf("%s\n gave %s\n want %s", code, result.Summary(), want)
		}
	}
}

func TestPolicyStillAllowsWhatItAllowed(t *testing.T) {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	const style = "a{b:url(a.png)}"
	result, _ := exported(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self'; style-src 'sha256-`+hash(style)+`'"><style>`+style+`</style>`, files)
	changed := regexp.MustCompile(`<style>(.*)</style>`).FindSubmatch(result.HTML)[1]
	want := `default-src 'none'; img-src 'self' data:; style-src 'sha256-` + hash(string(changed)) + `'`
	if !strings.Contains(strings.ReplaceAll(string(result.HTML), "&#39;", "'"), want) {
		t.Fatal(string(result.HTML))
	}
}

func TestStylesThatMultiplyAreRefused(t *testing.T) {
	sheets := map[string]string{"40.css": "a{}"}
	for i := range 40 {
		sheets[fmt.Sprint(i, ".css")] = strings.Repeat(fmt.Sprintf(`@import "%d.css";`, i+1), 2)
	}
	if _, err := exported(`<link rel=stylesheet href=0.css>`, sheets); !errors.Is(err, ErrTooLarge) {
		t.Fatal(err)
	}
}

func FuzzPage(f *testing.F) {
	f.Add(`<link rel=stylesheet href=x.css><script type=module src=x.js></script><svg><use href="x.svg#a"/></svg><iframe src=x.html></iframe><img srcset="a, b 2x">`,
		"import a from './x.js';import(`./${a}.js`);fetch('x.css');/'/;new Worker('x.js');import.meta.url;'<img src=x.svg>'")
	f.Add(`<script type=importmap>{"imports":{"a/":"./"}}</script><style>@import "x.css";a{b:url(\61)}</style><object data=x.svg>`, `<svg id=a><use href="x.svg#a"/>`)
	f.Fuzz(func(t *testing.T, page, file string) {
		result, err := exported(page+"<script>"+file+"</script>", map[string]string{"x.css": file, "x.js": file, "x.svg": file, "x.html": file})
		if err == nil && !strings.Contains(string(result.HTML), `<meta charset="utf-8">`) {
			t.Fatal(string(result.HTML))
		}
	})
}
