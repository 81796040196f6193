/**
 * A script that keeps a list in memory forgets it with each load. So the file has an entry for each action of the person's
 * on such a list, in their order. entry-log.ts writes them, and reentry.ts does them again.
 */

import { STEPS } from "./aside";
import type { Copy } from "./copy";
import { textOf } from "./nodes";
import type { Step } from "./steps";

/** On a figure that the script works out from such a list: the numbers that it last showed. See void-figures.ts. */
export const COUNTED = "clay-counted";
/** On an entry whose result has never shown, and on its list if the script reads that from the file. An export leaves the entry out. */
export const UNSEEN = "clay-unseen";

/** As the value of a list's mark: each load draws it, an action sets its whole content, an action appends a row, or it is a tally. */
export type Drawing = "load" | "whole" | "row" | "tally";

/** Numbers for the text of the boards and tallies, for that of the other lists, and for the marks in all. With a filter on it has only the first. */
export type Result = [cells: number, rows?: number, marks?: number];

export interface Entry {
  steps: Step[];
  /** What the person had pressed or searched for, to see the row that the steps begin with. */
  view?: Step[];
  /** The name of the row that it works on, and those of the person's rows that it makes, changes or deletes. */
  from?: string;
  to?: string[];
  gone?: string[];
  /** What the first of those rows then says. For a row that the script reads from the file, what the file has. */
  line?: string;
  /** How many of the script's own rows had a new row's name. */
  namesakes?: number;
  /** It removes some of the script's own rows. */
  removes?: true;
  /** What was typed for a row that didn't show. */
  words?: string;
  /** The script takes its rows from the file. The entry goes once its result has shown. */
  isHeld?: true;
  /** How it has left the lists, if it works on none of the person's own rows. */
  result?: Result;
  /** Tells whether the page's code has changed since. */
  code?: number;
}

export interface Piece {
  piece: HTMLTemplateElement;
  entry: Entry;
}

/** The lists of the page that entries work on. */
export const listsWithEntries = (copy: Copy): Element[] =>
  [...copy.root.querySelectorAll(`:is([${STEPS}], [${UNSEEN}]):not(template)`)].flatMap(
    (list) => copy.shown(list) ?? [],
  );

export function piecesWithSteps(copy: Copy): Piece[] {
  return [...copy.root.querySelectorAll<HTMLTemplateElement>(`template[${STEPS}]`)].flatMap((piece) => {
    try {
      const entry: Entry = JSON.parse(textOf(piece.content));
      return entry.steps.length > 0 ? { piece, entry } : [];
    } catch {
      return []; // Someone has written something else there.
    }
  });
}

/** A number for the page's own code. Undefined if some of that is in other files. */
export function codeOf(copy: Copy): number | undefined {
  const scripts = [...copy.root.querySelectorAll("script")].filter(({ src }) => !src.includes("/_/"));
  if (scripts.some(({ src }) => src)) return undefined;
  return digestOf(scripts.map(textOf).join());
}

export const digestOf = (text: string): number =>
  [...text].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) as number)) % 999983, 0);

/** With `?` for those that are void. */
export const numbersOf = (figure: Element): string => (textOf(figure).match(/\d[\d.,]*|\?/g) ?? []).join(" ");

/** Whether the load has worked out every such figure as it last was, so that the script can't be missing a row. */
export function areFiguresAsSaved(copy: Copy): boolean {
  const marked = [...copy.root.querySelectorAll(`[${COUNTED}]`)].filter((copied) => !copied.hasAttribute(STEPS));
  const isSame = (copied: Element): boolean =>
    numbersOf(copy.shown(copied) ?? copied) === copied.getAttribute(COUNTED) &&
    !copied.getAttribute(COUNTED)?.includes("?");
  return marked.length > 0 && marked.every(isSame);
}

export const hasOtherFigures = (copy: Copy): boolean =>
  copy.root.querySelector(`[${COUNTED}]:not([${STEPS}])`) !== null && !areFiguresAsSaved(copy);
