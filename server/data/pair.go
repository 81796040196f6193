package data

import (
	"hash/maphash"
	"slices"

	"golang.org/x/net/html"

	"htmlclay/server/merge/align"
)

// pair decides which row each item of a list is, so that what the rules don't cover stays with its data.
// It gives -1 for a new item. Equal ones pair first, then those that alone share a value, then neighbours.
func (w *writer) pair(each *rule, rows []*html.Node, items []any) []int {
	p := pairing{rowOf: slices.Repeat([]int{-1}, len(items)), taken: make([]bool, len(rows))}
	if fields := identifying(each, rows, items); len(fields) > 0 {
		ofRows, ofItems := make([][]uint64, len(fields)), make([][]uint64, len(fields))
		for f, field := range fields {
			for _, row := range rows {
				ofRows[f] = append(ofRows[f], maphash.Bytes(seed, w.appendValue(nil, field.rule, row)))
			}
			for _, item := range items {
				if values, isObject := item.(map[string]any); isObject && each.kind == record {
					item = values[field.key]
				}
				ofItems[f] = append(ofItems[f], maphash.Bytes(seed, appendAsRead(nil, field.rule, item)))
			}
		}
		wholeRows, wholeItems := combined(ofRows), combined(ofItems)
		// The cells of a table keep their places, unless the values have only changed order.
		if each.kind == record || len(rows) != len(items) || slices.Equal(slices.Sorted(slices.Values(wholeRows)), slices.Sorted(slices.Values(wholeItems))) {
			p.byValues(fields, ofRows, ofItems, wholeRows, wholeItems)
		}
	}
	next := 0
	for i, row := range p.rowOf {
		if row >= 0 {
			next = row + 1
		} else if next < len(rows) && !p.taken[next] {
			p.join(i, next)
			next++
		}
	}
	return p.rowOf
}

var seed = maphash.MakeSeed()

type pairing struct {
	rowOf []int
	taken []bool
}

func (p *pairing) join(item, row int) {
	if p.rowOf[item] < 0 && !p.taken[row] {
		p.rowOf[item], p.taken[row] = row, true
	}
}

func (p *pairing) byValues(fields []field, ofRows, ofItems [][]uint64, wholeRows, wholeItems []uint64) {
	for f, field := range fields {
		if isIdentifier(field.rule.property) {
			p.byKeys(ofRows[f], ofItems[f], true)
		}
	}
	for _, match := range align.Sequences(wholeRows, wholeItems) {
		for i := range match.Len {
			p.join(match.B+i, match.A+i)
		}
	}
	p.byKeys(wholeRows, wholeItems, false)
	for f := range fields {
		p.byKeys(ofRows[f], ofItems[f], true)
	}
}

// byKeys pairs free rows and items that have the same key. With alone, no other may have it.
func (p *pairing) byKeys(ofRows, ofItems []uint64, alone bool) {
	rows, items := map[uint64][]int{}, map[uint64]int{}
	for row, key := range ofRows {
		if alone || !p.taken[row] {
			rows[key] = append(rows[key], row)
		}
	}
	for _, key := range ofItems {
		items[key]++
	}
	for item, key := range ofItems {
		if found := rows[key]; p.rowOf[item] < 0 && len(found) > 0 && (!alone || len(found) == 1 && items[key] == 1) {
			p.join(item, found[0])
			rows[key] = found[1:]
		}
	}
}

// identifying returns the values by which rows are told apart. With none, rows are told by their places.
func identifying(each *rule, rows []*html.Node, items []any) []field {
	fields := each.fields
	if each.kind != record {
		fields = []field{{rule: each}}
	}
	given := slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		return each.kind == record && slices.ContainsFunc(items, func(item any) bool {
			values, _ := item.(map[string]any)
			_, isGiven := values[f.key]
			return !isGiven && !isIdentifier(f.rule.property)
		})
	})
	// [{"qty":2},{"qty":1}] sets two quantities. It doesn't swap two rows.
	isPatch := len(rows) == len(items) && len(given) < len(fields)
	isScattered := slices.ContainsFunc(rows, func(row *html.Node) bool { return row.Parent != rows[0].Parent })
	if len(rows) == 0 || len(rows) == len(items) && isScattered {
		return nil
	}
	return slices.DeleteFunc(given, func(f field) bool {
		isID := isIdentifier(f.rule.property)
		isNamed := each.kind != record || slices.ContainsFunc(items, func(item any) bool {
			values, _ := item.(map[string]any)
			return values[f.key] != nil
		})
		return !isNamed || isFlag(f.rule.property) || isPatch && !isID
	})
}

func combined(columns [][]uint64) []uint64 {
	whole := make([]uint64, len(columns[0]))
	for _, column := range columns {
		for i, key := range column {
			whole[i] = maphash.Comparable(seed, [2]uint64{whole[i], key})
		}
	}
	return whole
}

// appendAsRead appends a value in the form that a read would give it.
func appendAsRead(out []byte, r *rule, value any) []byte {
	switch value := value.(type) {
	case []any:
		out = append(out, '[')
		for i := 0; r.kind == list && i < len(value); i++ {
			out = appendAsRead(appendComma(out, i), r.each, value[i])
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, f := range r.fields {
			out = appendAsRead(append(appendString(appendComma(out, i), f.key), ':'), f.rule, value[f.key])
		}
		return append(out, '}')
	}
	if text, _ := textIn(value); text != nil {
		return appendString(out, *text)
	}
	return append(out, "null"...)
}

// inOrder tells, for each row, whether it can stay where it is.
func inOrder(rowOf []int, rows int) []bool {
	have, want := make([]uint64, rows), make([]uint64, len(rowOf))
	for row := range have {
		have[row] = uint64(row) + 1
	}
	for item, row := range rowOf {
		want[item] = uint64(row + 1)
	}
	stays := make([]bool, rows)
	for _, match := range align.Sequences(have, want) {
		for i := range match.Len {
			stays[match.A+i] = true
		}
	}
	if kept := slices.IndexFunc(rowOf, func(row int) bool { return row >= 0 }); kept >= 0 && !slices.Contains(stays, true) {
		stays[rowOf[kept]] = true
	}
	return stays
}
