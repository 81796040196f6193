/** A script may have only marked a text up, as a highlighter does. Its characters then count by their place in the element around it. */

import type { Copy } from "./copy";
import { own, parentOf, textOf } from "./nodes";

/** A part of one text node. */
export interface Piece {
  node: Text;
  from: number;
  to: number;
}

/** Typing keeps a space visible as a no-break space. */
export const withPlainSpaces = (text: string): string => text.replaceAll("\u00a0", " ");

export function textsIn(root: Node): Text[] {
  const texts: Text[] = root instanceof Text ? [root] : [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  return texts;
}

/** The same characters in the copy, or nothing if a script has made them. The piece counts in `data`, the node's text. */
export function piecesInCopy(copy: Copy, { node, from, to }: Piece, data: string = node.data): Piece[] | undefined {
  const direct = copy.twinOf(node);
  if (direct?.isConnected && withPlainSpaces(direct.data) === withPlainSpaces(data))
    return [{ node: direct, from, to }];
  const around = twinnedAround(copy, node);
  const twin = copy.twinOf(around);
  if (!around || !twin || !own(twin).isConnected) return undefined;
  const texts = textsIn(around);
  const shown = texts.map((text) => (text === node ? data : text.data));
  if (withPlainSpaces(shown.join("")) !== withPlainSpaces(textOf(twin))) return undefined;

  const offset = shown.slice(0, texts.indexOf(node)).join("").length;
  return piecesAt(twin, offset + from, offset + to);
}

/** The nearest node around this one that the source has. */
export function twinnedAround(copy: Copy, node: Node): Node | null {
  let around = parentOf(node);
  while (around && !copy.twinOf(around)) around = parentOf(around);
  return around;
}

/** The characters between two offsets in the text of `root`. */
export function piecesAt(root: Node, from: number, to: number): Piece[] | undefined {
  const pieces: Piece[] = [];
  let start = 0;
  for (const text of textsIn(root)) {
    const piece = {
      node: text,
      from: Math.max(from - start, 0),
      to: Math.min(to - start, text.length),
    };
    if (piece.from < piece.to || (from === to && piece.from === piece.to && pieces.length === 0)) pieces.push(piece);
    start += text.length;
  }
  return pieces.length > 0 ? pieces : undefined;
}
