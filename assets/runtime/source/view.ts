/** Keeps what the person looks at in its place when a patch changes what lies above. Other browsers do that themselves; WebKit doesn't. */

import { lineOf } from "../caret";
import { childrenOf, own, parentOf } from "./nodes";

const isNeeded = !CSS.supports("overflow-anchor", "auto");

/** Call it before the patch, and its result after. */
export function holdView(): (() => void) | undefined {
  const scroller = isNeeded && scrolledAround(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
  if (!scroller) return undefined;
  const edge = (): number => (scroller === document.scrollingElement ? 0 : boxOf(scroller).top);
  const top = edge();
  const isInView = (element: Element): boolean => {
    const box = boxOf(element);
    const scrollsAlong = (): boolean => !/fixed|sticky/.test(getComputedStyle(element).position);
    return box.height > 0 && box.bottom > top && box.top < innerHeight && scrollsAlong();
  };
  const firstInView = (parent: Element): Element => {
    const child = childrenOf(parent).find((node): node is Element => node instanceof Element && isInView(node));
    return child ? firstInView(child) : parent;
  };
  const caret = getSelection()?.focusNode;
  const line = caret && own(scroller).contains(caret) && lineOf(caret);
  const anchor = line && isInView(line) && boxOf(line).top >= top ? line : firstInView(scroller);
  const before = boxOf(anchor).top - top;
  return () => {
    const { top: now, height } = boxOf(anchor);
    if (anchor !== scroller && height > 0) own(scroller).scrollBy({ top: now - edge() - before, behavior: "instant" });
  };
}

const boxOf = (element: Element): DOMRect => own(element).getBoundingClientRect();

function scrolledAround(node: Node | null): Element | null {
  if (!(node instanceof Element)) return null;
  return own(node).scrollTop > 0 ? node : scrolledAround(parentOf(node));
}
