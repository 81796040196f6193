/** Finds the text of the source that a range of the page stands for. */

import type { Copy } from "../source/copy";
import { own, parentOf, textOf } from "../source/nodes";

/** A part of one text node. */
export interface Piece {
  node: Text;
  from: number;
  to: number;
}

/** The same characters in the page and in the copy. The first piece of each is where typing lands. */
export interface Stretch {
  shown: Piece[];
  copied: Piece[];
}

const NOT_PROSE = "script, style, template, noscript, textarea, select";

export const withPlainSpaces = (text: string): string => text.replaceAll("\u00a0", " ");
const isSame = (a: Node, b: Node): boolean => withPlainSpaces(textOf(a)) === withPlainSpaces(textOf(b));

function textsIn(root: Node): Text[] {
  const texts: Text[] = root instanceof Text ? [root] : [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  return texts;
}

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
  const copied = shown.map((piece) => inCopy(copy, piece));
  return copied.every((pieces) => pieces !== undefined) ? { shown, copied: copied.flat() } : undefined;
}

/** A script may have only marked text up, as a highlighter does. Then it counts by its place in the element around it. */
function inCopy(copy: Copy, { node, from, to }: Piece): Piece[] | undefined {
  let around: Node | null = node;
  while (around && !copy.twinOf(around)) around = parentOf(around);
  const twin = copy.twinOf(around);
  if (!around || !twin || !own(twin).isConnected || !isSame(around, twin)) return undefined;
  if (twin instanceof Text) return [{ node: twin, from, to }];
  const texts = textsIn(around);
  const offset = texts.slice(0, texts.indexOf(node)).reduce((sum, text) => sum + text.length, 0);
  const pieces: Piece[] = [];
  let start = 0;
  for (const text of textsIn(twin)) {
    const piece = {
      node: text,
      from: Math.max(offset + from - start, 0),
      to: Math.min(offset + to - start, text.length),
    };
    if (piece.from < piece.to || (from === to && piece.from === piece.to && pieces.length === 0)) pieces.push(piece);
    start += text.length;
  }
  return pieces.length > 0 ? pieces : undefined;
}
