/** Deleting what the browser would get wrong: anything but letters in the middle of one text. */
import { keepsSpaces } from "../source/nodes";
import { element } from "../ui/dom";
import {
  boxOf,
  CELL,
  contentEnd,
  contentStart,
  emptyParagraph,
  HEADING,
  holdOpen,
  intoContent,
  isAtEdge,
  isBlank,
  isBlock,
  isLayout,
  isSpace,
  type Line,
  lastBreakIn,
  lineAt,
  partOf,
  removeBlock,
} from "./blocks";
import { endOf, keepingSelection, type Point, pointBefore, rangeBetween, select, selectionIn, startOf } from "./caret";
import { removeBox } from "./checklists";
import { setTag, toggleCode, toggleQuote } from "./formats";
import { itemAt, joinLists, lift } from "./lists";
import { joinAtSeam } from "./marks";
import { closestWithin, holdsParagraphs } from "./region";
import { type Cell, removeTable, tableOf } from "./tables";

const isSameLine = (a: Line, b: Line): boolean => a.container === b.container && a.nodes[0] === b.nodes[0];

/** Deletes the selection, and gives the caret that is left. */
export function clearSelection(region: HTMLElement): Point | undefined {
  const range = selectionIn(region);
  if (range && !range.collapsed) deleteRange(region, range);
  const left = selectionIn(region);
  return left && intoContent(startOf(left));
}

/** Deletes a range, and joins the lines at its ends. Cells are emptied, and never joined. */
export function deleteRange(region: HTMLElement, range: Range): void {
  const [from, to] = [intoContent(startOf(range)), intoContent(endOf(range))];
  // A triple click selects up to the start of the next block, and means nothing of that block.
  const stopsShort = range.toString().trim() !== "" && isAtEdge(lineAt(region, to), to, "before");
  const [startCell, endCell] = [from, to].map(({ node }) => closestWithin(region, node, `${CELL},caption`));
  const [start, end] = [rangeBetween(from), rangeBetween(to)];
  const tables = wholeTables(region, range);
  const beheaded = itemsEntered(region, from, to);
  removeContent(rangeBetween(from, to));
  for (const table of tables) {
    const line = emptyParagraph();
    const [hasStart, hasEnd] = [start, end].map((each) => table.contains(each.startContainer));
    table.replaceWith(line);
    if (hasStart) start.setStart(line, 0);
    if (hasEnd) end.setStart(line, 0);
    if (!hasStart && !hasEnd) line.remove();
    for (const each of [start, end]) each.collapse(true);
  }

  const [first, last] = [lineAt(region, startOf(start)), lineAt(region, startOf(end))];
  const [firstBlank, lastBlank] = [first.nodes.every(isBlank), last.nodes.every(isBlank)];
  if (isSameLine(first, last)) {
    select(startOf(start));
  } else if (startCell !== endCell && (startCell?.isConnected || endCell?.isConnected)) {
    if (lastBlank) holdOpen(last.container);
    select(startOf(start));
  } else if (firstBlank && !lastBlank && !stopsShort) {
    keepingSelection(end, () => dropLine(region, first));
  } else if (lastBlank || stopsShort) {
    if (lastBlank) dropLine(region, last);
    select(startOf(start));
  } else {
    joinLines(region, first, last);
  }
  for (const item of beheaded.filter((each) => each.isConnected))
    keepingSelection(selectionIn(region) ?? start, () => dropLine(region, { container: item, nodes: [] }));
  mendLine(region);
}

/** The items, innermost first, whose own line is in a range that ends in their list. */
function itemsEntered(region: HTMLElement, from: Point, to: Point): HTMLElement[] {
  const item = closestWithin(region, to.node, "li > :is(ul,ol)")?.parentElement;
  if (!item || item.contains(from.node)) return [];
  return [item, ...itemsEntered(region, from, { node: item, offset: 0 })];
}

/** The tables that a range covers from before their first word to after their last, and leaves at one end. */
function wholeTables(region: HTMLElement, range: Range): Element[] {
  return [...region.querySelectorAll("table")].filter((table) => {
    const isInside = table.contains(range.startContainer) && table.contains(range.endContainer);
    return !isInside && range.intersectsNode(table) && covers(range, table);
  });
}

/** Whether the range has all that shows of a block. */
export function covers(range: Range, block: Element): boolean {
  const before = rangeBetween({ node: block, offset: 0 });
  const after = rangeBetween({ node: block, offset: block.childNodes.length });
  if (block.contains(range.startContainer)) before.setEnd(range.startContainer, range.startOffset);
  if (block.contains(range.endContainer)) after.setStart(range.endContainer, range.endOffset);
  return [before, after].every((rest) => !/\S/.test(rest.toString()) && !rest.cloneContents().querySelector("img,hr"));
}

