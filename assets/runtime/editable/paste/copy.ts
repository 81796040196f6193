/** What a copy, a cut or a drag takes from the page. */

import { theWork } from "../../saving";
import { withPlainSpaces } from "../../source/marked-up";
import { elementAt } from "../../source/nodes";
import { element } from "../../ui/dom";
import {
  BLOCK,
  boxOf,
  CELL,
  cloneOf,
  contentEnd,
  contentStart,
  emptyCopy,
  emptyParagraph,
  HEADING,
  intoContent,
  isAtEdge,
  isBlank,
  isBlock,
  lineAt,
  removeBlock,
} from "../blocks";
import { endOf, type Point, rangeBetween, select, startOf } from "../caret";
import { covers, deleteRange } from "../deleting";
import { joinLists } from "../lists";
import { closestWithin, holdsParagraphs } from "../region";
import { type Cell, columnOf } from "../tables";
import { type Clip, keepClip } from "./own";

/** Puts the range on the clipboard, or in a drag. */
export function copyRange(region: HTMLElement, range: Range, data: DataTransfer): void {
  const whole = wholeBlocks(region, range);
  const blocks = whole ? inLists(region, whole) : partsOf(region, range);
  const shape = whole ? { isWhole: true } : endsOf(region, range, blocks[0]);
  const shown = document.implementation.createHTMLDocument().body;
  for (const block of blocks) shown.append(shown.ownerDocument.importNode(block, true));
  shown.firstElementChild?.setAttribute("data-copy", keepClip({ blocks, ...shape }));
  // Another page of this folder can then work out its own way to the same file.
  for (const linked of shown.querySelectorAll("[href], [src]")) {
    const name = linked.hasAttribute("href") ? "href" : "src";
    linked.setAttribute(name, URL.parse(linked.getAttribute(name) ?? "", document.baseURI)?.href ?? "");
  }
  data.setData("text/html", shown.innerHTML);
  data.setData("text/plain", withPlainSpaces(getSelection()?.toString() ?? ""));
}

/** How a part of some blocks is cut off at its ends. A table's first row gets back the columns that it lacks. */
function endsOf(region: HTMLElement, range: Range, first: HTMLElement | undefined): Omit<Clip, "blocks"> {
  const [start, end] = [intoContent(startOf(range)), intoContent(endOf(range))];
  const cell = first instanceof HTMLTableElement && closestWithin(region, start.node, CELL);
  const skipped = cell && first.rows.length > 1 ? columnOf(cell as Cell) : 0;
  for (let i = 0; i < skipped; i++) first?.querySelector("tr")?.prepend(element("td", {}, element("br")));
  const isInside = (point: Point): boolean =>
    (["before", "after"] as const).every((side) => !isAtEdge(lineAt(region, point), point, side));
  const leavesWords = (point: Point): boolean => {
    const holder = closestWithin(region, point.node, CELL);
    return !!holder && !covers(range, holder);
  };
  const isCut = first instanceof HTMLTableElement ? leavesWords : isInside;
  return { startsInside: isCut(start), endsInside: isCut(end) || isInside(end), skipped };
}

/** Takes the range out. Whole blocks leave no empty line behind. */
export function cutRange(region: HTMLElement, range: Range): void {
  const whole = wholeBlocks(region, range);
  if (!whole) {
    deleteRange(region, range);
    return;
  }
  const place = new Range();
  place.selectNode(whole[0]);
  place.collapse(true);
  const [above, below] = [whole[0].previousElementSibling, whole[whole.length - 1].nextElementSibling];
  const hasNext = !!below && !below.matches("table,pre,hr");
  if (!hasNext && !whole[0].matches("li")) whole[0].before(emptyParagraph());
  const line = hasNext ? below : whole[0].previousElementSibling;
  for (const block of whole) removeBlock(region, block);
  if (!region.firstElementChild)
    region.append(region.matches("ul,ol") ? element("li", {}, element("br")) : emptyParagraph());
  const caret = rangeBetween(
    intoContent(line?.isConnected ? (hasNext ? contentStart(line) : contentEnd(line)) : startOf(place)),
  );
  if (!hasNext) joinLists(above, below);
  select(startOf(caret));
}

