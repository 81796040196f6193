package data

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"htmlclay/server/markup"
	"htmlclay/server/merge/tree"
)

// rowsTarget stands for a list's rows among the places that a write has changed. No attribute has this name.
const rowsTarget = " rows"

// writeList edits the rows that stay, and adds, moves and removes the others, each with the space before it.
func (w *writer) writeList(r *rule, root *html.Node, items []any, path string) {
	rows := w.all(root, r.selector)
	rowOf := w.pair(r.each, rows, items)
	stays := inOrder(rowOf, len(rows))
	pathOf := func(i int) string { return path + "[" + strconv.Itoa(i) + "]" }
	around := w.rowsAround
	w.rowsAround = rows
	defer func() { w.rowsAround = around }()
	for i, row := range rowOf {
		if row >= 0 && stays[row] {
			w.write(r.each, rows[row], items[i], pathOf(i))
		}
	}
	if len(items) == len(rows) && !slices.Contains(stays, false) {
		return
	}
	model, holder := w.modelOf(r, root, rows, around)
	if !w.mayRearrange(r, model, holder, rows, stays, slices.Contains(rowOf, -1), path) {
		return
	}

	// What comes before the first row that stays goes in front of it. The rest goes after the row before.
	anchor, inFront := model, false
	if first := slices.Index(stays, true); first >= 0 {
		anchor, inFront = rows[first], true
	}
	for i, row := range rowOf {
		var text string
		switch {
		case w.added > markup.MaxSize:
			return
		case row >= 0 && stays[row]:
			anchor, inFront = rows[row], false
			continue
		case row >= 0:
			text = w.copyOf(rows[row], r.each, items[i], false, pathOf(i))
		default:
			text = w.copyOf(model, r.each, items[i], true, pathOf(i))
		}
		from, to := w.source(anchor).Span()
		if holder != nil {
			to, _ = w.source(holder).ContentStart()
		}
		if space := w.spaceBetween(anchor, rows); inFront {
			w.edits = append(w.edits, edit{from, from, text + space, pathOf(i)})
		} else {
			w.edits = append(w.edits, edit{to, to, space + text, pathOf(i)})
		}
	}
	for i, row := range rows {
		if !stays[i] {
			from, to := w.source(row).Span()
			w.edits = append(w.edits, edit{from - len(w.spaceBefore(row)), to, "", path})
			w.elements -= 1 + elementsIn(row)
		}
	}
}

// modelOf returns the row that new ones are copied from. An empty list with no seed, such as a board's empty
// column, borrows one from the same list in a row around it. Then holder is the element that gets the copies.
func (w *writer) modelOf(r *rule, root *html.Node, rows, around []*html.Node) (model, holder *html.Node) {
	if len(rows) > 0 {
		return rows[0], nil
	}
	if seed := w.seed(root, r.selector); seed != nil {
		return seed, nil
	}
	for _, other := range around {
		if model = w.first(other, r.selector); model == nil {
			continue
		}
		if model.Parent == other {
			break // nothing tells where among the row's other content they would go
		}
		class, _ := attribute(model.Parent, "class")
		alike := slices.DeleteFunc(slices.Collect(root.Descendants()), func(n *html.Node) bool {
			own, _ := attribute(n, "class")
			return n.Type != html.ElementNode || n.Data != model.Parent.Data || own != class
		})
		if len(alike) == 1 && elementsIn(alike[0]) == 0 {
			return model, alike[0]
		}
	}
	return nil, nil
}

func (w *writer) mayRearrange(r *rule, model, holder *html.Node, rows []*html.Node, stays []bool, grows bool, path string) bool {
	if model == nil {
		w.reject(path, "%q matches no row to copy; give the page one, or a seed row with the attribute cms-template", r.selector.source)
		return false
	}
	if _, isChanged := w.given[target{cmp.Or(holder, model), rowsTarget}]; isChanged {
		w.reject(path, "another key adds or removes rows of the same list; leave one of them out")
		return false
	}
	w.given[target{cmp.Or(holder, model), rowsTarget}] = nil
	for i, row := range append(slices.Clip(rows), model) {
		if i < len(rows) && stays[i] && (i > 0 || !grows) {
			continue
		}
		source := w.source(row)
		_, _, written := source.TagSpan()
		switch reason := refusedPlace(row, false); {
		case reason != "":
			w.refuse(path, reason)
		case !written || source.Skeleton():
			w.reject(path, "a <%s> there can't be added or removed", row.Data)
		case i+1 < len(rows) && slices.Contains(slices.Collect(rows[i+1].Ancestors()), row):
			w.reject(path, "%q matches rows inside rows; narrow it, as in \":scope > li\"", r.selector.source)
		default:
			w.doubtful = w.doubtful || source.Irregular() || source.Parent.Irregular()
			continue
		}
		return false
	}
	return true
}

func (w *writer) spaceBefore(row *html.Node) string {
	from, _ := w.source(row).Span()
	return string(w.text[len(tree.TrimSpaceRight(w.text[:from])):from])
}

// spaceBetween is what parts a row from its neighbour: a line break and the indentation, where the source has them.
func (w *writer) spaceBetween(row *html.Node, rows []*html.Node) string {
	if len(rows) > 1 && row == rows[0] && rows[1].Parent == row.Parent {
		return w.spaceBefore(rows[1])
	}
	return w.spaceBefore(row)
}

func isIdentifier(property string) bool { return property == "id" || property == "data-id" }

// copyOf returns a row's source with an item's data in it. A new row shares no id with its model.
func (w *writer) copyOf(row *html.Node, each *rule, item any, isNew bool, path string) string {
	inner := newWriter(w.writing)
	inner.write(each, row, item, path)
	from, to := w.source(row).Span()
	if isNew {
		inner.renew(row, path)
	}
	text := inner.result(from, to)
	w.added += len(text)
	w.elements += 1 + elementsIn(row)
	return string(text)
}

func (w *writer) renew(row *html.Node, path string) {
	if isSeed(row) {
		w.setAttribute(row, "cms-template", nil, path)
		if _, isGiven := w.given[target{row, "hidden"}]; !isGiven {
			w.setAttribute(row, "hidden", nil, path)
		}
	}
	for _, n := range slices.AppendSeq([]*html.Node{row}, row.Descendants()) {
		if !has(n, "id") && !has(n, "data-id") || w.isReplaced(n) {
			continue
		}
		if _, isGiven := w.given[target{n, "id"}]; !isGiven && has(n, "id") {
			w.setAttribute(n, "id", nil, path)
		}
		if _, isGiven := w.given[target{n, "data-id"}]; !isGiven && has(n, "data-id") {
			w.setAttribute(n, "data-id", new(strings.ToLower(rand.Text()[:8])), path)
		}
	}
}

// isReplaced reports whether an element lies in a stretch that an edit removes.
func (w *writer) isReplaced(n *html.Node) bool {
	from, _ := w.source(n).Span()
	return slices.ContainsFunc(w.edits, func(e edit) bool { return e.from <= from && from < e.to })
}