/** As `deleteContents`, but a table of which a part stays keeps its rows and cells. */
function removeContent(range: Range): void {
  const { startContainer, startOffset, endContainer, endOffset } = range;
  const whole: ChildNode[] = [];
  const visit = (parent: Node): void => {
    for (const child of parent.childNodes) {
      if (!range.intersectsNode(child) || isLayout(child)) continue;
      const isFrame = child instanceof Element && child.matches(`${CELL},tr,thead,tbody,tfoot,colgroup,col`);
      if (isFrame || child.contains(startContainer) || child.contains(endContainer)) visit(child);
      else whole.push(child);
    }
  };
  visit(range.commonAncestorContainer);
  if (endContainer instanceof Text) {
    const from = endContainer === startContainer ? startOffset : 0;
    endContainer.deleteData(from, endOffset - from);
  }
  if (startContainer instanceof Text && startContainer !== endContainer) {
    const lineBreak = isBlock(startContainer.nextSibling) ? (/\n[ \t]*$/.exec(startContainer.data)?.[0] ?? "") : "";
    startContainer.deleteData(startOffset, Math.max(0, startContainer.length - lineBreak.length - startOffset));
  }
  const parents = new Set(whole.map((node) => node.parentElement));
  for (const node of whole) node.remove();
  for (const parent of parents) if (parent?.matches(CELL) && !parent.hasChildNodes()) holdOpen(parent);
}

/** Takes emptied inline elements out of the caret's line, and keeps an emptied line open. */
export function mendLine(region: HTMLElement): void {
  const caret = selectionIn(region);
  if (!caret) return;
  const line = lineAt(region, startOf(caret));
  const { container } = line;
  const isCode = keepsSpaces(container);
  const inlines = line.nodes.flatMap((node) => (node instanceof Element ? [node, ...node.querySelectorAll("*")] : []));
  for (const inline of inlines.reverse()) {
    const isEmptied = inline.hasChildNodes() || inline.contains(caret.startContainer);
    if (isEmptied && !inline.textContent && !inline.firstElementChild && !inline.matches("pre > code")) inline.remove();
  }
  for (const node of line.nodes) if (node instanceof Text && !node.length) node.remove();
  const rest = lineAt(region, startOf(caret));
  if (!isCode && rest.nodes.every(isBlank) && rest.nodes[0]?.previousSibling?.nodeName !== "BR") {
    const isFirstLine = container !== region || !region.querySelector(":scope > *:not(br)");
    if (
      isFirstLine &&
      !rest.nodes.some((node) => node.nodeName === "BR") &&
      isSameLine(rest, lineAt(container, contentStart(container)))
    ) {
      holdOpen(container);
      select(contentStart(container));
      return;
    }
  }
  const at = startOf(caret);
  const [before, after] = [partOf(rest, at, "before"), partOf(rest, at, "after")];
  before.normalize();
  const startsRow = isCode ? /(^|\n)$/.test(before.textContent) : before.lastChild?.nodeName === "BR";
  if (startsRow && !after.querySelector("*:not(code)") && (isCode ? !after.textContent : isBlank(after))) {
    rangeBetween(at).insertNode(element("br"));
  } else if (isCode && !startsRow && isAtEdge(rest, at, "after") && after.querySelector("br")) {
    // It held open the empty line that has just gone.
    lastBreakIn(rest.nodes)?.remove();
  }
  select(at);
}

function joinLines(region: HTMLElement, first: Line, last: Line): void {
  const [seam, moved] = [first.nodes[first.nodes.length - 1], last.nodes[0]];
  removeBox(last.container);
  // Source formatting at the seam wasn't visible, and would now show as a space.
  const beforeBlock = seam instanceof Text && isBlock(seam.nextSibling) ? (/\n[ \t]*$/.exec(seam.data) ?? []) : [];
  if (seam instanceof Text) seam.data = seam.data.replace(/[ \t]*\n[ \t\n]*$/, "");
  if (moved instanceof Text) moved.data = moved.data.replace(/^[ \t]*\n[ \t\n]*/, "");
  seam.after(...last.nodes, ...beforeBlock);
  if (seam.nodeName === "BR") seam.remove();
  dropLine(region, { container: last.container, nodes: [] });
  let start: Node = moved;
  while (start.firstChild) start = start.firstChild;
  joinAtSeam(seam, moved);
  const caret = moved.isConnected ? moved : start;
  select(caret instanceof Text ? { node: caret, offset: 0 } : pointBefore(caret));
}

