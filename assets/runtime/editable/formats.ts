/** What the selected lines are: paragraphs, headings, items, a quotation or code. */
import { element } from "../ui/dom";
import {
  BLOCK,
  CELL,
  contentStart,
  emptyParagraph,
  HEADING,
  holdOpen,
  intoContent,
  isAtEdge,
  isBlank,
  lineAt,
  PARAGRAPH,
  removeBlock,
  retag,
} from "./blocks";
import { endOf, keepingSelection, type Point, rangeBetween, select, selectionIn, startOf } from "./caret";
import { dropLineBreak, itemAt, kindOf, type ListKind, lift, makeItems, splitAfter } from "./lists";
import { paragraphAtCaret, splitsAt } from "./paragraphs";
import { closestWithin } from "./region";

/** The innermost block at the start of the selection. */
export function blockAtCaret(region: HTMLElement, selector = BLOCK): HTMLElement | undefined {
  const range = selectionIn(region);
  return range && closestWithin(region, intoContent(startOf(range)).node, selector);
}

/** Changes the paragraphs, headings and items of which something is selected, and keeps the selection. */
export function changeLines(region: HTMLElement, change: (blocks: HTMLElement[]) => void): void {
  const range = selectionIn(region);
  if (!range) return;
  let [start, end] = [intoContent(startOf(range)), intoContent(endOf(range))];
  if (!splitsAt(region, start)) return;
  const wasCollapsed = range.collapsed;
  const [first, caret] = paragraphAtCaret(region, start);
  start = caret;
  if (wasCollapsed || !end.node.isConnected || end.node === region) end = caret;
  select(start, end);
  const extent = selectionIn(region) as Range;
  const last = lineAt(region, end);
  const stopsShort = last.container !== first && isAtEdge(last, end, "before");
  const others = [...(wasCollapsed ? [] : region.querySelectorAll<HTMLElement>(PARAGRAPH))].filter(
    (block) =>
      block !== first &&
      extent.isPointInRange(block, 0) &&
      !(stopsShort && block === last.container) &&
      block.closest(CELL) === first.closest(CELL),
  );
  // An item whose text is in a paragraph of its own counts once, as the item.
  const lines = [first, ...others].map((block) => {
    const parent = block.parentElement as HTMLElement;
    return parent !== region && parent.matches("li") && parent.firstElementChild === block && block.matches("p")
      ? parent
      : block;
  });
  keepingSelection(extent, () => change([...new Set(lines)].filter((block) => !block.matches("dt,dd"))));
}

/** Takes items out of all the lists around them. The last goes first, so that the others need not move each time. */
function outOfLists(region: HTMLElement, blocks: HTMLElement[]): HTMLElement[] {
  const out = (block: HTMLElement): HTMLElement =>
    itemAt(region, { node: block, offset: 0 }) === block ? out(lift(region, block)) : block;
  return blocks.toReversed().map(out).reverse();
}

export function setTag(region: HTMLElement, tag: string): void {
  changeLines(region, (blocks) => {
    const lines = outOfLists(region, blocks);
    for (const line of lines) if (line.matches(`p,${HEADING}`)) retag(line, tag);
  });
}

/** Makes the lines a list. If they are that kind of list, it takes them out of it. */
export function toggleList(region: HTMLElement, kind: ListKind): void {
  changeLines(region, (blocks) => {
    if (!blocks.every((block) => kindOf(block) === kind)) return void makeItems(region, blocks, kind);
    if (region.matches("ul,ol")) return void makeItems(region, blocks, region.localName as ListKind);
    outOfLists(region, blocks);
  });
}

/** The outermost list that an item is in. Any other block stands for itself. */
function withList(region: HTMLElement, block: HTMLElement): HTMLElement {
  const parent = block.parentElement as HTMLElement;
  return parent !== region && parent.matches("ul,ol,li") ? withList(region, parent) : block;
}

export function toggleQuote(region: HTMLElement): void {
  changeLines(region, (lines) => {
    const blocks = [...new Set(lines.map((line) => withList(region, line)))].filter((block) => !block.matches("li"));
    const isQuoted = ({ parentElement }: Element): boolean =>
      parentElement !== region && !!parentElement?.matches("blockquote");
    if (blocks.length && isQuoted(blocks[0])) {
      for (const block of blocks.filter(isQuoted).reverse()) leaveQuote(region, block);
      return;
    }
    let quote: HTMLElement | undefined;
    for (const block of blocks.filter((each) => !isQuoted(each))) {
      if (quote?.nextElementSibling !== block)
        quote = block.insertAdjacentElement("beforebegin", element("blockquote")) as HTMLElement;
      quote.append(block);
    }
  });
}

