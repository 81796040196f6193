/** Picks the person's work out of the changes of a page that saves itself, and carries it to the copy. */

import type { Changes } from "../changes";
import { commonEnds } from "../common-ends";
import type { Author, Causes } from "../early/cause";
import { intentAt, isCode, isFrozen, isUnsaved } from "../regions";
import { Apps, TAKES_WORK } from "./apps";
import { CONTROLS, type Control, isPersisted, stateOf, writeState } from "./controls";
import type { Copy } from "./copy";
import { Keeper } from "./keeper";
import { piecesInCopy } from "./marked-up";
import {
  childrenOf,
  closest,
  elementAt,
  holds,
  isAttached,
  isBlank,
  listAt,
  markupOf,
  own,
  parentOf,
  remove,
  textOf,
} from "./nodes";
import { isTranslated, isTranslation } from "./outsiders";
import { type Rendering, topOfRendering } from "./rendering";

const STATE_ATTRIBUTE = /^(data-|value$|checked$|selected$)/;
/** A node that rendering has changed this often belongs to it, where the author of a change is in doubt. */
const OFTEN = 3;

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const isTyped = (node: Node): boolean => {
  const element = elementAt(node);
  return element instanceof HTMLElement && own(element).isContentEditable;
};

export class Work {
  readonly #copy: Copy;
  readonly #rendering: Rendering;
  readonly #keeper: Keeper;
  readonly #causes: Causes;
  readonly #apps: Apps;
  /** The running action types text. What it redraws is drawn from that, so the next load does it too. */
  #isTyping = false;
  /** The state that controls had until the person first acted, which is rendering. */
  #resting = new WeakMap<Node, string | boolean>();
  /** Nodes of the copy that rendering has drawn again in another form. */
  readonly #redrawn = new WeakSet<Node>();
  /** Code that is only text in the file, and that a highlighter has marked up. */
  readonly #highlighted = new WeakSet<Node>();
  /** Elements in which rendering has split or joined the source's text nodes, so that a twin may have more or less text. */
  readonly #split = new WeakSet<Node>();
  readonly #verdicts = new WeakMap<MutationRecord[], boolean>();

