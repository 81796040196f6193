/** Blocks, the lines of inline content in them, and the source formatting between them. */
import { element } from "../ui/dom";
import { leafAt, type Point } from "./caret";
import { closestWithin } from "./region";

export const PARAGRAPH = "p,h1,h2,h3,h4,h5,h6,li,dt,dd";
export const BLOCK = `${PARAGRAPH},address,article,aside,blockquote,caption,details,div,dl,fieldset,figcaption,figure,footer,form,header,hr,main,nav,ol,pre,section,summary,table,tbody,td,tfoot,th,thead,tr,ul`;
const VISIBLE_WITHOUT_TEXT = "img,svg,video,audio,canvas,iframe,object,embed,input,textarea,select,button,hr,table";

/** A run of inline siblings. */
export interface Line {
  container: HTMLElement;
  nodes: ChildNode[];
}

export function isBlock(node: Node): boolean {
  return node instanceof Element && node.matches(BLOCK);
}

export function isSpace(node: Node | null): node is Text {
  return node instanceof Text && !/[^ \t\r\n]/.test(node.data);
}

/** Whether there is nothing to see in `node`. A line break is nothing. */
export function isBlank(node: Node): boolean {
  if (node instanceof Text) return isSpace(node);
  if (node instanceof Element && node.matches(VISIBLE_WITHOUT_TEXT)) return false;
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
  return { container, nodes };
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

/** Moves a point between blocks, where a browser may report one, into the nearest content. */
export function intoContent(point: Point): Point {
  const next = point.node.childNodes[point.offset] ?? point.node.lastChild;
  if (!next || !isBlock(next)) return point;
  const leaf = leafAt(point);
  const holder = leaf instanceof Text || isBlock(leaf) ? leaf : (leaf.parentNode as Node);
  const length = holder instanceof Text ? holder.length : holder.childNodes.length;
  return { node: holder, offset: point.offset < point.node.childNodes.length ? 0 : length };
}

/** Gives a block with an empty first line the `<br>` without which the caret can't enter it. */
export function holdOpen(block: HTMLElement): void {
  const { nodes } = lineAt(block, { node: block, offset: 0 });
  if (!nodes.every(isBlank) || nodes.some((node) => node.nodeName === "BR")) return;
  for (const node of nodes) if (!(node instanceof Comment)) node.remove();
  block.prepend(element("br"));
}

/** The line break and indentation that `block` has in the source, to give a new neighbour too. */
export function indentOf(block: Node): string {
  const space = block.previousSibling;
  return isSpace(space) ? (/\n[ \t]*$/.exec(space.data)?.[0] ?? "") : "";
}

export function insertAfter(block: Element, ...added: Element[]): void {
  const indent = indentOf(block);
  const fragment = new DocumentFragment();
  for (const next of added) fragment.append(...(indent ? [indent] : []), next);
  block.after(fragment);
}

/** Removes a block with its line of the source, and any wrapper that this leaves empty. */
export function removeBlock(region: HTMLElement, block: HTMLElement): void {
  const parent = block.parentElement;
  if (isSpace(block.previousSibling)) block.previousSibling.remove();
  block.remove();
  if (parent && parent !== region && !parent.matches("td,th") && !parent.firstElementChild && isBlank(parent)) {
    removeBlock(region, parent);
  }
}

/** Puts an element with another tag, and the same attributes and children, in place of `old`. */
export function retag(old: HTMLElement, tag: "p" | "li" | "ul" | "ol"): HTMLElement {
  const fresh = element(tag);
  for (const attribute of old.attributes) fresh.setAttributeNode(attribute.cloneNode() as Attr);
  old.before(fresh);
  fresh.append(...old.childNodes);
  old.remove();
  return fresh;
}

export function emptyCopy(original: Element): HTMLElement {
  const copy = original.cloneNode() as HTMLElement;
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
