/**
 * Splitting and joining paragraphs. The browser would do it by copying their content with its
 * computed styles; moving the nodes keeps the author's markup as it was.
 */
import { element } from "../ui/dom";
import {
  dropIds,
  emptyCopy,
  holdOpen,
  insertAfter,
  intoContent,
  isBlank,
  isSpace,
  type Line,
  lineAt,
  PARAGRAPH,
  paragraphAt,
  removeBlock,
} from "./blocks";
import { endOf, keepingSelection, type Point, rangeBetween, select, selectionIn, startOf } from "./caret";
import { closestWithin, elementAt, hasToken, holdsParagraphs } from "./region";

/** Whether a new line at `point` is a new paragraph or list item, rather than a `<br>`. */
export function splitsAt(region: HTMLElement, point: Point): boolean {
  if (hasToken(region, "single-line")) return false;
  const { container } = lineAt(region, point);
  if (container !== region && container.matches(PARAGRAPH)) return true;
  if (container === region && region.matches("ul,ol")) return true;
  return holdsParagraphs(region) && !container.matches("pre,td,th,caption,summary,figcaption,table,tbody,tr");
}

/** The paragraph that holds the caret, and the caret in it. Bare text is first put in a paragraph. */
export function paragraphAtCaret(region: HTMLElement, caret: Point): [HTMLElement, Point] {
  const wasBlank = lineAt(region, caret).nodes.every(isBlank);
  let paragraph = region;
  keepingSelection(rangeBetween(caret), () => {
    paragraph = paragraphAt(region, caret);
  });
  const range = wasBlank ? undefined : selectionIn(paragraph);
  return [paragraph, range ? startOf(range) : { node: paragraph, offset: 0 }];
}

export function contentBefore(block: Element, point: Point): DocumentFragment {
  return rangeBetween({ node: block, offset: 0 }, point).cloneContents();
}

/** Moves what follows `point` in `block` to a new block after it. Either may be left empty. */
export function splitOff(block: HTMLElement, point: Point): HTMLElement {
  const rest = rangeBetween(point, { node: block, offset: block.childNodes.length });
  if (isBlank(rest.cloneContents())) {
    const fresh = block.matches("p,li,dt,dd") ? emptyCopy(block) : element("p");
    insertAfter(block, fresh);
    return fresh;
  }
  const tail = emptyCopy(block);
  insertAfter(block, tail);
  tail.append(rest.extractContents());
  // The inline elements around the point now exist twice, and one of each pair may be empty.
  let copy: Element | null = tail;
  const originals: Element[] = [];
  for (let inline = elementAt(point.node); inline && inline !== block; inline = inline.parentElement) {
    originals.push(inline);
  }
  for (const original of originals.reverse()) {
    const twin: Element | null = copy?.firstElementChild ?? null;
    if (!twin) break;
    if (isBlank(original)) original.remove();
    else if (isBlank(twin) && !twin.textContent) twin.remove();
    else dropIds(twin);
    copy = twin;
  }
  return tail;
}

/** Enter. */
export function splitParagraph(region: HTMLElement, at: Point): void {
  const [block, caret] = paragraphAtCaret(region, at);
  if (!isBlank(block) && isBlank(contentBefore(block, caret))) {
    // The text stays in its element, with its id.
    const above = block.matches("li,dt,dd") ? emptyCopy(block) : element("p");
    const indent = isSpace(block.previousSibling) ? [block.previousSibling.cloneNode()] : [];
    block.before(above, ...indent);
    holdOpen(above);
    select(caret);
    return;
  }
  const tail = splitOff(block, caret);
  holdOpen(block);
  holdOpen(tail);
  select({ node: tail, offset: 0 });
}

