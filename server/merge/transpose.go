package merge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// When one side swaps a table's rows and columns, no row is left to match. So the base and
// the other side get the same swap before the three are compared.

// transposeTables returns the three versions with each table the same way round.
func transposeTables(base, mine, theirs []byte) (_, _, _ []byte, changed bool) {
	myGrids, theirGrids := gridsOf(mine), gridsOf(theirs)
	var inBase, inMine, inTheirs []Passage
	for _, g := range gridsOf(base) {
		my, iSwapped := g.takeEitherWay(base, &myGrids, mine)
		their, theySwapped := g.takeEitherWay(base, &theirGrids, theirs)
		switch {
		case my == nil || their == nil || !g.isRectangle():
		case iSwapped && theySwapped:
			inBase = append(inBase, g.transposed(base, their, theirs))
		case theySwapped && my.isRectangle() && my.markupOfRows(mine) == g.markupOfRows(base):
			inBase, inMine = append(inBase, g.transposed(base, their, theirs)), append(inMine, my.transposed(mine, their, theirs))
		case iSwapped && their.isRectangle() && their.markupOfRows(theirs) == g.markupOfRows(base):
			inBase, inTheirs = append(inBase, g.transposed(base, my, mine)), append(inTheirs, their.transposed(theirs, my, mine))
		}
	}
	if len(inBase) == 0 {
		return base, mine, theirs, false
	}
	return replaceOutermost(base, inBase), replaceOutermost(mine, inMine), replaceOutermost(theirs, inTheirs), true
}

// takeEitherWay is take for a table that may have been transposed, and says whether it was.
func (g *grid) takeEitherWay(source []byte, others *[]*grid, theirSource []byte) (_ *grid, transposed bool) {
	near := (*others)[:min(len(*others), tablesAhead)]
	if !slices.ContainsFunc(near, func(other *grid) bool { return mostlyIn(g.headers[1:], other.headers) }) {
		labels := g.labels(source)
		for i, other := range near {
			if mostlyIn(labels, other.headers) && mostlyIn(g.headers[1:], other.labels(theirSource)) && other.isRectangle() {
				*others = slices.Delete(*others, i, i+1)
				return other, true
			}
		}
	}
	return g.take(others), false
}

// mostlyIn reports whether others has over half of some words.
func mostlyIn(words, others []string) bool {
	sorted, shared := slices.Sorted(slices.Values(others)), 0
	for _, word := range words {
		if _, found := slices.BinarySearch(sorted, word); found {
			shared++
		}
	}
	return 2*shared > len(words)
}

// labels returns the words of the first cell of each row below the header.
func (g *grid) labels(source []byte) (labels []string) {
	for _, row := range g.rows[1:] {
		if len(row) > 0 {
			labels = append(labels, wordsOf(source[row[0].From:row[0].To]))
		}
	}
	return labels
}

func (g *grid) isRectangle() bool {
	return len(g.rows) > 1 && g.widths == nil && !slices.ContainsFunc(g.rows, func(row []span) bool { return len(row) != len(g.headers) })
}

var bareRowTags = regexp.MustCompile(`(?i)</?(tr|tbody|thead|tfoot)>|\s+`)

// markupOfRows returns what stands between the cells and has no place in a column, such as a row's class.
func (g *grid) markupOfRows(source []byte) string {
	var all strings.Builder
	end := g.rows[0][0].From
	for _, row := range g.rows {
		for _, cell := range row {
			if between := bareRowTags.ReplaceAll(source[end:cell.From], nil); len(between) > 0 {
				all.WriteString(string(between) + wordsOf(source[row[0].From:row[0].To]))
			}
			end = cell.To
		}
	}
	return all.String()
}

var cellEnd = regexp.MustCompile(`(?i)</t[dh]\s*>$`)

// transposed returns the passage that swaps the rows and columns. A cell is a th where the model has one.
func (g *grid) transposed(source []byte, model *grid, modelSource []byte) Passage {
	var out []byte
	for column := range g.headers {
		if column > 0 {
			out = append(out, "</tr>\n<tr>"...)
		}
		for i, row := range g.rows {
			like := model.rows[min(column, 1)][min(i, 1)]
			name := modelSource[like.From+len("<") : like.From+len("<td")]
			rest := cellEnd.ReplaceAll(source[row[column].From+len("<td"):row[column].To], nil)
			out = fmt.Appendf(out, "<%s%s</%s>", name, rest, name)
		}
	}
	last := g.rows[len(g.rows)-1]
	return Passage{g.rows[0][0].From, last[len(last)-1].To, out}
}
