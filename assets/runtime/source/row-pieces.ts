/** The pieces of the file that hold what is in the fields of a template's rows. */

import { type Aside, FIELD, ROW } from "./aside";
import type { Copy } from "./copy";
import { textOf } from "./nodes";
import { dataTexts, hasFetched } from "./page-data";
import { markOf } from "./row-marks";
import { BESIDE, WITHIN } from "./row-names";
import { idOf, type Key, type RowSlots, type Slot } from "./row-slots";
import { countIn, hasLetters } from "./words";

/** In place of a first value: the field has been seen to stand for several things. */
export const SEVERAL = "?";

export type Pieces = Map<string, HTMLTemplateElement>;

export const keyOfPiece = (piece: Element): Key => ({
  row: markOf(piece, ROW) ?? "",
  field: markOf(piece, FIELD) ?? "",
});
export const marksOf = ({ row, field }: Key): Record<string, string> => ({ [ROW]: row, [FIELD]: field });
export const piecesIn = (aside: Aside): Pieces =>
  new Map(aside.all(ROW).map((piece) => [idOf(keyOfPiece(piece)), piece]));

/** The first text of each of its rows. */
export const headsOf = ({ row }: Key): string[] => row.split(WITHIN).map((name) => name.split(BESIDE)[0]);

/** Whether a field holds words, and no tick, choice or figure. */
export const isWords = (kind: string, text: string): boolean =>
  !/^(checkbox|radio|select)/.test(kind) && hasLetters(text);

/** All that a page may draw its rows from, short of a file. */
export const codeAndData = (): string => [...[...document.scripts].map(textOf), ...dataTexts()].join("\n");

const isThereOnce = (text: string, code: string): boolean =>
  countIn(code.replace(/['`]/g, '"'), `"${text.replace(/['`]/g, '"')}"`) === 1;

/**
 * An edit of the page may have changed a field's label, or a row's later texts. Its piece is the one that can be no other's.
 * `written` are the kinds of field that the page's templates have.
 */
export function claimPieces(slots: RowSlots, fresh: Slot[], pieces: Pieces, written: string[]): void {
  const loose = [...pieces.values()].map(keyOfPiece).filter((key) => !slots.has(key));
  if (loose.length === 0) return;
  const likeness = (key: Key): string => `${headsOf(key)}\n${key.field.split(" ")[0]}`;
  const all = [...slots.shown.values()];
  const kinds = new Set([...written, ...all.map(({ key }) => key.field)]);
  const wanting = Map.groupBy(
    all.filter(({ key }) => !pieces.has(idOf(key))),
    ({ key }) => likeness(key),
  );
  const isFresh = new Set(fresh);
  let code: string | undefined;
  for (const [like, [key, another]] of Map.groupBy(loose, likeness)) {
    const likes = wanting.get(like) ?? [];
    const [slot, second] = kinds.has(key.field) ? likes.filter((one) => one.key.field === key.field) : likes;
    if (another || !slot || second || !isFresh.has(slot) || !key.row || /#\d+$|^radio/.test(key.field)) continue;
    code ??= codeAndData();
    // A row that is filtered out may begin with the same words.
    if (slot.key.row === key.row || isThereOnce(headsOf(key).at(-1) as string, code)) slots.rekey(slot, key);
  }
}

/** Those whose row the page can't draw, since it was only in memory or has another name now. */
export function strandedAmong(pieces: HTMLTemplateElement[], shown: Key[], copy: Copy): HTMLTemplateElement[] {
  if (pieces.length === 0) return [];
  const known = hasFetched() ? undefined : codeAndData() + copy.twinOf(document.body)?.innerHTML;
  const outerOf = (key: Key): string => headsOf(key).slice(0, -1).join();
  const outers = new Set(shown.map(outerOf));
  return pieces.filter((piece) => {
    const key = keyOfPiece(piece);
    // A date or a number may be worked out. A place among other cells is gone once there are more or fewer.
    const mayCome = (head: string): boolean =>
      head.startsWith("#")
        ? !outers.has(outerOf(key))
        : /\d/.test(head) || (head !== "" && (known?.includes(head) ?? true));
    return !headsOf(key).every(mayCome);
  });
}
