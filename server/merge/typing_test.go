package merge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge"
)

const likeLines = 4

// A keystroke is a key typed at the end of the newest word of a spot.
type keystroke struct {
	spot int
	key  string
}

// numberedWords returns the keys of a writer who puts numbered words, one after another, into spots that are their own.
func numberedWords(random *rand.Rand, name string, count int, spots ...int) (keys []keystroke) {
	for i := range count {
		spot, word := likeLines*spots[random.IntN(len(spots))]+random.IntN(likeLines), fmt.Sprintf(" %s%dx", name, i)
		if name == "p" {
			keys = append(keys, keystroke{spot, word})
			continue
		}
		for _, key := range word {
			keys = append(keys, keystroke{spot, string(key)})
		}
	}
	return keys
}

// afterKeys returns like paragraphs, with new words right after the landmarks.
func afterKeys(landmarks []string, writers ...[]keystroke) string {
	words := make([][]string, likeLines*len(landmarks))
	for _, k := range slices.Concat(writers...) {
		if k.key[0] == ' ' {
			words[k.spot] = slices.Insert(words[k.spot], 0, "")
		}
		words[k.spot][0] += k.key
	}
	var lines [likeLines]string
	for spot := range words {
		lines[spot%likeLines] += landmarks[spot/likeLines] + strings.Join(words[spot], "")
	}
	return "<main>\n<p>" + strings.Join(lines[:], "</p>\n<p>") + "</p>\n</main>"
}

func TestHalfTypedWordsBesideOthersWords(t *testing.T) {
	for seed := range 1000 {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		mark := []string{" |", " —", ",", " and"}[seed%4]
		landmarks := []string{"left", mark, " near", mark, " far", mark, " right"}
		count := []int{1, 2, 4, 8, 16}[seed%5]
		writers := [][]keystroke{
			numberedWords(random, "a", count, 0, 4),
			numberedWords(random, "b", count, 2, 6),
			numberedWords(random, "p", count, 1, 3, 5),
		}
		var base, mine, theirs, want [][]keystroke
		me := random.IntN(3)
		for i, keys := range writers {
			from := random.IntN(len(keys))
			before, after := keys[:from], keys[:min(len(keys), from+random.IntN(1+len(keys)/count*2))]
			base, want = append(base, before), append(want, after)
			if i == me {
				before, after = after, before
			}
			mine, theirs = append(mine, before), append(theirs, after)
		}
		text := func(keys [][]keystroke) []byte { return []byte(afterKeys(landmarks, keys...)) }
		for name, how := range map[string]func(_, _, _ []byte) ([]byte, []merge.Conflict, error){"Merge": merge.Merge, "Fresh": merge.Fresh} {
			merged, conflicts, err := how(text(base), text(mine), text(theirs))
			if err != nil || len(conflicts) > 0 || string(merged) != string(text(want)) {
				t.Fatalf("%s, seed %d: %v, %d conflicts\nbase   %q\nmine   %q\ntheirs %q\nmerged %q", name, seed, err, len(conflicts), text(base), text(mine), text(theirs), merged)
			}
		}
	}
}

func TestANewWordBesideTheirsMakesNoOtherItem(t *testing.T) {
	lines := func(second string) string {
		return "<p>left | near | far | right</p><p>left | p3x near " + second + " far | right</p><p>left | near | p2x far | right</p>"
	}
	merged, conflicts := mustMerge(t, lines(" |"), lines("b0 |"), lines(" | p4x"))
	if merged != lines("b0 | p4x") || len(conflicts) > 0 {
		t.Errorf("got %q, with the conflicts %v", merged, conflicts)
	}
}
