/** A move or a mark, such as a star, that a button makes in its own row of a script's list. No load brings those back. */

import { classesChanged } from "./attributes";
import type { Copy } from "./copy";
import type { ListChange } from "./list-change";
import { own, parentOf } from "./nodes";
import { LOOK } from "./row-looks";
import { keyOf, markOf, rowsOf } from "./row-marks";

/** The rows, from the inside out, that the running action has dropped on, or in which it has pressed a button. */
export function rowsUsed(): Element[] {
  const path = window.event?.composedPath().filter((node) => node instanceof Element) ?? [];
  const button = path.findIndex((element) => own(element).matches("button, a"));
  if (window.event?.type === "drop") return path;
  return window.event?.type === "click" && button >= 0 ? path.slice(button + 1) : [];
}

/** For a script that changes its rows where they stand. Call once the person's work is in the copy. */
export function changesRowInPlace(copy: Copy, records: MutationRecord[], used: Element[]): boolean {
  const isRow = (row: Element): boolean =>
    !copy.twinOf(row) &&
    rowsOf(parentOf(row) ?? row).some((other) => other !== row && own(other).nodeName === own(row).nodeName);
  const rows = used.filter(isRow);
  return records.some(({ target, attributeName, oldValue, removedNodes }) => {
    if (attributeName === "class") return rows.includes(target as Element) && isMark(oldValue, markOf(target, "class"));
    const isMoved = (node: Node): boolean => parentOf(node) === target && !copy.twinOf(node);
    return rows.some((row) => parentOf(row) === target && [...removedNodes].some(isMoved));
  });
}

/** For one that draws them all anew. */
export function changesRowInRedraw({ list, before, gained, lost, isRedraw }: ListChange, used: Element[]): boolean {
  const old = before.find((row) => used.includes(row));
  if (!old || !isRedraw || gained.length + lost.length > 0) return false;
  const rows = rowsOf(list);
  if (rows.some((row, i) => keyOf(row) !== keyOf(before[i] ?? row))) return true;
  return isMark(markOf(old, "class"), markOf(rows[before.indexOf(old)], "class"));
}

const isMark = (before: string | null, after: string | null): boolean =>
  classesChanged(before, after).some((name) => !LOOK.test(name) && !/done|checked|ticked|complete/.test(name));
