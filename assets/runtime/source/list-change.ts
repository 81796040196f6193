/** What one action has done to the rows of a list. A script that draws them all anew makes new nodes, so rows count by name. */

import type { Copy } from "./copy";
import { isChoice, surelyFilters } from "./filter-controls";
import { isAttached, own, parentOf } from "./nodes";
import { topOfRendering } from "./rendering";
import { beyond, keyOf, markOf, rowsOf, saysItDeletes, saysItResets, stemOf } from "./row-marks";

export interface ListChange {
  list: Element;
  /** The rows that the page showed before, and those that the file had. */
  before: Element[];
  saved: Element[];
  gained: Element[];
  lost: Element[];
  /** The script has taken out every row. */
  isRedraw: boolean;
}

/** The nearest element of the file around a change. */
export const listOf = (copy: Copy, { target }: MutationRecord): Node | null =>
  copy.twinOf(target) ? target : parentOf(topOfRendering(copy, target) ?? document);

/** The changes of the lists that pass the test. `path` is what the action was aimed at. */
export function listChanges(
  copy: Copy,
  records: MutationRecord[],
  path: EventTarget[],
  test: (list: Element) => boolean,
): ListChange[] {
  return [...Map.groupBy(records, (record) => listOf(copy, record))].flatMap(([list, together]) => {
    if (!(list instanceof Element) || !test(list)) return [];
    const wasThere = new Map<Node, boolean>();
    for (const { addedNodes, removedNodes } of together.filter(({ target }) => target === list)) {
      for (const node of removedNodes) wasThere.set(node, wasThere.get(node) ?? true);
      for (const node of addedNodes) wasThere.set(node, wasThere.get(node) ?? false);
    }
    const now = rowsOf(list);
    const came = now.filter((row) => wasThere.get(row) === false);
    const went = [...wasThere].flatMap(([node, was]) =>
      node instanceof Element && was && parentOf(node) !== list ? node : [],
    );
    const before = [...now.filter((row) => wasThere.get(row) !== false), ...went];
    // Of two rows with one name, the one that was pressed has gone.
    const pressedLast = went.toSorted((a, b) => Number(path.includes(a)) - Number(path.includes(b)));
    return {
      list,
      before,
      saved: rowsOf(copy.twinOf(list) as Node),
      gained: beyond(came, went.map(keyOf)),
      lost: beyond(pressedLast, came.map(keyOf)),
      isRedraw: before.length > 0 && before.every((row) => wasThere.get(row)) && !went.some(isAttached),
    };
  });
}

/** The rows that a redraw shows with other figures, as when each has a share of a total. Gives the old form of each. */
export function recountedIn({ list, before, gained, lost, isRedraw }: ListChange): Map<Element, Element> {
  const olds = Map.groupBy(isRedraw ? lost : [], stemOf);
  const namesakes = Map.groupBy(before, stemOf);
  const isOnly = (row: Element): boolean => namesakes.get(stemOf(row))?.length === 1;
  // A box or a figure that changes every row, as a unit does, has picked no others.
  const field = window.event?.target;
  const isUnit =
    field instanceof HTMLInputElement &&
    field.matches("[persist]:is([type=checkbox], [type=number])") &&
    !surelyFilters([field]);
  if (isUnit && isRedraw && gained.length === lost.length && rowsOf(list).length === before.length)
    return new Map(gained.map((row, i) => [row, lost[i]]));
  return new Map(
    gained.flatMap((row): [Element, Element][] => {
      const old = stemOf(row).length > 2 && isOnly(row) ? olds.get(stemOf(row))?.pop() : undefined;
      return old ? [[row, old]] : [];
    }),
  );
}

/** The lost rows that the person has taken away for good. Others may only be filtered out. */
export function deletedBy({ lost, isRedraw }: ListChange, path: EventTarget[], isFiltered: boolean): Element[] {
  if (!isRedraw || saysItDeletes(path) || (saysItResets(path) && !isFiltered && !isChoice(path, []))) return lost;
  return lost.length === 1 && path.includes(lost[0]) && !(isTick(path) && isFiltered) ? lost : [];
}

export const TICKED = /\b(done|checked|ticked|completed?)\b/;

/** Whether a class has ticked something off, or no longer does. */
export const changesTick = ({ target, attributeName, oldValue }: MutationRecord): boolean =>
  attributeName === "class" && TICKED.test(oldValue ?? "") !== TICKED.test(markOf(target, "class") ?? "");

export const isTick = ([target]: EventTarget[]): boolean =>
  target instanceof Element &&
  own(target).matches("[type=checkbox], label:has([type=checkbox]), label:has([type=checkbox]) *");
