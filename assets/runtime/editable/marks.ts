/** Bold, italic and the like. Browsers differ in what they write for these, so we move the nodes ourselves. */
import { emptyCopy, isBlock, isLayout, isSpace, lineAt, unwrap } from "./blocks";
import { endOf, type Point, pointAfter, pointBefore, rangeBetween, select, selectionIn, startOf } from "./caret";
import { closestWithin } from "./region";

/** The tag that we write, and all that mean the same. */
export const MARKS = { b: "b,strong", i: "i,em", u: "u", s: "s,del,strike", code: "code" };
export type Mark = keyof typeof MARKS;

/** The marks that the next letters are to have or lack, for as long as the caret stays. */
let pending: { caret: Range; marks: Map<Mark, boolean> } | undefined;

export function pendingMarks(region: HTMLElement): Map<Mark, boolean> | undefined {
  const range = pending && selectionIn(region);
  if (range?.collapsed && range.compareBoundaryPoints(Range.START_TO_START, pending?.caret as Range) === 0) {
    return pending?.marks;
  }
  pending = undefined;
  return undefined;
}

export function markNextLetters(region: HTMLElement, mark: Mark, on: boolean): void {
  const caret = selectionIn(region);
  if (caret) pending = { caret, marks: (pendingMarks(region) ?? new Map()).set(mark, on) };
}

/** Gives a place at the caret that has the pending marks. */
export function applyPendingMarks(region: HTMLElement, caret: Point, marks: Map<Mark, boolean>): Point {
  pending = undefined;
  const node = new Text();
  const { container } = lineAt(region, caret);
  const at = caret.node instanceof Text ? splitInline(caret.node.parentElement ?? container, caret) : caret;
  at.node.insertBefore(node, at.node.childNodes[at.offset] ?? null);
  for (const [mark, on] of marks) {
    if (!on) lift(region, node, MARKS[mark]);
    else if (!closestWithin(region, node, MARKS[mark])) wrap(node, document.createElement(mark));
  }
  return { node, offset: 0 };
}

export function hasMark(region: HTMLElement, mark: Mark): boolean {
  const range = selectionIn(region);
  if (!range) return false;
  const isMarked = (node: Node): boolean => !!closestWithin(region, node, MARKS[mark]);
  if (range.collapsed) return pendingMarks(region)?.get(mark) ?? isMarked(range.startContainer);
  let isAny = false;
  for (const leaf of leavesIn(range)) {
    if (!isSpace(leaf) && !isMarked(leaf)) return false;
    isAny ||= !isSpace(leaf);
  }
  return isAny;
}

/** Cuts the text and the inline elements around `point` in two, and gives the point between the halves in `parent`. */
export function splitInline(parent: Element, point: Point): Point {
  let at = point;
  while (at.node !== parent) {
    const { node, offset } = at;
    const rest = [...node.childNodes].slice(offset);
    if (offset === 0) {
      at = pointBefore(node);
      continue;
    }
    if (node instanceof Text && offset < node.length) node.splitText(offset);
    else if (node instanceof Element && rest.length) node.after(filled(emptyCopy(node), rest));
    at = pointBefore(node);
    at.offset++;
  }
  return at;
}

function filled(wrapper: Element, nodes: Node[]): Element {
  wrapper.append(...nodes);
  return wrapper;
}

/** The texts and pictures of which the range has something. */
function* leavesIn(range: Range): Generator<ChildNode> {
  const walker = document.createTreeWalker(range.commonAncestorContainer);
  const { startContainer, startOffset, endContainer, endOffset } = range;
  walker.currentNode = startContainer.childNodes[startOffset] ?? startContainer;
  for (let node: Node | null = walker.currentNode; node; node = walker.nextNode()) {
    if (range.comparePoint(node, 0) > 0) return;
    if (!(node instanceof Text ? node.length : node instanceof HTMLImageElement) || !range.intersectsNode(node))
      continue;
    const onlyTouches =
      (node === startContainer && startOffset === node.nodeValue?.length) || (node === endContainer && endOffset === 0);
    if (!onlyTouches) yield node as ChildNode;
  }
}

