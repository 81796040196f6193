/** Puts pasted blocks at the caret, with as much of their structure as the place can hold. */

import { elementAt } from "../../source/nodes";
import { element } from "../../ui/dom";
import {
  BLOCK,
  boxOf,
  CELL,
  contentEnd,
  contentStart,
  HEADING,
  holdOpen,
  isAtEdge,
  isBlank,
  isBlock,
  lineAt,
  PARAGRAPH,
  removeBlock,
  unwrap,
} from "../blocks";
import { type Point, pointAfter, rangeBetween, select } from "../caret";
import { addBox, removeBox, setTick } from "../checklists";
import { clearSelection } from "../deleting";
import { isNested, itemAt, joinLists, lift } from "../lists";
import { joinAtSeam, MARKS, splitInline } from "../marks";
import { contentBefore, paragraphAtCaret, splitOff, splitsAt } from "../paragraphs";
import { hasToken } from "../region";
import { cellAtCaret, fillCells } from "../tables";
import { flatten } from "./flow";
import type { Clip } from "./own";

export function insertClip(region: HTMLElement, clip: Clip): void {
  const { blocks, isWhole } = clip;
  const caret = clearSelection(region);
  if (!caret || !blocks.length) return;
  select(caret);
  for (const named of blocks.flatMap((block) => [block, ...block.querySelectorAll("[id], [data-id]")]))
    dropTakenIds(named);
  const [first] = blocks;
  const cell = cellAtCaret(region);
  const table = blocks.length === 1 && first instanceof HTMLTableElement ? first : undefined;
  const isOneCell = !isWhole && table?.querySelectorAll(CELL).length === 1;
  if (cell && table && !isOneCell) {
    fillCells(cell, table, clip);
    return;
  }

  if (elementAt(caret.node)?.closest("a")) {
    for (const link of blocks.flatMap((block) => [...block.querySelectorAll("a")])) unwrap(link);
  }
  const { container, nodes } = lineAt(region, caret);
  const isEmptyLine = nodes.every(isBlank);
  const isWords = first.matches("p") || (!isEmptyLine && (isOneCell || first.matches(HEADING)));
  const isPhrase = blocks.length === 1 && !isWhole && isWords && !(container === region && isEmptyLine);
  if (splitsAt(region, caret) && !isPhrase) {
    select(insertBlocks(region, caret, clip));
    return;
  }
  const isSingleLine = hasToken(region, "single-line");
  const content =
    isPhrase && first.matches("p") && !isSingleLine
      ? new DocumentFragment()
      : flatten(blocks, () => (isSingleLine ? " " : element("br")));
  if (!content.hasChildNodes() && isPhrase) content.append(...first.childNodes);
  select(insertPhrase(region, caret, content));
}

/** Words that bring their own bold go beside the bold at the caret, and not into it. */
function insertPhrase(region: HTMLElement, caret: Point, content: DocumentFragment): Point {
  const { container } = lineAt(region, caret);
  let outer: Element | undefined;
  for (let at = elementAt(caret.node); at && at !== container; at = at.parentElement)
    if (at.matches(Object.values(MARKS).join()) && content.querySelector(at.localName)) outer = at;
  if (!outer) return insertInline(region, caret, content);
  const [first, last] = [content.firstChild as Node, content.lastChild as Node];
  let leaf = last;
  while (leaf.lastChild) leaf = leaf.lastChild;
  insertInline(region, splitInline(outer.parentElement as Element, caret), content);
  joinAtSeam(last, last.nextSibling);
  joinAtSeam(first.previousSibling, first);
  return pointAfter(leaf);
}

/** A copy gives up an id that its original still has. */
function dropTakenIds(copy: Element): void {
  for (const name of ["id", "data-id"]) {
    const value = copy.getAttribute(name);
    if (value && document.querySelector(`[${name}="${CSS.escape(value)}"]`)) copy.removeAttribute(name);
  }
}

export function insertInline(region: HTMLElement, caret: Point, content: Node): Point {
  const line = lineAt(region, caret);
  const placeholder = isAtEdge(line, caret, "after")
    ? line.nodes.findLast((node) => node.nodeName === "BR")
    : undefined;
  const isAfter = placeholder && rangeBetween(caret).comparePoint(placeholder, 0) > 0;
  const last = content instanceof DocumentFragment ? content.lastChild : content;
  if (!last) return caret;
  rangeBetween(caret).insertNode(content);
  if (isAfter) placeholder.remove();
  return pointAfter(last);
}

