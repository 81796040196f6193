/** What an `editable` element is and what it may hold. */
import { elementAt } from "../source/nodes";

export const REGION = "[editable]";

const HOLDS_PARAGRAPHS =
  "div,section,article,main,aside,header,footer,nav,body,blockquote,figure,figcaption,details,li,dd,td,th";
const HOLDS_ONLY_PHRASES = "p,h1,h2,h3,h4,h5,h6,pre,dt,button,summary";

/** The region in which typing at `target` lands. A form control inside a region is not part of it. */
export function regionOf(target: EventTarget | null): HTMLElement | undefined {
  const element = target instanceof Node ? elementAt(target) : null;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return undefined;
  if (element.matches("input,textarea,select")) return undefined;
  return element.closest<HTMLElement>(REGION) ?? undefined;
}

export function hasToken(region: Element, token: "single-line" | "no-toolbar" | "toolbar-on-select"): boolean {
  return region.matches(`[editable~="${token}"]`);
}

/** Whether paragraphs and lists inside the region would still be there after parsing the saved file. */
export function holdsParagraphs(region: Element): boolean {
  const container = region.matches(HOLDS_PARAGRAPHS) || region.localName.includes("-");
  return container && !hasToken(region, "single-line") && !region.closest(HOLDS_ONLY_PHRASES);
}

/** The closest match around `node` that is inside the region, and not the region itself. */
export function closestWithin(region: Element, node: Node, selector: string): HTMLElement | undefined {
  const found = elementAt(node)?.closest<HTMLElement>(selector);
  return found && found !== region && region.contains(found) ? found : undefined;
}