  constructor(private readonly changes: Changes) {
    this.#copy = changes.copy;
    this.#rendering = changes.rendering;
    this.#causes = changes.recording.causes as Causes;
    this.#keeper = new Keeper(changes.copy, this.#causes);
    this.#apps = new Apps(changes.copy, {
      hasOwnData: (parent) => this.#redrawnIn(parent).length > 0,
      hasStored: () => this.#causes.written.length > 0,
      keep: (parent) => {
        this.#placeAll(new Map([[parent, childrenOf(parent).filter((child) => !this.#copy.twinOf(child))]]));
        this.#keeper.placed.clear();
        this.#raise(parent);
      },
    });
    const rest = (): void => {
      this.#resting = new WeakMap(this.#controls().map((control) => [control, stateOf(control)]));
    };
    let hasBegun = this.#causes.actedAt !== undefined;
    // On a slow page, the person may have filled in a control already.
    if (hasBegun) queueMicrotask(() => this.keepControls());
    else rest();
    addEventListener("pageshow", () => hasBegun || rest());
    const begin = ({ type, target, isTrusted }: Event): void => {
      if (!isTrusted || this.#causes.actedAt === undefined) return;
      if (!hasBegun && type !== "change") rest();
      hasBegun = true;
      this.#isTyping = type === "beforeinput" && (isTyped(target as Node) || isPersisted(target as Node));
    };
    for (const type of ["keydown", "pointerdown", "beforeinput", "submit", "change"])
      addEventListener(type, begin, true);
    const noteControl = ({ type, target }: Event): void => {
      if (!(target instanceof Element) || (type !== "reset" && !own(target).hasAttribute("persist"))) return;
      if (this.#causes.actedAt === undefined) return;
      hasBegun = true;
      const keep = (): void => {
        const group =
          target instanceof HTMLInputElement
            ? document.getElementsByName(target.name)
            : own(target).querySelectorAll(CONTROLS);
        for (const control of [target, ...group]) this.#resting.delete(control);
        // Choosing one radio button or option changes the others, with no event for them.
        this.keepControls(own(target).matches("textarea, input:not([type=radio])") ? [target] : undefined);
      };
      // A form resets after its event.
      if (type === "reset") setTimeout(keep);
      else keep();
    };
    for (const type of ["input", "change", "reset"]) addEventListener(type, noteControl, true);
  }

  take(records: MutationRecord[], author: Author): void {
    const concerning = records.filter((record) => this.#concernsFile(record));
    if (author !== "rendering") this.#noteData(concerning);
    const work = new Set(this.#workAmong(concerning, author));
    const changed = this.#rendering.take(concerning.filter((record) => !work.has(record)));
    for (const target of changed) {
      this.#noteRedrawn(target);
      if (author === "rendering") this.#noteDecorations(target);
      const parent = target instanceof Text && this.#copy.twinOf(target) && parentOf(target);
      if (parent && changed.has(parent) && this.#copy.twinOf(parent)) this.#split.add(parent);
    }
    const kept = [...work].filter((record) => !this.#apps.owns(record));
    if (kept.length > 0) this.#carry(kept);
  }

  /** Scripts set the value of a control without any event, so a save looks at them all. */
  keepControls(controls: Element[] = this.#controls()): void {
    if (this.#causes.actedAt === undefined) return;
    for (const control of controls) {
      if (!isPersisted(control) || this.#resting.get(control) === stateOf(control) || !this.#isSaved(control)) continue;
      this.#resting.delete(control);
      if (!this.#copy.twinOf(control)) this.#placeAll(this.#adopt(control, new Map()));
      const twin = this.#copy.twinOf(control) as Control;
      const before = twin.outerHTML;
      writeState(control, twin);
      if (twin.outerHTML !== before) this.#raise(control);
    }
    this.#keeper.placed.clear();
  }

  #controls(): Control[] {
    return [...document.querySelectorAll<Control>(CONTROLS)];
  }

  #raise(node: Node): void {
    this.changes.edited(intentAt(elementAt(node)));
  }

  /** Whether a node is outside of all that stays out of the file, or stays in it as it was written. */
  #isSaved(node: Node): boolean {
    for (let at: Node | null = node; at && at !== document; at = parentOf(at)) {
      if (!(at instanceof Element)) continue;
      if (this.#copy.twinOf(at) ? isUnsaved(at) : this.#keeper.isKeptOut(at)) return false;
      if (at !== node && isFrozen(at) && this.#copy.twinOf(at)) return false;
    }
    return true;
  }

  #concernsFile({ type, target, attributeName, addedNodes, removedNodes }: MutationRecord): boolean {
    if (attributeName && /^(clay|no-save|no-snapshot)$/.test(attributeName))
      return this.#isSaved(parentOf(target) ?? target);
    if (attributeName && !this.#keeper.isSavedAttribute(target as Element, attributeName)) return false;
    if (!this.#isSaved(target)) return false;
    if (type !== "childList") return true;
    if (target instanceof Element && isFrozen(target) && this.#copy.twinOf(target)) return false;
    return [...addedNodes, ...removedNodes].some((node) => this.#copy.twinOf(node) || !this.#keeper.isKeptOut(node));
  }

  /** The block of data in the file that the record changes, if it does. */
  #dataBlock({ type, target }: MutationRecord): Element | undefined {
    const block = type === "attributes" ? null : closest(target, "script");
    return block && !isCode(block) && this.#copy.twinOf(block) ? block : undefined;
  }

  #noteData(records: MutationRecord[]): void {
    const blocks = new Set(records.flatMap((record) => this.#dataBlock(record) ?? []));
    for (const block of blocks) {
      this.#causes.written.push({ before: textOf(this.#copy.twinOf(block) as Node), after: textOf(block) });
    }
  }

  #workAmong(records: MutationRecord[], author: Author): MutationRecord[] {
    // A page may write its data on a timer, but the data is the person's.
    if (author === "rendering")
      return this.#causes.actedAt === undefined ? [] : records.filter((record) => this.#dataBlock(record));
    const byTarget = Map.groupBy(records, ({ target }) => target);
    const translated = isTranslated(this.#copy.root);
    return records.filter((record) => {
      const { target } = record;
      const together = byTarget.get(target) as MutationRecord[];
      if (this.#dataBlock(record) || (author === "person" && record.type !== "attributes" && isTyped(target)))
        return true;
      if (isTranslation(record) || (translated && author === "doubt" && !window.event)) return false;
      if (author === "doubt" && (this.#rendering.changes.get(target) ?? 0) >= OFTEN) return false;
      if (record.type === "childList") return this.#isWorkOnChildren(target, together);
      return this.#copy.twinOf(target) !== undefined || this.#isWorkInRendering(record);
    });
  }

  #isWorkInRendering({ target, attributeName }: MutationRecord): boolean {
    const top = topOfRendering(this.#copy, target);
    if (!top || this.#isTyping) return false;
    const isItsOwnData = this.#redrawnIn(parentOf(top) as Node).length > 0;
    if (this.#causes.written.length > 0 && !isItsOwnData && !holds(top, TAKES_WORK)) return false;
    if (!attributeName || STATE_ATTRIBUTE.test(attributeName)) return true;
    // A class or a style on a rendered widget is only its look, as of a tab that was picked.
    return holds(top, TAKES_WORK) || isItsOwnData;
  }

  #isWorkOnChildren(parent: Node, records: MutationRecord[]): boolean {
    if (!this.#verdicts.has(records)) this.#verdicts.set(records, this.#judgeChildren(parent, records));
    return this.#verdicts.get(records) as boolean;
  }

  #judgeChildren(parent: Node, records: MutationRecord[]): boolean {
    const isNew = (node: Node): boolean => !this.#copy.twinOf(node) && !this.#keeper.isKeptOut(node);
    const added = records.flatMap(({ addedNodes }) => [...addedNodes]);
    const removed = records.flatMap(({ removedNodes }) => [...removedNodes]);
    const gone = new Set(removed);
    const movedIn = added.some((node) => !gone.has(node) && this.#copy.twinOf(node));
    if (movedIn) return true;
    const words = newWords(added.filter(isNew), removed);
    const { written } = this.#causes;
    // New nodes that show what the action has added to the page's data are drawn again by the next load.
    if (words.length > 0 && isMost(words, (word) => written.some((data) => gains(data, word)))) return false;
    const came = new Set(added);
    const isRedraw =
      !this.#copy.twinOf(parent) ||
      removed.some((node) => isNew(node) && !isBlank(node) && !(came.has(node) && !isAttached(node)));
    if (!isRedraw) return true;
    if (this.#isTyping) return removed.some((node) => this.#copy.twinOf(node));
    const top = this.#copy.twinOf(parent) ? undefined : topOfRendering(this.#copy, parent);
    const isItsOwnData = this.#redrawnIn((top && parentOf(top)) ?? parent).length > 0;
    const onlyShowsData =
      written.length > 0 && !words.some((word) => /\p{L}/u.test(word)) && !(top && holds(top, TAKES_WORK));
    if (onlyShowsData && !isItsOwnData) return false;
    const isUnchanged =
      added.length === removed.length &&
      added.every((node, i) => node !== removed[i] && own(node).isEqualNode(removed[i] as Node));
    const isReordered =
      added.every((node) => gone.has(node) && this.#keeper.sourceIn(node).length === 0) &&
      removed.every((node) => came.has(node));
    return !isUnchanged && (!isReordered || isItsOwnData);
  }

  /** Editing moves what a script has put beside a line's text, such as a heading's anchor. That doesn't make it work. */
  #noteDecorations(parent: Node): void {
    const twin = this.#copy.twinOf(parent);
    if (!twin || !closest(parent, "[editable], [contenteditable]") || this.#rendering.gapped.has(parent)) return;
    const children = childrenOf(parent);
    const source = children.filter((child) => this.#copy.twinOf(child));
    const isLine =
      source.some((child) => child instanceof Text && !isBlank(child)) ||
      closest(parent, "h1, h2, h3, h4, h5, h6, p, pre");
    if (!isLine || source.map(textOf).join("") !== textOf(twin)) return;
    for (const child of children) {
      if (child instanceof Element && this.#keeper.sourceIn(child).length === 0 && !holds(child, TAKES_WORK))
        this.#causes.decorations.set(child, markupOf(child));
    }
  }

  #noteRedrawn(parent: Node): void {
    if (!this.#rendering.gapped.has(parent)) return;
    const text = textOf(parent);
    const twin = this.#copy.twinOf(parent) as Node;
    const isOnlyText = childrenOf(twin).every((child) => child instanceof Text);
    if (isOnlyText && closest(parent, "pre, code") && text === textOf(twin)) this.#highlighted.add(parent);
    const shown = text + sourcesIn(parent).join();
    for (const copied of this.#rendering.missingIn(parent)) {
      if (!this.#rendering.replaced.has(copied) || this.#redrawn.has(copied) || isPattern(copied)) continue;
      const words = copied instanceof Element ? [...shownWords(copied), ...sourcesIn(copied)] : [];
      if (copied instanceof Text ? !isBlank(copied) : words.length > 0 && isMost(words, (word) => shown.includes(word)))
        this.#redrawn.add(copied);
    }
  }

  #redrawnIn(parent: Node): Node[] {
    return this.#rendering.gapped.has(parent)
      ? this.#rendering.missingIn(parent).filter((copied) => this.#redrawn.has(copied))
      : [];
  }

  /** Notes that the smallest rendered part around a node has to be saved. */
  #adopt(node: Node, arrivals: Map<Node, Node[]>): Map<Node, Node[]> {
    const top = topOfRendering(this.#copy, node);
    if (top) listAt(arrivals, parentOf(top) as Node).push(top);
    return arrivals;
  }

  #carry(records: MutationRecord[]): void {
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
        if (parent && this.#split.has(parent)) listAt(arrivals, parent);
      } else if (isUnsaved(target as Element)) {
        if (!isUnsaved(twin as Element)) remove(twin);
      } else if (attributeName && !carried.get(target)?.includes(attributeName)) {
        listAt(carried, target).push(attributeName);
        const name = own(target as Element).getAttributeNodeNS(attributeNamespace, attributeName)?.name;
        this.#keeper.attribute(target as Element, name ?? attributeName, oldValue);
      }
    }
    this.#placeAll(arrivals, new Set(departures));
    for (const node of departures.flatMap((departed) => this.#keeper.sourceIn(departed))) {
      const twin = this.#copy.twinOf(node);
      const isGone = !isAttached(node) || !this.#isSaved(node);
      if (twin && isGone && !this.#keeper.placed.has(node)) remove(twin);
    }
    this.#keeper.placed.clear();
  }

  /** Carries typing to the source's own text, also where a script has marked that up. Returns the other records. */
  #carryTyping(records: MutationRecord[]): MutationRecord[] {
    for (const { target } of records) this.#raise(target);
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
      if (this.#highlighted.has(parent) && !holds(parent, ":scope br, :scope div, :scope img")) {
        twin.textContent = textOf(parent);
        continue;
      }
      if (parent instanceof HTMLTextAreaElement) {
        if (!parent.hasAttribute("persist")) twin.textContent = parent.defaultValue;
        continue;
      }
      this.#highlighted.delete(parent);
      this.#noteRedrawn(parent);
      const redrawn = this.#redrawnIn(parent);
      const children = new Set(nodes);
      if (this.#split.delete(parent) || redrawn.length > 0) {
        // The person has worked on the new form, so that takes the old one's place.
        for (const copied of [...redrawn, ...this.#rendering.missingIn(parent).filter(isBlank)]) remove(copied);
        for (const child of childrenOf(parent)) {
          const copied = this.#copy.twinOf(child);
          if (!copied) children.add(child);
          else if (copied instanceof Text && copied.data !== child.nodeValue) copied.data = child.nodeValue as string;
        }
      }
      this.#keeper.place(parent, children, moved);
    }
  }
}

/** Scripts keep a pattern for new rows hidden, or find it by its id. */
function isPattern(copied: Node): boolean {
  if (!(copied instanceof Element)) return false;
  const id = own(copied).getAttribute("id");
  return own(copied).matches("[hidden], template, script, style") || (id !== null && !document.getElementById(id));
}

/** An element's words, less the labels of its buttons. */
function shownWords(node: Node): string[] {
  if (node instanceof Text) return wordsIn(node.data);
  return node instanceof HTMLButtonElement ? [] : childrenOf(node).flatMap(shownWords);
}

function sourcesIn(node: Node): string[] {
  if (!(node instanceof Element)) return [];
  const elements = [node, ...own(node).querySelectorAll("img, input")];
  return elements.flatMap((element) => own(element).getAttribute("src") ?? own(element).getAttribute("value") ?? []);
}

/** The words of added nodes, less those of the nodes that they replace. */
function newWords(added: Node[], removed: Node[]): string[] {
  const old = Map.groupBy(removed.flatMap(shownWords), (word) => word);
  return added.flatMap(shownWords).filter((word) => old.get(word)?.pop() === undefined);
}

function gains({ before, after }: { before: string; after: string }, word: string): boolean {
  return after.split(word).length > before.split(word).length;
}

function isMost(words: string[], test: (word: string) => boolean): boolean {
  return words.filter(test).length * 2 >= words.length;
}
