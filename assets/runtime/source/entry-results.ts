/** Tells whether the same actions have had the same result. They don't after another deal, in another month, or on stored data. */

import { STEPS } from "./aside";
import { cellsOf, isBoard, isSetByLoad, partsOf } from "./boards";
import type { Copy } from "./copy";
import { codeOf, digestOf, type Entry, type Result } from "./entries";
import { hasPager } from "./filter-controls";
import { own, textOf } from "./nodes";
import { DATE, lineOf, lookOf } from "./row-looks";
import { markOf, rowsOf } from "./row-marks";

const PERIOD = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b|\bweek \d|\d+[-/.]\d+[-/.]\d+/i;

const inPageOrder = (a: Node, b: Node): number =>
  own(a).compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

/** The lines that say which days the page shows. */
function periodsOf(lists: Element[]): string[] {
  if (!lists.some(isBoard) && !hasPager()) return [];
  const lines = [...document.body.querySelectorAll(":not(:has(*))")].filter(isSetByLoad).map(textOf);
  return lines.filter((line) => PERIOD.test(line) && !/\d:\d\d/.test(line));
}

export function resultOf(lists: Element[], isTally: (list: Element) => boolean): Result {
  const { nameless = [], named = [] } = Object.groupBy(lists.toSorted(inPageOrder), (list) =>
    isBoard(list) || isTally(list) ? "nameless" : "named",
  );
  const values = nameless.flatMap(partsOf).flatMap((part) => [...own(part).attributes].map(({ value }) => value));
  const days = [...values.filter((value) => DATE.test(value)), ...periodsOf(lists)];
  return [
    [...nameless.flatMap(cellsOf).map(textOf), ...days],
    named.map(lineOf),
    [...nameless, ...named].flatMap(rowsOf).map(lookOf),
  ].map((texts) => digestOf(texts.join())) as Result;
}

/**
 * Whether the lists are as the last of these entries has left them, or undefined where that can't be told. Only so many `parts`
 * of the result count, since a row may say how old it is, and a class may be that of an animation.
 */
export function hasResult(copy: Copy, lists: Element[], entries: Entry[], parts = 3): boolean | undefined {
  const { result, code } = entries.at(-1) ?? {};
  if (!result || code !== codeOf(copy) || entries.some((entry) => !entry.result)) return undefined;
  const now = resultOf(lists, (list) => markOf(copy.twinOf(list), STEPS) === "tally");
  if (result.slice(0, parts).some((part, i) => part !== now[i])) return false;
  return result.length < parts ? undefined : true;
}
