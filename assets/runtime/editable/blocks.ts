/** Blocks, and the lines of inline content in them. */
import { theWork } from "../saving";
import { keepsSpaces } from "../source/nodes";
import { element } from "../ui/dom";
import { type Point, pointAfter, pointBefore, rangeBetween } from "./caret";
import { closestWithin } from "./region";

export const HEADING = "h1,h2,h3,h4,h5,h6";
export const PARAGRAPH = `p,${HEADING},li,dt,dd`;
export const CELL = "td,th";
export const BLOCK = `${PARAGRAPH},address,article,aside,blockquote,caption,details,div,dl,fieldset,figcaption,figure,footer,form,header,hr,main,nav,ol,pre,section,summary,table,tbody,td,tfoot,th,thead,tr,ul`;
export const VISIBLE_WITHOUT_TEXT =
  "img,svg,video,audio,canvas,iframe,object,embed,input,textarea,select,button,hr,table";

/** A run of inline siblings. The box of a checklist's item is not one of them. */
export interface Line {
  container: HTMLElement;
  nodes: ChildNode[];
}

export function isBlock(node: Node | null): boolean {
  return node instanceof Element && node.matches(BLOCK);
}

export function isSpace(node: Node | null): node is Text {
  return node instanceof Text && !/[^ \t\r\n]/.test(node.data);
}

/** Whether the node is only the source's line break and indentation beside a block. */
export function isLayout(node: Node): boolean {
  return isSpace(node) && (isBlock(node.previousSibling) || isBlock(node.nextSibling));
}

/** The box that starts an item of a checklist. */
export function boxOf(item: Element | null | undefined): HTMLInputElement | undefined {
  const box = item?.firstElementChild;
  if (!(box instanceof HTMLInputElement) || box.type !== "checkbox" || item?.localName !== "li") return undefined;
  for (let before = box.previousSibling; before; before = before.previousSibling)
    if (!isSpace(before)) return undefined;
  return box;
}

const isBox = (node: Node): boolean => node instanceof HTMLInputElement && boxOf(node.parentElement) === node;

/** Whether there is nothing to read in `node`. A line break, a comment and an item's box are nothing. */
export function isBlank(node: Node): boolean {
  if (node instanceof Text) return isSpace(node);
  if (node instanceof Element && node.matches(VISIBLE_WITHOUT_TEXT)) return isBox(node);
  for (const child of node.childNodes) if (!isBlank(child)) return false;
  return true;
}

export function lineAt(region: HTMLElement, point: Point): Line {
  const container = closestWithin(region, point.node, BLOCK) ?? region;
  let [before, after] = [
    container.childNodes[point.offset - 1],
    container.childNodes[point.offset],
  ] as (ChildNode | null)[];
  if (point.node !== container) {
    let child = point.node as ChildNode;
    while (child.parentElement && child.parentElement !== container) child = child.parentElement;
    [before, after] = [child.previousSibling, child];
  }
  const nodes: ChildNode[] = [];
  for (; before && !isBlock(before); before = before.previousSibling) nodes.push(before);
  nodes.reverse();
  for (; after && !isBlock(after); after = after.nextSibling) nodes.push(after);
  return { container, nodes: nodes.slice(nodes.findIndex(isBox) + 1) };
}

/** Where a block's text starts. In a checklist that is after the box and its space. */
export function contentStart(block: Element): Point {
  const box = boxOf(block);
  const next = box?.nextSibling;
  if (next instanceof Text) return { node: next, offset: next.data.search(/[^ \t\n]|$/) };
  return box ? pointAfter(box) : { node: block, offset: 0 };
}

/** Where the text of the last line in a block ends. */
export function contentEnd(block: Node): Point {
  let last = block.lastChild;
  while (last && (isSpace(last) || last instanceof Comment)) last = last.previousSibling;
  if (!last || isBox(last)) return contentStart(block as Element);
  if (last instanceof Text) return { node: last, offset: last.data.replace(/\n[ \t\n]*$/, "").length };
  if (last.nodeName === "BR") return pointBefore(last);
  return isBlock(last) && last.nodeName !== "HR" ? contentEnd(last) : pointAfter(last);
}

/** A copy of the part of a line on one side of a point. */
export function partOf({ nodes }: Line, point: Point, side: "before" | "after"): DocumentFragment {
  const range = rangeBetween(point);
  if (nodes.length && side === "before") range.setStartBefore(nodes[0]);
  else if (nodes.length) range.setEndAfter(nodes[nodes.length - 1]);
  return range.cloneContents();
}

