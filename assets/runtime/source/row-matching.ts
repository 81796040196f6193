/** Which of the file's rows each row is that a script has drawn anew. */

import { stateOf } from "./controls";
import { isHighlight } from "./highlights";
import { TICKED } from "./list-change";
import { textsIn } from "./marked-up";
import { childrenOf, closest, holds, own, textOf } from "./nodes";
import { isItem, keyOf, markOf, rowsOf } from "./row-marks";
import { collapsed } from "./template-syntax";
import { hasLetters } from "./words";

export const isTicked = (row: Element): boolean =>
  holds(row, "[type=checkbox]:checked") || TICKED.test(markOf(row, "class") ?? "");

/** All that a row says. */
export const contentOfRow = (row: Element): string =>
  [textOf(row).replace(/\s/g, ""), isTicked(row), ...[...own(row).querySelectorAll("input")].map(stateOf)].join("\n");

/** All that it has, less a search's marks and the white space. */
export function formOf(node: Node): string {
  if (!(node instanceof Element) || isHighlight(node)) return textOf(node).replace(/\s/g, "");
  const attributes = [...own(node).attributes].flatMap(({ name, value }) =>
    name === "contenteditable" ? [] : `${name}=${collapsed(value)}`,
  );
  const state = node instanceof HTMLInputElement ? stateOf(node) : (node as HTMLSelectElement).value;
  return `<${own(node).localName} ${attributes} ${state}>${childrenOf(node).map(formOf).join("")}</>`;
}

const shapeOf = (row: Element): string =>
  [row, ...rowsOf(row).filter((part) => !isHighlight(part))].map((part) => own(part).localName).join();

/** Whether a list's only row is a line such as "No results". */
export function isMessage(row: Element, others: Element[]): boolean {
  const names = `${markOf(row, "class")} ${markOf(row, "id")}`;
  const isNamed =
    /empty|\bnone\b|\bno-|placeholder|message/i.test(names) &&
    !others.some((other) => markOf(other, "class") === markOf(row, "class"));
  if ((isNamed && !isItem(row)) || holds(row, "[colspan]:only-child")) return true;
  if (holds(row, "input, button, [editable]")) return false;
  return (
    /^\W*(no|nothing|none)\b/i.test(textOf(row)) ||
    (others.length > 0 && !others.some((other) => shapeOf(other) === shapeOf(row)))
  );
}

type Pass = [tell: (row: Element) => string, copies: Element[], skips?: (row: Element) => boolean];

/** Adds to `pairs`, which has the file's row for each drawn one. Each pass pairs the rows that `tell` gives the same text for. */
export function pairRows(rows: Element[], pairs: Map<Element, Element>, passes: Pass[]): void {
  for (const [tell, copies, skips] of passes) {
    const open = rows.filter((row) => !pairs.has(row) && !skips?.(row));
    if (open.length === 0) continue;
    const taken = new Set(pairs.values());
    const free = Map.groupBy(copies.filter((copied) => !taken.has(copied)).reverse(), tell);
    for (const row of open) {
      const told = tell(row);
      const copied = told ? free.get(told)?.pop() : undefined;
      if (copied) pairs.set(row, copied);
    }
  }
}

/** Its words, less those of its controls. Its figures may be its place among the rows that show. */
export const wordsOfRow = (row: Element): string =>
  textsIn(row)
    .filter((text) => !closest(text, "button, select, textarea"))
    .map(({ data }) => data)
    .join("")
    .replace(/\P{L}/gu, "");

export function nameOfRow(row: Element): string {
  const key = keyOf(row);
  const name = hasLetters(key)
    ? key
    : (wordsOfRow(row) && wordsOfRow(own(row).querySelector("[editable], [contenteditable]") ?? row)) ||
      textInField(row) ||
      key;
  return name && `${own(row).localName} ${name}`;
}

const textInField = (row: Element): string =>
  [...own(row).querySelectorAll("input")].map(({ type, value }) => (type === "text" ? value : "")).find(hasLetters) ??
  "";

/** Sets the box of these forms of a row, and the classes by which `others` show a tick. */
export function setTick(forms: Element[], isOn: boolean, others: Element[]): void {
  const classes = new Set(others.flatMap((row) => [...own(row).classList]).filter((name) => TICKED.test(name)));
  for (const row of forms) {
    for (const name of classes) own(row).classList.toggle(name, isOn);
    const box = own(row).querySelector<HTMLInputElement>("[type=checkbox]");
    if (box) [box.defaultChecked, box.checked] = [isOn, isOn];
  }
}
