/** Finds the text of the source that a range of the page stands for. */

import { commonEnds } from "../common-ends";
import type { Copy } from "../source/copy";
import { type Piece, piecesAt, piecesInCopy, textsIn, twinnedAround, withPlainSpaces } from "../source/marked-up";
import { keepsSpaces, textOf } from "../source/nodes";

/** The same characters in the page and in the copy. The first piece of each is where typing lands. */
export interface Stretch {
  shown: Piece[];
  copied: Piece[];
}

const NOT_PROSE = "script, style, template, noscript, textarea, select";

/** The text that a range covers, or for a caret between elements the place in the nearest text. */
export function piecesIn(range: Range): Piece[] {
  const pieces = allPiecesIn(range);
  const trimmed = pieces
    .map((piece, i) => withoutIndentation(piece, i === 0, i === pieces.length - 1))
    .filter(({ from, to }) => from < to);
  return trimmed.length > 0 ? trimmed : pieces;
}

/** Firefox stretches a range over the source's line breaks and indentation at its ends, which take no room. */
function withoutIndentation(piece: Piece, atStart: boolean, atEnd: boolean): Piece {
  const { node, from, to } = piece;
  if (keepsSpaces(node)) return piece;
  const text = node.data.slice(from, to);
  const [first, last] = [to - text.trimStart().length, from + text.trimEnd().length];
  return {
    node,
    from: atStart && !isVisible(node, from, first) ? first : from,
    to: atEnd && !isVisible(node, last, to) ? last : to,
  };
}

function allPiecesIn(range: Range): Piece[] {
  const { startContainer: start, endContainer: end, startOffset, endOffset } = range;
  if (start === end && start instanceof Text) return [{ node: start, from: startOffset, to: endOffset }];
  const texts = textsIn(range.commonAncestorContainer).filter(
    (node) => !node.parentElement?.closest(NOT_PROSE) && !isConcealed(node),
  );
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

/** Text can have a size and still be unseen, as in a closed `<details>`. */
function isConcealed({ parentElement: parent }: Text): boolean {
  if (!parent) return false;
  const { visibility, contentVisibility } = getComputedStyle(parent);
  if (parent.matches("details:not([open])") || visibility !== "visible" || contentVisibility === "hidden") return true;
  let box = parent;
  while (box.parentElement && getComputedStyle(box).display === "contents") box = box.parentElement;
  return (box !== parent && box.matches("details:not([open])")) || !box.checkVisibility({ opacityProperty: true });
}

function isVisible(node: Text, from = 0, to = node.length): boolean {
  const range = new Range();
  range.setStart(node, from);
  range.setEnd(node, to);
  return [...range.getClientRects()].some(({ width }) => width > 0);
}

const isDisplayed = (node: Text): boolean => node.data.trim() === "" || isVisible(node);

/** Finds a piece in an element that has missed a change of the file, if it lies before or after that change. */
function piecesBesideChange(copy: Copy, { node, from, to }: Piece): Piece[] | undefined {
  const around = twinnedAround(copy, node);
  const twin = copy.twinOf(around);
  if (!around || !twin?.isConnected) return undefined;
  const [shown, copied] = [withPlainSpaces(textOf(around)), withPlainSpaces(textOf(twin))];
  const { head, tail } = commonEnds(shown, copied);
  const texts = textsIn(around);
  const offset = texts.slice(0, texts.indexOf(node)).reduce((sum, text) => sum + text.length, 0);
  if (offset + to <= head) return piecesAt(twin, offset + from, offset + to);
  const shifted = offset + copied.length - shown.length;
  return offset + from >= shown.length - tail ? piecesAt(twin, shifted + from, shifted + to) : undefined;
}

/** Gives nothing if a script has made any of the text. `isBehind` says that a text was the file's until the file changed. */
export function stretchOf(copy: Copy, shown: Piece[], isBehind: (node: Text) => boolean): Stretch | undefined {
  const copied = shown.map(
    (piece) => piecesInCopy(copy, piece) ?? (isBehind(piece.node) ? piecesBesideChange(copy, piece) : undefined),
  );
  return copied.every((pieces) => pieces !== undefined) ? { shown, copied: copied.flat() } : undefined;
}
