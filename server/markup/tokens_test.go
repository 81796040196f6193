package markup

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// FuzzTagsMatchTheRealTokenizer holds our scanner to x/net/html's idea of where each tag is.
func FuzzTagsMatchTheRealTokenizer(f *testing.F) {
	for _, page := range []string{
		`<a b="c>" d='>' e=f/ g = h =i>x</a b=">">`, `<!--><a><!---><b><!--a--!><c><!--!><d>--><e>`, `<?a><b></ <c>><d></><e>`,
		`<script><!--<script></script><a>--></script><b>`, `<script><!--><script></script><a>`, `<script><!--</script><a>`,
		`<title><a></titlex></TITLE/><b>`, `<style/><a></style ><plaintext></plaintext>`, `<<a<b><1><a`,
	} {
		f.Add([]byte(page))
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		if lower := bytes.ToLower(page); bytes.Contains(lower, []byte("<svg")) || bytes.Contains(lower, []byte("<math")) ||
			bytes.Contains(lower, []byte("<template")) {
			t.Skip("there the parser steers the tokenizer")
		}
		var got, want []string
		for token := range tokens(page) {
			if token.isTag() {
				got = append(got, fmt.Sprint(token.From, "-", token.To))
			}
		}
		tokenizer := html.NewTokenizer(bytes.NewReader(page))
		for at := 0; ; {
			kind := tokenizer.Next()
			if kind == html.ErrorToken {
				break
			}
			end := at + len(tokenizer.Raw())
			if strings.HasSuffix(kind.String(), "Tag") {
				want = append(want, fmt.Sprint(at, "-", end))
			}
			at = end
		}
		if !slices.Equal(got, want) {
			t.Fatalf("in %q found %v, want %v", page, got, want)
		}
	})
}