/** Whether nothing shows on that side of the point. The last `<br>` of a line doesn't. */
export function isAtEdge(line: Line, point: Point, side: "before" | "after"): boolean {
  const part = partOf(line, point, side);
  const breaks = part.querySelectorAll("br").length;
  const isEmpty = isBlank(part) && !(keepsSpaces(line.container) && part.textContent);
  return isEmpty && breaks <= (side === "after" ? 1 : 0);
}

export function lastBreakIn(nodes: Node[]): Element | undefined {
  return nodes
    .flatMap((node) => (node instanceof Element ? [node, ...node.querySelectorAll("br")] : []))
    .findLast((each) => each.matches("br"));
}

/** The paragraph, heading or list item at `point`. Bare text there is first put in a new paragraph. */
export function paragraphAt(region: HTMLElement, point: Point): HTMLElement {
  const { container, nodes } = lineAt(region, point);
  if (container !== region && container.matches(PARAGRAPH)) return container;
  const paragraph = element(container.matches("ul,ol") ? "li" : "p");
  container.insertBefore(paragraph, nodes[0] ?? container.childNodes[point.offset] ?? null);
  paragraph.append(...nodes);
  holdOpen(paragraph);
  return paragraph;
}

/** Moves a point between blocks, where a browser may report one, or before an item's box, into the nearest content. */
export function intoContent(point: Point): Point {
  const { node, offset } = point;
  const holder = (node instanceof Text ? node.parentElement : node) as Element;
  if (boxOf(holder)) {
    const start = contentStart(holder);
    if (rangeBetween(start).comparePoint(node, offset) < 0) return start;
  }
  if (!(node instanceof Element || isSpace(node))) return point;
  const solid = (from: Node | null, side: "nextSibling" | "previousSibling"): Node | null =>
    from && (isSpace(from) || from instanceof Comment) ? solid(from[side], side) : from;
  const after = solid(node instanceof Text ? node : (node.childNodes[offset] ?? null), "nextSibling");
  const before = solid(node instanceof Text ? node : (node.childNodes[offset - 1] ?? null), "previousSibling");
  if ((before && !isBlock(before)) || (after && !isBlock(after))) return point;
  if (after && after.nodeName !== "HR") return intoContent(contentStart(after as Element));
  return before && !after && before.nodeName !== "HR" ? contentEnd(before) : point;
}

/** Gives a block with an empty first line the `<br>` without which the caret can't enter it. */
export function holdOpen(block: HTMLElement): void {
  const { nodes } = lineAt(block, { node: block, offset: 0 });
  if (!nodes.every(isBlank) || nodes.some((node) => node.nodeName === "BR")) return;
  const last = nodes.at(-1);
  const lineBreak = last instanceof Text && isBlock(last.nextSibling) ? /\n[ \t]*$/.exec(last.data) : null;
  if (lineBreak) last?.after(lineBreak[0]);
  for (const node of nodes) if (!(node instanceof Comment)) node.remove();
  const box = boxOf(block);
  if (box) box.after(" ", element("br"));
  else block.prepend(element("br"));
}

export const emptyParagraph = (): HTMLElement => element("p", {}, element("br"));

/** Removes a block, and any wrapper that this leaves empty. */
export function removeBlock(region: HTMLElement, block: Element): void {
  const parent = block.parentElement;
  block.remove();
  if (parent && parent !== region && !parent.matches(CELL) && !parent.firstElementChild && isBlank(parent)) {
    removeBlock(region, parent);
  }
}

/** Puts an element with another tag, and the same attributes and children, in place of `old`. */
export function retag(old: HTMLElement, tag: string): HTMLElement {
  if (old.localName === tag) return old;
  const fresh = document.createElement(tag);
  for (const attribute of old.attributes) fresh.setAttributeNode(attribute.cloneNode() as Attr);
  theWork()?.noteCopy(old, fresh);
  for (const name of ["start", "reversed", "type", "value"]) fresh.removeAttribute(name);
  old.before(fresh);
  fresh.append(...old.childNodes);
  old.remove();
  return fresh;
}

/** A copy that looks like the original, and is saved without what scripts have done to that for show. */
export function cloneOf(original: Element, deep = false): HTMLElement {
  const copy = original.cloneNode(deep) as HTMLElement;
  theWork()?.noteCopy(original, copy, deep);
  return copy;
}

export function emptyCopy(original: Element): HTMLElement {
  const copy = cloneOf(original);
  dropIds(copy);
  return copy;
}

export function dropIds(copy: Element): void {
  copy.removeAttribute("id");
  copy.removeAttribute("data-id");
}

export function unwrap(wrapper: Element): void {
  wrapper.before(...wrapper.childNodes);
  wrapper.remove();
}
