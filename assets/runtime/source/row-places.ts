/** Puts rows in a list of the file and takes them out, each with its own line if the others have one. */

import { isBlank, own, parentOf, remove } from "./nodes";
import { rowsOf } from "./row-marks";

const indentOf = (row: Node | undefined): Node | undefined => {
  const before = row && own(row).previousSibling;
  return before && isBlank(before) ? before : undefined;
};

export function takeOut(row: Element): void {
  for (const node of [indentOf(row), row]) if (node) remove(node);
}

/** Makes a row the one with this index. */
export function insertAt(list: Element, row: Element, index: number): void {
  if (parentOf(row)) takeOut(row);
  const rows = rowsOf(list);
  const [next, last] = [rows[index], rows.at(-1)];
  const indent = [indentOf(next ?? last)?.cloneNode() ?? []].flat();
  if (next) own(next).before(row, ...indent);
  else if (last) own(last).after(...indent, row);
  else own(list).prepend(row);
}

/** Gives these rows this order, in the places that they have between them. Reports whether that is another. */
export function reorder(list: Element, order: Element[]): boolean {
  const isMeant = new Set(order);
  const places = rowsOf(list).filter((row) => isMeant.has(row));
  if (places.every((row, i) => row === order[i])) return false;
  const marks = places.map((row) => own(list).insertBefore(new Comment(), row));
  for (const [i, mark] of marks.entries()) mark.replaceWith(order[i]);
  return true;
}
