package merge_test

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"htmlclay/server/merge/internal/reference"
)

const seeds = 150

func wantTree(t *testing.T, seed int, got, want string) {
	t.Helper()
	if reference.Outline(parse(t, got)) != reference.Outline(parse(t, want)) {
		t.Fatalf("seed %d: got\n%s\nwant the tree of\n%s", seed, got, want)
	}
}

// edited returns the DOM of source after some edits.
func (a *author) edited(t *testing.T, source string, edits, kinds int) string {
	root := parse(t, source)
	for range edits {
		a.edit(root.LastChild, kinds)
	}
	return reference.Serialize(root)
}

func TestOneSideUnchangedGivesTheOther(t *testing.T) {
	for seed := range seeds {
		a := newAuthor(seed)
		source := page(a.blocks(1 + seed%8)...)
		dom, edited := inBrowser(t, source), a.edited(t, source, 1+seed%6, allEdits)
		if got, _ := mustMerge(t, source, dom, edited); got != edited {
			t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got, edited)
		}
		got, conflicts := mustMerge(t, dom, edited, source)
		wantTree(t, seed, got, edited)
		if conflicts != nil {
			t.Fatalf("seed %d: conflicts %v", seed, conflicts)
		}
	}
}

func TestDisjointEditsSurviveAndOtherBytesStay(t *testing.T) {
	for seed := range seeds {
		a := newAuthor(seed)
		count := 3 + seed%6
		if seed%50 == 0 {
			count = 400 // enough to be folded
		}
		var base, mine, theirs, want, untouched []string
		for _, block := range a.blocks(count) {
			block = "<section>" + block + "</section>"
			root := parse(t, block)
			a.edit(root.LastChild.FirstChild, allEdits)
			_, changed, _ := strings.Cut(strings.TrimSuffix(reference.Serialize(root), "</body></html>"), "<body>")
			base, mine, theirs, want = append(base, block), append(mine, block), append(theirs, block), append(want, changed)
			switch last := len(base) - 1; a.IntN(3 + count/20) {
			case 0:
				mine[last] = changed
			case 1:
				theirs[last], untouched = changed, append(untouched, changed)
			default:
				want[last], untouched = block, append(untouched, block)
			}
		}
		got, conflicts := mustMerge(t, inBrowser(t, page(base...)), inBrowser(t, page(mine...)), page(theirs...))
		wantTree(t, seed, got, page(want...))
		for _, block := range untouched {
			if !strings.Contains(got, block) || conflicts != nil {
				t.Fatalf("seed %d: conflicts %v, or %q is not in\n%s", seed, conflicts, block, got)
			}
		}
	}
}

var uniqueWord = regexp.MustCompile(`w\d+x`)

func countWords(t *testing.T, source string) map[string]int {
	counts := map[string]int{}
	for n := range parse(t, source).Descendants() {
		if n.Type == html.TextNode {
			for _, word := range uniqueWord.FindAllString(n.Data, -1) {
				counts[word]++
			}
		}
	}
	return counts
}

func TestEditsOfTheSameBlocksLoseAndDoubleNothing(t *testing.T) {
	for seed := range 3 * seeds {
		a := newAuthor(seed)
		base := page(a.blocks(1 + seed%2)...)
		mine, theirs := a.edited(t, base, 1, keepingEdits), a.edited(t, base, 1+seed%3, keepingEdits)
		got, conflicts := mustMerge(t, base, mine, theirs)
		expected, counts := countWords(t, mine), countWords(t, got)
		if conflicts == nil {
			expected = countWords(t, mine+theirs)
		}
		for word := range expected {
			if counts[word] != 1 {
				t.Errorf("seed %d: %s is there %d times\nbase %q\nmine %q\ntheirs %q\ngot %q\n%v", seed, word, counts[word], base, mine, theirs, got, conflicts)
				break
			}
		}
	}
}

func TestMyNewWordsSurviveAnyEdits(t *testing.T) {
	for seed := range 3 * seeds {
		a := newAuthor(seed)
		base := page(a.blocks(1 + seed%3)...)
		theirs := a.edited(t, base, 6, allEdits)
		a.added = nil
		mine := a.edited(t, base, 6, allEdits)
		got, _ := mustMerge(t, base, mine, theirs)
		counts := countWords(t, got)
		for _, word := range a.added {
			if counts[word] != strings.Count(mine, word) {
				t.Fatalf("seed %d: %s is there %d times\nbase %q\nmine %q\ntheirs %q\ngot %q", seed, word, counts[word], base, mine, theirs, got)
			}
		}
	}
}

func TestPatchGivesTheTargetsTree(t *testing.T) {
	for seed := range seeds {
		a := newAuthor(seed)
		source := page(a.blocks(1 + seed%8 + seed%100/99*300)...)
		edited := a.edited(t, source, 1+seed%9, allEdits)
		patchTo(t, parse(t, source), edited)
		patchTo(t, parse(t, edited), source)
		patchTo(t, parse(t, source), page(a.blocks(3)...))
	}
}

func TestMisnestedSourcesTakeAnyEdit(t *testing.T) {
	for seed := range seeds {
		a := newAuthor(seed)
		source := handWritten
		dom := inBrowser(t, source)
		// The tab goes on from its own DOM, as it does between patches.
		for range 3 {
			edited := a.edited(t, dom, 1, allEdits)
			source, _ = mustMerge(t, dom, edited, source)
			wantTree(t, seed, source, edited)
			dom = edited
		}
		patchTo(t, parse(t, handWritten), source)
	}
}
