/** Reading and placing the selection. */

import { type Point, select } from "../caret";

export { type Point, select };

export const startOf = (range: AbstractRange): Point => ({ node: range.startContainer, offset: range.startOffset });
export const endOf = (range: AbstractRange): Point => ({ node: range.endContainer, offset: range.endOffset });

export function pointAfter(node: Node): Point {
  if (node instanceof Text) return { node, offset: node.length };
  const range = new Range();
  range.setEndAfter(node);
  return endOf(range);
}

export function pointBefore(node: Node): Point {
  const range = new Range();
  range.setStartBefore(node);
  return startOf(range);
}

export function rangeBetween(start: Point, end: Point = start): Range {
  const range = new Range();
  range.setStart(start.node, start.offset);
  range.setEnd(end.node, end.offset);
  return range;
}

/** A copy of the selection, if all of it is in `region`. */
export function selectionIn(region: Element): Range | undefined {
  const selection = getSelection();
  if (!selection?.rangeCount) return undefined;
  const range = selection.getRangeAt(0);
  return region.contains(range.commonAncestorContainer) ? range.cloneRange() : undefined;
}

/** The deepest node at a point. Unlike an offset in an element, it stays right when nodes move. */
function leafAt({ node, offset }: Point): Node {
  const atEnd = offset >= node.childNodes.length;
  let leaf = node.childNodes[offset] ?? node;
  while (leaf.firstChild && leaf.lastChild) leaf = atEnd ? leaf.lastChild : leaf.firstChild;
  return leaf;
}

/** Runs `rearrange`, which may move nodes, and selects again what `range` covered. */
export function keepingSelection(range: Range, rearrange: () => void): void {
  const [start, end] = [pinned(startOf(range)), pinned(endOf(range))];
  rearrange();
  select(start(), end());
}

function pinned(point: Point): () => Point {
  if (point.node instanceof Text) return () => point;
  const leaf = leafAt(point);
  if (point.offset > 0 && point.offset === point.node.childNodes.length && leaf.nodeName !== "BR") {
    return () => pointAfter(leaf);
  }
  return () => {
    if (leaf instanceof Text || leaf === point.node) return { node: leaf, offset: 0 };
    return pointBefore(leaf);
  };
}

/** Scrolls to the caret, as the browser does after an edit of its own. */
export function revealCaret(): void {
  const focus = getSelection()?.focusNode;
  const holder = focus instanceof Element ? focus : focus?.parentElement;
  if (holder && holder.getBoundingClientRect().height < innerHeight) holder.scrollIntoView({ block: "nearest" });
}
