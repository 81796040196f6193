package merge_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"htmlclay/server/merge"
	"htmlclay/server/merge/internal/reference"
)

// typist is a tab in which someone types, and which hears of changes late.
// Its letters are its own, so they can be found among the others'.
type typist struct {
	letters []rune
	dom     *html.Node
	typed   string
}

const noBreakSpace = "\u00a0"

// press types a key after the typist's last letter, as Chromium would.
func (p *typist) press(key string) {
	var n *html.Node
	caret := 0
	for _, candidate := range find(p.dom, isProse) {
		if i := strings.LastIndexFunc(candidate.Data, p.owns); i >= 0 {
			n, caret = candidate, i+len(string(p.letters[0]))
		}
	}
	head, tail := n.Data[:caret], n.Data[caret:]
	if strings.HasSuffix(p.typed, " ") {
		if rest, ok := strings.CutPrefix(tail, noBreakSpace); ok {
			head, tail = head+" ", rest
		} else if rest, ok := strings.CutPrefix(tail, " "); ok {
			head, tail = head+" ", rest
		}
	}
	p.typed += key
	if key == " " && (tail == "" || tail[0] == ' ') {
		key = noBreakSpace
	}
	n.Data = head + key + tail
}

func (p *typist) owns(r rune) bool { return slices.Contains(p.letters, r) }

func (p *typist) only(text string) string {
	return string(slices.DeleteFunc([]rune(text), func(r rune) bool { return !p.owns(r) }))
}

func TestTwoTypistsAndAProgramLoseAndDoubleNothing(t *testing.T) {
	for seed := range 6 {
		a := newAuthor(seed)
		source := "<!doctype html>\n<P>Start &amp; αа</P>\n<ul>\n  <li>Item\n</ul>\n"
		typists := []*typist{
			{letters: []rune("αβγδεζηθ"), typed: "α", dom: parse(t, source)},
			{letters: []rune("абвгдежз"), typed: "а", dom: parse(t, source)},
		}
		mergeIn := func(how func(base, mine, theirs []byte) ([]byte, []merge.Conflict, error), base, mine, theirs string) {
			merged, conflicts, err := how([]byte(base), []byte(mine), []byte(theirs))
			if source = string(merged); conflicts != nil || err != nil {
				t.Fatalf("seed %d: conflicts %v\nbase %q\nmine %q\ntheirs %q", seed, conflicts, base, mine, theirs)
			}
		}
		read := source
		for range 400 {
			switch p, action := pick(a, typists), a.IntN(20); {
			case action == 0: // The program writes back what it read some time ago.
				mergeIn(merge.Merge, read, source, a.annotate(read))
				read = source
			case action < 5:
				patchTo(t, p.dom, source)
				normalize(p.dom)
			default:
				key := string(pick(a, p.letters))
				if action < 9 && !strings.HasSuffix(p.typed, " ") {
					key = " "
				}
				before := reference.Serialize(p.dom)
				p.press(key)
				mergeIn(merge.Fresh, before, reference.Serialize(p.dom), source)
			}
		}
		for _, p := range typists {
			if got, want := p.only(source), p.only(p.typed); got != want {
				t.Errorf("seed %d: typed\n%s, got\n%s in %s", seed, want, got, source)
			}
		}
		counts := countWords(t, source)
		for _, word := range a.added {
			if counts[word] != 1 {
				t.Errorf("seed %d: %s is there %d times in %s", seed, word, counts[word], source)
			}
		}
	}
}

// annotate adds a unique word to the soak's source.
func (a *author) annotate(source string) string {
	place := pick(a, []struct{ before, prefix string }{{"</P>", " "}, {" &amp;", " "}, {"</ul>", "<li>"}})
	return strings.Replace(source, place.before, place.prefix+a.newWord()+place.before, 1)
}
