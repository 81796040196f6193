/** Takes in what scripts do with nobody behind it. None of that reaches the copy, but it changes which nodes are twins. */

import type { Copy } from "./copy";
import { childrenOf, isBlank, own, parentOf, textOf } from "./nodes";

export class Rendering {
  /** Nodes of the page that rendering has changed, each with how often. */
  readonly changes = new WeakMap<Node, number>();
  /** Nodes of the copy whose twins rendering has put other nodes in place of. */
  readonly replaced = new WeakSet<Node>();
  /** Elements of the page that lack some of their twin's children. */
  readonly gapped = new WeakSet<Node>();
  /** The children of an element of the copy that no one node of the page stands for. */
  repeatedIn?: (copied: Node) => Node[];
  readonly #copy: Copy;

  constructor(copy: Copy) {
    this.#copy = copy;
  }

  /** Returns the nodes that were changed. */
  take(records: MutationRecord[]): Set<Node> {
    const targets = new Set<Node>();
    const parents = new Set<Node>();
    for (const { type, target, removedNodes, addedNodes } of records) {
      targets.add(target);
      if (type !== "childList" || !this.#copy.twinOf(target)) continue;
      parents.add(target);
      for (const node of removedNodes) {
        const twin = this.#copy.twinOf(node);
        if (twin) this.gapped.add(target);
        if (twin && (addedNodes.length > 0 || node instanceof Text)) this.replaced.add(twin);
      }
    }
    for (const target of targets) this.changes.set(target, (this.changes.get(target) ?? 0) + 1);
    for (const parent of parents) if (this.gapped.has(parent)) this.#relink(parent);
    return targets;
  }

  /** Takes in an element whose twin has been given children that it doesn't show. */
  lacksChildren(parent: Node): void {
    this.gapped.add(parent);
    this.#relink(parent);
  }

  /** The children of an element's twin that the page doesn't show. */
  missingIn(parent: Node): Node[] {
    const twin = this.#copy.twinOf(parent);
    return twin ? childrenOf(twin).filter((child) => !this.#copy.shown(child)) : [];
  }

  /** Scripts often replace nodes by equal ones, as `innerHTML +=` does. Those stand for the source just as well. */
  #relink(parent: Node): void {
    const missing = this.missingIn(parent);
    if (missing.length === childrenOf(this.#copy.twinOf(parent) as Node).length) {
      for (const copied of missing) this.replaced.add(copied);
    }
    const repeated = new Set(this.repeatedIn?.(this.#copy.twinOf(parent) as Node));
    const left = this.#copy.linkEqual(
      parent,
      missing.filter((copied) => !repeated.has(copied)),
    );
    const rendered = childrenOf(parent).filter((child) => !this.#copy.twinOf(child));
    const [copies, nodes] = [Map.groupBy(left, kindOf), Map.groupBy(rendered, kindOf)];
    for (const [kind, [copied, another]] of copies) {
      const [node, second] = nodes.get(kind) ?? [];
      if (!(copied instanceof Element) || another || !node || second) continue;
      if (!this.replaced.has(copied) || !sharesText(copied, node)) continue;
      this.#copy.link(node, copied);
      this.gapped.add(node);
      this.changes.set(node, 1);
      this.#relink(node);
    }
    if (left.length === 0 && repeated.size === 0) this.gapped.delete(parent);
  }
}

/** The outermost rendered node around one without a twin. */
export function topOfRendering(copy: Copy, node: Node): Node | undefined {
  for (let top = node, parent = parentOf(node); parent; top = parent, parent = parentOf(top)) {
    if (copy.twinOf(parent)) return top;
  }
  return undefined;
}

/** What a selector would tell an element by. */
export function kindOf(node: Node): string {
  if (!(node instanceof Element)) return "";
  const element = own(node);
  return `${element.localName}#${element.getAttribute("id")}.${element.getAttribute("class")}`;
}

function sharesText(copied: Node, node: Node): boolean {
  const text = textOf(node);
  const walker = document.createTreeWalker(copied, NodeFilter.SHOW_TEXT);
  for (let part = walker.nextNode(); part; part = walker.nextNode()) {
    if (!isBlank(part) && !(parentOf(part) instanceof HTMLButtonElement) && text.includes(textOf(part))) return true;
  }
  return false;
}
