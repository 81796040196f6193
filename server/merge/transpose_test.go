package merge_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"htmlclay/server/merge"
)

func (s sheet) transposed() sheet {
	values := map[[2]string]string{}
	for place, value := range s.values {
		values[[2]string{place[1], place[0]}] = value
	}
	return sheet{s.headers, s.names, values}
}

func randomSheet(random *rand.Rand) sheet {
	s := sheet{names: []string{"Ann", "Bob", "Eve", "Kim"}[:2+random.IntN(3)], headers: []string{"Jan", "Feb", "Mar", "Apr"}[:2+random.IntN(3)]}
	kind := random.IntN(3)
	for _, name := range s.names {
		for _, header := range s.headers {
			s = s.with(name, header, []string{"", []string{"no", "yes", "maybe"}[random.IntN(3)], strconv.Itoa(random.IntN(900))}[kind])
		}
	}
	return s
}

func TestAnEditFollowsItsCellInATransposedTable(t *testing.T) {
	layouts := []*strings.Replacer{
		strings.NewReplacer(),
		strings.NewReplacer("<tr>", "<tr>\n  ", "</td>", "</td>\n  ", "<td>", "<td class=n>"),
		strings.NewReplacer("<table>", "<table><thead>", "</th></tr>", "</th></tr></thead><tbody>", "</table>", "</tbody></table>"),
	}
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		base := randomSheet(random)
		name, header := base.names[random.IntN(len(base.names))], base.headers[random.IntN(len(base.headers))]
		edited := base.with(name, header, strings.TrimSpace(base.values[[2]string{name, header}]+" paid"))
		if random.IntN(4) == 0 {
			edited = base.with("Zoe", "Jan", "1").with("Zoe", "Feb", "2")
			edited.names = append(slices.Clone(base.names), "Zoe")
		}
		before, after := layouts[random.IntN(3)], layouts[random.IntN(3)]
		spell := func(s sheet, layout *strings.Replacer) string { return layout.Replace(string(s.source())) }
		sides := [2]string{spell(edited, before), spell(base.transposed(), after)}
		for range 2 {
			got, conflicts := mustMerge(t, spell(base, before), sides[0], sides[1])
			if !slices.EqualFunc(cellTexts(t, got), cellTexts(t, spell(edited.transposed(), after)), slices.Equal) || len(conflicts) > 0 {
				t.Fatalf("seed %d: %d conflicts\nmine:\n%s\ntheirs:\n%s\ngot:\n%s", seed, len(conflicts), sides[0], sides[1], got)
			}
			slices.Reverse(sides[:])
		}
	}
}

// cellTexts returns the text of each cell of each row.
func cellTexts(t *testing.T, source string) (rows [][]string) {
	for n := range parse(t, source).Descendants() {
		switch n.Data {
		case "tr":
			rows = append(rows, nil)
		case "td", "th":
			text := ""
			for inner := range n.Descendants() {
				text += inner.Data
			}
			rows[len(rows)-1] = append(rows[len(rows)-1], strings.TrimSpace(text))
		}
	}
	return rows
}

func TestWhatCannotBeTransposedIsAConflict(t *testing.T) {
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 1))
		base := randomSheet(random)
		name, header := base.names[random.IntN(len(base.names))], base.headers[random.IntN(len(base.headers))]
		mine := string(base.with(name, header, base.values[[2]string{name, header}]+" paid").source())
		theirs := string(base.transposed().source())
		switch random.IntN(3) {
		case 0:
			mine = strings.Replace(string(base.source()), "<tr><td>"+name, "<tr class=paid><td>"+name, 1)
		case 1:
			theirs = strings.Replace(theirs, "</table>", "<tr><td colspan=9>As of today</td></tr></table>", 1)
		case 2:
			theirs = strings.Replace(theirs, "<td>", "<td rowspan=1>", 1)
		}
		got, conflicts, err := merge.Merge(base.source(), []byte(mine), []byte(theirs))
		if err != nil || len(conflicts) == 0 || !strings.Contains(string(got), "paid") {
			t.Fatalf("seed %d: %d conflicts, %v\nmine:\n%s\ntheirs:\n%s\ngot:\n%s", seed, len(conflicts), err, mine, theirs, got)
		}
	}
}