function leaveQuote(region: HTMLElement, block: HTMLElement): void {
  const quote = block.parentElement as HTMLElement;
  const rest = splitAfter(block);
  dropLineBreak(block);
  quote.after(block, ...(rest ? [rest] : []));
  if (!quote.firstElementChild && isBlank(quote)) removeBlock(region, quote);
}

/** The text of a block, with its line breaks. */
export function linesOf(node: Node, isCode: boolean): string {
  if (node instanceof Text) return isCode ? node.data : node.data.replace(/\s*\n\s*/g, " ");
  return node.nodeName === "BR" ? "\n" : [...node.childNodes].map((child) => linesOf(child, isCode)).join("");
}

export function codeBlock(text: string, language?: string): HTMLElement {
  const code = element("code", { className: language ? `language-${language}` : undefined }, text || undefined);
  if (/(^|\n)$/.test(text)) code.append(element("br"));
  return element("pre", {}, code);
}

export function toggleCode(region: HTMLElement, language?: string): void {
  const old = blockAtCaret(region, "pre");
  if (old) {
    const lines = linesOf(old, true).replace(/\n$/, "").split("\n");
    const paragraphs = lines.map((line) => (line.trim() ? element("p", {}, line) : emptyParagraph()));
    old.replaceWith(...paragraphs);
    select(contentStart(paragraphs[0]));
    return;
  }
  let end: Point | undefined;
  changeLines(region, (blocks) => {
    // Code is only text, so a line with a picture stays as it is.
    const lines = outOfLists(region, blocks).filter((line) => line.matches(`:is(p,${HEADING}):not(:has(img))`));
    if (!lines.length) return;
    const text = lines.map((line) => linesOf(line, false).trim()).join("\n");
    const block = codeBlock(text, language);
    if (lines[0].id) block.id = lines[0].id;
    lines[0].before(block);
    for (const line of lines) removeBlock(region, line);
    end = { node: block.firstChild as Node, offset: text ? 1 : 0 };
  });
  if (end) select(end);
}

/** Puts a block in place of an empty line, or else after the line. */
export function insertBlock(region: HTMLElement, added: HTMLElement): void {
  changeLines(region, ([line]) => {
    if (!line) return;
    if (isBlank(line) && line.matches("p")) line.before(added);
    else if (isBlank(line)) retag(outOfLists(region, [line])[0], "p").before(added);
    else withList(region, line).after(added);
  });
}

/** Puts the caret in the paragraph on one side of a block. It makes one unless an empty one is there. */
export function startLineBeside(block: Element, side: "before" | "after"): void {
  const neighbour = side === "after" ? block.nextElementSibling : block.previousElementSibling;
  const line =
    neighbour instanceof HTMLElement && neighbour.matches("p") && isBlank(neighbour) ? neighbour : emptyParagraph();
  if (line !== neighbour) block[side](line);
  holdOpen(line);
  select(contentStart(line));
}

/** Swaps the selected blocks, items or rows with their neighbour. */
export function moveBlock(region: HTMLElement, down: boolean): void {
  const range = selectionIn(region);
  let first = blockAtCaret(region, "tr") ?? blockAtCaret(region, "li") ?? blockAtCaret(region);
  if (!range || !first) return;
  const end = intoContent(endOf(range));
  while (!first.parentElement?.contains(end.node)) first = first.parentElement as HTMLElement;
  let blocks: Element[] = [first];
  for (let next = first.nextElementSibling; next && range.intersectsNode(next); next = next.nextElementSibling) {
    // A triple click selects up to the start of the next block.
    if (rangeBetween({ node: next, offset: 0 }, end).toString().trim() || !next.contains(end.node)) blocks.push(next);
  }
  const neighbourOf = (all: Element[]): Element | null =>
    down ? all[all.length - 1].nextElementSibling : all[0].previousElementSibling;
  // At the edge of a quotation, the quotation moves.
  while (!neighbourOf(blocks) && blocks[0].parentElement !== region && blocks[0].parentElement?.matches("blockquote")) {
    blocks = [blocks[0].parentElement];
  }
  const neighbour = neighbourOf(blocks);
  if (neighbour?.matches(BLOCK)) keepingSelection(range, () => neighbour[down ? "after" : "before"](...blocks));
}
