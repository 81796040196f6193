/** Turning paragraphs into list items and back. */
import { element } from "../ui/dom";
import {
  BLOCK,
  emptyCopy,
  indentOf,
  insertAfter,
  intoContent,
  isBlank,
  isBlock,
  isSpace,
  removeBlock,
  retag,
} from "./blocks";
import { endOf, keepingSelection, type Point, select, selectionIn, startOf } from "./caret";
import { contentBefore, paragraphAtCaret, splitsAt } from "./paragraphs";
import { closestWithin } from "./region";

export type ListTag = "ul" | "ol";

/** The item at `point`, if its list is inside the region, so that the item can leave it. */
export function itemAt(region: HTMLElement, point: Point): HTMLElement | undefined {
  const item = closestWithin(region, point.node, ":is(ul,ol) > li");
  return item?.parentElement === region ? undefined : item;
}

/** Makes the selected paragraphs a list. In a list, it changes the list's kind or takes the items out. */
export function toggleList(region: HTMLElement, tag: ListTag): void {
  const range = selectionIn(region);
  if (!range) return;
  const [start, end] = [intoContent(startOf(range)), endOf(range)];
  const item = itemAt(region, start);
  const list = item?.parentElement;
  if (item && list) {
    const items = selectedSiblings(item, range);
    keepingSelection(range, () => {
      if (list.matches(tag)) lift(region, items);
      else retag(list, tag);
    });
  } else if (splitsAt(region, start)) {
    const collapsed = range.collapsed;
    const [first, caret] = paragraphAtCaret(region, start);
    const extent = selectionIn(region) ?? range;
    if (!collapsed && end.node.isConnected && end.node !== region) extent.setEnd(end.node, end.offset);
    else if (!collapsed) extent.setEnd(region, Math.min(end.offset, region.childNodes.length));
    else extent.setStart(caret.node, caret.offset);
    if (first.matches("li,dt,dd")) return;
    keepingSelection(extent, () => makeList(region, tag, selectedSiblings(first, extent)));
  }
}

/** `first`, and the text blocks after it of which `range` covers something. */
function selectedSiblings(first: HTMLElement, range: Range): HTMLElement[] {
  const blocks = [first];
  for (let next = first.nextElementSibling; next instanceof HTMLElement; next = next.nextElementSibling) {
    if (!next.matches("p,li,h1,h2,h3,h4,h5,h6") || !range.intersectsNode(next)) break;
    if (next.contains(range.endContainer) && isBlank(contentBefore(next, endOf(range)))) break;
    blocks.push(next);
  }
  return blocks;
}

function makeList(region: HTMLElement, tag: ListTag, paragraphs: HTMLElement[]): void {
  const [first] = paragraphs;
  const indent = indentOf(first);
  const above = isSpace(first.previousSibling) ? first.previousSibling.previousSibling : first.previousSibling;
  const list = above instanceof HTMLElement && above.matches(tag) ? above : element(tag, {}, indent || undefined);
  if (list !== above) insertAfter(first, list);
  for (const paragraph of paragraphs) {
    const item = retag(paragraph, "li");
    removeBlock(region, item);
    const last = list.lastElementChild;
    if (last) insertAfter(last, item);
    else list.prepend(...(indent ? [`${indent}  `] : []), item);
  }
}

/** Moves neighbouring items one level out: to the enclosing list, or out of the list as paragraphs. */
function lift(region: HTMLElement, items: HTMLElement[]): void {
  const list = items[0].parentElement as HTMLElement;
  const last = items[items.length - 1];
  const rest = last.nextElementSibling ? emptyCopy(list) : undefined;
  while (rest && last.nextSibling) rest.append(last.nextSibling);
  if (rest && indentOf(list)) list.append(indentOf(list));

  const outer = list.parentElement;
  const nested = outer !== region && outer?.matches("li") && outer;
  for (const item of items) if (isSpace(item.previousSibling)) item.previousSibling.remove();
  if (nested) {
    insertAfter(nested, ...items);
    if (rest) last.append(rest);
  } else {
    insertAfter(list, ...items, ...(rest ? [rest] : []));
    for (const item of items) toParagraph(item);
  }
  if (!list.firstElementChild) removeBlock(region, list);
}

/** A `<p>` can't hold blocks, so those that the item held go after it. */
function toParagraph(item: HTMLElement): void {
  const children = [...item.childNodes];
  const firstBlock = children.findIndex(
    (child) => isBlock(child) || (child instanceof Element && child.querySelector(BLOCK)),
  );
  if (firstBlock >= 0) item.after(...children.slice(firstBlock));
  if (firstBlock >= 0 && isBlank(item) && !item.firstElementChild) item.remove();
  else retag(item, "p");
}

/** Enter in an empty item and Backspace at the start of one both leave the list. */
export function leaveList(region: HTMLElement, item: HTMLElement): void {
  const range = selectionIn(region);
  if (!range) return;
  if (item.hasChildNodes()) keepingSelection(range, () => lift(region, [item]));
  else {
    item.append(element("br"));
    select({ node: item, offset: 0 });
    leaveList(region, item);
  }
}

export function canShift(region: HTMLElement, item: HTMLElement, outward: boolean): boolean {
  const outer = item.parentElement?.parentElement;
  return outward ? outer !== region && !!outer?.matches("li") : !!item.previousElementSibling?.matches("li");
}

/** Takes the selected items a level out, or nests them under the item above. */
export function shift(region: HTMLElement, item: HTMLElement, range: Range, outward: boolean): void {
  const items = selectedSiblings(item, range);
  keepingSelection(range, () => {
    if (outward) return lift(region, items);
    const above = item.previousElementSibling as HTMLElement;
    const tag = item.parentElement?.localName as ListTag;
    const nested = above.lastElementChild?.matches(tag) ? above.lastElementChild : above.appendChild(element(tag));
    for (const moved of items) {
      if (isSpace(moved.previousSibling)) moved.previousSibling.remove();
      if (nested.lastElementChild) insertAfter(nested.lastElementChild, moved);
      else nested.append(moved);
    }
  });
}
