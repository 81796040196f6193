/** A load may draw again what an earlier save has put in the file. The page then shows it once. */

import { MARKUP, type Reads } from "../early/reads";
import type { Copy } from "./copy";
import { childrenOf, isBlank, listAt, markupOf, own, remove, textOf } from "./nodes";

/**
 * Has the nodes that rendering added to an element stand for equal ones of the file, since the new ones have the listeners.
 * That holds for all that a custom element draws, and for two or more different rows. A script that has read the
 * file's nodes means to copy them, as for a carousel.
 */
export function joinRepeats(copy: Copy, reads: Reads, parent: Node): void {
  if (!(parent instanceof Element) || !copy.twinOf(parent)) return;
  const isRead = (node: Node): boolean => reads.of.get(node)?.has(MARKUP) === true || childrenOf(node).some(isRead);
  const { drawn = [], saved = [] } = Object.groupBy(
    childrenOf(parent).filter((child) => !isBlank(child)),
    (child) => (copy.twinOf(child) ? "saved" : "drawn"),
  );
  const isCustom = customElements.get(own(parent).localName) !== undefined;
  if (Math.min(drawn.length, saved.length) < (isCustom ? 1 : 2)) return;
  const byMarkup = new Map<string | null, Node[]>();
  for (const node of saved) listAt(byMarkup, markupOf(node)).push(node);
  const pairs = drawn.flatMap((node) => {
    const old = byMarkup.get(markupOf(node))?.shift();
    return old ? [{ node, old }] : [];
  });
  const texts = new Set(pairs.map(({ node }) => textOf(node).trim()).filter((text) => /\p{L}/u.test(text)));
  if ((isCustom ? pairs.length < drawn.length : texts.size < 2) || isRead(parent)) return;
  for (const { node, old } of pairs) {
    copy.linkAll(node, copy.twinOf(old) as Node);
    remove(old);
  }
}
