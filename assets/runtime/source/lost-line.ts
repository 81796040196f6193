/** A patch may remove the line that holds the caret. The browser would give the next keys to a neighbour. */

import { type Point, selectionEnds } from "../caret";

export interface LostLine {
  /** The element, which is out of the page, with its text and the caret's offset in that. */
  line: Element;
  text: string;
  offset: number;
  /** Where it was. */
  place: Range;
}

let lost: (LostLine & { caret: Range }) | undefined;

export function rangeAt({ node, offset }: Point): Range {
  const range = new Range();
  range.setStart(node, offset);
  range.collapse(true);
  return range;
}

/** Call after the patch. */
export function noteLostLine(line: LostLine): void {
  const [, focus] = selectionEnds() ?? [];
  lost = focus && { ...line, caret: rangeAt(focus) };
  addEventListener("pointerdown", forget, { capture: true, once: true });
}

function forget(): void {
  lost = undefined;
}

/** The line that the caret was in, until the caret is moved. */
export function lostLineAtCaret(): LostLine | undefined {
  const isThere = ({ node, offset }: Point): boolean =>
    node === lost?.caret.startContainer && offset === lost.caret.startOffset;
  return selectionEnds()?.every(isThere) ? lost : undefined;
}
