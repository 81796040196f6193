package export

import (
	"fmt"
	"strings"
	"testing"
)

func TestLongRunsAreFolded(t *testing.T) {
	page, site := fromTheWeb+`<script>fetch(a)</script><p onclick="fetch(a)" onblur="fetch(a)"><img src=gone.png>`, map[string]string{"other.png": ""}
	for i := range 6 {
		page += fmt.Sprintf(`<a href=%[1]d.html></a><script src=%[1]d.js></script><img src=%[1]d.png>`, i)
		site[fmt.Sprint(i, ".js")], site[fmt.Sprint(i, ".png")] = "", ""
	}
	result, _ := exported(page, site)
	const want = `Inside:
  0.js
  1.js
  2.js
  and 3 more .js files (--all lists them)
  0.png
  1.png
  2.png
  3.png
  4.png
  5.png
Left out:
  gone.png: there is no such file, or it is hidden or a link out of the folder
  https://example.test/l.js: it is on the web, and loads from there
  0.html: the page links to it
  1.html: the page links to it
  2.html: the page links to it
  and 3 more for that reason (--all lists them)
May be missing: files loaded by a script in page.html, an onblur attribute in page.html and 1 more. Try the export before you send it.`
	if got := strings.Join(result.Lines(false), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := len(result.Lines(true)); len(result.LeftOut) != 11 || got != 2+12+11+1 {
		t.Errorf("%d lines in full, for %v", got, result.LeftOut)
	}
}