function insertBlocks(region: HTMLElement, at: Point, clip: Clip): Point {
  const { isWhole = false, startsInside, endsInside } = clip;
  const [line, caret] = paragraphAtCaret(region, at);
  const followsWords = !isBlank(contentBefore(line, caret));
  const pasted = startsInside && followsWords ? withFirstLineBare(clip.blocks) : clip.blocks;
  const isOuterItem = itemAt(region, caret) === line && !isNested(region, line);
  if (isOuterItem && !pasted.every((block) => fitsInList(block, line, isWhole)))
    return insertBlocks(region, contentStart(interruptList(region, line, caret)), { ...clip, blocks: pasted });
  const bringsBox = pasted[0].matches("ul,ol") && !!boxOf(pasted[0].firstElementChild);
  const blocks = line.matches("li") ? pasted.flatMap((block) => asItems(block, line)) : [...pasted];
  const runsIn = (block?: HTMLElement): block is HTMLElement => !isWhole && !!block?.matches("p,li");
  const isEmpty = isBlank(line);
  // At the start of a line, that line keeps its element and stays what it is.
  const startsLine = !isEmpty && !followsWords;
  const tail = startsLine ? line : splitOff(line, caret);
  const head = startsLine ? undefined : line;

  let end: Point | undefined;
  if (head && runsIn(blocks[0]) && (isEmpty || !bringsBox) && !(isEmpty && head.matches("p,li") && !head.id)) {
    const first = blocks.shift() as HTMLElement;
    if (isEmpty && boxOf(first) && boxOf(head)) setTick(boxOf(head) as HTMLInputElement, !!boxOf(first)?.checked);
    removeBox(first);
    if (isEmpty) for (const lineBreak of head.querySelectorAll("br")) lineBreak.remove();
    head.append(...first.childNodes);
    end = contentEnd(head);
  }
  const last = blocks.at(-1);
  const openLine = endsInside && head && !isBlank(tail) && !tail.querySelector(BLOCK) && edgeLine(last, -1);
  if (openLine) {
    end = contentEnd(openLine);
    removeBox(tail);
    openLine.append(...tail.childNodes);
  } else if (
    runsIn(last) &&
    !isBlank(tail) &&
    tail.matches("p,li") &&
    !last.querySelector(PARAGRAPH) &&
    !boxOf(last) &&
    !boxOf(tail)
  ) {
    const seam = last.lastChild;
    tail.prepend(...(blocks.pop() as HTMLElement).childNodes);
    if (seam) end = pointAfter(seam);
  } else if (last) {
    end = contentEnd(last);
  }
  const fragment = new DocumentFragment();
  for (const block of blocks) fragment.append(block);
  tail.before(fragment);
  if (head && isBlank(head)) removeBlock(region, head);
  // The caret needs a line after a block that it can't type on in.
  const needsLine = last?.matches("hr,table,pre,figure,details") && !(isWhole && tail.nextElementSibling);
  if (isBlank(tail) && needsLine) {
    holdOpen(tail);
    return { node: tail, offset: 0 };
  }
  if (isBlank(tail)) removeBlock(region, tail);
  if (isWhole || openLine) joinLists(last ?? null, last?.nextElementSibling ?? null);
  return end ?? caret;
}

/** A block's first or last line, if that is a paragraph, a heading or an item. */
function edgeLine(block: HTMLElement | undefined, index: 0 | -1): HTMLElement | undefined {
  if (!block || block.matches("table,pre")) return undefined;
  const edge = [...block.childNodes].filter((node) => !isBlank(node)).at(index) ?? null;
  if (isBlock(edge)) return edgeLine(edge as HTMLElement, index);
  return block.matches(PARAGRAPH) ? block : undefined;
}

/** Takes the words of the first line out of their heading, item or quotation. */
function withFirstLineBare([first, ...rest]: HTMLElement[]): HTMLElement[] {
  const line = edgeLine(first, 0);
  if (!line) return [first, ...rest];
  removeBox(line);
  const words = element("p", {}, ...lineAt(line, contentStart(line)).nodes);
  // What is left of an item is its blocks, or the items of its own list.
  if (line !== first && !line.querySelector(":scope > :not(ul,ol)"))
    line.replaceWith(...line.querySelectorAll(":scope > * > li"));
  return [words, ...(isBlank(first) ? [] : [first]), ...rest];
}

/** Numbers from elsewhere are part of what is said. Items that are moved within the page take their new list's kind. */
function fitsInList(block: HTMLElement, item: HTMLElement, isMoved: boolean): boolean {
  return block.matches("p,ul") || (block.matches("ol") && (isMoved || item.matches("ol > li")));
}

/** Cuts the list in two at the caret, and gives the empty paragraph between the halves. */
function interruptList(region: HTMLElement, item: HTMLElement, caret: Point): HTMLElement {
  if (isBlank(item)) return lift(region, item);
  const gap = element("li");
  if (isBlank(contentBefore(item, caret))) item.before(gap);
  else if (isAtEdge(lineAt(region, caret), caret, "after")) item.after(gap);
  else splitOff(item, caret).before(gap);
  return lift(region, gap);
}

/** In a list, each pasted paragraph is an item, with a box if its neighbours have one. */
function asItems(block: HTMLElement, neighbour: HTMLElement): HTMLElement[] {
  const items = block.matches("ul,ol")
    ? [...block.querySelectorAll<HTMLElement>(":scope > li")]
    : [element("li", {}, ...(block.matches("p") ? block.childNodes : [block]))];
  for (const item of boxOf(neighbour) ? items : []) if (!boxOf(item)) addBox(item, boxOf(neighbour));
  return items;
}
