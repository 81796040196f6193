/** Makes twins of the editors and `persist` controls that a library has drawn, and those that its template has once. */

import type { Changes } from "../changes";
import { CONTROLS, type Control, isPersisted, readState } from "./controls";
import type { Copy } from "./copy";
import { twinnedAround } from "./marked-up";
import { childrenOf, isBlank, own, parentOf, TAKES_WORK, textOf } from "./nodes";
import { keptStateOf, RestoredControls } from "./restored-controls";
import { rowsOf } from "./row-marks";
import type { Showing } from "./showing";
import {
  hasModel,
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
  readonly #restored: RestoredControls;

  constructor(
    private readonly changes: Pick<Changes, "copy" | "rendering" | "recording">,
    private readonly templates: Templates,
  ) {
    this.#copy = changes.copy;
    this.#restored = new RestoredControls(changes.copy, changes.recording);
    changes.rendering.repeatedIn = repeatedIn;
    for (const source of this.#copy.root.querySelectorAll(TAKES_WORK)) this.#firstTexts.set(source, textOf(source));
    const restore = (): void => void setTimeout(() => this.#restoreModels());
    if (document.readyState === "complete") restore();
    else addEventListener("load", restore);
  }

  /** Takes changes that are not the person's work. */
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

  /** A library sets a control from its own data, whatever the file has. So it hears of the file's state as of a change. */
  #restoreModels(): void {
    if (this.changes.recording.causes?.actedAt !== undefined) return;
    for (const select of document.querySelectorAll("select[persist]")) this.#restoreChoice(select);
    for (const control of document.querySelectorAll<Control>(CONTROLS)) {
      const twin = this.#copy.twinOf(control);
      if (!twin || !hasModel(twin.closest("select") ?? twin) || !hasState(twin) || !isPersisted(control)) continue;
      // Vue leaves a radio button as the file has it, and its own data as it was.
      if (control.matches("[type=radio]")) this.#restored.tellSoon(twin);
      else this.#restored.restore(control, twin, keptStateOf(control) as string | boolean);
    }
    this.#restored.announce();
  }

  #restoreChoice(select: Element): void {
    const twin = select instanceof HTMLSelectElement ? this.#copy.twinOf(select) : undefined;
    const isNamed = ({ value }: HTMLOptionElement): boolean => value === twin?.getAttribute("value");
    if (twin?.hasAttribute("persist") && [...(select as HTMLSelectElement).options].some(isNamed))
      this.#restored.tellSoon(twin);
  }

  /** A library that didn't hear of an outside edit of its control would set that back. */
  takePatch({ changed }: Showing): void {
    for (const control of changed) {
      this.#restoreChoice(control);
      const twin = this.#copy.twinOf(control);
      if (!twin || !isPersisted(control) || !hasModel(twin.closest("select") ?? twin)) continue;
      if (!control.matches("option, [type=radio]") || hasState(twin as Control)) this.#restored.tellSoon(twin);
    }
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
    if (!isInstance(part, source) || !hasLook(part, look)) return false;
    return [this.#firstText(source), plainText(source)].some((text) => literalsShown(text, plainText(part)));
  }

  #isOutdated(part: Element, source: Element): boolean {
    return plainText(part) !== plainText(source) && plainText(part) === this.#firstText(source);
  }

  /** What was written there since the library read the file is shown again. */
  #adopt(part: Element, source: Element): void {
    const { recording } = this.changes;
    if (this.#isOutdated(part, source) && syntaxIn(childrenOf(source)).size === 0) {
      own(part).replaceChildren(...childrenOf(source).map((child) => child.cloneNode(true)));
      recording.skip();
    }
    this.#pair(part, source);
    const controls = part instanceof HTMLSelectElement ? [...part.options] : [part];
    for (const control of recording.causes?.actedAt === undefined ? [] : controls) {
      const twin = this.#copy.twinOf(control) as Control | undefined;
      if (!twin || !isPersisted(control)) continue;
      if (!hasModel(source)) readState(control, twin);
      else if (hasState(twin)) this.#restored.restore(control, twin, keptStateOf(control) as string | boolean);
    }
    if (recording.causes?.actedAt !== undefined) this.#restoreChoice(part);
    this.#restored.announce();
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

/** Whether the file says what a control holds. */
function hasState(twin: Control): boolean {
  if (twin instanceof HTMLOptionElement) return twin.hasAttribute("selected");
  if (twin instanceof HTMLTextAreaElement) return twin.defaultValue !== "";
  return twin.type === "checkbox" || twin.hasAttribute(twin.type === "radio" ? "checked" : "value");
}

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
    const hasDirective = isFixed && own(child).getAttributeNames().some(isDirective);
    return isFixed && !hasDirective && !isFilled(child) && !repeated.has(child) ? fixedTextsIn(child) : [];
  });
}

function hasLook(part: Element, { attributes, texts, depth }: Look): boolean {
  if (!attributes.every(([name, value]) => own(part).getAttribute(name) === value)) return false;
  let block: Node = part;
  for (let level = 0; level < depth; level++) block = parentOf(block) ?? block;
  const shown = texts.length > 0 ? plainText(block) : "";
  return texts.every((text) => shown.includes(text));
}
