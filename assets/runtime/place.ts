/** Follows where the person has scrolled, and what they have filled in, so that a reload can keep it. */

import { loadedFrom, storageKey } from "./address";
import { loadPart } from "./parts";

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export const isField = (node: unknown): node is Field =>
  node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement || node instanceof HTMLSelectElement;

export function isOurs(element: Element): boolean {
  const root = Node.prototype.getRootNode.call(element);
  return root instanceof ShadowRoot && root.host.localName.startsWith("htmlclay-");
}

export class Place {
  /** The path at which the app serves the page. */
  path = loadedFrom().pathname;
  readonly key = storageKey("place");
  readonly filled = new Set<Field>();
  readonly scrolled = new Set<Element>();
  readonly toggled = new Set<Element>();
  /** A plain page's own editors that the person has typed in since the page last saved itself. */
  readonly unsaved = new Set<Element>();
  /** The text in which the person has used an input method or a dead key since their last click. */
  composedIn: Element | undefined;

  constructor(isPlain: boolean, missed: [Event, EventTarget][] = []) {
    const on = (type: string, note: (target: EventTarget | undefined) => void): void => {
      addEventListener(type, (event) => event.isTrusted && note(event.composedPath()[0]), true);
      for (const [event, target] of missed) if (event.type === type) note(target);
    };
    on("input", (target) => {
      if (isField(target) && !isOurs(target)) this.filled.add(target);
      if (isPlain && target instanceof HTMLElement && target.hasAttribute("contenteditable")) this.unsaved.add(target);
    });
    on("compositionstart", (target) => {
      if (target instanceof Element) this.composedIn = target;
    });
    on("pointerdown", () => {
      this.composedIn = undefined;
    });
    on("scroll", (target) => target instanceof Element && this.scrolled.add(target));
    on("toggle", (target) => target instanceof HTMLDetailsElement && this.toggled.add(target));
  }

  /** Returns to where the person was, if this load is a reload of ours. */
  async restore(): Promise<void> {
    try {
      if (!sessionStorage.getItem(this.key)) return;
      (await loadPart("place")).restorePlace(this);
    } catch {
      // Storage is forbidden, or the app has gone.
    }
  }
}
