package merge_test

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A ledger is a list of entries, written in one of many layouts. Both sides edit
// several entries, and one also sorts them, adds some or takes another layout.

type entry struct{ name, state, note string }

// layout has N, S and T in its unit for an entry's name, state and note.
type layout struct{ opening, unit, between, closing string }

// No trial changes to this layout: see the limits in docs/merge.md.
const namesLast = "grid, last"

var layouts = map[string]layout{
	"table":      {"<table><tbody>\n", "<tr><td>N</td><td>S</td><td>T</td></tr>", "\n", "\n</tbody></table>"},
	"name last":  {"<table><tbody>", "<tr><td>S</td><td>T</td><td>N</td></tr>", "", "</tbody></table>"},
	"list":       {"<ul>\n", "<li><b>N</b> S, T</li>", "\n", "\n</ul>"},
	"cards":      {"<main>", "<div class=card><h3>N</h3><p>S</p><p>T</p></div>", "\n", "</main>"},
	"headings":   {"", "<h2>N</h2>\n<p>S</p>\n<p>T</p>", "\n", ""},
	"terms":      {"<dl>", "<dt>N</dt><dd>S</dd><dd>T</dd>", "\n", "</dl>"},
	"grid":       {"<div class=grid>", "<div>N</div><div>S</div><div>T</div>", "\n", "</div>"},
	namesLast:    {"<div class=grid>", "<div>S</div><div>T</div><div>N</div>", "\n", "</div>"},
	"paragraphs": {"", "<p><strong>N</strong></p><p>S, T</p>", "\n", ""},
	"breaks":     {"<p>", "S: N, T", "<br>", "</p>"},
	"lines":      {"<pre>", "S N T", "\n", "</pre>"},
	"sentences":  {"<p>", "For N it is S and T.", " ", "</p>"},
	"json":       {"<script type=application/json>[", `{"state":"S","name":"N","note":"T"}`, ",", "]</script>"},
	"json lines": {"<script type=application/json>[\n", "  {\n    \"state\": \"S\",\n    \"name\": \"N\",\n    \"note\": \"T\"\n  }", ",\n", "\n]</script>"},
}

func (l layout) write(entries []entry) string {
	var units []string
	for _, e := range entries {
		units = append(units, strings.NewReplacer("N", e.name, "S", e.state, "T", e.note).Replace(l.unit))
	}
	return "<h1>Ledger</h1>\n" + l.opening + strings.Join(units, l.between) + l.closing + "\n<footer>End</footer>"
}

var (
	ledgerNames = strings.Fields("Acme Borg Cyan Dune Echo Fjord Gale Hive Iris Jade Kite Lynx Moss Nova Opal Pike")
	tagOrWord   = regexp.MustCompile(`<[^>]*>|\w+`)
)

func plainWords(source string) []string {
	return slices.DeleteFunc(tagOrWord.FindAllString(source, -1), func(word string) bool { return word[0] == '<' })
}

type ledgerTrial struct {
	base, mine, theirs, want string
	about                    []string
	// atOdds is set if one side deleted an entry that the other edited.
	atOdds bool
	// upheaval is 1 if the entries were sorted, and 2 if they got another layout.
	upheaval int
}

func newLedgerTrial(name string, seed uint64) (t ledgerTrial) {
	random := rand.New(rand.NewPCG(seed, uint64(len(name))))
	names := slices.Clone(ledgerNames)
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	var base []entry
	for _, name := range names[:3+random.IntN(8)] {
		base = append(base, entry{name, []string{"open", "open", "late"}[random.IntN(3)], "nothing heard yet"})
	}
	mine, theirs, want := slices.Clone(base), slices.Clone(base), slices.Clone(base)
	gone := map[string]bool{}
	for k, i := range random.Perm(len(base))[:1+random.IntN(3)] {
		switch random.IntN(5) {
		case 0:
			gone[base[i].name], mine[i].name = true, ""
		case 1, 2:
			mine[i].state = []string{"paid", "settled", "waived"}[k]
		default:
			mine[i].note += []string{" from them", " by post", " this week"}[k]
		}
		want[i].state, want[i].note = mine[i].state, mine[i].note
	}
	does := func(oneIn int, what string) bool {
		if random.IntN(oneIn) > 0 {
			return false
		}
		t.about = append(t.about, what)
		return true
	}
	if i := random.IntN(len(base)); mine[i].state == base[i].state && does(3, "edit") {
		theirs[i].state, want[i].state, t.atOdds = "chased", "chased", mine[i].name == ""
	}
	if i := random.IntN(len(base)); does(3, "delete") {
		t.atOdds = mine[i].name != "" && mine[i] != base[i] || t.atOdds && theirs[i] == base[i]
		theirs, want = slices.Delete(theirs, i, i+1), slices.Delete(want, i, i+1)
	}
	// A new entry with the words that only a deleted one had would be that one, under a new name.
	isOpen := func(e entry) bool { return e.state == "open" }
	if i, added := random.IntN(len(theirs)+1), (entry{names[len(base)], "open", "nothing heard yet"}); slices.ContainsFunc(theirs, isOpen) && does(3, "add") {
		theirs, want = slices.Insert(theirs, i, added), slices.Insert(want, i, added)
	}
	if does(3, "sort") {
		byName := func(a, b entry) int { return strings.Compare(a.name, b.name) }
		slices.SortFunc(theirs, byName)
		slices.SortFunc(want, byName)
		t.upheaval = 1
	}
	before, after := layouts[name], layouts[name]
	if other := slices.Sorted(maps.Keys(layouts))[random.IntN(len(layouts))]; other != namesLast && does(4, "to "+other) {
		after, t.upheaval = layouts[other], 2
	}
	t.base, t.theirs = before.write(base), after.write(theirs)
	t.mine = before.write(slices.DeleteFunc(mine, func(e entry) bool { return e.name == "" }))
	t.want = after.write(slices.DeleteFunc(want, func(e entry) bool { return gone[e.name] }))
	return t
}

func TestSeveralEditsOfALedgerStayWithTheirEntries(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		// Of the trials in which the sides are not at odds: those in order, sorted, and in another layout.
		var right, all [3]int
		for seed := *firstSeed; seed < *firstSeed+uint64(*trials); seed++ {
			each := newLedgerTrial(name, seed)
			for _, sides := range [...][2]string{{each.mine, each.theirs}, {each.theirs, each.mine}} {
				got, conflicts := mustMerge(t, each.base, sides[0], sides[1])
				if !each.atOdds {
					all[each.upheaval]++
				}
				switch {
				case len(conflicts) > 0:
					offered := plainWords(got + " " + replaced(t, got, allPassages(conflicts)))
					for _, word := range plainWords(each.want) {
						// A side may have deleted the last entry with a state, and the other's new one may be taken for that.
						if !slices.Contains(offered, word) && word != "open" {
							t.Errorf("%s, seed %d, %q: lost %q in %q", name, seed, each.about, word, marked(t, got, allPassages(conflicts)))
						}
					}
				case each.atOdds || !slices.Equal(plainWords(got), plainWords(each.want)):
					t.Errorf("%s, seed %d, %q: wrong\n[base|mine] %q\ntheirs      %q\n[got|want]  %q", name, seed, each.about,
						differences(t, each.base, each.mine), each.theirs, differences(t, got, each.want))
				default:
					right[each.upheaval]++
				}
			}
		}
		t.Logf("%-12s right %v of %v", name, right, all)
	}
}
