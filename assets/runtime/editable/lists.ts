/** Turning paragraphs into list items and back. */
import { element } from "../ui/dom";
import { BLOCK, boxOf, emptyCopy, holdOpen, isBlank, isBlock, isSpace, removeBlock, retag } from "./blocks";
import type { Point } from "./caret";
import { addBox, removeBox } from "./checklists";
import { closestWithin } from "./region";

export type ListKind = "ul" | "ol" | "checklist";

/** The item at `point`, if its list is inside the region, so that the item can leave it. */
export function itemAt(region: HTMLElement, point: Point): HTMLElement | undefined {
  const item = closestWithin(region, point.node, ":is(ul,ol) > li");
  return item?.parentElement === region ? undefined : item;
}

export function kindOf(item: Element | null | undefined): ListKind | undefined {
  if (!item?.matches(":is(ul,ol) > li")) return undefined;
  return boxOf(item) ? "checklist" : (item.parentElement?.localName as ListKind);
}

/** The number that an item shows, if its list has numbers. */
export function numberOf(item: Element): number | undefined {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement)) return undefined;
  const step = list.reversed ? -1 : 1;
  let number = (list.reversed && !list.hasAttribute("start") ? list.children.length : list.start) - step;
  for (const each of list.children) {
    number = Number(each.getAttribute("value") ?? number + step);
    if (each === item) break;
  }
  return number;
}

/** Makes paragraphs or items into items of that kind. Gives the first. */
export function makeItems(region: HTMLElement, blocks: HTMLElement[], kind: ListKind): HTMLElement {
  const tag = kind === "ol" ? "ol" : "ul";
  const items = blocks.map((block) => {
    const item = kindOf(block) ? block : intoList(block, tag, kind);
    const list = item.parentElement as HTMLElement;
    if (kind !== "checklist") removeBox(item);
    else if (!boxOf(item)) addBox(item, boxOf(item.previousElementSibling));
    if (kind !== "checklist" && list !== region) retag(list, tag);
    return item;
  });
  for (const item of items) {
    const list = item.parentElement as HTMLElement;
    if (list === region) continue;
    joinLists(list, list.nextElementSibling);
    if (kind === "checklist") joinLists(list.previousElementSibling, list);
  }
  return items[0];
}

function intoList(paragraph: HTMLElement, tag: "ul" | "ol", kind: ListKind): HTMLElement {
  const above = paragraph.previousElementSibling;
  const continues = above && kindOf(above.lastElementChild) === kind && areNeighbours(above, paragraph);
  const list = continues ? above : element(tag);
  if (continues) dropLineBreak(paragraph);
  else paragraph.before(list);
  const item = retag(paragraph, "li");
  if (list.lastElementChild) list.lastElementChild.after(item);
  else list.append(item);
  return item;
}

/** The space before a block that is about to move would pile up, and slow the moving of many. */
export function dropLineBreak({ previousSibling }: Element): void {
  if (isSpace(previousSibling)) previousSibling.remove();
}

function areNeighbours(first: Element, second: Element): boolean {
  let between = first.nextSibling;
  while (isSpace(between)) between = between.nextSibling;
  return between === second;
}

/** A list that was cut in two is one again. */
export function joinLists(first: Element | null, second: Element | null): void {
  const kind = kindOf(first?.lastElementChild);
  if (!first || !second || !kind || kind !== kindOf(second.firstElementChild) || !areNeighbours(first, second)) return;
  if (!emptyCopy(first).isEqualNode(second.cloneNode())) return;
  first.lastElementChild?.after(...[...second.childNodes].filter((node) => !isSpace(node)));
  second.remove();
}

/** Moves the children that follow `child` to a copy of their parent, and gives that. */
export function splitAfter(child: Element): HTMLElement | undefined {
  const rest: Node[] = [];
  for (let next = child.nextSibling; next; next = next.nextSibling) if (!isSpace(next)) rest.push(next);
  if (!rest.length) return undefined;
  const copy = emptyCopy(child.parentElement as Element);
  copy.removeAttribute("start");
  copy.append(...rest);
  return copy;
}

export const isNested = (region: HTMLElement, item: Element): boolean =>
  item.parentElement?.parentElement !== region && !!item.parentElement?.parentElement?.matches("li");

/** Moves an item one level out: to the enclosing list, or out of the list as a paragraph. Gives what it is then. */
export function lift(region: HTMLElement, item: HTMLElement): HTMLElement {
  const list = item.parentElement as HTMLElement;
  const nested = isNested(region, item);
  const rest = splitAfter(item);
  dropLineBreak(item);
  (nested ? (list.parentElement as Element) : list).after(item);
  if (rest && nested) item.append(rest);
  else if (rest) item.after(rest);
  if (rest && nested) joinLists(rest.previousElementSibling, rest);
  if (!list.firstElementChild) removeBlock(region, list);
  return nested ? item : toParagraph(item);
}

/** A `<p>` can't hold blocks, so those that the item held go after it. */
function toParagraph(item: HTMLElement): HTMLElement {
  removeBox(item);
  const children = [...item.childNodes];
  const firstBlock = children.findIndex(
    (child) => isBlock(child) || (child instanceof Element && child.querySelector(BLOCK)),
  );
  if (firstBlock >= 0) item.after(...children.slice(firstBlock));
  if (firstBlock >= 0 && isBlank(item) && !item.firstElementChild) {
    item.remove();
    return children[firstBlock] as HTMLElement;
  }
  const paragraph = retag(item, "p");
  holdOpen(paragraph);
  return paragraph;
}

export function canShift(region: HTMLElement, item: HTMLElement, outward: boolean): boolean {
  return outward ? isNested(region, item) : !!item.previousElementSibling?.matches("li");
}

/** Takes items a level out, or nests them under the item above. */
export function shift(region: HTMLElement, items: HTMLElement[], outward: boolean): void {
  const all = new Set<Element | null | undefined>(items);
  const tops = items.filter((item) => !all.has(item.parentElement?.closest("li")));
  for (const item of outward ? tops.reverse() : tops) {
    if (!canShift(region, item, outward)) continue;
    if (outward) {
      lift(region, item);
      continue;
    }
    const above = item.previousElementSibling as HTMLElement;
    const last = above.lastElementChild?.matches("ul,ol") ? above.lastElementChild.lastElementChild : null;
    dropLineBreak(item);
    if (last) last.after(item);
    else above.append(element(item.parentElement?.localName as "ul", {}, item));
  }
}
