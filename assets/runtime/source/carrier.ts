/** Carries changes that are the person's work to the copy, with the rendered parts that they are in. */

import type { Changes } from "../changes";
import { commonEnds } from "../common-ends";
import { intentAt, isUnsaved } from "../regions";
import type { Copy } from "./copy";
import type { Keeper } from "./keeper";
import { piecesInCopy } from "./marked-up";
import { childrenOf, elementAt, isAttached, isBlank, listAt, own, parentOf, remove, textOf } from "./nodes";
import type { Redrawn } from "./redrawn";
import { type Rendering, topOfRendering } from "./rendering";

export class Carrier {
  readonly #copy: Copy;
  readonly #rendering: Rendering;
  /** Hears of each element in which `keep` has saved rendered parts. */
  onKept?: (parent: Node) => void;
  /** The rows of the file that a filter keeps out of a list. */
  hiddenIn?: (list: Node) => Set<Node>;

  constructor(
    private readonly changes: Changes,
    private readonly keeper: Keeper,
    private readonly redrawn: Redrawn,
  ) {
    this.#copy = changes.copy;
    this.#rendering = changes.rendering;
  }

  /** Reports that the copy has changed at this node. */
  raise(node: Node): void {
    this.changes.edited(intentAt(elementAt(node)));
  }

  /** Saves the rendered parts around these nodes. */
  keep(nodes: Node[]): void {
    const arrivals = nodes.reduce((so, node) => this.#adopt(node, so), new Map<Node, Node[]>());
    this.#placeAll(arrivals);
    for (const parent of arrivals.keys()) this.onKept?.(parent);
    this.keeper.placed.clear();
  }

  /** Makes a node rendering after all. */
  takeBack(node: Node): void {
    const twin = this.#copy.twinOf(node);
    if (!twin) return;
    remove(twin);
    this.#copy.unlinkAll(twin);
    this.raise(node);
  }

  /** Notes that the smallest rendered part around a node has to be saved. */
  #adopt(node: Node, arrivals: Map<Node, Node[]>): Map<Node, Node[]> {
    const top = topOfRendering(this.#copy, node);
    if (top) listAt(arrivals, parentOf(top) as Node).push(top);
    return arrivals;
  }

  /** `seeds` are rendered nodes to save along. Returns the nodes that are new to the file, and replace none of its own. */
  carry(records: MutationRecord[], seeds: Node[]): Node[] {
    const arrivals = new Map<Node, Node[]>();
    const departures: Node[] = [];
    const carried = new Map<Node, string[]>();
    for (const record of this.#carryTyping(records)) {
      const { type, target, attributeName, attributeNamespace, oldValue } = record;
      const twin = this.#copy.twinOf(target);
      departures.push(...record.removedNodes);
      if (!twin) {
        this.#adopt(target, arrivals);
      } else if (type === "childList") {
        listAt(arrivals, target).push(...record.addedNodes);
      } else if (twin instanceof CharacterData) {
        twin.data = target.nodeValue as string;
        const parent = parentOf(target);
        if (parent && this.redrawn.split.has(parent)) listAt(arrivals, parent);
      } else if (isUnsaved(target as Element)) {
        if (!isUnsaved(twin as Element)) remove(twin);
      } else if (attributeName && !carried.get(target)?.includes(attributeName)) {
        listAt(carried, target).push(attributeName);
        const name = own(target as Element).getAttributeNodeNS(attributeNamespace, attributeName)?.name;
        this.keeper.attribute(target as Element, name ?? attributeName, oldValue);
      }
    }
    for (const seed of seeds) this.#adopt(seed, arrivals);
    const isFresh = (node: Node): boolean => !this.#copy.twinOf(node);
    const fresh = [...arrivals].flatMap(([parent, nodes]) =>
      this.redrawn.hasOwnData(parent) ? [] : nodes.filter(isFresh),
    );
    this.#placeAll(arrivals, new Set(departures));
    for (const node of departures.flatMap((departed) => this.keeper.sourceIn(departed))) {
      const twin = this.#copy.twinOf(node);
      const isGone = !isAttached(node) || !this.keeper.isSaved(node);
      if (!twin || !isGone || this.keeper.placed.has(node)) continue;
      remove(twin);
      if (!this.keeper.absent.noteOf(node)) this.keeper.absent.note(node);
    }
    this.keeper.placed.clear();
    return fresh;
  }

  /** Carries typing to the source's own text, also where a script has marked that up. Returns the other records. */
  #carryTyping(records: MutationRecord[]): MutationRecord[] {
    for (const { target } of records) this.raise(target);
    const [first] = records;
    const node = first?.target;
    if (!(node instanceof Text) || records.some(({ target }) => target !== node)) return records;
    const old = first?.oldValue ?? "";
    const { head, tail } = commonEnds(old, node.data);
    const pieces = piecesInCopy(this.#copy, { node, from: head, to: old.length - tail }, old);
    for (const [i, { node: twin, from, to }] of pieces?.entries() ?? []) {
      twin.replaceData(from, to - from, i === 0 ? node.data.slice(head, node.length - tail) : "");
    }
    return pieces ? [] : records;
  }

  #placeAll(arrivals: Map<Node, Node[]>, moved = new Set<Node>()): void {
    for (const [parent, nodes] of arrivals) {
      const twin = this.#copy.twinOf(parent) as Node;
      if (this.keeper.keptWhole.has(parent)) continue;
      if (this.redrawn.highlighted.has(parent) && isOnlyText(parent as Element)) {
        twin.textContent = textOf(parent);
        continue;
      }
      if (parent instanceof HTMLTextAreaElement) {
        if (!parent.hasAttribute("persist")) twin.textContent = parent.defaultValue;
        continue;
      }
      this.redrawn.highlighted.delete(parent);
      this.redrawn.note(parent);
      const redrawn = this.redrawn.in(parent);
      const children = new Set(nodes);
      if (this.redrawn.split.delete(parent) || redrawn.length > 0) {
        // The person has worked on the new form, so that takes the old one's place.
        const hidden = this.hiddenIn?.(parent);
        for (const copied of [...redrawn, ...this.#rendering.missingIn(parent).filter(isBlank)])
          if (!hidden?.has(copied)) remove(copied);
        for (const child of childrenOf(parent)) {
          const copied = this.#copy.twinOf(child);
          if (!copied) children.add(child);
          else if (copied instanceof Text && copied.data !== child.nodeValue) copied.data = child.nodeValue as string;
        }
      }
      this.keeper.place(parent, children, moved);
    }
    this.keeper.keptWhole.clear();
  }
}

/** A `<br>` at the very end only holds an empty last line open. */
function isOnlyText(code: Element): boolean {
  const [part, another] = code.querySelectorAll("br, div, img");
  if (!part) return true;
  const rest = new Range();
  rest.selectNodeContents(code);
  rest.setStartAfter(part);
  return !another && part.localName === "br" && rest.toString() === "";
}
