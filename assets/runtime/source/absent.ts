/**
 * Nothing records the changes of a node that is out of the page, such as a deleted or a copied one. So this notes how
 * it was, to tell later changes from what rendering had done to it before.
 */

import { setAttribute } from "./attributes";
import type { Copy } from "./copy";
import { filledChildrenOf } from "./likeness";
import { inert } from "./markup";
import { childrenOf, contentOf, own, remove, textOf } from "./nodes";

export interface Note {
  attributes: Map<string, string>;
  /** Only if the element shows other children than its twin has. */
  content?: unknown[];
  /** The element of the page that this is a copy of. */
  original?: Element;
}

/** An empty copy of a twin, with the tag of the node that it is for. */
function shellOf(twin: Node, node: Node): Node {
  if (own(twin).nodeName === own(node).nodeName) return own(twin).cloneNode();
  const shell = inert.createElement(own(node as Element).localName);
  for (const { name, value } of own(twin as Element).attributes) setAttribute(shell, name, value);
  return shell;
}

export class Absent {
  readonly #notes = new WeakMap<Node, Note>();

  constructor(
    private readonly copy: Copy,
    private readonly isKeptOut: (node: Node) => boolean,
  ) {}

  /** Call while the twins have all the person's work in this node. */
  note(node: Node): void {
    const twin = this.copy.twinOf(node);
    if (node instanceof Element && twin) this.#note(node, twin, this.#notes.get(node)?.original);
    for (const child of childrenOf(node)) this.note(child);
  }

  noteOf(node: Node): Note | undefined {
    return this.#notes.get(node);
  }

  forget(node: Node): void {
    this.#notes.delete(node);
  }

  /** Whether an element still shows its twin's children in the other form that rendering gave them. */
  isAsRendered(element: Element): boolean {
    const { content, original } = this.#notes.get(element) ?? {};
    if (!content) return false;
    // A script may fill in only the original, which it finds first or by its id.
    const isSecond = original && own(original).isConnected && own(element).isConnected;
    if (isSecond && (own(original).hasAttribute("id") || !textOf(this.copy.twinOf(element) as Node).trim()))
      return false;
    const now = this.#contentOf(element);
    return now.length === content.length && now.every((part, i) => part === content[i]);
  }

  /** Gives the copy of an element, with or without its children, a twin like the original's. It loses what is never saved. */
  noteCopy(original: Element, clone: Element, isDeep: boolean): void {
    const clones = new Map<Node, Node>();
    const link = (node: Node, like: Node): void => {
      const twin = this.copy.twinOf(node);
      const twinLike = twin && this.copy.link(like, shellOf(twin, like));
      if (twin && twinLike) clones.set(twin, twinLike);
      const [children, likes] = [childrenOf(node), childrenOf(like)];
      for (const [i, childLike] of likes.entries()) {
        const child = children[i] as Node;
        if (this.copy.twinOf(child) || !this.isKeptOut(child)) link(child, childLike);
        else remove(childLike);
      }
      if (!twin || !twinLike || !(like instanceof Element)) return;
      for (const child of isDeep ? childrenOf(twin) : [])
        own(contentOf(twinLike)).appendChild(clones.get(child) ?? own(child).cloneNode(true));
      this.#note(like, twinLike, this.#notes.get(node)?.original ?? (node as Element));
    };
    link(original, clone);
  }

  #note(element: Element, twin: Node, original?: Element): void {
    const [children, copies] = [childrenOf(element), childrenOf(twin)];
    const isAlike =
      children.length === copies.length &&
      children.every((child, i) => this.copy.twinOf(child) === copies[i] && child.nodeValue === copies[i]?.nodeValue);
    const attributes = new Map([...own(element).attributes].map(({ name, value }) => [name, value]));
    this.#notes.set(element, { attributes, original, content: isAlike ? undefined : this.#contentOf(element) });
  }

  /** Indentation is left out, since a paste changes it. */
  #contentOf(element: Element): unknown[] {
    return filledChildrenOf(element).flatMap((child) =>
      child instanceof Element && this.copy.twinOf(child) ? child : [child, textOf(child).replace(/\s/g, "")],
    );
  }
}
