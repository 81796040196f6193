/** A typed space that would not show is a no-break space in the page, for the caret's sake. The file gets a plain one. */

import type { Copy } from "./copy";
import { piecesInCopy } from "./marked-up";

export interface Character {
  node: Text;
  offset: number;
}

let list = (): Character[] => [];

/** The editor tells which spaces it has propped up. */
export function listProppedSpaces(current: () => Character[]): void {
  list = current;
}

/** Call after the page's changes have been carried to the copy. */
export function keepSpacesPlain(copy: Copy): void {
  for (const { node, offset } of list()) {
    const [piece] = piecesInCopy(copy, { node, from: offset, to: offset + 1 }) ?? [];
    if (piece?.node.data[piece.from] === "\u00a0") piece.node.replaceData(piece.from, 1, " ");
  }
}
