package merge

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"htmlclay/server/scan"
)

// A cell's value means what its header says, and cells often look alike: "no", "0" or nothing.
// So when one side moves, adds or removes columns, the base and the other side get the same
// columns before the three are compared.

// grid is a table's rows, each a list of the byte ranges of its cells. The first row is its header.
type grid struct {
	rows    [][]span
	headers []string
	// widths has how many cells lie under each header, if some header has several. Those count as one cell.
	widths []int
	// spansRows is set if a cell does, and inRow while a row is open.
	spansRows, inRow bool
}

// alignColumns returns the three versions with the same columns in each table that one side has rearranged.
func alignColumns(base, mine, theirs []byte) (_, _, _ []byte, changed bool) {
	was := headerCells(base)
	if was == "" || was == headerCells(mine) && was == headerCells(theirs) {
		return base, mine, theirs, false
	}
	base, mine, theirs, changed = transposeTables(base, mine, theirs)
	myGrids, theirGrids := gridsOf(mine), gridsOf(theirs)
	var inBase, inMine, inTheirs []Passage
	for _, g := range gridsOf(base) {
		my, their := g.take(&myGrids), g.take(&theirGrids)
		switch {
		case my == nil || their == nil:
		case slices.Equal(my.headers, g.headers):
			inBase, inMine = g.rearrange(inBase, base, their), my.rearrange(inMine, mine, their)
		case slices.Equal(their.headers, g.headers):
			inBase, inTheirs = g.rearrange(inBase, base, my), their.rearrange(inTheirs, theirs, my)
		}
	}
	if len(inBase) == 0 {
		return base, mine, theirs, changed
	}
	return replaceOutermost(base, inBase), replaceOutermost(mine, inMine), replaceOutermost(theirs, inTheirs), true
}

// replaceOutermost is Replace for passages in any order, which leaves out those of nested tables.
func replaceOutermost(text []byte, passages []Passage) []byte {
	slices.SortFunc(passages, func(a, b Passage) int { return a.From - b.From })
	end := 0
	return Replace(text, slices.DeleteFunc(passages, func(p Passage) bool {
		nested := p.From < end
		end = max(end, p.To)
		return nested
	}))
}

// headerCells returns the first words of every th, without reading the rest of the source.
func headerCells(source []byte) string {
	var all strings.Builder
	for _, tag := range [...]string{"<th", "<TH"} {
		for rest, found := source, true; found; {
			if _, rest, found = bytes.Cut(rest, []byte(tag)); found && len(rest) > 0 && scan.EndsName(rest[0]) {
				const longest = 200
				cell, _, _ := bytes.Cut(rest[:min(len(rest), longest)], []byte("</"))
				all.WriteString(wordsOf(append([]byte(tag), cell...)) + "|")
			}
		}
	}
	return all.String()
}

func wordsOf(source []byte) string {
	var words []string
	var t scan.Token
	for at := 0; at < len(source); at = t.To {
		if t.Read(source, at); t.Kind == scan.Text {
			words = append(words, strings.Fields(html.UnescapeString(string(source[t.From:t.To])))...)
		}
	}
	return strings.ToLower(strings.Join(words, " "))
}

// gridsOf lists the regular tables of a source.
func gridsOf(source []byte) (grids []*grid) {
	var open []*grid
	var t scan.Token
	for at := 0; at < len(source); {
		t.Read(source, at)
		at = t.To
		if t.Kind != scan.StartTag && t.Kind != scan.EndTag {
			continue
		}
		switch name, starts := string(bytes.ToLower(source[t.NameFrom:t.NameTo])), t.Kind == scan.StartTag; {
		case starts && (name == "script" || name == "style" || name == "textarea"):
			at, _ = scan.RawTextEnd(source, at, name)
		case starts && name == "table":
			open = append(open, &grid{})
		case len(open) > 0:
			g := open[len(open)-1]
			if g.read(source, t, name); name == "table" {
				open = open[:len(open)-1]
				if g.finish(source) {
					grids = append(grids, g)
				}
			}
		}
	}
	return grids
}

// read takes in a tag. A cell's To is 0 while it is open.
func (g *grid) read(source []byte, t scan.Token, name string) {
	isCell := name == "td" || name == "th"
	if !isCell && !slices.Contains([]string{"tr", "thead", "tbody", "tfoot", "table"}, name) {
		return
	}
	if g.inRow {
		row := g.rows[len(g.rows)-1]
		if last := len(row) - 1; last >= 0 && row[last].To == 0 {
			row[last].To = len(bytes.TrimRight(source[:t.From], " \t\r\n"))
			if isCell && t.Kind == scan.EndTag {
				row[last].To = t.To
			}
		}
	}
	starts := t.Kind == scan.StartTag
	g.inRow = g.inRow && isCell
	if starts && !g.inRow && (isCell || name == "tr") {
		g.rows, g.inRow = append(g.rows, nil), true
	}
	if starts && isCell {
		row := &g.rows[len(g.rows)-1]
		*row = append(*row, span{From: t.From})
		g.spansRows = g.spansRows || bytes.Contains(bytes.ToLower(source[t.From:t.To]), []byte("rowspan"))
	}
}

