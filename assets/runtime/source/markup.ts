/** Parses HTML into nodes that never run, load or render anything. */

import { theRecording } from "../early/the-recording";
import { childrenOf, own } from "./nodes";

export const inert = document.implementation.createHTMLDocument("");

/** The nodes that this HTML gives as the contents of an element like `parent`. */
export function parseWithin(parent: Element, html: string): ChildNode[] {
  const { namespaceURI, localName } = own(parent);
  // A new root would make a head and a body.
  const context = inert.createElementNS(namespaceURI, /^(html|form)$/.test(localName) ? "div" : localName);
  context.innerHTML = theRecording().exemptions?.parser?.createHTML(html) ?? html;
  // Where scripts run, as in the page, this element holds text.
  for (const noscript of context.querySelectorAll("noscript")) noscript.textContent = noscript.innerHTML;
  return localName === "noscript" ? [inert.createTextNode(html)] : childrenOf(context);
}
