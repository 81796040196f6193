/** The entries that concern one row, under all the names that it has had, and how they follow a change of that row. */

import { commonEnds } from "../common-ends";
import type { Entry } from "./entries";
import { withoutFigures } from "./row-marks";
import type { State, Step } from "./steps";
import { FIGURES, figureIn, hasLetters } from "./words";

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
      ? [...before.matchAll(FIGURES)].filter(([text]) => figureIn(text) === Math.abs(Number(value)))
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

/** Something else of the same form, which the script will take as well. An amount or a date is no word. */
function standInFor(value: string): string {
  if (/^\S+@\S+$/.test(value)) return "deleted@example.com";
  if (/^https?:/.test(value)) return "https://example.com/";
  if (hasLetters(value)) return DELETED;
  return /^\d{4}-\d\d-/.test(value) || !/(\d[^\d.,]*){7}/.test(value) ? value : value.replace(/\d/g, "0");
}

/** Gives the entries as they would be had nothing of meaning been typed. */
function blanked(entries: Entry[]): Entry[] {
  const isTyped = ([target]: [string, State?]): boolean => !/^(row )?select /.test(target);
  const typed = entries.flatMap(({ steps }) => steps).map((step) => ({ ...step, fill: step.fill?.filter(isTyped) }));
  const texts = valuesOf(typed).sort((a, b) => b.length - a.length);
  // A row's name has no figures.
  const stands = new Map(
    texts.flatMap((text) => [withoutFigures, String].map((form) => [form(text).trim(), form(standInFor(text))])),
  );
  const olds = [...stands].filter(([old, now]) => old !== now && old).sort(([a], [b]) => b.length - a.length);
  const pattern = olds.map(([old]) => old.replace(/[$(-+.?[-^{-}]/g, "\\$&")).join("|");
  const blank = (text: string): string =>
    text.replace(new RegExp(`(?<!\\p{L})(${pattern})(?!\\p{L})`, "gu"), (old) => stands.get(old) as string);
  const blankStep = ({ row, fill, answers, ...step }: Step): Step => ({
    ...step,
    row: row && blank(row),
    fill: fill?.map((pair) => (typeof pair[1] === "string" && isTyped(pair) ? [pair[0], blank(pair[1])] : pair)),
    answers: answers?.map(blank),
  });
  if (olds.length === 0) return entries;
  return entries.map(({ steps, from, to, gone, line, ...entry }) => ({
    ...entry,
    steps: steps.map(blankStep),
    view: undefined,
    from: from && blank(from),
    to: to?.map(blank),
    gone: gone?.map(blank),
    line: line && blank(line),
  }));
}

/** Takes out the entries of the rows that are gone, so that their words leave the file. `present` has the names of all others. */
export function withoutDeleted(log: Entry[], present: Set<string>): Entry[] {
  let left = log;
  for (const { names, entries } of groupsOf(log)) {
    if (entries[0].from !== undefined || [...names].some((name) => present.has(name))) continue;
    const others = left.filter((entry) => !entries.includes(entry));
    // Another row may have been made with this one, as an expense with its payer.
    if (valuesOf(others.flatMap(({ steps }) => steps)).some((value) => names.has(value))) continue;
    const blank = blanked(entries);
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
