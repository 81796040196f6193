package merge_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge"
)

var againTrials = flag.Int("again-trials", 4000, "how many seeds TestAgainSaysNothingTwice tries")

// lookAlikes edits paragraphs that differ only in their names, each of which is unique.
type lookAlikes struct{ *rand.Rand }

var namePattern = regexp.MustCompile(`[A-Z][a-z]{6}`)

func (l lookAlikes) name() string {
	name := []byte{byte('A' + l.IntN(26))}
	for range 6 {
		name = append(name, byte('a'+l.IntN(26)))
	}
	return string(name)
}

func (l lookAlikes) paragraph() string {
	return fmt.Sprintf("<p>%s and the %s of %s</p>\n", l.name(), l.name(), l.name())
}

func (l lookAlikes) edited(page []string, edits int) []string {
	page = slices.Clone(page)
	for range edits {
		i := l.IntN(len(page))
		names := namePattern.FindAllString(page[i], -1)
		switch name, roll := names[l.IntN(len(names))], l.IntN(10); {
		case roll < 2:
			page = slices.Insert(page, i, l.paragraph())
		case roll < 3 && len(page) > 3:
			page = slices.Delete(page, i, i+1)
		case roll < 5:
			page = slices.Concat(page[i:i+1], page[:i], page[i+1:])
		case roll < 7:
			page[i] = strings.Replace(page[i], name, l.name(), 1)
		default:
			page[i] = strings.Replace(page[i], name, name+" "+l.name(), 1)
		}
	}
	return page
}

// Both sides descend from a later text than the base, as when old changes are brought back.
func TestAgainSaysNothingTwice(t *testing.T) {
	for seed := range uint64(*againTrials) {
		l := lookAlikes{rand.New(rand.NewPCG(seed, 0))}
		var base []string
		for range 6 {
			base = append(base, l.paragraph())
		}
		shared := l.edited(base, l.IntN(8))
		source := func(page []string) []byte { return []byte("<main>\n" + strings.Join(page, "") + "</main>") }
		mine, theirs := source(l.edited(shared, 1+l.IntN(6))), source(l.edited(shared, 1+l.IntN(6)))
		merged, conflicts, err := merge.Again(source(base), mine, theirs)
		if err != nil {
			t.Fatal(err)
		}
		outcomes := []string{string(merged)}
		for _, c := range conflicts {
			outcomes = append(outcomes, replaced(t, string(merged), c.Passages))
		}
		for i, outcome := range outcomes {
			names := namePattern.FindAllString(outcome, -1)
			if twice := slices.IndexFunc(names, func(name string) bool { return strings.Count(outcome, name) > 1 }); twice >= 0 {
				t.Errorf("seed %d, outcome %d says %s twice\nbase   %q\nmine   %q\ntheirs %q\ngot    %q", seed, i, names[twice], source(base), mine, theirs, outcome)
				break
			}
		}
		for _, name := range namePattern.FindAllString(string(mine)+string(theirs), -1) {
			if !strings.Contains(string(source(base)), name) && !strings.Contains(strings.Join(outcomes, ""), name) {
				t.Errorf("seed %d lost %s\nbase   %q\nmine   %q\ntheirs %q\ngot    %q", seed, name, source(base), mine, theirs, merged)
				break
			}
		}
	}
}

func TestAWordIsNeitherDoubledNorGlued(t *testing.T) {
	for _, c := range []struct{ name, base, mine, theirs string }{
		{
			"they move it out of a line that they delete",
			"<p>Amanda and the boat</p><p>Bertha likes the green garden</p>",
			"<p>Amanda and the boat</p><p>Bertha likes the green garden gate</p>",
			"<p>Bertha and the boat</p>",
		},
		{
			"they move it as they split the line",
			"<p>Amanda Claire Bertha and the Weasel of Dublin</p>",
			"<p>Amanda Claire Bertha and the of Dublin</p>",
			"<p>Amanda Bertha and the Ferret of Oxford</p><p>Claire and the Weasel of Dublin</p>",
		},
		{"they cut the word before it, and its spaces", "<p>ask for Amanda </p>", "<p>ask for Amanda Bertha</p>", "<p>ask for</p>"},
		{"they close the gap that it is typed in", "<p>ask  Amanda</p>", "<p>ask Bertha Amanda</p>", "<p>ask Amanda</p>"},
		{"they trim the space before it", "<p>ask Amanda </p>", "<p>ask Amanda Bertha</p>", "<p>ask Amanda</p>"},
		{"they replace the word before it, and its space", "<p>ask Amanda </p>", "<p>ask Amanda Bertha</p>", "<p>ask Claire</p>"},
	} {
		for _, how := range []func(a, b, c []byte) ([]byte, []merge.Conflict, error){merge.Merge, merge.Fresh} {
			merged, conflicts, _ := how([]byte(c.base), []byte(c.mine), []byte(c.theirs))
			outcomes := []string{string(merged)}
			for _, conflict := range conflicts {
				outcomes = append(outcomes, replaced(t, string(merged), conflict.Passages))
			}
			for i, outcome := range outcomes {
				if count := len(regexp.MustCompile(`\bBertha\b`).FindAllString(outcome, -1)); count > 1 || count == 0 && i == 0 {
					t.Errorf("%s, outcome %d: %s", c.name, i, outcome)
				}
			}
		}
	}
}
