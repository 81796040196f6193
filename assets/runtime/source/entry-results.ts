/** Tells whether the same actions have had the same result. They don't after another deal, in another month, or on stored data. */

import { STEPS } from "./aside";
import { cellsOf, isBoard, isSetByLoad, partsOf } from "./boards";
import type { Copy } from "./copy";
import { digestOf, type Entry, type Result } from "./entries";
import { hasPager } from "./filter-controls";
import { holds, own, TAKES_WORK, textOf } from "./nodes";
import { DATE, lineOf, lookOf } from "./row-looks";
import { markOf, rowsOf, stemOf } from "./row-marks";

const PERIOD = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b|\bweek \d|\d+[-/.]\d+[-/.]\d+/i;

const inPageOrder = (a: Node, b: Node): number =>
  own(a).compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

/** The lines that say which days the page shows. */
function periodsOf(lists: Element[]): string[] {
  if (!lists.some(isBoard) && !hasPager()) return [];
  const lines = [...document.body.querySelectorAll(":not(:has(*))")].filter(isSetByLoad).map(textOf);
  return lines.filter((line) => PERIOD.test(line) && !/\d:\d\d/.test(line));
}

export function resultOf(lists: Element[], isTally: (list: Element) => boolean, rowsIn = rowsOf): Result {
  const { nameless = [], named = [] } = Object.groupBy(lists.toSorted(inPageOrder), (list) =>
    isBoard(list) || isTally(list) ? "nameless" : "named",
  );
  const values = nameless.flatMap(partsOf).flatMap((part) => [...own(part).attributes].map(({ value }) => value));
  const days = [...values.filter((value) => DATE.test(value)), ...periodsOf(lists)];
  return [
    [...nameless.flatMap(cellsOf).map(textOf), ...days],
    named.flatMap(rowsIn).map(lineOf),
    [...nameless, ...named].flatMap(rowsIn).map(lookOf),
  ].map((texts) => digestOf(texts.join())) as Result;
}

/**
 * Whether the lists are as the last of these entries has left them, or undefined where that can't be told. Only so many `parts`
 * of the result count, since a row may say how old it is, and a class may be that of an animation.
 */
export function hasResult(copy: Copy, lists: Element[], entries: Entry[], parts = 3): boolean | undefined {
  const { result } = entries.at(-1) ?? {};
  if (!result || entries.some((entry) => !entry.result)) return undefined;
  const now = resultOf(
    lists,
    (list) => markOf(copy.twinOf(list), STEPS) === "tally",
    (list) => drawnRowsOf(copy, list),
  );
  if (result.slice(0, parts).some((part, i) => part !== now[i])) return false;
  return result.length < parts ? undefined : true;
}

/** A row of the file that has work in it stands beside its drawn form until the two are joined, and is left out. */
export function drawnRowsOf(copy: Copy, list: Node): Element[] {
  const rows = rowsOf(list);
  const isSaved = (row: Element): boolean => copy.twinOf(row) !== undefined && holds(row, TAKES_WORK);
  const names = new Set(rows.some(isSaved) ? rows.filter((row) => !copy.twinOf(row)).map(stemOf) : []);
  return rows.filter((row) => !isSaved(row) || !names.has(stemOf(row)));
}
