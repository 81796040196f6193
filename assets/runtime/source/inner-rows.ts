/** A row may be a group with rows of its own, of which a filter shows some. */

import { own, parentOf } from "./nodes";
import { rowsOf } from "./row-marks";
import { nameOfRow } from "./row-matching";
import { insertAt } from "./row-places";

export const LISTS = "ul, ol, tbody, [class*=list], [class*=items], [class*=cards]";

/** The lists in a group. A group may also have its rows right after its heading. */
function listsIn(group: Element): Element[] {
  const lists = [...own(group).querySelectorAll(LISTS)].filter(
    (list) => !own(list).closest("[editable], [contenteditable]"),
  );
  return lists.length === 0 && own(group).matches("tbody, :has(> h2, > h3, > h4):has(> div, > label)")
    ? [group]
    : lists;
}

export const innerRowsOf = (group: Element): Element[] => listsIn(group).flatMap(rowsOf);

/** The name of the innermost row of a group in an event's path. */
export function innerRowIn(path: EventTarget[], group: Element | undefined): string | undefined {
  const lists = group ? listsIn(group) : [];
  const row = path.find((node) => node instanceof Element && lists.includes(parentOf(node) as Element));
  return row && !own(row as Element).matches("h2, h3, h4") ? nameOfRow(row as Element) : undefined;
}

/** Moves to a group's new form the rows that only its old one has, less those that `isGone`. Reports whether there were any. */
export function keepInnerRows(old: Element, now: Element, isGone: (row: Element) => boolean): boolean {
  const lists = listsIn(now);
  const kept = listsIn(old).flatMap((list, i) => {
    const names = Map.groupBy(lists[i] ? rowsOf(lists[i]) : [], nameOfRow);
    return rowsOf(list).filter((row, index) => {
      const name = nameOfRow(row);
      if (!lists[i] || !name || own(row).matches("h2, h3, h4") || names.get(name)?.pop() || isGone(row)) return false;
      insertAt(lists[i], row, index);
      return true;
    });
  });
  return kept.length > 0;
}
