package merge_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge"
)

// sheet is a table whose cells are found by their row's name and their header.
type sheet struct {
	names, headers []string
	values         map[[2]string]string
}

func (s sheet) source() []byte {
	var out strings.Builder
	out.WriteString("<table>\n<tr><th>Name</th><th>" + strings.Join(s.headers, "</th><th>") + "</th></tr>\n")
	for _, name := range s.names {
		out.WriteString("<tr><td>" + name + "</td>")
		for _, header := range s.headers {
			out.WriteString("<td>" + s.values[[2]string{name, header}] + "</td>")
		}
		out.WriteString("</tr>\n")
	}
	return []byte(out.String() + "</table>")
}

func (s sheet) with(name, header, value string) sheet {
	values := map[[2]string]string{{name, header}: value}
	for place, old := range s.values {
		if place != [2]string{name, header} {
			values[place] = old
		}
	}
	return sheet{s.names, s.headers, values}
}

func TestAnEditStaysUnderItsHeader(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		base := sheet{names: []string{"Ann", "Bob", "Eve"}, headers: []string{"Jan", "Feb", "Mar"}}
		alike := []string{"no", "0", ""}[random.IntN(3)]
		for _, name := range base.names {
			for _, header := range append(base.headers, "New") {
				base = base.with(name, header, alike)
			}
		}
		name, header := base.names[random.IntN(3)], base.headers[random.IntN(3)]
		edited := base.with(name, header, "yes")
		if random.IntN(4) == 0 {
			edited = base.with("Zoe", "Jan", "1").with("Zoe", "Feb", "2").with("Zoe", "Mar", "3")
			edited.names, header = append(edited.names, "Zoe"), ""
		}
		rearranged := base
		rearranged.headers = slices.Clone(base.headers)
		switch at := random.IntN(3); random.IntN(3) {
		case 0:
			random.Shuffle(3, func(i, k int) {
				rearranged.headers[i], rearranged.headers[k] = rearranged.headers[k], rearranged.headers[i]
			})
		case 1:
			rearranged.headers = slices.Insert(rearranged.headers, at, "New")
		case 2:
			if header == "" {
				continue
			}
			rearranged.headers = slices.Delete(rearranged.headers, at, at+1)
		}
		want := sheet{edited.names, rearranged.headers, edited.values}.source()
		isGone := header != "" && !slices.Contains(rearranged.headers, header)

		for _, sides := range [][2]sheet{{edited, rearranged}, {rearranged, edited}} {
			got, conflicts, err := merge.Merge(base.source(), sides[0].source(), sides[1].source())
			if shown := marked(t, string(got), allPassages(conflicts)); strings.Contains(shown, "data-id") {
				t.Fatalf("seed %d: nobody wrote the id in %s", seed, shown)
			}
			if isGone && len(conflicts) == 1 && strings.Contains(string(got), "yes") {
				got = merge.Replace(got, conflicts[0].Passages)
			}
			if err != nil || string(got) != string(want) || len(conflicts) > 0 != isGone {
				t.Fatalf("seed %d: %d conflicts, %v\nmine:\n%s\ntheirs:\n%s\ngot:\n%s", seed, len(conflicts), err, sides[0].source(), sides[1].source(), got)
			}
		}
	}
}

func TestAColumnIsKnownByAShorterOrLongerHeader(t *testing.T) {
	base := sheet{names: []string{"Pen"}, headers: []string{"Qty", "Price"}}
	renamed := sheet{names: base.names, headers: []string{"Unit price", "Quantity"}}
	check(t, false, []scenario{{
		"they change places", string(base.source()), string(base.with("Pen", "Price", "9").source()),
		string(renamed.source()), string(renamed.with("Pen", "Unit price", "9").source()),
	}})
}

