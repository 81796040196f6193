/** Tells once in a tab of the words that the file has set aside, and that the page doesn't show. */

import { hideNotice, showNotice } from "../ui/notice";
import { type Aside, ENTERED, ROW, TOTALS } from "./aside";
import type { Copy } from "./copy";
import { textOf } from "./nodes";
import { isFirstInTab } from "./returned";
import type { RowFields } from "./row-fields";
import { isWords, keyOfPiece, strandedAmong } from "./row-pieces";
import { collapsed } from "./template-syntax";
import { type UnkeptWords, wordsOfPiece } from "./unkept-words";
import { plainly, shownText } from "./words";

/** A script gets this long after a load to draw them. */
const DRAWING_MS = 1500;
const MOST_SHOWN = 500;
const LATER =
  "The page's script has yet to get what the file has for rows that don't show. Show them to have them counted:";

export function tellOfAside(aside: Aside, unkept: UnkeptWords, rows: RowFields, copy: Copy): void {
  const loaded = new Set([...aside.all(ENTERED), ...aside.all(ROW)]);
  const tellOfLater = (): void => {
    const { unshown, shown } = rows.survey();
    const stranded = new Set(strandedAmong(unshown, shown, copy));
    const isCounted = ({ content }: HTMLTemplateElement): boolean => /^(-?[\d.,]+|true)$/.test(textOf(content));
    const later = unshown.filter((piece) => !stranded.has(piece) && (isCounted(piece) || piece.hasAttribute(TOTALS)));
    const words = excerptOf(later);
    const run = (): void => {
      hideNotice("amounts");
      for (const piece of later) aside.drop(piece);
      rows.add([]);
    };
    if (!words) return void hideNotice("amounts");
    showNotice("amounts", {
      text: `${LATER} ${words}`,
      tone: "warning",
      sticky: true,
      actions: [{ label: "Discard them", run }],
    });
    addEventListener("click", soon, { once: true, capture: true });
  };
  const soon = (): void => void setTimeout(tellOfLater, DRAWING_MS);
  rows.onBehind = soon;
  if (loaded.size === 0) return;
  soon();
  setTimeout(() => {
    const shown = plainly(shownText(document.body));
    const entered = aside
      .all(ENTERED)
      .filter((piece) => !unkept.own.has(piece) && !shown.includes(plainly(wordsOfPiece(piece))));
    const { unshown, unsure, shown: keys } = rows.survey();
    const stranded = new Set([...unsure, ...strandedAmong(unshown, keys, copy)]);
    const hasWords = (piece: HTMLTemplateElement): boolean => isWords(keyOfPiece(piece).field, textOf(piece.content));
    tell(
      aside,
      [...entered, ...[...stranded].filter(hasWords)].filter((piece) => loaded.has(piece)),
    );
  }, DRAWING_MS);
}

function excerptOf(pieces: HTMLTemplateElement[]): string {
  const words = pieces
    .map((piece) => [piece.getAttribute(ROW), collapsed(textOf(piece.content))].filter(Boolean).join(": "))
    .join("; ");
  return words.length > MOST_SHOWN ? `${words.slice(0, MOST_SHOWN)}…` : words;
}

function tell(aside: Aside, pieces: HTMLTemplateElement[]): void {
  const excerpt = excerptOf(pieces);
  if (!excerpt || !isFirstInTab("entered", excerpt)) return;
  const run = (): void => {
    hideNotice("entered");
    for (const piece of pieces) aside.drop(piece);
  };
  showNotice("entered", {
    text: `The file keeps words that you entered, and that the page's script doesn't show: ${excerpt}. Ask for them to be put in the page's data.`,
    tone: "info",
    sticky: true,
    actions: [{ label: "Discard them", run }],
  });
}
