/** A plain page's scripts ran on the source as it was. This judges whether a patch has left what they did out of date. */

import type { Changes, PageKind } from "../changes";
import { isCode, isUnsaved } from "../regions";
import { closest, elementAt, holds, own, textOf } from "../source/nodes";
import type { Showing } from "../source/showing";

/** Elements that do nothing until a script has found them. */
const WIRED =
  "button:not([onclick], [popovertarget], [command]), input, select, textarea, form, canvas, [role=button], [role=tab]";
const HEADINGS = "h1, h2, h3, h4, h5, h6";
const SHORTEST_ECHO = 3;

export class Staleness implements PageKind {
  /** Selectors for the kinds of element in the source that scripts have changed. */
  readonly #treated = new Set<string>();
  /** The outermost nodes that scripts have made. */
  readonly #made = new Set<Node>();
  #madeLimit = 1000;
  readonly #tables = new WeakSet<Element>();

  constructor(private readonly changes: Changes) {}

  take(records: MutationRecord[]): void {
    const { copy, rendering } = this.changes;
    for (const target of rendering.take(records)) {
      const element = elementAt(target);
      const copied = copy.twinOf(element);
      if (!element || !copied) continue;
      this.#treated.add(selectorFor(copied));
      const table = closest(element, "table");
      if (table) this.#tables.add(table);
    }
    for (const { target, addedNodes, type } of records) {
      if (type === "attributes" || !copy.twinOf(target)) continue;
      for (const node of type === "childList" ? addedNodes : [target]) {
        if (!(node instanceof Element && isUnsaved(node))) this.#made.add(node);
        const moved = node instanceof Element && copy.twinOf(node);
        if (moved) this.#treated.add(selectorFor(moved));
      }
    }
    if (this.#made.size > this.#madeLimit) this.#forgetGone();
  }

  needsReload(showing: Showing): boolean {
    const { added, removed, attributes, texts } = showing;
    const elements = [...added, ...removed].filter((node) => node instanceof Element);
    if (showing.changesScripts || showing.missed.size > 0) return true;
    if (elements.some((element) => holds(element, "script:not([no-reload]), meta[http-equiv], base"))) return true;
    if (![...this.changes.copy.root.querySelectorAll("script")].some(isCode)) return false;

    const isData = (element: Element): boolean =>
      this.#tables.has(closest(element, "table") as Element) || !own(element).isConnected;
    const treated = [WIRED, ...this.#treated].join();
    return (
      attributes.some(([element, name]) => name.startsWith("data-") || !own(element).isConnected) ||
      added.some((node) => node instanceof Element && (holds(node, treated) || isData(node))) ||
      texts.some(([element, text]) => !own(element).isConnected || (/\d/.test(text) && isData(element))) ||
      (elements.some((element) => holds(element, HEADINGS)) &&
        this.#rendered().some((node) => holds(node, 'a[href^="#"]'))) ||
      this.#echoes([...texts.map(([, text]) => text), ...removed.map(textOf)])
    );
  }

  /** Whether scripts have repeated one of these former texts, as a table of contents does. */
  #echoes(texts: string[]): boolean {
    const wanted = texts.map((text) => text.trim()).filter((text) => text.length >= SHORTEST_ECHO);
    if (wanted.length === 0) return false;
    const shown = this.#rendered().map(textOf);
    return wanted.some((text) => shown.some((rendered) => rendered.includes(text)));
  }

  #rendered(): Node[] {
    const { copy } = this.changes;
    // A wrapper around parts of the source shows their text, and has not repeated it.
    const holdsSource = (node: Node): boolean =>
      node instanceof Element && [...own(node).children].some((child) => copy.twinOf(child));
    return [...this.#made].filter((node) => own(node).isConnected && !copy.twinOf(node) && !holdsSource(node));
  }

  #forgetGone(): void {
    for (const node of this.#made) if (!own(node).isConnected) this.#made.delete(node);
    this.#madeLimit = Math.max(this.#madeLimit, this.#made.size * 2);
  }
}

/** Matches the elements that a script would treat like this one. One with an id has no like. */
function selectorFor(copied: Element): string {
  const { localName, classList, parentElement, id } = own(copied);
  const name = CSS.escape(localName);
  if (classList.length > 0) return `${name}.${CSS.escape(classList[0] as string)}`;
  if (id && !own(copied).matches(`${HEADINGS}, section`)) return `#${CSS.escape(id)}`;
  return `${CSS.escape(parentElement ? own(parentElement).localName : "html")} > ${name}`;
}