func TestTwoValuesAreNeverGluedIntoOne(t *testing.T) {
	for _, c := range [][3]string{{"", "12", "30"}, {"100", "1000", "2100"}, {"colr", "color", "colour"}, {"a 5 b", "a 51 b", "a 57 b"}} {
		cell := func(value string) []byte { return []byte("<table><tr><td>Sum</td><td>" + value + "</td></tr></table>") }
		got, conflicts, err := merge.Merge(cell(c[0]), cell(c[1]), cell(c[2]))
		if err != nil || string(got) != string(cell(c[1])) || len(conflicts) != 1 || string(merge.Replace(got, conflicts[0].Passages)) != string(cell(c[2])) {
			t.Errorf("%q gives %s, %v: %v", c, got, conflicts, err)
		}
	}
}

func TestAnEditStaysUnderAnOddHeader(t *testing.T) {
	const (
		name, paid, sent = "<th>Name</th>", "<th>Paid</th>", "<th>Sent</th>"
		wide, due        = "<th colspan=2>Name</th>", `<th colspan="2">Due</th>`
	)
	table := func(header string, rows ...string) string {
		for _, row := range rows {
			header += "<tr><td>" + strings.ReplaceAll(row, " ", "</td><td>") + "</td></tr>"
		}
		return "<table>" + header + "</table>"
	}
	row := func(cells string) string { return "<tr>" + cells + "</tr>" }
	head := func(cells string) string { return "<thead>" + cells + "</thead>" }
	for _, c := range []struct{ name, base, mine, theirs, want string }{
		{
			"no tr in the thead",
			table(head(name+paid+sent), "Ann no no", "Bob no no"), table(head(name+paid+sent), "Ann yes no", "Bob no no"),
			table(head(name+sent+paid), "Ann no no", "Bob no no"), table(head(name+sent+paid), "Ann no yes", "Bob no no"),
		},
		{
			"no tr at all",
			table(paid+sent+name, "no no Ann", "no no Bob"), table(paid+sent+name, "yes no Ann", "no no Bob"),
			table(sent+paid+name, "no no Ann", "no no Bob"), table(sent+paid+name, "no yes Ann", "no no Bob"),
		},
		{
			"beside a wide header",
			table(row(wide+paid+sent), "Ann Lee no no", "Bob Ray no no"), table(row(wide+paid+sent), "Ann Lee yes no", "Bob Ray no no"),
			table(row(wide+sent+paid), "Ann Lee no no", "Bob Ray no no"), table(row(wide+sent+paid), "Ann Lee no yes", "Bob Ray no no"),
		},
		{
			"under a wide header that moves",
			table(row(name+due+paid), "Ann no no no", "Bob no no no"), table(row(name+due+paid), "Ann no yes no", "Bob no no no"),
			table(row(name+paid+due), "Ann no no no", "Bob no no no"), table(row(name+paid+due), "Ann no no yes", "Bob no no no"),
		},
		{
			"after a new wide header",
			table(row(name+paid+sent), "Ann no no", "Bob no no"), table(row(name+paid+sent), "Ann yes no", "Bob no no"),
			table(row(name+due+paid+sent), "Ann no no no no", "Bob no no no no"), table(row(name+due+paid+sent), "Ann no no yes no", "Bob no no no no"),
		},
		{
			"after a wide header that goes",
			table(row(name+due+paid), "Ann no no no", "Bob no no no"), table(row(name+due+paid), "Ann no no yes", "Bob no no no"),
			table(row(name+paid), "Ann no", "Bob no"), table(row(name+paid), "Ann yes", "Bob no"),
		},
	} {
		for _, sides := range [][2]string{{c.mine, c.theirs}, {c.theirs, c.mine}} {
			got, conflicts, err := merge.Merge([]byte(c.base), []byte(sides[0]), []byte(sides[1]))
			if err != nil || len(conflicts) > 0 || string(got) != c.want {
				t.Errorf("%s: %d conflicts, error %v\n got %s\nwant %s", c.name, len(conflicts), err, got, c.want)
			}
		}
	}
}
