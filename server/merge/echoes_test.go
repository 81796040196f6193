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
