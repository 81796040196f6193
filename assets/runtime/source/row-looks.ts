/** How a row of a script's list is known again from one drawing to the next, and from one load to the next. */

import { holdsWork } from "./likeness";
import { TICKED } from "./list-change";
import { childrenOf, holds, own } from "./nodes";
import { beyond, keyOf } from "./row-marks";
import { isMessage } from "./row-matching";
import { collapsed } from "./template-syntax";

export const BOX = "input[type=checkbox]";
/** Classes that only show or pick something. */
export const LOOK =
  /open|expand|collaps|show|hid|visible|active|select|current|focus|hover|edit|drag|copied|flash|anim|^ng-/i;

function textIn(node: Node): string {
  if (node instanceof Text) return node.data;
  const isField = holdsWork(node) || (node instanceof Element && own(node).matches("select, textarea"));
  return isField ? "" : childrenOf(node).map(textIn).join(" ");
}

/** What a row says outside its fields, which the file keeps apart. */
export const lineOf = (row: Node): string => collapsed(textIn(row));

/** A row's own classes, less those that only show something or repeat its box. */
function classesOf(row: Element): string {
  const isKept = (name: string): boolean =>
    !LOOK.test(name) && !/new|fade|enter|odd|even|first|last/.test(name) && !(TICKED.test(name) && holds(row, BOX));
  return [...own(row).classList].filter(isKept).sort().join();
}

/** What two forms of a row must share. Its figures may depend on the other rows. */
export const outlineOf = (row: Element): string => `${lineOf(row).replace(/[\d.,]+/g, "")} ${classesOf(row)}`;

/** All of a row that is the script's to remember. */
export function lookOf(row: Element): string {
  const fields = own(row).querySelectorAll<HTMLInputElement>(`:is(input, select, textarea):not([persist], ${BOX})`);
  const isTicked = !holds(row, BOX) && [...own(row).querySelectorAll("*")].some((part) => TICKED.test(part.className));
  const states = [...fields].map((field) => (field.type === "radio" ? field.checked : field.value));
  return [lineOf(row), classesOf(row), isTicked, ...states].join("\n");
}

/** A row among those of some lists, before an action. */
export interface Standing {
  row: Element;
  name: string;
  index: number;
  others: string[];
}

export function standingOf(row: Element, rows: Element[]): Standing {
  const others = rows.filter((other) => other !== row).map(keyOf);
  return { row, name: keyOf(row), index: rows.indexOf(row), others };
}

/** What has become of it among these. */
export function successorOf({ row, name, index, others }: Standing, rows: Element[]): Element | undefined {
  if (rows.includes(row)) return row;
  const left = beyond(rows, others);
  const inPlace = left.some((one) => rows[index] && keyOf(one) === keyOf(rows[index])) ? rows[index] : undefined;
  if (inPlace && keyOf(inPlace) === name) return inPlace;
  const renamed = rows.length === others.length + 1 && left.length === 1 ? (inPlace ?? left[0]) : undefined;
  return left.find((one) => keyOf(one) === name) ?? (renamed && !isMessage(renamed, []) ? renamed : undefined);
}
