/** Rows and columns. A merged cell grows and shrinks with them. */
import { element } from "../ui/dom";
import { CELL, cloneOf, contentEnd, contentStart, emptyCopy, holdOpen, intoContent, isBlank } from "./blocks";
import { select } from "./caret";
import { blockAtCaret, startLineBeside } from "./formats";
import type { Clip } from "./paste/own";

export type Cell = HTMLTableCellElement;

export function cellAtCaret(region: HTMLElement): Cell | undefined {
  const cell = blockAtCaret(region, CELL) as Cell | undefined;
  return cell && region.contains(tableOf(cell)) && tableOf(cell) !== region ? cell : undefined;
}

export const tableOf = (cell: Cell): HTMLTableElement => cell.closest("table") as HTMLTableElement;
const rowOf = (cell: Cell): HTMLTableRowElement => cell.parentElement as HTMLTableRowElement;

/** The cell at each row and column. A merged cell is in several places. */
function gridOf(table: HTMLTableElement): Cell[][] {
  const rows = [...table.rows];
  const grid = rows.map((): Cell[] => []);
  for (const [y, row] of rows.entries()) {
    let x = 0;
    for (const cell of row.cells) {
      while (grid[y][x]) x++;
      for (const line of grid.slice(y, y + (cell.rowSpan || 1)))
        for (let i = 0; i < cell.colSpan; i++) line[x + i] = cell;
    }
  }
  return grid;
}

function placeOf(cell: Cell): { grid: Cell[][]; x: number; y: number } {
  const [grid, y] = [gridOf(tableOf(cell)), rowOf(cell).rowIndex];
  return { grid, x: grid[y].indexOf(cell), y };
}

export const columnOf = (cell: Cell): number => placeOf(cell).x;

function emptyCell(like: Cell | undefined, tag = like?.localName): Cell {
  const cell = (like && like.localName === tag ? emptyCopy(like) : document.createElement(tag ?? "td")) as Cell;
  cell.removeAttribute("colspan");
  cell.removeAttribute("rowspan");
  holdOpen(cell);
  return cell;
}

function resize(cell: Cell, span: "rowSpan" | "colSpan", by: number): void {
  if (cell[span] + by > 1) cell[span] += by;
  else cell.removeAttribute(span);
}

export function enterCell(cell: Cell): void {
  select(contentEnd(cell));
}

/** A table with these headings and one empty row. */
export function newTable(headings: string[]): HTMLTableElement {
  const head = headings.map((text) => element("th", {}, text || element("br")));
  const body = headings.map(() => emptyCell(undefined));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...head)),
    element("tbody", {}, element("tr", {}, ...body)),
  );
}

/** From a table's head or foot, the new row goes to the near end of its body. */
export function addRow(cell: Cell, below: boolean): HTMLTableRowElement {
  const table = tableOf(cell);
  const { grid, y } = placeOf(cell);
  const section = rowOf(cell).parentElement;
  const row = element("tr");
  let like = y;
  if (section === table.tHead || section === table.tFoot) {
    const body = (section === table.tHead ? table.tBodies[0] : [...table.tBodies].at(-1)) ?? table.createTBody();
    const near = body.rows[section === table.tHead ? 0 : body.rows.length - 1];
    if (near) return addRow(near.cells[0], section === table.tFoot);
    body.append(row);
    row.append(...Array.from(grid[y], () => emptyCell(undefined)));
    return row;
  }
  if (below) like += cell.rowSpan - 1;
  const [near, far] = [grid[like], grid[like + (below ? 1 : -1)]];
  const isHeadings = near.every((each) => each.matches("th"));
  for (const spanning of new Set(near.filter((each, x) => each === far?.[x]))) resize(spanning, "rowSpan", 1);
  for (const [x, each] of near.entries())
    if (each !== far?.[x]) row.append(emptyCell(each, isHeadings ? "td" : undefined));
  table.rows[like][below ? "after" : "before"](row);
  return row;
}

/** The table's `<col>` elements, if it has one for each column. */
function colsOf(table: HTMLTableElement, grid: Cell[][]): Element[] {
  const cols = [...table.querySelectorAll(":scope > colgroup > col")];
  return cols.length === grid[0].length ? cols : [];
}

/** Puts a cell in a row, before whatever that row has from column `x` on. */
function putCell(row: HTMLTableRowElement, line: Cell[], x: number, cell: Cell): void {
  const next = line.slice(x).find((each) => each?.parentElement === row);
  if (next) next.before(cell);
  else if (row.lastElementChild) row.lastElementChild.after(cell);
  else row.append(cell);
}

/** Gives the new cell in the same row. */
export function addColumn(cell: Cell, right: boolean): Cell {
  const table = tableOf(cell);
  const { grid, x: from, y } = placeOf(cell);
  const x = right ? from + cell.colSpan : from;
  const widened = new Set<Cell>();
  for (const [index, line] of grid.entries()) {
    if (line[x] && line[x] === line[x - 1]) widened.add(line[x]);
    else {
      const like = line[right ? x - 1 : x];
      const isRowHeading = like?.matches("th") && line.some((each) => each.matches("td"));
      putCell(table.rows[index], line, x, emptyCell(like, isRowHeading ? "td" : undefined));
    }
  }
  for (const each of widened) resize(each, "colSpan", 1);
  colsOf(table, grid)[right ? x - 1 : x]?.[right ? "after" : "before"](element("col"));
  return gridOf(table)[y][x];
}

export function removeTable(cell: Cell): void {
  const table = tableOf(cell);
  startLineBeside(table, "after");
  table.remove();
}

