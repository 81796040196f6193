/** Whether a row that an action has taken off the page is deleted. In doubt it is only hidden. */

import type { Aim } from "./aim";
import type { Copy } from "./copy";
import type { DrawnLists } from "./drawn-lists";
import { hasFilter, hasPager, isChoice, isFilterControl } from "./filter-controls";
import type { FilterState } from "./filter-state";
import type { HeldList } from "./held-list";
import { OF_TICKED } from "./hidden-rows";
import { innerRowsOf } from "./inner-rows";
import { isTick, type ListChange } from "./list-change";
import { own } from "./nodes";
import type { RememberedRows } from "./remembered-rows";
import { beyond, controlIn, rowsOf, saysItDeletes, saysItResets } from "./row-marks";
import { isMessage, isTicked, nameOfRow } from "./row-matching";

export interface Signs {
  aim: Aim;
  copy: Copy;
  drawn: DrawnLists;
  filter: FilterState;
  remembered: RememberedRows;
}

type Test = (copied: Element) => boolean;

const innerNames = (groups: Element[]): Set<string> => new Set(groups.flatMap(innerRowsOf).map(nameOfRow));

/** `used` is the file's row in which the person has acted. */
export function deletion(
  signs: Signs,
  change: ListChange,
  records: MutationRecord[],
  held: HeldList,
  used?: Element,
): Test {
  const { aim, copy, drawn, filter, remembered } = signs;
  const [{ list, isRedraw }, { path }] = [change, aim];
  // Another list has got it.
  const hasMoved = (copied: Element): boolean => copy.shown(copied) !== undefined;
  const isFiltered = held.hidden.length > 0 || filter.isOn;
  // A script may look the rows up only to find the one that was used.
  if (!isTick(path) && remembered.showsDeletion(change, records, !isFiltered)) return (copied) => !hasMoved(copied);
  if (saysItDeletes(path)) {
    const ofTicked = OF_TICKED.test(controlIn(path)) && held.shown.some(isTicked);
    return (copied) => !isFiltered || (used ? copied === used : !ofTicked || isTicked(copied));
  }
  if (aim.isUndo || /undo/i.test(controlIn(path))) return (copied) => held.added.has(copied) || !isFiltered;
  if (used)
    return (copied) =>
      !hasMoved(copied) && copied === used && (isTick(path) ? !isFiltered && !hasFilter() : !isFiltered || !isRedraw);
  const elsewhere = movedOut(change, records);
  const [rows, names] = [rowsOf(list), new Set([...change.saved, ...change.before].map(nameOfRow))];
  const isNew = (row: Element): boolean =>
    (change.gained.includes(row) || !names.has(nameOfRow(row))) &&
    !(rows.length === 1 && isMessage(row, change.before));
  // A list that gains rows has been worked on, unless they push others on to the next page.
  const isWork = (saysItResets(path) || (rows.some(isNew) && !hasPager() && !hasFilter())) && !isChoice(path, records);
  const mayFilter = remembered.holdsRows(change) || drawn.rows.has(list) || isFilterControl(path) || hasFilter();
  return (copied) =>
    !hasMoved(copied) && (!isRedraw || elsewhere.has(nameOfRow(copied)) || (!isFiltered && (isWork || !mayFilter)));
}

/** The names of the rows that other lists have gained by these changes. */
function movedOut({ list }: ListChange, records: MutationRecord[]): Set<string> {
  const others = records.filter(
    ({ target }) => !own(list).contains(target) && own(target).nodeName === own(list).nodeName,
  );
  const rowsIn = (side: "addedNodes" | "removedNodes"): Element[] =>
    others.flatMap((record) => [...record[side]].filter((node) => node instanceof Element));
  return new Set(
    beyond(rowsIn("addedNodes"), rowsIn("removedNodes").map(nameOfRow), nameOfRow).map(nameOfRow).filter(Boolean),
  );
}

/** For the rows in a list's groups. `inner` names the one in which the person has acted. */
export function innerDeletion(
  { aim, filter }: Signs,
  { list, before }: ListChange,
  isPick: boolean,
  inner?: string,
): Test {
  let names: Set<string>[] | undefined;
  const deletes = (saysItDeletes(aim.path) && !aim.isDeclined) || aim.isUndo;
  const isInGroup = before.some((row) => aim.path.includes(row));
  return (row) => {
    names ??= [before, rowsOf(list)].map(innerNames);
    const [name, [had, has]] = [nameOfRow(row), names];
    if (has.has(name) || isPick || !had.has(name)) return has.has(name);
    if (inner) return name === inner && (deletes || (!filter.isOn && !isTick(aim.path)));
    return deletes || (isInGroup && !filter.isOn);
  };
}

/** With the filters off: the rows of groups that the action has deleted behind them. */
export function deletedInGroups({ aim }: Signs, { list, shown }: HeldList, inner?: string): Element[] {
  const has = innerNames(rowsOf(list));
  const isCleared = (row: Element): boolean =>
    saysItDeletes(aim.path) && (OF_TICKED.test(controlIn(aim.path)) ? isTicked(row) : has.size === 0);
  return shown
    .flatMap(innerRowsOf)
    .filter((row) => !has.has(nameOfRow(row)) && (inner ? nameOfRow(row) === inner : isCleared(row)));
}
