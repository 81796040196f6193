package merge_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"htmlclay/server/merge"
)

// shapes are pages of one repeated unit, in which %s is a few words.
var shapes = []struct{ name, opening, unit, closing string }{
	{"paragraphs", "", "<p>Paragraph %s, in a long run of others that look very much like it.</p>\n", ""},
	{"identical", "", "<p>Paragraph %s, in a long run of others that are exactly the same.</p>\n", ""},
	{"table", "<table><tbody>", `<tr class="row"><td>%s</td><td>12</td><td>yes</td></tr>` + "\n", "</tbody></table>"},
	{"deep", strings.Repeat("<div>", 500), "<p>%s</p>", strings.Repeat("</div>", 500)},
	{"script", "<script>", `call("%s", 12);`, "</script>"},
	{"images", "", `<p>%s<img src="data:image/png;base64,` + strings.Repeat("QUJD", 5000) + `"></p>`, ""},
}

func benchPage(shape, size int, seed uint64) []byte {
	random, s := rand.New(rand.NewPCG(seed, 0)), shapes[shape]
	out := []byte("<!DOCTYPE html><html><head></head><body>" + s.opening)
	for words := ""; len(out) < size; out = fmt.Appendf(out, s.unit, words) {
		if words == "" || s.name != "identical" {
			words = fmt.Sprintf("word %x and %x", random.Uint32(), random.Uint32())
		}
	}
	return append(out, s.closing+"</body></html>"...)
}

// changeWord changes the first word that lies a fraction into the page.
func changeWord(page []byte, fraction float64) []byte {
	from := int(float64(len(page)) * fraction)
	return append(bytes.Clone(page[:from]), bytes.Replace(page[from:], []byte("word"), []byte("changed"), 1)...)
}

// eachCase runs a benchmark with theirs as a one-word change and as a full rewrite.
func eachCase(b *testing.B, run func(base, mine, theirs []byte) error) {
	for shape, s := range shapes {
		for _, size := range []int{100 << 10, 1 << 20, 10 << 20} {
			for _, change := range []string{"word", "rewrite"} {
				b.Run(fmt.Sprintf("%s/%dKB/%s", s.name, size>>10, change), func(b *testing.B) {
					base := benchPage(shape, size, 1)
					mine, theirs := changeWord(base, 0.2), changeWord(base, 0.7)
					if change == "rewrite" {
						theirs = benchPage(shape, size, 2)
					}
					b.SetBytes(int64(size))
					b.ReportAllocs()
					for b.Loop() {
						if err := run(base, mine, theirs); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}

func BenchmarkMerge(b *testing.B) {
	eachCase(b, func(base, mine, theirs []byte) error {
		_, _, err := merge.Merge(base, mine, theirs)
		return err
	})
}

func BenchmarkPatch(b *testing.B) {
	eachCase(b, func(_, mine, theirs []byte) error {
		_, err := merge.Patch(mine, theirs)
		return err
	})
}

func BenchmarkDiff(b *testing.B) {
	eachCase(b, func(_, mine, theirs []byte) error {
		merge.Diff(mine, theirs)
		return nil
	})
}
