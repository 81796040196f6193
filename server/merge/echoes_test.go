package merge_test

import (
	"strings"
	"testing"

	"htmlclay/server/merge"
)

func TestPhrasesThatShareAWordStayWhole(t *testing.T) {
	for _, c := range []struct{ mine, theirs, want, other string }{
		{"At noon. Bring the cake.", "Ask the boss. At noon.", "Ask the boss. At noon. Bring the cake.", ""},
		{"At noon. Call Ann today.", "At noon. Phone Bob today.", "At noon. Call Ann today. Phone Bob today.", ""},
		{"At noon. Knock twice", "At noon. Knock loudly", "At noon. Knock twice", "At noon. Knock loudly"},
		{"At noon. Knock twice", "At noon. So Knock twice", "At noon. So Knock twice", ""},
	} {
		page := func(words string) []byte { return []byte("<p>" + words + "</p>") }
		got, conflicts, err := merge.Merge(page("At noon."), page(c.mine), page(c.theirs))
		other := ""
		for _, conflict := range conflicts {
			other += strings.NewReplacer("<p>", "", "</p>", "").Replace(string(merge.Replace(got, conflict.Passages)))
		}
		if err != nil || string(got) != string(page(c.want)) || other != c.other {
			t.Errorf("%q and %q give %q or %q: %v", c.mine, c.theirs, got, other, err)
		}
	}
}

func TestSentencesStayWhole(t *testing.T) {
	const (
		trip    = "We leave at six from our usual place behind that old station, as we did last year. "
		ferry   = "The ferry takes cars. "
		cabins  = "The cabins are small. "
		planes  = "No planes go there. "
		tickets = "You should print all the tickets before Friday. "
		weather = "Even in June we should expect some rain. "
	)
	for _, c := range []struct{ name, base, mine, theirs, want string }{
		{"mine starts like the one that they replace", trip + ferry, trip + cabins + ferry, trip + planes, trip + cabins + planes},
		{"they replace one by mine", trip + "Coffee is better. ", trip + "Tea will do. Coffee is better. ", trip + "Tea will do. ", trip + "Tea will do. "},
		{"two share a long word", trip, trip + tickets, trip + weather, trip + tickets + weather},
		{"the same, far apart", trip + "|" + ferry, trip + tickets + "|" + ferry, trip + "|" + weather, trip + tickets + "|" + weather},
		{
			"theirs starts like mine", trip + "For some of us, sleep is short. ", trip + "This means a taxi. For some of us, sleep is short. ",
			trip + "This is far too early for me. ", trip + "This means a taxi. This is far too early for me. ",
		},
	} {
		page := func(words string) []byte {
			return []byte("<p>" + strings.ReplaceAll(strings.TrimSpace(words), " |", "</p><p>") + "</p>")
		}
		for _, how := range []func(base, mine, theirs []byte) ([]byte, []merge.Conflict, error){merge.Merge, merge.Again} {
			if got, conflicts, err := how(page(c.base), page(c.mine), page(c.theirs)); err != nil || len(conflicts) > 0 || string(got) != string(page(c.want)) {
				t.Errorf("%s: got %s with %d conflicts: %v", c.name, got, len(conflicts), err)
			}
		}
	}
}