/** The neighbouring blocks that the range has all of, if it has nothing else and is more than the words of one line. */
function wholeBlocks(region: HTMLElement, range: Range): HTMLElement[] | undefined {
  const [start, end] = [intoContent(startOf(range)), intoContent(endOf(range))];
  const [first, last] = [lineAt(region, start).container, lineAt(region, end).container];
  if (first === last || !(holdsParagraphs(region) || region.matches("ul,ol"))) return undefined;
  const inner = rangeBetween(start, end);
  let parent = elementAt(inner.commonAncestorContainer) as Element;
  if (parent.matches("table,thead,tbody,tfoot,tr,li") && parent !== region) {
    const outer = parent.closest("table,li") as HTMLElement;
    return outer !== region && region.contains(outer) && covers(inner, outer) ? [outer] : undefined;
  }
  const children = [...parent.childNodes].filter((child) => inner.intersectsNode(child) && !isBlank(child));
  const isUntouched = (child: Node): boolean =>
    child.contains(end.node) &&
    isAtEdge(lineAt(region, end), end, "before") &&
    !rangeBetween({ node: child, offset: 0 }, end).toString().trim();
  let blocks = children.filter((child) => !isUntouched(child)) as HTMLElement[];
  if (!blocks.length || !blocks.every((block) => isBlock(block) && covers(inner, block))) return undefined;
  const all = [...parent.children];
  blocks = all.slice(all.indexOf(blocks[0]), all.indexOf(blocks[blocks.length - 1]) + 1) as HTMLElement[];
  // All that a list, a quotation or a section has stands for that itself.
  while (
    parent !== region &&
    !parent.matches(`${CELL},li`) &&
    blocks.length === parent.children.length &&
    covers(inner, parent)
  ) {
    blocks = [parent as HTMLElement];
    parent = parent.parentElement as Element;
  }
  return blocks;
}

/** Copies of the blocks. Items come in a list like their own. */
function inLists(region: HTMLElement, blocks: HTMLElement[]): HTMLElement[] {
  const copies = blocks.map((block) => copyOf(block) as HTMLElement);
  const list = blocks[0].parentElement ?? region;
  if (!blocks[0].matches("li")) return copies;
  const like = list === region ? element(list.localName as "ul") : emptyCopy(list);
  like.removeAttribute("start");
  like.append(...copies);
  return [like];
}

/** Copies of the parts of the blocks that the range has, inside as much as they need to make sense. */
function partsOf(region: HTMLElement, range: Range): HTMLElement[] {
  const common = elementAt(range.commonAncestorContainer) as Element;
  const block = common.closest(`${BLOCK},[editable]`) as HTMLElement;
  const frame = block.matches("tr,thead,tbody,tfoot") ? (block.closest("table") as HTMLElement) : block;
  const copy = copyOf(frame, range) as HTMLElement;
  const isLine = ![...copy.children].some(isBlock);
  if (isLine) boxOf(copy)?.remove();
  if (
    isLine &&
    frame !== region &&
    (frame.matches("pre") ? copy.textContent.includes("\n") : frame.matches(HEADING) && covers(range, frame))
  )
    return [copy];
  if (frame.matches("table,ul,ol"))
    return [frame === region ? element(frame.localName as "ul", {}, ...copy.childNodes) : copy];
  const blocks: HTMLElement[] = [];
  let line: HTMLElement | undefined;
  for (const child of [...copy.childNodes]) {
    if (isBlock(child)) {
      blocks.push(child as HTMLElement);
      line = undefined;
    } else if (line) {
      line.append(child);
    } else if (isLine || !isBlank(child)) {
      line = element("p", {}, child);
      blocks.push(line);
    }
  }
  return blocks;
}

/** A copy of what the range has of a node. A part of a line comes without what scripts have added to it for show. */
function copyOf(node: Node, range?: Range): Node {
  if (node instanceof Text) {
    const [from, to] = [
      node === range?.startContainer ? range.startOffset : 0,
      node === range?.endContainer ? range.endOffset : node.length,
    ];
    return new Text(node.data.slice(from, to));
  }
  if (!(node instanceof Element)) return node.cloneNode();
  if (!range || !(node.contains(range.startContainer) || node.contains(range.endContainer))) return cloneOf(node, true);
  const copy = cloneOf(node);
  for (const child of node.childNodes) {
    const isBox = child === boxOf(node);
    if (!isBox && !range.intersectsNode(child)) continue;
    if (theWork()?.isKeptOut(child)) continue;
    const part = copyOf(child, range);
    const onlyTouched = (child.hasChildNodes() && !part.hasChildNodes()) || (part instanceof Text && !part.length);
    // The cell in which the range starts marks where the others belong.
    const isFirstCell = child instanceof HTMLTableCellElement && child.contains(range.startContainer);
    if (isFirstCell && onlyTouched) part.appendChild(element("br"));
    if (isFirstCell || !onlyTouched) copy.appendChild(part);
  }
  if (theWork()?.isHighlighted(node) && !copy.querySelector("br")) copy.replaceChildren(copy.textContent);
  return copy;
}
