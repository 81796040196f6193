/**
 * Splitting paragraphs. The browser would do it by copying their content with its
 * computed styles; moving the nodes keeps the author's markup as it was.
 */
import { element } from "../ui/dom";
import { boxOf, contentStart, emptyCopy, holdOpen, isAtEdge, isBlank, lineAt, PARAGRAPH, paragraphAt } from "./blocks";
import { keepingSelection, type Point, rangeBetween, select, selectionIn, startOf } from "./caret";
import { addBox } from "./checklists";
import { splitInline } from "./marks";
import { hasToken, holdsParagraphs } from "./region";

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
  return [paragraph, range ? startOf(range) : contentStart(paragraph)];
}

export function contentBefore(block: Element, point: Point): DocumentFragment {
  return rangeBetween(contentStart(block), point).cloneContents();
}

/** An empty block to go beside `block`: another item, or a paragraph. */
export function blockLike(block: HTMLElement, keepsKind = block.matches("p,li,dt,dd")): HTMLElement {
  const fresh = keepsKind ? emptyCopy(block) : element("p");
  fresh.removeAttribute("value");
  if (boxOf(block)) addBox(fresh, boxOf(block));
  return fresh;
}

/** Moves what follows `point` in `block` to a new block after it. Either may be left empty. */
export function splitOff(block: HTMLElement, point: Point): HTMLElement {
  const isAtEnd = isBlank(rangeBetween(point, { node: block, offset: block.childNodes.length }).cloneContents());
  const tail = isAtEnd ? blockLike(block) : blockLike(block, true);
  block.after(tail);
  if (isAtEnd) return tail;
  const { offset } = splitInline(block, point);
  const rest = [...block.childNodes].slice(offset);
  const [first] = rest;
  if (first instanceof Text) first.deleteData(0, first.data.search(/[^ \t\n]|$/));
  tail.append(...rest);
  return tail;
}

/** Enter. */
export function splitParagraph(region: HTMLElement, at: Point): void {
  const [block, caret] = paragraphAtCaret(region, at);
  if (!isBlank(block) && isBlank(contentBefore(block, caret))) {
    // The text stays in its element, with its id.
    const above = blockLike(block, block.matches("li,dt,dd"));
    block.before(above);
    holdOpen(above);
    select(caret);
    return;
  }
  const line = lineAt(region, caret);
  const { node, offset } = caret;
  // The space that was typed before Enter would only trail in the source.
  const trails = node instanceof Text && /\S $/.test(node.data.slice(0, offset));
  const endsLine = isAtEdge(line, caret, "after");
  const below = endsLine && block.matches("li") ? line.nodes.at(-1)?.nextSibling : undefined;
  const first = below instanceof Element ? below.querySelector<HTMLElement>(":scope:is(ul,ol) > li") : null;
  // Under an item with a list of its own, the next line is that list's first.
  const tail = first ? blockLike(first) : splitOff(block, caret);
  first?.before(tail);
  if (trails) node.deleteData(offset - 1, 1);
  holdOpen(block);
  holdOpen(tail);
  select(contentStart(tail));
}
