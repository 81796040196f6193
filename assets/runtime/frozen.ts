/** Keeps the authored contents of `freeze` regions, which are what gets saved. */

import { FROZEN } from "./regions";

const authored = new WeakMap<Element, Element>();
const inert = document.implementation.createHTMLDocument("");

/** A copy of the element as it was when first seen. It never runs, loads or renders anything. */
export function authoredCopy(element: Element): Element {
  if (element.ownerDocument === inert) return element;
  let copy = authored.get(element);
  if (!copy) {
    copy = inert.importNode(element, true);
    authored.set(element, copy);
  }
  return copy;
}

/** Copies each region as soon as the parser has finished it, before the page's next script can change it. */
export function captureWhileParsing(): void {
  const capture = (): void => {
    for (const element of document.querySelectorAll(FROZEN)) {
      if (document.readyState !== "loading" || isFollowed(element)) authoredCopy(element);
    }
  };
  capture();
  if (document.readyState !== "loading") return;
  const parser = new MutationObserver(capture);
  parser.observe(document, { childList: true, subtree: true });
  const finish = (): void => {
    parser.disconnect();
    capture();
  };
  document.addEventListener("readystatechange", finish, { once: true });
}

function isFollowed(node: Node | null): boolean {
  return node !== null && node !== document.body && (node.nextSibling !== null || isFollowed(node.parentNode));
}