function dropLine(region: HTMLElement, { container, nodes }: Line): void {
  if (container === region || container.matches(CELL) || !isBlank(container)) {
    for (const node of nodes) if (node instanceof Element) node.remove();
    // An item that has only its list left gives those items to its own list.
    const sublist =
      container !== region && container.matches("li") && container.querySelector(":scope > :is(ul,ol):last-child");
    if (sublist && [...container.childNodes].every((node) => node === sublist || isBlank(node)))
      container.replaceWith(...sublist.children);
    return;
  }
  const [above, below] = [container.previousElementSibling, container.nextElementSibling];
  removeBlock(region, container);
  joinLists(above, below);
}

/** The block or the inline node beside a line. It doesn't look out of a cell. */
function beside(region: HTMLElement, { container, nodes }: Line, forward: boolean): Node | undefined {
  const side = forward ? "nextSibling" : "previousSibling";
  const isNothing = (node: Node): boolean =>
    isSpace(node) || node instanceof Comment || node === boxOf(node.parentElement);
  let at: Node = nodes.at(forward ? -1 : 0) ?? container;
  while (at !== region && !(at instanceof Element && at.matches(`${CELL},caption`))) {
    let next = at[side];
    while (next && isNothing(next)) next = next[side];
    if (!next) {
      at = at.parentNode as Node;
      continue;
    }
    while (isBlock(next) && !(next as Element).matches("hr,table,pre")) {
      const inner: ChildNode | undefined = [...next.childNodes].filter((node) => !isNothing(node)).at(forward ? 0 : -1);
      if (!inner) break;
      next = inner;
    }
    return next;
  }
  return undefined;
}

/** Backspace at the start of a line, or Delete at its end. */
export function deleteAtEdge(region: HTMLElement, caret: Point, forward: boolean): void {
  const line = lineAt(region, caret);
  if (!forward && undress(region, line, caret)) return;
  const neighbour = beside(region, line, forward);
  if (!neighbour) return;
  if (neighbour instanceof HTMLHRElement) {
    removeBlock(region, neighbour);
    return;
  }
  const isEmpty = line.nodes.every(isBlank);
  const at = isBlock(neighbour)
    ? intoContent(forward ? contentStart(neighbour as Element) : contentEnd(neighbour))
    : undefined;
  const other = lineAt(region, at ?? pointBefore(neighbour));
  const [first, last] = forward ? [line, other] : [other, line];
  const isApart = [line, other].some(({ container }) => container.matches("pre")) || neighbour.nodeName === "TABLE";
  if (isEmpty) {
    const end = other.nodes.at(-1);
    const edge = forward
      ? pointBefore(other.nodes[0] ?? neighbour)
      : end && isBlock(end.nextSibling)
        ? lineEnd(end)
        : contentEnd(other.container);
    const place = rangeBetween(at ?? intoContent(edge));
    if (forward) {
      // What follows may move, if two lists become one.
      keepingSelection(place, () => dropLine(region, line));
    } else {
      dropLine(region, line);
      select(startOf(place));
    }
  } else if (!isApart && other.nodes.every(isBlank)) {
    keepingSelection(rangeBetween(caret), () => dropLine(region, other));
  } else if (!isApart) {
    joinLines(region, first, last);
  }
}

function lineEnd(last: ChildNode): Point {
  if (isSpace(last) && last.previousSibling) return lineEnd(last.previousSibling);
  if (last instanceof Text) return { node: last, offset: last.data.trimEnd().length };
  const { node, offset } = pointBefore(last);
  return { node, offset: last.nodeName === "BR" ? offset : offset + 1 };
}

/** Backspace at the start of an item, a heading, a quotation or code first makes it a plain paragraph. */
function undress(region: HTMLElement, line: Line, caret: Point): boolean {
  const { container } = line;
  if (container === region || !isSameLine(line, lineAt(container, contentStart(container)))) return false;
  const item = itemAt(region, caret);
  const startsItem =
    item === container ||
    (item?.firstElementChild === container &&
      isBlank(partOf({ container, nodes: [item.firstChild as ChildNode] }, caret, "before")));
  const parent = container.parentElement as HTMLElement;
  const above = container.previousElementSibling;
  if (item && startsItem) keepingSelection(rangeBetween(caret), () => lift(region, item));
  else if (boxOf(container) && !above) keepingSelection(rangeBetween(caret), () => removeBox(container));
  else if (container.matches(CELL) && isEmptyTable(container as Cell)) removeTable(container as Cell);
  else if (!holdsParagraphs(region) || (above?.matches("p") && isBlank(above))) return false;
  else if (container.matches(HEADING) && above?.localName !== container.localName) setTag(region, "p");
  else if (container.matches("pre") && !container.textContent.trim().includes("\n")) toggleCode(region);
  else if (container.matches("blockquote") || (parent !== region && parent.matches("blockquote") && !above))
    toggleQuote(region);
  else return false;
  return true;
}

const isEmptyTable = (cell: Cell): boolean =>
  [...tableOf(cell).children].every(isBlank) && tableOf(cell).rows[0].cells[0] === cell;
