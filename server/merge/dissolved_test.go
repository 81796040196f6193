package merge_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge"
)

func TestAnEditOfAListThatBecameSomethingElseIsCarriedOrAConflict(t *testing.T) {
	lists := [][]string{{"Buy milk", "Call Ann", "Fix the gate", "Pay rent"}, {"Write to Ann", "Write to Bob", "Write to Eve"}, {"Apples", "Pears", "Plums"}}
	forms := [][3]string{
		{"<ul><li>", "</li><li>", "</li></ul>"},
		{`<ul id=l></ul><script>draw(["`, `", "`, `"])</script>`},
		{`<ul id=l></ul><script type=application/json>[{"text": "`, `"}, {"text": "`, `"}]</script>`},
		{"<p>", ", ", ".</p>"},
		{"<select><option>", "</option><option>", "</option></select>"},
		{`<input value="`, `"><input value="`, `">`},
	}
	page := func(items []string, form [3]string) string {
		return "<h1>List</h1>" + form[0] + strings.Join(items, form[1]) + form[2] + "<p>End</p>"
	}
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		items, form := lists[random.IntN(len(lists))], forms[1+random.IntN(len(forms)-1)]
		edited, i := slices.Clone(items), random.IntN(len(items))
		switch random.IntN(3) {
		case 0:
			edited[i] += " today"
		case 1:
			edited = slices.Delete(edited, i, i+1)
		case 2:
			edited = slices.Insert(edited, i, "Water roses")
		}
		mine, theirs := page(edited, forms[0]), page(items, form)
		got, conflicts := mustMerge(t, page(items, forms[0]), mine, theirs)
		want := page(edited, form)
		if len(conflicts) > 0 {
			got, want = string(merge.Replace([]byte(got), allPassages(conflicts))), theirs
		}
		if got != want {
			t.Fatalf("seed %d: %d conflicts\nmine: %s\ngot:  %s\nwant: %s", seed, len(conflicts), mine, got, want)
		}
	}
}
