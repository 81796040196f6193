package merge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge"
	"htmlclay/server/merge/internal/reference"
)

// notes are paragraphs and list items, each a list of unique words.
type notes struct {
	*author
	lists [2][][]string
}

var noteTags = [2][3]string{{"<main>", "p", "</main>"}, {"<ul>", "li", "</ul>"}}

func (n *notes) String() string {
	var out strings.Builder
	for i, tags := range noteTags {
		out.WriteString(tags[0] + "\n")
		for _, words := range n.lists[i] {
			fmt.Fprintf(&out, "<%s>%s</%[1]s>\n", tags[1], strings.Join(words, " "))
		}
		out.WriteString(tags[2] + "\n")
	}
	return out.String()
}

func readNotes(t *testing.T, a *author, source string) *notes {
	n := &notes{author: a}
	for block := range parse(t, source).Descendants() {
		for i, tags := range noteTags {
			if block.Data == tags[1] {
				n.lists[i] = append(n.lists[i], uniqueWord.FindAllString(reference.Serialize(block), -1))
			}
		}
	}
	return n
}

func (n *notes) newWords() (words []string) {
	for range 1 + n.IntN(4) {
		words = append(words, n.word())
	}
	return words
}

const blockChanges, allChanges = 3, 8

// change adds, deletes or moves a block, or else replaces, deletes or inserts words.
func (n *notes) change(kinds int) {
	list := &n.lists[n.IntN(2)]
	kind := n.IntN(kinds)
	if len(*list) < 2 {
		kind = 0
	}
	if kind == 0 {
		*list = slices.Insert(*list, n.IntN(len(*list)+1), n.newWords())
		return
	}
	i := n.IntN(len(*list))
	words := (*list)[i]
	from := n.IntN(len(words) + 1)
	to := min(len(words), from+1+n.IntN(3))
	switch kind {
	case 1:
		*list = slices.Delete(*list, i, i+1)
	case 2:
		*list = slices.Insert(slices.Delete(*list, i, i+1), n.IntN(len(*list)), words)
	case 3, 4:
		(*list)[i] = slices.Replace(words, from, to, n.newWords()...)
	case 5:
		(*list)[i] = slices.Delete(words, from, to)
	default:
		(*list)[i] = slices.Insert(words, from, n.newWords()...)
	}
}

func changedNotes(t *testing.T, a *author, source string, changes int) string {
	n := readNotes(t, a, source)
	for range changes {
		n.change(allChanges)
	}
	return n.String()
}

func rearrangedNotes(t *testing.T, a *author, source string) string {
	n := readNotes(t, a, source)
	for range a.IntN(4) {
		n.change(blockChanges)
	}
	return n.String()
}

// faultIn describes how a merge of versions with unique words breaks its promises, if it does.
func faultIn(t *testing.T, a *author, base, mine, theirs, got string, conflicts []merge.Conflict) string {
	was, my, their, merged := countWords(t, base), countWords(t, mine), countWords(t, theirs), countWords(t, got)
	offered := map[string]int{}
	for _, p := range allPassages(conflicts) {
		for _, word := range uniqueWord.FindAllString(string(p.Other), -1) {
			offered[word]++
		}
	}
	for word := range countWords(t, base+mine+theirs) {
		both := my[word] > 0 && their[word] > 0
		switch {
		case merged[word] > 1 || offered[word] > 1:
			return word + " is doubled"
		case (both || was[word] == 0) && merged[word]+offered[word] == 0, was[word] == 0 && my[word] > merged[word]:
			return word + " is lost"
		case was[word] > 0 && !both && merged[word] > 0 && (my[word] == 0 || conflicts == nil):
			return word + " was deleted"
		}
	}
	for i := range noteTags {
		list := func(source string) string { return fmt.Sprint(readNotes(t, a, source).lists[i]) }
		if list(theirs) == list(base) && list(got) != list(mine) || list(mine) == list(base) && list(got) != list(theirs) {
			return "a list that only one side changed is not as that side has it"
		}
	}
	some := slices.DeleteFunc(slices.Clone(conflicts), func(merge.Conflict) bool { return a.IntN(2) == 0 })
	for _, chosen := range [...][]merge.Conflict{nil, some, conflicts} {
		decided := replaced(t, got, allPassages(chosen))
		if strings.Count(decided, "</") != strings.Count(decided, "<")-strings.Count(decided, "</") {
			return "tags do not pair up in " + decided
		}
		counts := countWords(t, decided)
		for word := range countWords(t, base+theirs) {
			if counts[word] > 1 || counts[word] == 0 && their[word] > 0 && (my[word] > 0 && was[word] > 0 && len(chosen) == 0 || was[word] == 0 && len(chosen) == len(conflicts)) {
				return fmt.Sprintf("%s is there %d times in %q", word, counts[word], decided)
			}
		}
	}
	return ""
}

func TestChainedMergesKeepEachWordOnce(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+uint64(*trials); seed++ {
		a := newAuthor(int(seed))
		base := changedNotes(t, a, "", 12)
		for range 20 {
			mine, theirs := changedNotes(t, a, base, 1+a.IntN(5)), changedNotes(t, a, base, 1+a.IntN(5))
			if a.IntN(3) == 0 { // both go on from changes that the base lacks
				shared := changedNotes(t, a, base, 1+a.IntN(3))
				mine, theirs = changedNotes(t, a, shared, a.IntN(3)), rearrangedNotes(t, a, shared)
				if a.IntN(2) == 0 {
					mine, theirs = theirs, mine
				}
			}
			got, conflicts := mustMerge(t, base, mine, theirs)
			if fault := faultIn(t, a, base, mine, theirs, got, conflicts); fault != "" {
				t.Errorf("seed %d: %s\nbase   %q\nmine   %q\ntheirs %q\ngot    %q", seed, fault, base, mine, theirs, marked(t, got, allPassages(conflicts)))
				break
			}
			base = readNotes(t, a, got).String()
		}
	}
}
