/** Describes places in the page for a program, which sees only the file. */
import type { Host } from "../host";
import { placeAmongAlike } from "../wire/selector";
import type { Anchor } from "./anchor";

/** What a request is about. */
export interface Target {
  selector: string;
  /** The selected text; empty when a whole element is meant. */
  text: string;
  markup?: string;
  /** A script made it, so the file doesn't have it. */
  scripted?: boolean;
  /** It is no longer in the page. The text is what it last said. */
  gone?: true;
  /** The app puts the lines and the file's own markup in its place. */
  htmlclayPath?: Step[];
}

/** It mirrors target.Step. */
interface Step {
  name: string;
  id: string;
  index: number;
  count: number;
  text: string;
}

const MAX_MARKUP = 2000;
const STEP_TEXT = 80;

export function describe(host: Host, anchor: Anchor): Target {
  anchor.follow();
  const { lastElement: element, saved, text } = anchor;
  const { selector, words } = saved;
  if (!element) return { selector, text: text || words, gone: true };
  const scripted = host.isRendered(element);
  return { selector, text, markup: excerpt(element.outerHTML), scripted, htmlclayPath: pathTo(host, element) };
}

/** The steps from the html element to this one, as far as the source has them. */
export function pathTo(host: Host, element: Element): Step[] {
  const parent = element.parentElement;
  if (!parent) return [];
  const above = pathTo(host, parent);
  if (host.isRendered(element)) return above;
  const place = placeAmongAlike(element, (sibling) => !host.isRendered(sibling));
  const step = { id: element.getAttribute("id") ?? "", ...place };
  return [...above, { ...step, name: element.localName.toLowerCase(), text: sourceText(host, element) }];
}

/** The start of the text that the source has in an element, without white space. */
function sourceText(host: Host, element: Element): string {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    host.isRendered(node) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  let text = "";
  for (let node = walker.nextNode(); node && text.length < STEP_TEXT; node = walker.nextNode()) {
    if (node instanceof Text) text += node.data.replace(/\s+/g, "");
  }
  return Array.from(text.slice(0, 2 * STEP_TEXT))
    .slice(0, STEP_TEXT)
    .join("");
}

function excerpt(markup: string): string {
  return markup.length > MAX_MARKUP ? `${markup.slice(0, MAX_MARKUP).toWellFormed()}…` : markup;
}
