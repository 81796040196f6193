/** Finds the text of the source that a range of the page stands for. */

import type { Copy } from "../source/copy";
import { type Piece, piecesInCopy, textsIn } from "../source/marked-up";

/** The same characters in the page and in the copy. The first piece of each is where typing lands. */
export interface Stretch {
  shown: Piece[];
  copied: Piece[];
}

const NOT_PROSE = "script, style, template, noscript, textarea, select";

/** The text that a range covers, or for a caret between elements the place in the nearest text. */
export function piecesIn(range: Range): Piece[] {
  const { startContainer: start, endContainer: end, startOffset, endOffset } = range;
  if (start === end && start instanceof Text) return [{ node: start, from: startOffset, to: endOffset }];
  const texts = textsIn(range.commonAncestorContainer).filter((node) => !node.parentElement?.closest(NOT_PROSE));
  if (range.collapsed) {
    const before = texts.findLast((node) => range.comparePoint(node, node.length) <= 0);
    const node = before ?? texts[0];
    return node ? [{ node, from: before?.length ?? 0, to: before?.length ?? 0 }] : [];
  }
  const pieces = texts
    .filter((node) => range.intersectsNode(node))
    .map((node) => ({ node, from: node === start ? startOffset : 0, to: node === end ? endOffset : node.length }));
  // White space between blocks is the source's layout, and not the person's text.
  const isLayout = ({ node }: Piece): boolean => node.data.trim() === "" && !isVisible(node);
  return pieces.filter((piece) => piece.from < piece.to && !isLayout(piece) && isDisplayed(piece.node));
}

function isVisible(node: Text): boolean {
  const range = new Range();
  range.selectNodeContents(node);
  return [...range.getClientRects()].some(({ width }) => width > 0);
}

const isDisplayed = (node: Text): boolean => node.data.trim() === "" || isVisible(node);

/** Gives nothing if a script has made any of the text. */
export function stretchOf(copy: Copy, shown: Piece[]): Stretch | undefined {
  const copied = shown.map((piece) => piecesInCopy(copy, piece));
  return copied.every((pieces) => pieces !== undefined) ? { shown, copied: copied.flat() } : undefined;
}
