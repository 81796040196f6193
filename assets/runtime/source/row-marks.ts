/**
 * What the file says about a list that a script draws on each load. The page alone can't tell a row that the person
 * added from a placeholder, nor one that they removed from one that the script has gained.
 */

import { STEPS } from "./aside";
import { nameOf } from "./likeness";
import { childrenOf, holds, own, TAKES_WORK, textOf } from "./nodes";

/** On a row that the person has added: how many of the script's rows come before it. */
export const AFTER = "clay-after";
/** On a row of the script's: its number among them. */
export const DRAWN = "clay-drawn";
/** On the list: the names of the script's rows that the person has removed, with `|` between them. */
export const REMOVED = "clay-removed";

export const rowsOf = (parent: Node): Element[] => childrenOf(parent).filter((child) => child instanceof Element);
export const markOf = (row: Node | undefined, name: string): string | null =>
  row instanceof Element ? own(row).getAttribute(name) : null;
export const isMarked = (row: Node): boolean => Boolean(markOf(row, AFTER) ?? markOf(row, DRAWN));
export const removedFrom = (list: Node | undefined): string[] => markOf(list, REMOVED)?.split("|") ?? [];
export const hasMarks = (list: Node): boolean =>
  [REMOVED, STEPS].some((name) => markOf(list, name) !== null) || rowsOf(list).some(isMarked);

/** A row's first words, less a number before them, which changes as rows come and go. */
export const keyOf = (row: Node): string => (nameOf(row) ?? "").replace(/^\S+ (\d+[.)] )?/, "").replace(/[|\s]+/g, " ");

export const withoutFigures = (name: string): string => name.replace(/ ?\d[\d.,]*/g, "");
/** A row's key less its figures, which may be a count or an amount. */
export const stemOf = (row: Node): string => withoutFigures(keyOf(row));

/** Pairs off rows by their keys. Gives those of `rows` that no key is left for. */
export function beyond<Row>(rows: Row[], keys: string[], keyFor = keyOf as (row: Row) => string): Row[] {
  const left = Map.groupBy(keys, (key) => key);
  return rows.filter((row) => left.get(keyFor(row))?.pop() === undefined);
}

/** The names and the label of the button in an event's path. */
export function controlIn(path: EventTarget[]): string {
  const button = path.find((node) => node instanceof Element && own(node).matches("button, a, input"));
  if (!(button instanceof Element)) return "";
  const names = ["id", "class", "title", "aria-label"].map((name) => markOf(button, name));
  return [...names, textOf(button).replace(/\d/g, "")].join(" ");
}

const DELETES =
  /clear(?!ed)|(delete|remove)(?!d\b)|empty|trash|lösch|entfern|supprim|effac|borrar|elimin|rimuov|verwijder|удал|删除|清|削除|[×✕✖❌🗑]|\b(x|del)\b/iu;

/** A button that takes rows away may be a filter, unless it says otherwise. */
export function saysItDeletes(path: EventTarget[]): boolean {
  const control = controlIn(path);
  return DELETES.test(control) && !/filter|search/i.test(control);
}

export const saysItResets = (path: EventTarget[]): boolean =>
  /^(?!.*(filter|search|view)).*(\barchive\b|\breset\b|restart|start over|\bnew (game|week|round|list))/is.test(
    controlIn(path),
  );

/** Whether a row is made to be filled in or deleted. */
export const isItem = (row: Node): boolean =>
  row instanceof Element &&
  (holds(row, TAKES_WORK) || [...own(row).querySelectorAll("button")].some((button) => saysItDeletes([button])));
