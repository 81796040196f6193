/** A row may be a group with rows of its own, of which a filter shows some. */

import { holds, own, parentOf } from "./nodes";
import { beyond, rowsOf } from "./row-marks";
import { isMessage, nameOfRow } from "./row-matching";
import { insertAt, takeOut } from "./row-places";

const HEADING = "h2, h3, h4";
export const LISTS = "ul, ol, tbody, .list, [class$=-list], .items, .cards";

/** The lists in a group. A group may also have its rows, each with a box or a button, right after its heading. */
function listsIn(group: Element): Element[] {
  const lists = [...own(group).querySelectorAll(LISTS)].filter(
    (list) => !own(list).closest("[editable], [contenteditable]"),
  );
  if (lists.length > 0 || own(group).localName === "tbody") return lists.length > 0 ? lists : [group];
  const [heading, ...rows] = rowsOf(group);
  const isRow = (row: Element): boolean =>
    row.nodeName === rows[0].nodeName && holds(row, ":has(input, button)") && nameOfRow(row) !== "";
  return heading && own(heading).matches(HEADING) && rows.every(isRow) ? [group] : [];
}

export const innerRowsOf = (group: Element): Element[] => listsIn(group).flatMap(rowsOf);

/** The name of the innermost row of a group in an event's path. */
export function innerRowIn(path: EventTarget[], group: Element | undefined): string | undefined {
  const lists = group ? listsIn(group) : [];
  const row = path.find((node) => node instanceof Element && lists.includes(parentOf(node) as Element));
  return row && !own(row as Element).matches(HEADING) ? nameOfRow(row as Element) : undefined;
}

/** Moves to a group's new form the rows that only its old one has, less those that `isGone`. Reports whether there were any. */
export function keepInnerRows(
  old: Element,
  now: Element,
  isGone: (row: Element) => boolean,
  wasShown: Set<Element>,
): boolean {
  const lists = listsIn(now);
  const kept = listsIn(old).flatMap((list, i) => {
    const [saved, drawn] = [rowsOf(list), lists[i] ? rowsOf(lists[i]) : []];
    const lacking = new Set(beyond(saved, drawn.map(nameOfRow), nameOfRow));
    // A row under a new name stands for one that showed.
    let renamed = beyond(drawn, saved.map(nameOfRow), nameOfRow).filter(
      (row) => drawn.length > 1 || !isMessage(row, saved),
    ).length;
    if (drawn.length === 1 && lacking.size === saved.length && isMessage(drawn[0], saved)) takeOut(drawn[0]);
    return saved.filter((row, index) => {
      if (!lists[i] || !lacking.has(row) || !nameOfRow(row) || own(row).matches(HEADING) || isGone(row)) return false;
      if (wasShown.has(row) && renamed-- > 0) return false;
      insertAt(lists[i], row, index);
      return true;
    });
  });
  return kept.length > 0;
}
