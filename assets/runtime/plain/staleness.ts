/** A plain page's scripts ran on the source as it was. This judges whether a patch has changed something that they read. */

import type { Changes, PageKind } from "../changes";
import { ATTRIBUTE, DATASET, END } from "../early/content-reads";
import { ALL, CHILDREN, FIRST, MARKUP, type Reads, TEXT } from "../early/reads";
import { loadedPart } from "../parts";
import { childrenOf, holds, isBlank, own, parentOf, textOf } from "../source/nodes";
import type { Showing } from "../source/showing";

export class Staleness implements PageKind {
  readonly #reads: Reads;
  #hasMeasureChanged: (() => boolean) | undefined;

  constructor(private readonly changes: Changes) {
    this.#reads = changes.recording.reads as Reads;
  }

  take(records: MutationRecord[]): void {
    this.changes.rendering.take(records);
  }

  beforePatch(): void {
    this.#hasMeasureChanged = loadedPart("measures")?.measure();
  }

  needsReload({ changesScripts, missed, added, removed, children, attributes, texts }: Showing): boolean {
    if (changesScripts || missed.size > 0) return true;
    if ([...added, ...removed].some((node) => holds(node, "script:not([no-reload]), meta[http-equiv], base")))
      return true;
    const isStale =
      texts.some((node) => this.hasRead(node)) ||
      attributes.some(([element, name, before]) => this.#hasReadAttribute(element, name, before)) ||
      children.some(([parent, child]) => !isBlank(child) && this.#wouldFind(parent, child)) ||
      (this.#hasMeasureChanged?.() ?? Boolean(this.changes.recording.measures?.size));
    // New custom elements have read their content just now, in the middle of our own code.
    const elements = added.flatMap((node) =>
      node instanceof Element ? [node, ...own(node).querySelectorAll("*")] : [],
    );
    for (const element of elements)
      if (customElements.get(own(element).localName)) this.#reads.of.set(element, new Map([[MARKUP, []]]));
    return isStale;
  }

  /** Whether scripts have read the text that this node is part of. */
  hasRead(node: Node): boolean {
    return this.#around(node).some(([, what]) => what === TEXT || what === MARKUP);
  }

  #hasReadAttribute(element: Element, name: string, before: string | null): boolean {
    const reads = this.#reads.of.get(element);
    const keys = [ATTRIBUTE, ATTRIBUTE + name.toLowerCase(), ...(name.startsWith("data-") ? [DATASET] : [])];
    if (name === "onload" || keys.some((key) => reads?.has(key))) return true;
    const [old, now] = [before, own(element).getAttribute(name)].map((value) => value?.split(/\s+/) ?? []) as [
      string[],
      string[],
    ];
    const prefix = { class: ".", id: "#" }[name];
    const words = [...old, ...now].filter((word) => word && old.includes(word) !== now.includes(word));
    const signs = [`[${name}`, ...(prefix ? words.map((word) => prefix + CSS.escape(word)) : [])];
    return this.#around(element).some(([, what]) => what === MARKUP || signs.some((sign) => what.includes(sign)));
  }

  /** Whether a read would have come out otherwise, now that an element has gained, lost or moved a child. */
  #wouldFind(parent: Node, child: Node): boolean {
    const reads = this.#reads.of.get(parent);
    const isThere = parentOf(child) === parent;
    const isAtEnd = (): boolean => {
      const siblings = childrenOf(parent).filter((sibling) => !isBlank(sibling));
      return siblings[0] === child || siblings.at(-1) === child;
    };
    if (reads?.has(CHILDREN) || (isThere && reads?.has(END) && isAtEnd())) return true;
    const hasText = textOf(child).trim() !== "";
    const wouldChange = ([root, what]: [Node, string]): boolean => {
      if (what === MARKUP || (what === TEXT && hasText)) return true;
      const selector = what.slice(1);
      if (!(child instanceof Element) || what === CHILDREN) return false;
      if (what[0] === FIRST) return own(child).contains(own(root as Element).querySelector(selector));
      if (what[0] !== ALL) return false;
      if (!selector.includes(":scope")) return holds(child, selector);
      return [...own(root as Element).querySelectorAll(selector)].some((found) => own(child).contains(found));
    };
    return this.#around(parent).some(wouldChange) || (!own(child).isConnected && this.#wasUsed(child));
  }

  #wasUsed(node: Node): boolean {
    return this.#reads.of.has(node) || childrenOf(node).some((child) => this.#wasUsed(child));
  }

  /** The reads of a node and of all around it. Scripts keep a template, or a node that they took out, only to copy it. */
  #around(node: Node): [Node, string][] {
    const reads: [Node, string][] = own(node).isConnected ? [] : [[node, MARKUP]];
    for (let at: Node | null = node; at; at = parentOf(at)) {
      for (const what of this.#reads.of.get(at)?.keys() ?? []) {
        // A page reads all of itself only to save or download that.
        if (what !== MARKUP || at !== document.documentElement) reads.push([at, what]);
      }
    }
    return reads;
  }
}