export function removeRow(cell: Cell): void {
  const [table, row] = [tableOf(cell), rowOf(cell)];
  const { grid, x, y } = placeOf(cell);
  if (grid.length === 1) {
    removeTable(cell);
    return;
  }
  for (const each of new Set(grid[y])) {
    if (!each || each.rowSpan < 2) continue;
    const next = table.rows[y + 1];
    if (rowOf(each) === row && next) putCell(next, grid[y + 1], grid[y].indexOf(each), each);
    resize(each, "rowSpan", -1);
  }
  (row.parentElement !== table && row.parentElement?.children.length === 1 ? row.parentElement : row).remove();
  enterNear(table, x, y);
}

export function removeColumn(cell: Cell): void {
  const table = tableOf(cell);
  const { grid, x, y } = placeOf(cell);
  if (grid.every((line) => line.length <= 1)) {
    removeTable(cell);
    return;
  }
  colsOf(table, grid)[x]?.remove();
  for (const each of new Set(grid.map((line) => line[x]))) {
    if (each?.colSpan > 1) resize(each, "colSpan", -1);
    else each?.remove();
  }
  enterNear(table, x, y);
}

function enterNear(table: HTMLTableElement, x: number, y: number): void {
  const grid = gridOf(table);
  const line = grid[y] ?? grid.at(-1);
  const cell = line[x] ?? line.at(-1);
  if (cell) enterCell(cell);
}

/** A column can't move through a cell that spans it, or in a table whose rows differ in length. */
export function canMoveColumn(cell: Cell, right: boolean): boolean {
  const { grid, x } = placeOf(cell);
  const isSingle = (each?: Cell): boolean => each?.colSpan === 1 && each.rowSpan === 1;
  return grid.every((line) => isSingle(line[x]) && isSingle(line[x + (right ? 1 : -1)]));
}

export function moveColumn(cell: Cell, right: boolean): void {
  const { grid, x } = placeOf(cell);
  for (const line of [colsOf(tableOf(cell), grid), ...grid]) {
    line[x + (right ? 1 : -1)]?.[right ? "after" : "before"](line[x]);
  }
  enterCell(cell);
}

export function canMoveRow(cell: Cell, down: boolean): boolean {
  const { grid, y } = placeOf(cell);
  const neighbour = down ? rowOf(cell).nextElementSibling : rowOf(cell).previousElementSibling;
  return !!neighbour && [...grid[y], ...(grid[y + (down ? 1 : -1)] ?? [])].every((each) => each?.rowSpan === 1);
}

export function cellBelow(cell: Cell, below = true): Cell | undefined {
  const { grid, x, y } = placeOf(cell);
  const line = grid[below ? y + cell.rowSpan : y - 1];
  return line?.[x] ?? line?.at(-1);
}

/** The cell that Tab or Shift+Tab goes to. There is none after the body's last, so that a row is added above the totals. */
export function cellBeside(cell: Cell, forward: boolean): Cell | undefined {
  const table = tableOf(cell);
  const cells = [...table.rows].flatMap((row) => [...row.cells]);
  const next = cells[cells.indexOf(cell) + (forward ? 1 : -1)];
  return forward && next && table.tFoot?.contains(next) && !table.tFoot.contains(cell) ? undefined : next;
}

export function selectCell(cell: Cell): void {
  select(intoContent(contentStart(cell)), contentEnd(cell));
  cell.scrollIntoView({ block: "nearest" });
}

/** Enter goes down. From the last row it leaves the table, and takes that row away if it is empty. */
export function goDown(cell: Cell): void {
  const below = cellBelow(cell);
  if (below) {
    enterCell(below);
    return;
  }
  const table = tableOf(cell);
  if (isBlank(rowOf(cell)) && (rowOf(cell).parentElement?.children.length ?? 0) > 1) removeRow(cell);
  startLineBeside(table, "after");
}

/**
 * Writes the cells of `source` over those from `first` on, and adds the rows and columns that this takes.
 * A part of a cell overwrites nothing.
 */
export function fillCells(
  first: Cell,
  source: HTMLTableElement,
  { skipped = 0, startsInside, endsInside }: Clip,
): void {
  const table = tableOf(first);
  const values = gridOf(source);
  const [x, y] = [Math.max(0, columnOf(first) - skipped), rowOf(first).rowIndex];
  const width = values.reduce((most, line) => Math.max(most, line.length), 0);
  for (let line = gridOf(table)[y]; line.length < x + width; line = gridOf(table)[y])
    addColumn(line[line.length - 1], true);
  const footRows = table.tFoot?.contains(first) ? 0 : (table.tFoot?.rows.length ?? 0);
  const missing = y + values.length - (table.rows.length - footRows);
  if (missing > 0) {
    const row = addRow(table.rows[table.rows.length - footRows - 1].cells[0], true);
    row.after(...Array.from({ length: missing - 1 }, () => cloneOf(row, true)));
  }
  const [grid, filled] = [gridOf(table), new Set<Cell>()];
  let last = first;
  for (const [down, line] of values.entries()) {
    for (const [across, value] of line.entries()) {
      if (down === 0 && across < skipped) continue;
      // Where a merged cell or a short row has no place of its own for a value, it joins the one before.
      last = grid[y + down][x + across] ?? last;
      const content = [...(value?.childNodes ?? [])];
      if (filled.has(last)) last.append(...(content.length ? [" ", ...content] : []));
      else if (startsInside && !filled.size && !isBlank(last)) last.append(...(isBlank(value) ? [] : content));
      else if (endsInside && value === values.at(-1)?.at(-1) && !isBlank(last)) last.prepend(...content);
      else last.replaceChildren(...content);
      filled.add(last);
    }
  }
  for (const cell of filled) if (!cell.firstElementChild) holdOpen(cell);
  enterCell(last);
}
