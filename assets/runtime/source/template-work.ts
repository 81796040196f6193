/** Lets the person write in an editor or a `persist` control that a library has drawn from the file's own, once. */

import type { Changes } from "../changes";
import { commonEnds } from "../common-ends";
import { intentAt } from "../regions";
import { type Control, isPersisted, readState } from "./controls";
import type { Copy } from "./copy";
import { twinnedAround, withPlainSpaces } from "./marked-up";
import { childrenOf, isBlank, own, TAKES_WORK, textOf } from "./nodes";
import { rowsOf } from "./row-marks";
import { isFilledIn, isPlaced, literalsIn, repeatedIn, syntaxIn } from "./template-syntax";
import { isInstance, type Templates } from "./templates";

export class TemplateWork {
  /** The text that elements of the file had when the library read them. It draws that again, whatever they have now. */
  readonly #firstTexts = new WeakMap<Node, string>();
  readonly #copy: Copy;

  constructor(
    private readonly changes: Changes,
    private readonly templates: Templates,
  ) {
    this.#copy = changes.copy;
    changes.rendering.repeatedIn = repeatedIn;
    for (const source of this.#copy.root.querySelectorAll(TAKES_WORK)) this.#firstTexts.set(source, textOf(source));
  }

  /** Makes twins of those that these changes have drawn and the file's own. */
  link(records: MutationRecord[]): void {
    const added = records.flatMap(({ addedNodes }) => [...addedNodes]).filter((node) => node instanceof Element);
    const hasMade = this.templates.maker();
    const places = new Set<Element>();
    for (const part of added.flatMap((element) => [element, ...own(element).querySelectorAll(TAKES_WORK)])) {
      if (!own(part).isConnected || !own(part).matches(TAKES_WORK)) continue;
      const twin = this.#copy.twinOf(part);
      if (!twin && hasMade(part)) places.add(twinnedAround(this.#copy, part) as Element);
      if (twin && this.#isOutdated(part, twin) && this.templates.isAround(part)) this.#adopt(part, twin);
    }
    for (const place of places) this.#linkIn(place);
  }

  #linkIn(place: Element): void {
    const parts = [...own(place).querySelectorAll(TAKES_WORK)].filter((part) => !this.#copy.twinOf(part));
    const sources = drawnOnce(this.#copy.twinOf(place) as Node).filter((one) => !this.#copy.twinOf(one)?.isConnected);
    for (const copies of Map.groupBy(sources, (source) => `${nameOf(source)} ${this.#firstText(source)}`).values()) {
      const matches = parts.filter((part) => this.#isDrawnFrom(part, copies[0] as Element));
      if (matches.length !== copies.length) continue;
      for (const [i, source] of copies.entries()) this.#adopt(matches[i] as Element, source);
    }
  }

  /** Carries typing beside a placeholder to the file's text, which keeps the placeholder. Returns the other records. */
  carryTyping(records: MutationRecord[]): MutationRecord[] {
    const node = records[0]?.target;
    if (!(node instanceof Text) || records.some(({ target }) => target !== node)) return records;
    const [twin, old] = [this.#copy.twinOf(node), records[0]?.oldValue ?? ""];
    if (!twin || !isFilledIn(twin.data, old)) return records;
    const { head, tail } = commonEnds(old, node.data);
    const piece = literalsShown(twin.data, old)?.find(({ from, to }) => from <= head && old.length - tail <= to);
    if (!piece) return records;
    twin.replaceData(piece.at + head - piece.from, old.length - tail - head, node.data.slice(head, node.length - tail));
    this.changes.edited(intentAt(node.parentElement));
    return [];
  }

  #firstText(source: Element): string {
    if (!this.#firstTexts.has(source)) this.#firstTexts.set(source, textOf(source));
    return collapsed(this.#firstTexts.get(source) as string);
  }

  #isDrawnFrom(part: Element, source: Element): boolean {
    if (this.#copy.twinOf(part) || nameOf(part) !== nameOf(source) || !isInstance(part, source)) return false;
    return [this.#firstText(source), plainText(source)].some((text) => literalsShown(text, plainText(part)));
  }

  #isOutdated(part: Element, source: Element): boolean {
    return plainText(part) !== plainText(source) && plainText(part) === this.#firstText(source);
  }

  /** What was written there since the library read the file is shown again. */
  #adopt(part: Element, source: Element): void {
    const { changes } = this;
    if (this.#isOutdated(part, source) && syntaxIn(childrenOf(source)).size === 0) {
      own(part).replaceChildren(...childrenOf(source).map((child) => child.cloneNode(true)));
      changes.recording.skip();
    }
    this.#pair(part, source);
    const controls = part instanceof HTMLSelectElement ? [...part.options] : [part];
    for (const control of changes.recording.causes?.actedAt === undefined ? [] : controls) {
      const twin = this.#copy.twinOf(control);
      if (twin && isPersisted(control)) readState(control, twin as Control);
    }
  }

  /** A library may have dropped comments and white space. */
  #pair(node: Node, copied: Node): void {
    this.#copy.link(node, copied);
    this.changes.rendering.gapped.delete(node);
    const isKept = (child: Node): boolean => !isBlank(child) && !(child instanceof Comment);
    const all = [childrenOf(node), childrenOf(copied)] as const;
    const [nodes, copies] = areAlike(...all) ? all : [all[0].filter(isKept), all[1].filter(isKept)];
    if (areAlike(nodes, copies)) for (const [i, child] of copies.entries()) this.#pair(nodes[i] as Node, child);
    else this.changes.rendering.lacksChildren(node);
  }
}

const areAlike = (nodes: Node[], copies: Node[]): boolean =>
  nodes.length === copies.length &&
  copies.every((copied, i) => !isPlaced(copied) && own(copied).nodeName === own(nodes[i] as Node).nodeName);

const collapsed = (text: string): string => text.replace(/\s+/g, " ").trim();
const plainText = (node: Node): string => collapsed(textOf(node));

const nameOf = (element: Element): string =>
  [own(element).localName, ...["id", "name", "type"].map((name) => own(element).getAttribute(name))].join();

/** The editors and controls in an element of the file, but for those of which each item gets its own. */
function drawnOnce(parent: Node): Element[] {
  const repeated = new Set(repeatedIn(parent));
  return rowsOf(parent).flatMap((child) => {
    if (repeated.has(child)) return [];
    return own(child).matches(TAKES_WORK) ? [child, ...drawnOnce(child)] : drawnOnce(child);
  });
}

/** Where the text around a template's placeholders is in the text that was made from it, if it was. */
function literalsShown(template: string, shown: string): { at: number; from: number; to: number }[] | undefined {
  const [literals, text] = [literalsIn(withPlainSpaces(template)), withPlainSpaces(shown)];
  const pieces = [];
  let to = 0;
  for (const [i, { text: literal, at }] of literals.entries()) {
    const from = i === literals.length - 1 ? text.length - literal.length : text.indexOf(literal, to);
    if (from < to || (i === 0 && from > 0) || !text.startsWith(literal, from)) return undefined;
    to = from + literal.length;
    pieces.push({ at, from, to });
  }
  return pieces;
}
