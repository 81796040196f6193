package trial

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"htmlclay/server/merge/internal/reference"
)

// Verdict is how a result did.
type Verdict uint8

// The verdicts.
const (
	// Right is the known answer, with no conflict.
	Right Verdict = iota
	// Conflicted results report a conflict, and have each word or offer it.
	Conflicted
	// Wrong is another answer, with no conflict.
	Wrong
	// Damaged results lost or doubled a word.
	Damaged
)

func (v Verdict) String() string { return [...]string{"right", "conflict", "wrong", "damaged"}[v] }

// Judge gives the verdict on a result. others are the results of deciding each of its conflicts the other way.
func (t Trial) Judge(merged string, others ...string) Verdict {
	switch {
	case t.damages(merged, others):
		return Damaged
	case len(others) > 0:
		return Conflicted
	case t.undecidable || !t.atOdds && (t.isLike(merged, t.Want) || t.alsoRight != "" && t.isLike(merged, t.alsoRight)):
		return Right
	}
	return Wrong
}

var wordPattern = regexp.MustCompile(`\p{Han}|(?:\d\.\d|[^\P{L}\p{Han}]|[\p{N}_])+`)

func wordPlaces(text string) [][]int { return wordPattern.FindAllStringIndex(text, -1) }

func wordsOf(text string) []string { return wordPattern.FindAllString(text, -1) }

func parse(source string) *html.Node {
	root, _ := reference.Parse(source) // a string reader never fails
	return root
}

func countWords(source string) map[string]int {
	counts := map[string]int{}
	for n := range parse(source).Descendants() {
		if n.Type == html.TextNode {
			for _, word := range wordsOf(n.Data) {
				counts[word]++
			}
		}
	}
	return counts
}

// damages reports whether a result lacks a word that both sides have, has a
// word twice that each has once, neither has nor offers one that a side added,
// or has or offers one that nobody wrote.
func (t Trial) damages(merged string, others []string) bool {
	base, mine, theirs, got := countWords(t.Base), countWords(t.Mine), countWords(t.Theirs), countWords(merged)
	offered := countWords(merged)
	for _, other := range others {
		for word, count := range countWords(other) {
			offered[word] = max(offered[word], count)
		}
	}
	for word := range offered {
		if base[word]+mine[word]+theirs[word] == 0 {
			return true
		}
	}
	for _, side := range [...]map[string]int{mine, theirs} {
		for word, count := range side {
			// Rows are numbered anew, so a number is not the same word on both sides.
			once := max(base[word], mine[word], theirs[word]) == 1 && word[0] > '9'
			if once && (got[word] > 1 || mine[word]+theirs[word] == 2 && got[word] == 0) || base[word] == 0 && count > 0 && offered[word] == 0 {
				return true
			}
		}
	}
	return false
}

func (t Trial) isLike(merged, answer string) bool {
	got, want := linesOf(parse(merged), !t.byLines && !t.twin), linesOf(parse(answer), !t.byLines && !t.twin)
	if t.twin {
		got, want = t.withoutTheirWords(got), t.withoutTheirWords(want)
	}
	if t.anyOrder {
		slices.Sort(got)
		slices.Sort(want)
	}
	return slices.Equal(got, want)
}

// withoutTheirWords leaves out numbers and what the program added, which differ between twins.
func (t Trial) withoutTheirWords(lines []string) (kept []string) {
	mine := countWords(t.Mine)
	for _, line := range lines {
		words := slices.DeleteFunc(wordsOf(line), func(word string) bool { return mine[word] == 0 && word != doneWord || word[0] <= '9' })
		if len(words) > 0 {
			kept = append(kept, strings.Join(words, " "))
		}
	}
	return kept
}

// doneWord stands before the words of an item that has the person's attribute,
// on the item itself or on a wrapper that is new around or in it.
const doneWord = "DONE"

var tokenPattern = regexp.MustCompile(wordPattern.String() + `|\S`)

// linesOf describes a page by the words of each line and, if asked, by its tags. White space is ignored.
func linesOf(root *html.Node, withTags bool) (lines []string) {
	line, done := "", ""
	endLine := func() {
		if line != "" {
			lines, line = append(lines, line), ""
		}
	}
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		if n.Type == html.TextNode {
			for _, token := range tokenPattern.FindAllString(n.Data, -1) {
				line, done = line+done+token+" ", ""
			}
		}
		if !isElement(n) {
			return
		}
		if isBlock(n) {
			endLine()
			defer endLine()
		}
		if attribute(n, doneAttribute) != "" {
			done = doneWord + " "
		}
		// A bare span changes nothing for a reader, so words may be inside or outside of it.
		if withTags && (n.Data != "span" || len(n.Attr) > 0) {
			line += fmt.Sprint("<", n.Data, slices.SortedFunc(slices.Values(n.Attr), func(a, b html.Attribute) int { return strings.Compare(a.Key, b.Key) }), ">")
			defer func() { line += "</" + n.Data + ">" }()
		}
		for child := range n.ChildNodes() {
			visit(child)
		}
	}
	visit(root)
	return lines
}
