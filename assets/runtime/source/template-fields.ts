/** Makes twins of the editors and `persist` controls that a library has drawn, where its template has them once. */

import type { Changes } from "../changes";
import { isField } from "../place";
import { Aside } from "./aside";
import type { Copy } from "./copy";
import { twinnedAround } from "./marked-up";
import { childrenOf, isBlank, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { RowFields } from "./row-fields";
import { markOf, rowsOf } from "./row-marks";
import { ScriptedControls } from "./scripted-controls";
import { FIELD_NUMBER } from "./serialize";
import {
  collapsed,
  hasDirective,
  isDirective,
  isFilled,
  isInstance,
  isPlaced,
  literalsIn,
  literalsShown,
  placeholdersIn,
  repeatedIn,
  syntaxIn,
} from "./template-syntax";
import type { Templates } from "./templates";

export class TemplateFields {
  /** The text that elements of the file had when the library read them. It draws that again, whatever they have now. */
  readonly #firstTexts = new WeakMap<Node, string>();
  readonly #copy: Copy;
  readonly #released = new Set<Element>();
  readonly controls: ScriptedControls;
  readonly rows: RowFields;

  constructor(
    private readonly changes: Pick<Changes, "copy" | "rendering" | "recording">,
    private readonly templates: Templates,
    aside = new Aside(changes),
  ) {
    this.rows = new RowFields(changes, aside);
    this.#copy = changes.copy;
    this.controls = new ScriptedControls(changes.copy, changes.rendering, changes.recording);
    this.rows.add([...document.querySelectorAll(`[${FIELD_NUMBER}]`)].filter((field) => this.rows.isShared(field)));
    changes.rendering.repeatedIn = repeatedIn;
    for (const source of this.#copy.root.querySelectorAll(TAKES_WORK)) this.#firstTexts.set(source, textOf(source));
  }

  /** Vue 2 makes one field into the next. Call before anything else sees these changes. */
  release(records: MutationRecord[]): void {
    for (const { target, attributeName } of records) {
      const twin = attributeName === FIELD_NUMBER && this.#copy.twinOf(target);
      if (!twin || markOf(twin, FIELD_NUMBER) === markOf(target, FIELD_NUMBER)) continue;
      this.#copy.unlinkAll(twin);
      this.#released.add(target as Element);
    }
  }

  /** Takes changes that are not the person's work. */
  link(records: MutationRecord[]): void {
    const added = records.flatMap(({ addedNodes }) => [...addedNodes]).filter((node) => node instanceof Element);
    const hasMade = this.templates.maker();
    const made = new Set<Element>();
    for (const part of [...added, ...this.#released].flatMap((one) => [
      one,
      ...own(one).querySelectorAll(TAKES_WORK),
    ])) {
      if (!own(part).isConnected || !own(part).matches(TAKES_WORK)) continue;
      const twin = this.#copy.twinOf(part);
      if (twin ? this.rows.isShared(part) : hasMade(part)) made.add(part);
      if (twin && this.#isOutdated(part, twin) && this.templates.isAround(part)) this.#adopt(part, twin);
    }
    for (const place of new Set([...made].map((part) => twinnedAround(this.#copy, part))))
      this.#linkIn(place as Element);
    this.#released.clear();
    this.rows.unreached.noteDrawn(records);
    if (records.length > 0)
      this.rows.add([...made].filter((part) => !this.#copy.twinOf(part) || this.rows.isShared(part)));
  }

  #linkIn(place: Element): void {
    const sources = drawnOnce(this.#copy.twinOf(place) as Node).filter((one) => !this.#copy.twinOf(one)?.isConnected);
    const looks = new Map(sources.map((source) => [source, lookOf(source)]));
    const kinds = [
      ...Map.groupBy(sources, (one) => JSON.stringify([one.localName, looks.get(one), this.#firstText(one)])).values(),
    ];
    const parts = [...own(place).querySelectorAll(TAKES_WORK)].filter((part) => !this.#copy.twinOf(part));
    const drawn = Map.groupBy(parts, (part) => {
      const fitting = kinds.filter(([source]) => this.#isDrawnFrom(part, source, looks.get(source) as Look));
      return fitting.length === 1 ? fitting[0] : undefined;
    });
    for (const [copies, matches] of drawn) {
      if (copies?.length === matches.length) for (const [i, part] of matches.entries()) this.#adopt(part, copies[i]);
    }
  }

  #firstText(source: Element): string {
    if (!this.#firstTexts.has(source)) this.#firstTexts.set(source, textOf(source));
    return collapsed(this.#firstTexts.get(source) as string);
  }

  #isDrawnFrom(part: Element, source: Element, look: Look): boolean {
    const number = markOf(source, FIELD_NUMBER);
    if (number) return number === markOf(part, FIELD_NUMBER);
    if (!isInstance(part, source) || !hasLook(part, look)) return false;
    return [this.#firstText(source), plainText(source)].some((text) => literalsShown(text, plainText(part)));
  }

  #isOutdated(part: Element, source: Element): boolean {
    return plainText(part) !== plainText(source) && plainText(part) === this.#firstText(source);
  }

  /** What was written there since the library read the file is shown again. */
  #adopt(part: Element, source: Element): void {
    const { recording } = this.changes;
    const isStale = this.#isOutdated(part, source) || (this.#released.has(part) && !isField(part));
    if (isStale && syntaxIn(childrenOf(source)).size === 0) {
      own(part).replaceChildren(...childrenOf(source).map((child) => child.cloneNode(true)));
      recording.skip();
    }
    this.#pair(part, source);
    if (recording.causes?.actedAt !== undefined || document.readyState === "complete") this.controls.restoreIn(part);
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

const plainText = (node: Node): string => collapsed(textOf(node));

/** The editors and controls in an element of the file, but for those of which each item gets its own. */
function drawnOnce(parent: Node): Element[] {
  const repeated = new Set(repeatedIn(parent));
  return rowsOf(parent).flatMap((child) => {
    if (repeated.has(child)) return [];
    return own(child).matches(TAKES_WORK) ? [child, ...drawnOnce(child)] : drawnOnce(child);
  });
}

/** What tells a field from others like it: its attributes, and the fixed texts of the block that comes and goes with it. */
interface Look {
  attributes: string[][];
  texts: string[];
  /** How many levels above it that block is. */
  depth: number;
}

function lookOf(source: Element): Look {
  const attributes = [...own(source).attributes]
    .filter(({ name }) => !isDirective(name) && !/^(class|style|value|checked|key|ref|contenteditable)$/.test(name))
    .flatMap(({ name, value }) => (placeholdersIn(value).length > 0 ? [] : [[name, value]]));
  let depth = 0;
  for (let block: Node | null = source; block instanceof Element; block = parentOf(block), depth++) {
    if (isPlaced(block) || parentOf(block) instanceof DocumentFragment)
      return { attributes, texts: depth > 0 ? fixedTextsIn(block) : [], depth };
  }
  return { attributes, texts: [], depth: 0 };
}

function fixedTextsIn(parent: Node): string[] {
  const repeated = new Set(repeatedIn(parent));
  return childrenOf(parent).flatMap((child) => {
    if (child instanceof Text) return literalsIn(child.data).flatMap(({ text }) => collapsed(text) || []);
    const isFixed = child instanceof Element && !own(child).matches(`${TAKES_WORK}, template, script, style`);
    return isFixed && !hasDirective(child) && !isFilled(child) && !repeated.has(child) ? fixedTextsIn(child) : [];
  });
}

function hasLook(part: Element, { attributes, texts, depth }: Look): boolean {
  if (!attributes.every(([name, value]) => own(part).getAttribute(name) === value)) return false;
  let block: Node = part;
  for (let level = 0; level < depth; level++) block = parentOf(block) ?? block;
  const shown = texts.length > 0 ? plainText(block) : "";
  return texts.every((text) => shown.includes(text));
}
