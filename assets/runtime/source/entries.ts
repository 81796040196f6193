/**
 * A script that keeps a list in memory forgets it with each load. So the file has an entry for each row that the person has added,
 * changed or removed, with the steps that did it. row-entries.ts writes them, and reentry.ts does them again.
 */

import { STEPS } from "./aside";
import type { Copy } from "./copy";
import { textOf } from "./nodes";
import { markOf } from "./row-marks";
import type { Step } from "./steps";

/** On a list: the script works out a figure from its rows, so a row must not show unless the script has it. */
export const COUNTED = "clay-counted";

/** On an entry for a row that has never shown. An export leaves it out. */
export const UNSEEN = "clay-unseen";

export interface Entry {
  /** The name of the script's own row that the steps begin with. */
  was?: string;
  /** What the row says in the file. */
  row?: string;
  /** The steps remove the row. With `all`, they remove these and no others. */
  isGone?: true;
  all?: string[];
  /** The steps took the row out of view, so the file has it as it was before. For a new row, it has only `words`. */
  isUnseen?: true;
  words?: string;
  /** What the person had pressed or searched for, to see the row that the steps begin with. */
  view?: Step[];
  /** How many of the script's own rows had its name. */
  namesakes?: number;
  /** Each load draws the list, and the steps wait for that. */
  waits?: true;
  /** The script takes the list's rows from the file. */
  isHeld?: true;
  /** No load draws it, but the script sets its whole content. */
  wipes?: true;
  steps: Step[];
}

export interface Piece {
  piece: HTMLTemplateElement;
  /** The list of the page that has the piece's mark. */
  list: Element | undefined;
  entry: Entry;
}

/** The lists of the page that have entries, or that are counted. */
export const listsWithEntries = (copy: Copy): Element[] =>
  [...copy.root.querySelectorAll(`:is([${STEPS}], [${COUNTED}]):not(template)`)].flatMap(
    (list) => copy.shown(list) ?? [],
  );

export function piecesWithSteps(copy: Copy): Piece[] {
  const lists = new Map(listsWithEntries(copy).map((list) => [markOf(copy.twinOf(list), STEPS), list]));
  return [...copy.root.querySelectorAll<HTMLTemplateElement>(`template[${STEPS}]`)].flatMap((piece) => {
    try {
      const entry: Entry = JSON.parse(textOf(piece.content));
      return entry.steps.length > 0 ? { piece, entry, list: lists.get(markOf(piece, STEPS)) } : [];
    } catch {
      return []; // Someone has written something else there.
    }
  });
}
