/**
 * Parts of a page that have no names to be known by. A board is a list whose cells have marks or colours and no words.
 * A tally is one element of the file with a figure or a mark, such as a score, which each load sets anew.
 */

import { MARKUP } from "../early/reads";
import { theRecording } from "../early/the-recording";
import { childrenOf, holds, own, TAKES_WORK, textOf } from "./nodes";
import { DATE, marksOf, textsOf } from "./row-looks";
import { figuresIn } from "./words";

const FEWEST_CELLS = 3;
const WORD = /\p{L}{3,}/gu;

export const partsOf = (list: Element): Element[] => [list, ...own(list).querySelectorAll("*")];
export const cellsOf = (list: Element): Element[] => partsOf(list).filter((part) => !own(part).firstElementChild);
const wordsOf = (text: string): string => (text.match(WORD) ?? []).join();

export const isBoard = (list: Element): boolean =>
  !holds(list, `input, select, textarea, ${TAKES_WORK}`) &&
  !textsOf(list).some(({ data }) => wordsOf(data)) &&
  cellsOf(list).length >= FEWEST_CELLS;

/** All that a board or a tally shows of the script's data. */
export const formOfCells = (list: Element): string => JSON.stringify([cellsOf(list).map(textOf), marksOf(list)]);

/** Whether each load sets the text of an element of the file without reading it. */
export function isSetByLoad(part: Node): boolean {
  const { filled, reads } = theRecording();
  const isRead = reads?.texts.has(part) || reads?.of.get(part)?.has(MARKUP);
  return filled?.has(part) === true && !isRead && childrenOf(part).every((child) => child instanceof Text);
}

/** The tallies that an action has changed, if it has done nothing else from which a load could work them out. */
export function talliesIn(records: MutationRecord[]): Element[] {
  const isOnlyShown = ({ attributeName, target }: MutationRecord): boolean =>
    /^(style|disabled|aria-value.*)$/.test(attributeName ?? "") || (attributeName === "class" && isSetByLoad(target));
  const texts = records.filter((record) => !isOnlyShown(record));
  return texts.every(setsLine) ? changedLines(texts).map(([line]) => line) : [];
}

/** The tallies that have gone up or down by one, as a count of marked rows does. */
export const countersIn = (records: MutationRecord[]): Element[] =>
  changedLines(records.filter(setsLine)).flatMap(([line, old]) =>
    Math.abs(figuresIn(textOf(line))[0] - figuresIn(old)[0]) === 1 ? line : [],
  );

const setsLine = ({ type, target, removedNodes }: MutationRecord): boolean =>
  type === "childList" && isSetByLoad(target) && [...removedNodes].every((node) => node instanceof Text);

/** Those that have other figures or marks and the same words, each with its old text. */
function changedLines(records: MutationRecord[]): [Element, string][] {
  return [...Map.groupBy(records, ({ target }) => target as Element)].flatMap(
    ([cell, [first]]): [Element, string][] => {
      const [old, now] = [[...first.removedNodes].map(textOf).join(""), textOf(cell)];
      // "1 cup" becomes "2 cups".
      const isSame = wordsOf(old).replace(/s\b/g, "") === wordsOf(now).replace(/s\b/g, "");
      return old !== now && isSame && !DATE.test(now) ? [[cell, old]] : [];
    },
  );
}
