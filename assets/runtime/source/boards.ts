/**
 * Parts of a page that have no names to be known by. A board is a list whose cells have marks or colours and no words.
 * A tally is one element of the file with a figure or a mark, such as a score, which each load sets anew.
 */

import { MARKUP } from "../early/reads";
import { theRecording } from "../early/the-recording";
import { digestOf } from "./entries";
import { childrenOf, elementAt, holds, own, TAKES_WORK, textOf } from "./nodes";
import { DATE, marksOf, textsOf } from "./row-looks";

const FEWEST_CELLS = 3;
const WORD = /\p{L}{3,}/gu;

const partsOf = (list: Element): Element[] => [list, ...own(list).querySelectorAll("*")];
const cellsOf = (list: Element): Element[] => partsOf(list).filter((part) => !own(part).firstElementChild);
const wordsOf = (text: string): string => (text.match(WORD) ?? []).join();

export const isBoard = (list: Element): boolean =>
  !holds(list, `input, select, textarea, ${TAKES_WORK}`) &&
  !textsOf(list).some(({ data }) => wordsOf(data)) &&
  cellsOf(list).length >= FEWEST_CELLS;

/** All that a board or a tally shows of the script's data. */
export const formOfCells = (list: Element): string => JSON.stringify([cellsOf(list).map(textOf), marksOf(list)]);

/** The tallies that an action has changed, if it has done nothing else from which a load could work them out. */
export function talliesIn(records: MutationRecord[]): Element[] {
  const { filled, reads } = theRecording();
  const isSetByLoad = (cell: Element): boolean =>
    filled?.has(cell) === true &&
    !reads?.texts.has(cell) &&
    !reads?.of.get(cell)?.has(MARKUP) &&
    childrenOf(cell).every((child) => child instanceof Text);
  const texts = records.filter(({ attributeName }) => !/^(class|style|disabled|aria-.*)$/.test(attributeName ?? ""));
  if (!texts.every(({ type, target }) => type === "childList" && isSetByLoad(target as Element))) return [];
  return [...Map.groupBy(texts, ({ target }) => elementAt(target) as Element)].flatMap(([cell, [first]]) => {
    const [old, now] = [[...first.removedNodes].map(textOf).join(""), textOf(cell)];
    // "1 cup" becomes "2 cups".
    const isSame = wordsOf(old).replace(/s\b/g, "") === wordsOf(now).replace(/s\b/g, "");
    return old !== now && isSame && !DATE.test(now) ? cell : [];
  });
}

const inPageOrder = (a: Node, b: Node): number =>
  own(a).compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

/** Tells whether the same moves have had the same result. They don't after another deal, or where the cells are days. */
export function digestOfCells(lists: Element[], isTally: (list: Element) => boolean): number | undefined {
  const parts = lists.filter((list) => isBoard(list) || isTally(list)).sort(inPageOrder);
  const values = parts.flatMap(partsOf).flatMap((part) => [...own(part).attributes].map(({ value }) => value));
  const marks = [...parts.flatMap(cellsOf).map(textOf), ...values.filter((value) => DATE.test(value))];
  return parts.length > 0 ? digestOf(marks.join()) : undefined;
}