/** Cuts the texts at the ends of the selection, changes each selected piece, and selects them again. */
function forSelected(region: HTMLElement, change: (leaf: ChildNode, all: Set<Node>) => void, skipsEdges = false): void {
  const range = selectionIn(region);
  if (!range) return;
  for (const { node, offset } of [endOf(range), startOf(range)]) {
    if (node instanceof Text && offset > 0 && offset < node.length) node.splitText(offset);
  }
  const leaves = [...leavesIn(range)]
    .filter((leaf) => !isLayout(leaf) && !closestWithin(region, leaf, "pre"))
    .flatMap((leaf) => (skipsEdges && leaf instanceof Text ? withoutEdges(leaf) : [leaf]));
  const all = new Set(leaves);
  for (const leaf of leaves) change(leaf, all);
  const [first, last] = [leaves[0], leaves.at(-1)];
  if (last) select(first instanceof Text ? { node: first, offset: 0 } : pointBefore(first), pointAfter(last));
}

/** Cuts off the source's space at the start and the end of a line, which needs no mark. */
function withoutEdges(text: Text): Text[] {
  const isEdge = (beside: Node | null): boolean => !beside || isBlock(beside) || beside.nodeName === "INPUT";
  const from = isEdge(text.previousSibling) && isBlock(text.parentNode) ? text.data.search(/[^ \t\n]|$/) : 0;
  const to = isEdge(text.nextSibling) ? text.data.replace(/\n[ \t\n]*$/, "").length : text.length;
  if (to <= from) return [];
  if (to < text.length) text.splitText(to);
  return [from > 0 ? text.splitText(from) : text];
}

export function addMark(region: HTMLElement, same: string, pattern: Element): void {
  forSelected(
    region,
    (leaf, all) => {
      if (closestWithin(region, leaf, same)) return;
      const isSelected = (node: Node): boolean =>
        !isBlock(node) &&
        (node.hasChildNodes() ? [...node.childNodes].every(isSelected) : all.has(node) || !node.nodeValue);
      let top = leaf;
      while (top.parentElement && top.parentElement !== region && isSelected(top.parentElement))
        top = top.parentElement;
      for (const inner of top instanceof Element ? top.querySelectorAll(same) : []) unwrap(inner);
      const wrapper = wrap(top, pattern.cloneNode() as Element);
      join(wrapper, wrapper.nextSibling);
      join(wrapper.previousSibling, wrapper);
    },
    true,
  );
}

export function removeMark(region: HTMLElement, same: string): void {
  forSelected(region, (leaf) => {
    lift(region, leaf, same);
    rejoin(region, leaf.parentElement);
  });
}

/** Joins again the other inline elements that lifting has cut in two. */
function rejoin(region: HTMLElement, inline: Element | null): void {
  if (!inline || inline === region || isBlock(inline)) return;
  rejoin(region, inline.parentElement);
  join(inline.previousSibling, inline);
}

function wrap(node: ChildNode, wrapper: Element): Element {
  node.before(wrapper);
  return filled(wrapper, [node]);
}

/** Makes one again of the inline elements that a new line had cut in two. */
export function joinAtSeam(first: Node | null, second: Node | null): void {
  if (!first?.textContent || !second?.textContent || first instanceof HTMLButtonElement) return;
  const [last, next] = [first.lastChild, second.firstChild];
  join(first, second);
  if (last?.nextSibling === next) joinAtSeam(last, next);
}

function join(first: Node | null, second: Node | null): void {
  if (!(first instanceof Element && second instanceof Element) || !emptyCopy(first).isEqualNode(second.cloneNode()))
    return;
  first.append(...second.childNodes);
  second.remove();
}

/** Takes a node out of the elements around it that match, and leaves it in the others. */
function lift(region: HTMLElement, node: ChildNode, selector: string): void {
  for (let mark = closestWithin(region, node, selector); mark; mark = closestWithin(region, node, selector)) {
    const parent = mark.parentElement as Element;
    const around = rangeBetween(pointBefore(node));
    around.selectNode(node);
    splitInline(parent, endOf(around));
    splitInline(parent, pointBefore(node));
    unwrap(closestWithin(region, node, selector) as Element);
  }
}