// finish reads the headers, and reports whether they tell the columns apart.
func (g *grid) finish(source []byte) bool {
	if g.spansRows || len(g.rows) == 0 {
		return false
	}
	for _, cell := range g.rows[0] {
		g.headers = append(g.headers, wordsOf(source[cell.From:cell.To]))
	}
	g.joinUnderWideHeaders(source)
	return len(g.headers) > 1 && len(slices.Compact(slices.Sorted(slices.Values(g.headers)))) == len(g.headers)
}

// joinUnderWideHeaders makes one cell of those under a header with a colspan, so that they move with it.
func (g *grid) joinUnderWideHeaders(source []byte) {
	const widest = 1000 // as in the HTML standard
	var widths []int
	total := 0
	for _, cell := range g.rows[0] {
		var t scan.Token
		t.Read(source, cell.From)
		a, _ := attribute(source, t, "colspan")
		width, _ := strconv.Atoi(string(source[a.ValueFrom:a.ValueTo]))
		width = min(max(width, 1), widest)
		widths, total = append(widths, width), total+width
	}
	for i, row := range g.rows {
		if len(row) != total || total == len(widths) {
			continue
		}
		var joined []span
		for _, width := range widths {
			joined, row = append(joined, union(row[0], row[width-1])), row[width:]
		}
		g.rows[i], g.widths = joined, widths
	}
}

// tablesAhead is how many tables a side may have added before one.
const tablesAhead = 16

// take removes from others the first of those that share the most headers with g, and returns it.
func (g *grid) take(others *[]*grid) *grid {
	best, most := -1, 0
	for i, other := range (*others)[:min(len(*others), tablesAhead)] {
		shared := 0
		for _, header := range other.headers {
			if slices.Contains(g.headers, header) {
				shared++
			}
		}
		if shared > most {
			best, most = i, shared
		}
	}
	if best < 0 {
		return nil
	}
	taken := (*others)[best]
	*others = slices.Delete(*others, best, best+1)
	return taken
}

// columnsFor returns, for each wanted header, the column that has it, or -1 for a new one.
// It also returns the columns that are no longer wanted.
func (g *grid) columnsFor(wanted []string) (order, dropped []int) {
	for _, header := range wanted {
		order = append(order, slices.Index(g.headers, header))
	}
	added := 0
	for i, header := range wanted {
		if order[i] >= 0 {
			continue
		}
		if old := soleVariant(header, g.headers); old >= 0 && !slices.Contains(order, old) && soleVariant(g.headers[old], wanted) == i {
			order[i] = old
		} else {
			added++
		}
	}
	for i := range g.headers {
		if !slices.Contains(order, i) {
			dropped = append(dropped, i)
		}
	}
	// A new header in the place of one that is gone is that column under a new name.
	for i, column := range order {
		if column < 0 && added == len(dropped) && slices.Contains(dropped, i) {
			order[i] = i
		}
	}
	return order, slices.DeleteFunc(dropped, func(i int) bool { return slices.Contains(order, i) })
}

// soleVariant returns the index of the only header that is a shorter or longer form of one, or -1.
// "Mon" is short for "Monday", and "Price" for "Unit price".
func soleVariant(header string, headers []string) int {
	shortens := func(short, long string) bool {
		return len(short) > 2 && hasLetter(short[len(short)-1:]) && strings.Contains(" "+long, " "+short)
	}
	isVariant := func(other string) bool { return shortens(header, other) || shortens(other, header) }
	i := slices.IndexFunc(headers, isVariant)
	if i >= 0 && slices.ContainsFunc(headers[i+1:], isVariant) {
		return -1
	}
	return i
}

// rearrange adds the passages that give each whole row the wanted columns. A dropped column goes
// last and gets an id, so that an edit in it is a conflict, and lands in no other.
func (g *grid) rearrange(passages []Passage, source []byte, wanted *grid) []Passage {
	order, dropped := g.columnsFor(wanted.headers)
	if len(dropped) == 0 && len(order) == len(g.headers) && slices.IsSorted(order) {
		return passages
	}
	for r, row := range g.rows {
		if len(row) != len(g.headers) {
			continue
		}
		var cells [][]byte
		for i, column := range order {
			switch {
			case column >= 0:
				cells = append(cells, source[row[column].From:row[column].To])
			case wanted.widths != nil && r > 0:
				cells = append(cells, bytes.Repeat([]byte("<td></td>"), wanted.widths[i]))
			default:
				cells = append(cells, []byte("<td></td>"))
			}
		}
		for _, column := range dropped {
			cell, id := source[row[column].From:row[column].To], ` data-id="htmlclay-column-`+strconv.Itoa(column)+`"`
			cells = append(cells, slices.Concat(cell[:len("<td")], []byte(id), cell[len("<td"):]))
		}
		passages = append(passages, Passage{row[0].From, row[len(row)-1].To, bytes.Join(cells, source[row[0].To:row[1].From])})
	}
	return passages
}

var columnID = regexp.MustCompile(` data-id="htmlclay-column-\d+"`)

// withoutColumnIDs takes the ids that rearrange gave out of a result and its conflicts.
func withoutColumnIDs(merged []byte, conflicts []Conflict) []byte {
	var ids []Passage
	for _, id := range columnID.FindAllIndex(merged, -1) {
		ids = append(ids, Passage{From: id[0], To: id[1]})
	}
	shiftPast(ids, conflicts)
	for _, p := range passagesOf(conflicts) {
		p.Other = columnID.ReplaceAll(p.Other, nil)
	}
	return Replace(merged, ids)
}
