/** Describes places in the page for a program, which sees only the file. */
import type { Host } from "../host";
import type { Anchor } from "./anchor";

/** What a request is about, as the program gets it. */
export interface Target {
  selector: string;
  /** The selected text; empty when a whole element is meant. */
  text: string;
  /** The lines of the element in the file, from 1, or else those of its nearest ancestor there. */
  line?: number;
  endLine?: number;
  markup?: string;
  /** A script made it, so the file doesn't have it. */
  scripted?: boolean;
  /** It is no longer in the page. The text is what it last said. */
  gone?: true;
}

/** These mirror package target. */
interface Step {
  name: string;
  id: string;
  index: number;
  count: number;
  text: string;
}

interface Place {
  line: number;
  endLine: number;
  markup: string;
  found: boolean;
}

const MAX_MARKUP = 2000;
const STEP_TEXT = 80;

/** Call it once the page is saved. If the app can't tell the lines, the targets go without. */
export async function describe(host: Host, anchors: Anchor[]): Promise<Target[]> {
  for (const anchor of anchors) anchor.follow();
  const elements = anchors.map((anchor) => anchor.element);
  const paths = elements.map((element) => (element ? pathTo(host, element) : []));
  const located = paths.length > 0 ? host.ask<{ places?: Place[] }>({ type: "locate", paths }) : undefined;
  const places = (await located?.catch(() => undefined))?.places ?? [];
  return anchors.map(({ saved: { selector, words }, text }, index) => {
    const element = elements[index];
    if (!element) return { selector, text: text || words, gone: true };
    const place: Place | undefined = places[index];
    const scripted = host.isRendered(element);
    const markup = place?.found && !scripted ? place.markup : excerpt(element.outerHTML);
    return { selector, text, line: place?.line, endLine: place?.endLine, markup, scripted };
  });
}

/** The steps from the html element to this one, as far as the source has them. */
export function pathTo(host: Host, element: Element): Step[] {
  const parent = element.parentElement;
  if (!parent) return [];
  const above = pathTo(host, parent);
  if (host.isRendered(element)) return above;
  const alike = Array.from(parent.children).filter(
    (child) => child.localName === element.localName && !host.isRendered(child),
  );
  const step = { id: element.getAttribute("id") ?? "", index: alike.indexOf(element), count: alike.length };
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
