package merge

import (
	"maps"
	"slices"

	"htmlclay/server/merge/match"
	"htmlclay/server/merge/tree"
)

// This file checks the columns of tables that alignColumns cannot line up, for want of plain headers.

// clashOfColumns finds a new row with the cells of the row beside it, which they put in other columns.
func (m *merger) clashOfColumns(e *edit, holder *content) (c clash, found bool) {
	if e.kind != restructured || !e.inserts() || e.unpaired || holder.link.Kind == match.Equal {
		return c, false
	}
	row := m.mine.root.At(e.New.From)
	if row.Name() != "tr" || row.Large() {
		return c, false
	}
	for sibling := range likeSiblings(row) {
		if before, found := m.mine.originOf(spanOf(sibling)); found && len(cellsOf(sibling)) == len(cellsOf(row)) {
			return clash{Change: changeOf(e.Old), edges: allEdges}, m.theirs.movedCellsOf(m.base.At(before.From))
		}
	}
	return c, false
}

// movedCellsOf reports whether the side has a cell of a row in another column of that row.
func (s *side) movedCellsOf(row *tree.Node) bool {
	own, found := s.counterpartOf(spanOf(row))
	if !found || own.Kind != match.Edited || own.Renamed {
		return false
	}
	for cell := range row.Unfolded() {
		if c, found := s.counterpartOf(spanOf(cell)); found && cell.Cell() && contains(own.New, c.New) && columnOf(s.root.At(c.New.From)) != columnOf(cell) {
			return true
		}
	}
	return false
}

// changedColumn reports whether the words at the top of a cell's column are at the top of another now.
func (m *merger) changedColumn(cell, theirs *tree.Node) bool {
	top, theirTop := firstRowOf(cell), firstRowOf(theirs)
	if top == nil || theirTop == nil || top.Hash == theirTop.Hash && columnOf(cell) == columnOf(theirs) || top == cell.Parent {
		return false
	}
	headers, theirHeaders := cellsOf(top), cellsOf(theirTop)
	column := columnOf(cell)
	if len(headers) != len(cellsOf(cell.Parent)) || len(theirHeaders) != len(cellsOf(theirs.Parent)) {
		return false
	}
	if row, found := m.theirs.counterpartOf(spanOf(top)); !found || row.New != spanOf(theirTop) || !slices.ContainsFunc(slices.Collect(maps.Keys(headers[column])), hasLetter) {
		return false
	}
	isHeader := func(words bag) bool { return words.covers(headers[column]) }
	isShared := slices.ContainsFunc(slices.Delete(slices.Clone(headers), column, column+1), isHeader)
	return !isShared && !isHeader(theirHeaders[columnOf(theirs)]) && slices.ContainsFunc(theirHeaders, isHeader)
}

// becameAColumn reports whether a word of a row's first cell, which no other has, is in the row above all others now.
func (m *merger) becameAColumn(row, theirs *tree.Node) bool {
	cells, top := cellsOf(row), firstRowOf(theirs)
	if len(cells) == 0 || top == nil || top == theirs {
		return false
	}
	for word := range cells[0] {
		if where, found := m.theirs.matching.Find([]byte(word)); found && hasLetter(word) && contains(spanOf(top), where) {
			return true
		}
	}
	return false
}

// firstRowOf returns the first small row of a cell's table, or nil. It is nil too if the cell's parent is large.
func firstRowOf(cell *tree.Node) *tree.Node {
	table := cell
	for table.TablePart() && table.Parent != nil {
		table = table.Parent
	}
	for leaf := range table.Leaves(table.Pos(), cell.Pos()) {
		if leaf.Node.Name() == "tr" && !leaf.Node.Large() && !cell.Parent.Large() {
			return leaf.Node
		}
	}
	return nil
}

func cellsOf(row *tree.Node) (cells []bag) {
	for child := range row.Unfolded() {
		if child.Cell() {
			cells = append(cells, wordsIn(child, spanOf(child)))
		}
	}
	return cells
}

func columnOf(cell *tree.Node) (column int) {
	for sibling := range siblings(cell, false) {
		if sibling.Cell() {
			column++
		}
	}
	return column
}