/** How the two ends of a range lie. Cells are never joined. */
export function reachOf(region: HTMLElement, range: AbstractRange): "line" | "blocks" | "cells" {
  const [start, end] = [startOf(range), endOf(range)];
  if (start.node === end.node && start.node instanceof Text) return "line";
  const [startCell, endCell] = [start, end].map(({ node }) => closestWithin(region, node, "td,th,table"));
  if (startCell !== endCell) return "cells";
  const [first, last] = [lineAt(region, start), lineAt(region, end)];
  return first.container === last.container &&
    first.nodes[0] === last.nodes[0] &&
    (range.collapsed || first.nodes.length > 0)
    ? "line"
    : "blocks";
}

/** Deletes a range that reaches over blocks, and joins the lines at its ends. */
export function deleteAcross(region: HTMLElement, range: Range): void {
  // A triple click selects up to the start of the next block, and means nothing of that block.
  const selectedText = range.toString().trim() !== "";
  const stopsShort = selectedText && isBlank(partBefore(lineAt(region, endOf(range)), endOf(range)));
  const [start, end] = [
    rangeBetween(selectedText ? intoContent(startOf(range)) : startOf(range)),
    rangeBetween(endOf(range)),
  ];
  rangeBetween(startOf(start), startOf(end)).deleteContents();

  const [first, last] = [lineAt(region, startOf(start)), lineAt(region, startOf(end))];
  const [firstBlank, lastBlank] = [first.nodes.every(isBlank), last.nodes.every(isBlank)];
  if (first.container === last.container && first.nodes[0] === last.nodes[0]) {
    select(startOf(start));
  } else if (firstBlank && !lastBlank && !stopsShort) {
    dropLine(region, first);
    select(startOf(end));
    return;
  } else if (lastBlank) {
    dropLine(region, last);
    select(startOf(start));
  } else if (stopsShort) {
    select(startOf(start));
  } else {
    joinLines(region, first, last);
    return;
  }
  if (first.container !== region && firstBlank) {
    holdOpen(first.container);
    select({ node: first.container, offset: 0 });
  }
}

function partBefore({ nodes }: Line, point: Point): DocumentFragment {
  const range = rangeBetween(point);
  if (nodes[0]) range.setStartBefore(nodes[0]);
  return range.cloneContents();
}

function joinLines(region: HTMLElement, first: Line, last: Line): void {
  const [seam, moved] = [first.nodes[first.nodes.length - 1], last.nodes[0]];
  // Source formatting at the seam wasn't visible, and would now show as a space.
  if (seam instanceof Text) seam.data = seam.data.replace(/[ \t]*\n[ \t\n]*$/, "");
  if (moved instanceof Text) moved.data = moved.data.replace(/^[ \t]*\n[ \t\n]*/, "");
  seam.after(...last.nodes);
  if (seam.nodeName === "BR") seam.remove();
  dropLine(region, { container: last.container, nodes: [] });
  const caret = new Range();
  caret.setStartBefore(moved);
  select(startOf(caret));
}

function dropLine(region: HTMLElement, { container, nodes }: Line): void {
  if (container === region || container.matches("td,th") || !isBlank(container)) {
    for (const node of nodes) if (node instanceof Element) node.remove();
    return;
  }
  const [above, below] = [container.previousElementSibling, container.nextElementSibling];
  removeBlock(region, container);
  // A list that was cut in two by this line is one again.
  if (above?.matches("ul,ol") && below instanceof HTMLElement && emptyCopy(above).isEqualNode(below.cloneNode())) {
    if (isSpace(above.lastChild)) above.lastChild.remove();
    above.append(...below.childNodes);
    removeBlock(region, below);
  }
}

/** Deletes the selection, and gives the caret that is left. */
export function clearSelection(region: HTMLElement): Point | undefined {
  const range = selectionIn(region);
  if (range && !range.collapsed) {
    if (reachOf(region, range) === "blocks") deleteAcross(region, range);
    else document.execCommand("delete");
  }
  const left = selectionIn(region);
  return left && intoContent(startOf(left));
}
