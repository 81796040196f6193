/** The entries that concern one row, under all the names that it has had, and how they follow a change of that row. */

import { commonEnds } from "../common-ends";
import type { Entry } from "./entries";
import type { Step } from "./steps";

/** In place of the words of a deleted row whose steps have to stay. */
export const DELETED = "Deleted";

const namesOf = ({ from, to = [] }: Entry): string[] => [from ?? [], to].flat().filter(Boolean);

export interface Group {
  names: Set<string>;
  entries: Entry[];
}

export function groupsOf(log: Entry[]): Group[] {
  const byName = new Map<string, Set<string>>();
  for (const names of log.map(namesOf)) {
    const all = new Set(names.flatMap((name) => [...(byName.get(name) ?? [name])]));
    for (const name of all) byName.set(name, all);
  }
  const groups = Map.groupBy(log, (entry) => byName.get(namesOf(entry)[0]));
  return [...groups].flatMap(([names, entries]) => (names ? { names, entries } : []));
}

/** The texts and figures that were entered. */
export const valuesOf = (steps: Step[]): string[] =>
  steps
    .flatMap(({ fill = [], answers = [] }) => [...fill.map(([, state]) => state), ...answers])
    .flatMap((value) => (typeof value === "string" && value.trim()) || []);

/** A figure as a row may show it: `1200` for `$1,200.00`. */
export const figureIn = (text: string): number => Number(text.replace(/^\D*?(?=[\d.])|[^\d.]+$|,/g, "") || "x");

/** Gives the entries as they would be had another value been entered. A text also changes in the rows' names. */
export function withValue(entries: Entry[], old: string, now: string): Entry[] {
  const isText = Number.isNaN(Number(old));
  const swap = (key: string, value: unknown): unknown => {
    if (typeof value !== "string" || /^(do|opener)$/.test(key)) return value;
    if (value.trim() === old && key !== "on") return now;
    // The new words may have the old ones in them.
    const isOld = isText && (key !== "on" || value.startsWith("row ")) && !(now.includes(old) && value.includes(now));
    return isOld && /^(on|row|line|from)$/.test(key)
      ? ` ${value} `.replace(` ${old} `, () => ` ${now} `).trim()
      : value;
  };
  return JSON.parse(JSON.stringify(entries), swap);
}

/** The entered value in whose place the line `after` has another, if that is all that differs, and that other. */
export function changedValue(entries: Entry[], before: string, after: string): [string, string] | undefined {
  const values = valuesOf(entries.flatMap(({ steps }) => steps)).reverse();
  const { head, tail } = commonEnds(before, after);
  for (const value of before === after ? [] : values) {
    const isFigure = !Number.isNaN(Number(value));
    const found = isFigure
      ? [...before.matchAll(/\d[\d,]*(\.\d+)?/g)].filter(([text]) => figureIn(text) === Math.abs(Number(value)))
      : [];
    const places = isFigure
      ? found.map(({ index, 0: text }) => [index, text.length])
      : [[before.indexOf(value), value.length]];
    const [at, length] =
      places.find(([from, size]) => from >= 0 && from <= head && from + size >= before.length - tail) ?? [];
    const now = at === undefined ? "" : after.slice(at, after.length - (before.length - at - length)).trim();
    if (now && !isFigure) return [value, now];
    if (/^[\d,.]+$/.test(now)) return [value, `${Math.sign(Number(value) || 1) * figureIn(now)}`];
  }
  return undefined;
}

/** Whether a row shows a number that the script may have counted up to, so that later rows depend on its having been made. */
const isNumbered = ({ line = "" }: Entry): boolean => /(#|\b[Nn]o\.? ?|\p{Lu}-?)\d+/u.test(line);

/** Takes out the entries of the rows that are gone, so that their words leave the file. `present` has the names of all others. */
export function withoutDeleted(log: Entry[], present: Set<string>): Entry[] {
  let left = log;
  for (const { names, entries } of groupsOf(log)) {
    if (entries[0].from !== undefined || [...names].some((name) => present.has(name))) continue;
    const others = left.filter((entry) => !entries.includes(entry));
    // Another row may have been made with this one, as an expense with its payer.
    if (valuesOf(others.flatMap(({ steps }) => steps)).some((value) => names.has(value))) continue;
    const texts = entries.some(isNumbered)
      ? valuesOf(entries.flatMap(({ steps }) => steps)).filter((value) => /\p{L}/u.test(value))
      : [];
    const blank = texts
      .filter((text) => [...names].some((name) => name.includes(text)))
      .reduce((so, text) => withValue(so, text, DELETED), entries);
    left = entries.some(isNumbered) ? left.map((entry) => blank[entries.indexOf(entry)] ?? entry) : others;
  }
  const names = new Set(left.flatMap(namesOf));
  return left.flatMap((entry) => {
    const gone = entry.gone?.filter((name) => names.has(name));
    // An action that has only deleted such rows has nothing left to do.
    if (gone?.length === 0 && !entry.from && !entry.to && !entry.removes) return [];
    return gone ? { ...entry, gone } : entry;
  });
}
