/** A filter may hide rows where they are, by a class, a style or `hidden`. The next load starts without it, so the file doesn't get that. */

import { classesChanged, setAttribute, stylesIn } from "./attributes";
import type { Copy } from "./copy";
import { choicesAround, surelyFilters } from "./filter-controls";
import { own, parentOf } from "./nodes";
import { blockAround } from "./page-data";
import { markOf, rowsOf } from "./row-marks";

const HIDES = /hid|filter|invisible|none|gone|\boff\b|\bout\b|\bshow|visible|match/i;

const isRow = (node: Node): node is Element =>
  node instanceof Element &&
  (own(node).matches("li, tr") ||
    rowsOf(parentOf(node) ?? node).some((other) => other !== node && other.nodeName === node.nodeName));

/** Whether a change hides a row, or shows one. */
export function changesHiding({ target, attributeName, oldValue }: MutationRecord): boolean {
  if (!attributeName || !/^(class|style|hidden)$/.test(attributeName)) return false;
  const now = markOf(target, attributeName);
  const isHiding =
    attributeName === "class"
      ? classesChanged(oldValue, now).some((name) => HIDES.test(name))
      : attributeName === "hidden" || stylesIn(oldValue).get("display") !== stylesIn(now).get("display");
  return isHiding && isRow(target);
}

/** Call before changes are carried to the copy. Returns what takes their hiding out of it again. */
export function withoutHiding(copy: Copy, records: MutationRecord[], isFiltering: () => boolean): () => void {
  const rows = new Set(records.filter(changesHiding).map(({ target }) => target as Element));
  const isHiddenRow = (node: Node): node is Element =>
    node instanceof Element &&
    !copy.twinOf(node) &&
    own(node).matches("li, tr, article, div") &&
    (own(node).hasAttribute("hidden") || HIDES.test(`${markOf(node, "style")} ${markOf(node, "class")}`)) &&
    getComputedStyle(node).display === "none" &&
    isRow(node);
  for (const { addedNodes } of records) for (const node of addedNodes) if (isHiddenRow(node)) rows.add(node);
  const before = (rows.size > 0 && isFiltering() ? [...rows] : []).map(
    (row) => [row, copy.twinOf(row)?.cloneNode() as Element | undefined] as const,
  );
  return () => {
    for (const [row, old] of before) {
      const twin = copy.twinOf(row);
      if (!twin) continue;
      setAttribute(twin, "hidden", markOf(old, "hidden"));
      for (const name of classesChanged(markOf(old, "class"), markOf(twin, "class")))
        if (HIDES.test(name)) own(twin).classList.toggle(name);
      (twin as HTMLElement).style.display = (old as HTMLElement | undefined)?.style.display ?? "";
      for (const name of ["class", "style"]) {
        const [was, is] = [markOf(old, name), markOf(twin, name)];
        const isSame =
          name === "class" ? classesChanged(was, is).length === 0 : `${[...stylesIn(was)]}` === `${[...stylesIn(is)]}`;
        if (isSame) setAttribute(twin, name, was);
      }
    }
  };
}

/** Leaves out what a filter's own button changes beside the rows: which button is marked, and a count. */
export function withoutFilterMarks(records: MutationRecord[], path: EventTarget[]): MutationRecord[] {
  if (!surelyFilters(path)) return records;
  const choices = choicesAround(path);
  const isText = ({ type, addedNodes, removedNodes }: MutationRecord): boolean =>
    type !== "attributes" && [...addedNodes, ...removedNodes].every((node) => node instanceof Text);
  const isButton = (node: Node): boolean =>
    node instanceof HTMLButtonElement || choices.some((choice) => own(choice).contains(node));
  return records.filter((record) => blockAround(record.target) || !(isText(record) || isButton(record.target)));
}
