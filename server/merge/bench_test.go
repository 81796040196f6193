package merge_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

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

// restructure shuffles the lines of a page, and gives the element on each a class and a wrapper around its first words.
func restructure(page []byte) []byte {
	lines := bytes.SplitAfter(page, []byte("\n"))
	if len(lines) < 3 {
		return nil
	}
	inner := lines[1 : len(lines)-1]
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(inner), func(i, j int) { inner[i], inner[j] = inner[j], inner[i] })
	marked := strings.NewReplacer("<p>", `<p class="new">`, `"row"`, `"row new"`, "word ", "<i>word</i> ")
	return []byte(marked.Replace(string(bytes.Join(lines, nil))))
}

// changes make their version of a page, or nil for a shape that they do not suit.
var changes = []struct {
	name string
	make func(base []byte, shape int) []byte
}{
	{"word", func(base []byte, _ int) []byte { return changeWord(base, 0.7) }},
	{"rewrite", func(base []byte, shape int) []byte { return benchPage(shape, len(base), 2) }},
	{"restructure", func(base []byte, _ int) []byte { return restructure(base) }},
}

// peakOf returns the most heap that is in use during a call, garbage included, beyond what was before.
func peakOf(call func()) uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	inUse := func() uint64 {
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	before, done := inUse(), make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	for peak, ticks := before, time.Tick(200*time.Microsecond); ; {
		select {
		case <-ticks:
			peak = max(peak, inUse())
		case <-done:
			return max(peak, inUse()) - before
		}
	}
}

// eachCase runs a benchmark with a word changed in mine, and each of the changes in theirs.
func eachCase(b *testing.B, run func(base, mine, theirs []byte) error) {
	for shape, s := range shapes {
		for _, size := range []int{100 << 10, 1 << 20, 10 << 20} {
			for _, change := range changes {
				b.Run(fmt.Sprintf("%s/%dKB/%s", s.name, size>>10, change.name), func(b *testing.B) {
					base := benchPage(shape, size, 1)
					mine, theirs := changeWord(base, 0.2), change.make(base, shape)
					if theirs == nil {
						b.Skip("this shape has no lines")
					}
					once := func() {
						if err := run(base, mine, theirs); err != nil {
							b.Error(err)
						}
					}
					peak := peakOf(once)
					b.ReportAllocs()
					for b.Loop() {
						once()
					}
					b.ReportMetric(float64(peak)/float64(size), "peak-pages")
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

// BenchmarkMine has the change on my side, and the one word on theirs.
func BenchmarkMine(b *testing.B) {
	eachCase(b, func(base, mine, theirs []byte) error {
		_, _, err := merge.Merge(base, theirs, mine)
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

func BenchmarkPassages(b *testing.B) {
	eachCase(b, func(_, mine, theirs []byte) error {
		merge.Passages(mine, theirs)
		return nil
	})
}

// BenchmarkConflicts has both sides replace a word in each of many paragraphs, or many words of one.
func BenchmarkConflicts(b *testing.B) {
	for _, unit := range []struct{ name, text string }{
		{"paragraphs", "<p>Entry e%dx is due on %s, as was agreed before.</p>\n"},
		{"one text", "Entry e%dx is due on %s, as was agreed before. "},
	} {
		for _, count := range []int{1000, 10000} {
			page := func(day string) (page []byte) {
				for i := range count {
					page = fmt.Appendf(page, unit.text, i, day)
				}
				return page
			}
			base, mine, theirs := page("Monday"), page("Friday"), page("Sunday")
			b.Run(fmt.Sprint(unit.name, "/", count), func(b *testing.B) {
				for b.Loop() {
					if _, conflicts, err := merge.Merge(base, mine, theirs); len(conflicts) != count {
						b.Fatalf("got %d conflicts and %v", len(conflicts), err)
					}
				}
			})
		}
	}
}
