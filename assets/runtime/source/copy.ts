/**
 * The copy is the file's tree, kept beside the page where no script reaches it. Only the copy is saved.
 * A node of the page that stands for a node of the file is its twin. A node of the page without a twin was
 * rendered. A node of the copy whose twin is not in the page was rendered away.
 */

import type { Batch, Recording } from "../early/recording";
import { setAttribute } from "./attributes";
import { inert } from "./markup";
import { childrenOf, contentOf, isAttached, listAt, own, parentOf } from "./nodes";

/** What the app adds to the root when it serves the page. */
export const SERVED_ATTRIBUTES = ["savetoken", "htmlclaytoken", "documentetag"];

/** Cheap signs that a record is not the parser's, which appends one node at a time. */
const couldBeParsed = (record: MutationRecord): boolean =>
  record.type === "characterData" || (record.addedNodes.length === 1 && record.removedNodes.length === 0);

/** No parser puts an element there, but we put our own. */
const isBesideBody = (parent: Node, child: Node): boolean =>
  parent === document.documentElement && child instanceof Element && !/^(head|body|frameset)$/.test(child.localName);

export class Copy {
  readonly root: Element;
  /** What scripts have done so far, for the caller to take in. */
  readonly earlier: Batch[] = [];
  readonly #twins = new WeakMap<Node, Node>();

  /** Call once the page is parsed. It works out what the parser made from the recording. */
  constructor(private readonly recording: Recording) {
    recording.flush();
    const parsed: MutationRecord[] = [];
    for (const { records, author } of recording.log.splice(0)) {
      const scripted = author === "parser" ? records.filter((record) => !couldBeParsed(record)) : records;
      if (scripted.length > 0) this.earlier.push({ records: scripted, author });
      if (author === "parser") for (const record of records) if (couldBeParsed(record)) parsed.push(record);
    }
    const changes = this.earlier.flatMap(({ records }) => records);
    const original = new Map<Node, Node[]>();
    for (const { type, target } of changes) {
      if (type === "childList") original.set(target, [...(recording.found.get(target) ?? [])]);
    }
    for (const { target, addedNodes } of original.size > 0 ? parsed : []) original.get(target)?.push(...addedNodes);
    recording.found.clear();

    const grow = (node: Node): Node => {
      const twin = this.link(node, inert.importNode(node));
      if (!(node instanceof Element)) return twin;
      const content = own(contentOf(twin));
      for (const child of original.get(node) ?? childrenOf(node)) {
        if (!this.#twins.has(child) && !isBesideBody(node, child)) content.appendChild(grow(child));
      }
      return twin;
    };
    this.root = grow(document.documentElement) as Element;
    inert.documentElement.replaceWith(this.root);
    for (const record of changes.reverse()) this.#takeBack(record);
    for (const name of SERVED_ATTRIBUTES) this.root.removeAttribute(name);
  }

  /** The node of the copy for one of the page, and the other way round. */
  twinOf<T extends Node>(node: T | null | undefined): T | undefined {
    return node ? (this.#twins.get(node) as T | undefined) : undefined;
  }

  /** The twin of a node of the copy, unless it was rendered away. */
  shown<T extends Node>(copied: T): T | undefined {
    const node = this.twinOf(copied);
    return node && isAttached(node) ? node : undefined;
  }

  link<T extends Node>(node: T, copied: T): T {
    this.unlink(copied);
    this.#twins.set(node, copied).set(copied, node);
    if (node instanceof HTMLTemplateElement && copied instanceof HTMLTemplateElement) {
      this.link(node.content, copied.content);
      this.recording.watch(node.content);
    }
    return copied;
  }

  /** Links two equal trees. */
  linkAll(node: Node, copied: Node): void {
    this.link(node, copied);
    const children = childrenOf(node);
    for (const [i, child] of childrenOf(copied).entries()) if (children[i]) this.linkAll(children[i], child);
  }

  unlink(copied: Node): void {
    const node = this.#twins.get(copied);
    if (node) this.#twins.delete(node);
    this.#twins.delete(copied);
  }

  unlinkAll(copied: Node): void {
    this.unlink(copied);
    for (const child of childrenOf(copied)) this.unlinkAll(child);
  }

  /** Gives these nodes of the copy a twin among the rendered children of `parent`, where one is equal. Returns the others. */
  linkEqual(parent: Node, copies: Node[]): Node[] {
    const rendered = new Map<string | null, Node[]>();
    for (const child of childrenOf(parent))
      if (!this.#twins.has(child)) listAt(rendered, own(child).textContent).push(child);
    return copies.filter((copied) => {
      const candidates = rendered.get(own(copied).textContent) ?? [];
      const index = candidates.findIndex((candidate) => own(copied).isEqualNode(candidate));
      if (index >= 0) this.linkAll(candidates.splice(index, 1)[0] as Node, copied);
      return index < 0;
    });
  }

  /** The twin of the nearest sibling in a direction that is a child of `parent`, the twin of the node's own. */
  neighbour(node: Node, side: "previousSibling" | "nextSibling", parent: Node): Node | undefined {
    for (let sibling = own(node)[side]; sibling; sibling = own(sibling)[side]) {
      const twin = this.#twins.get(sibling);
      if (twin && parentOf(twin) === parent) return twin;
    }
    return undefined;
  }

  #takeBack({ type, target, attributeName, attributeNamespace, oldValue }: MutationRecord): void {
    const twin = this.#twins.get(target);
    if (twin instanceof CharacterData && type === "characterData") twin.data = oldValue ?? "";
    if (!(twin instanceof Element) || !attributeName) return;
    const name = own(twin).getAttributeNodeNS(attributeNamespace, attributeName)?.name ?? attributeName;
    setAttribute(twin, name, oldValue);
  }
}
